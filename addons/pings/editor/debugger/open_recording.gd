@tool
extends RefCounted
## A recording that the editor's own engine has open. It is read a page at a time.

const _EditorEngine := preload("../editor_engine.gd")

## Empty if none is open.
var path := ""
var is_reading := false
var progress := 0.0
## What went wrong last, or what the reader has to say of the file.
var notice := ""

var _engine: _EditorEngine


func _init(engine: _EditorEngine) -> void:
	_engine = engine


func open(file: String) -> bool:
	if _ask("open", {path = file}) == null:
		return false
	path = file
	is_reading = true
	progress = 0.0
	return true


## The next batch, or null if the rest can't be read.
func read() -> Variant:
	var page: Variant = _ask("page", {})
	is_reading = page != null and page.more
	if page != null:
		progress = page.progress
		notice = page.notice
	return page


func explain(question: Dictionary) -> String:
	var kept := notice
	var reply: Variant = _ask("explain", question)
	var text: String = notice if reply == null else reply.text
	notice = kept
	return text


func copy(file: String, to: String) -> bool:
	return _ask("copy", {path = file, to = to}) != null


func forget() -> void:
	if path:
		_ask("close", {})
	path = ""
	is_reading = false
	notice = ""


func _ask(call_name: String, fields: Dictionary) -> Variant:
	var wire := _engine.wire()
	var reply: Variant = wire.ask("recording." + call_name, fields) if wire else null
	notice = "" if reply != null else wire.refusal if wire else _EditorEngine.absence()
	return reply
