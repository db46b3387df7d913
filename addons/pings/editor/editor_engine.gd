@tool
extends RefCounted
## A Python engine of the editor's own, which is started when it is first needed.

const _Connector := preload("../bridge/connector.gd")
const _PythonFinder := preload("../bridge/python_finder.gd")
const _Wire := preload("../bridge/wire.gd")

const _SEARCH_SECONDS := 30.0
const _RETRY_MSEC := 10_000

var _wire: _Wire
var _next_try := 0


## Why [method wire] gives null.
static func absence() -> String:
	return (
		_Connector.obstacle()
		if _Connector.obstacle()
		else "This needs Python. " + _Connector.advice()
	)


## Null if there is no Python. It is a child process, so nothing that it does can harm the editor.
func wire() -> _Wire:
	if _Connector.obstacle():
		return null
	if not (_wire and _wire.transport) and Time.get_ticks_msec() >= _next_try:
		_next_try = Time.get_ticks_msec() + _RETRY_MSEC
		if not _PythonFinder.new(_SEARCH_SECONDS).find().is_empty():
			_wire = _Wire.new("process")
			_wire.logs_refusals = false
	return _wire if _wire and _wire.transport else null
