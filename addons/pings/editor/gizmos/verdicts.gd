@tool
extends RefCounted
## What each listener would make of one ping. The reasons of those who would miss it take the core
## a while, so they come a batch at a time, the nearest first.

## There are more [member rows].
signal grown

const _Constants := preload("../../protocol/constants.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Palette := preload("../../debug/palette.gd")
const _Places := preload("../../host/tables/places.gd")
const _SceneRows := preload("scene_rows.gd")

var summary: String
## How many would get it.
var heard: int
## Each has a listener's `node`, `name` and `place`, and the `words`, `sentence` and `colour` of its
## verdict. Those who would get it come first, and have no sentence. Last come those who are there
## for other pings, such as doors and lamps, which have `is_bystander`.
var rows: Array[Dictionary] = []

var _scene: _SceneRows
var _ping: Dictionary
# The next last.
var _unexplained: Array = []
var _bystanders: Dictionary[Node, bool] = {}


## [param ping] has the columns of Emit, and [param preview] is the core's answer for those.
func _init(scene: _SceneRows, ping: Dictionary, is_sight: bool, preview: Dictionary) -> void:
	_scene = scene
	_ping = ping
	var hearers: Dictionary[Node, bool] = {}
	for row: int in preview.listener.size():
		var strength: float = preview.attenuation[row]
		var listener := scene.listeners[preview.listener[row]]
		hearers[listener] = true
		var colour := _Palette.FAINT.lerp(_Palette.LOUD, strength)
		var percent := roundi(100 * strength)
		_add(listener, "%d%%" % percent if percent or not strength else "<1%", "", colour)
	# Nobody wonders why eyes don't hear.
	var others := scene.listeners.filter(
		func(node: Node) -> bool: return not hearers.has(node) and _Kinds.is_eyes(node) == is_sight
	)
	_find_bystanders(others)
	var keys: Dictionary[Node, Array] = {}
	for node: Node in others:
		var place := _Places.position_of(node) if _Places.has_place(node) else Vector3.INF
		keys[node] = [int(_bystanders.has(node)), place.distance_to(ping.position[0])]
	others.sort_custom(func(a: Node, b: Node) -> bool: return keys[a] > keys[b])
	_unexplained = others
	heard = rows.size()
	var counts := [heard, heard + others.size() - _bystanders.size()]
	summary = ("Seen by %d of %d" if is_sight else "Heard by %d of %d") % counts


static func text_of(row: Dictionary) -> String:
	return ("%s: %s" if row.sentence else "%s %s") % [row.name, row.words]


func is_whole() -> bool:
	return _unexplained.is_empty()


## The scene's rows must still be in the core.
func explain_more(most: int) -> void:
	var batch := _unexplained.slice(-most)
	batch.reverse()
	_unexplained.resize(_unexplained.size() - batch.size())
	var question := {ping = _ping, listeners = batch.map(_scene.id_of)}
	var misses: Variant = _scene.ask("AskMisses", question)
	for listener: Node in batch:
		var words: Array = (misses if misses else {}).get(_scene.id_of(listener), ["no answer", ""])
		_add(listener, words[0], words[1], _Palette.MISSED)
	grown.emit()


func _find_bystanders(others: Array) -> void:
	var takes_it: Variant = _scene.ask("AskAudience", {ping = _ping})
	for node: Node in others if takes_it else []:
		if node.enabled and not takes_it[_scene.id_of(node) & _Constants.INDEX_MASK]:
			_bystanders[node] = true
	# If it concerns nobody with a place, that is what the designer needs to be told.
	var is_placed := func(row: Dictionary) -> bool: return row.place != null
	if _bystanders.size() == others.size() and not rows.any(is_placed):
		_bystanders.clear()


func _add(listener: Node, words: String, sentence: String, colour: Color) -> void:
	var row := {node = listener, words = words, sentence = sentence, colour = colour}
	row.is_bystander = _bystanders.has(listener)
	row.name = _scene.name_of(listener)
	row.place = _Places.position_of(listener) if _Places.has_place(listener) else null
	rows.append(row)
