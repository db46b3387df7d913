@tool
extends RefCounted
## Opens transports: finds Python, picks the transport, and says so when either goes wrong.

const _Boot := preload("boot.gd")
const _Bundle := preload("bundle.gd")
const _EmbeddedTransport := preload("embedded_transport.gd")
const _ProbeCache := preload("probe_cache.gd")
const _PythonFinder := preload("python_finder.gd")
const _RuntimePack := preload("runtime_pack.gd")
const _Settings := preload("../protocol/settings.gd")
const _Transport := preload("transport.gd")
const _Version := preload("version.gd")

## Starting Python from a cold disk takes far longer than any reply.
const _START_TIMEOUTS := 3.0
const _ADVICE := (
	"Install godot-pings %s into Python 3.11 or newer and run `pings install` on this project,"
	+ " or name that Python in PINGS_PYTHON. `pings doctor` checks the result."
)
const _NAMED_ADVICE := (
	"PINGS_PYTHON names a Python that can't run Pings."
	+ " Install %s into it, or start Godot without that variable."
)
const _SET_UP_ADVICE := "In the editor, choose Project > Tools > Set Up Python for Pings."
const _DOUBLE := (
	"This is a double-precision Godot, and Pings runs only in Godot's standard,"
	+ " single-precision builds."
)
const _PLAYERS_ADVICE := "The game needs the whole of its folder %s. Install the game again."

static var _opening := Mutex.new()


## Returns a transport to a fresh session, or null after one error that says what to do.
## [param preferred] overrules the user's choice.
static func open(preferred := "") -> _Transport:
	if obstacle():
		push_error("Pings: nothing will be heard. " + obstacle())
		return null
	if OS.has_feature("web"):
		return load("res://addons/pings/bridge/web_transport.gd").new()
	var wanted := preferred if preferred else _wanted_transport()
	if wanted.is_empty():
		return null
	var timeout: Variant = _unchecked(_Settings.TIMEOUT)
	if not (timeout is float or timeout is int) or not timeout >= 0:
		push_error("Pings: %s must be 0 or more seconds, not %s." % [_Settings.TIMEOUT, timeout])
		return null
	_opening.lock()
	var transport := _find_and_open(wanted, timeout)
	_opening.unlock()
	return transport


## Says why this Godot can't run the engine with any Python; empty if it can.
static func obstacle() -> String:
	return _DOUBLE if OS.has_feature("double") else ""


## Says what to do about a missing Python.
static func advice() -> String:
	if not OS.has_feature("editor"):
		return _PLAYERS_ADVICE % _Bundle.folder().get_file()
	var has_engine := not _Boot.engine_folders().is_empty()
	if OS.get_environment("PINGS_PYTHON"):
		return _NAMED_ADVICE % ("numpy" if has_engine else "godot-pings " + _Version.VERSION)
	var with_pip := _ADVICE % _Version.VERSION
	if _RuntimePack.platform().is_empty():
		return _SET_UP_ADVICE if has_engine else with_pip
	return _RuntimePack.advice() + ("" if has_engine else " Or: " + with_pip)


# Unlike other settings, a bad one here doesn't fall back: a forced transport is never swapped.
static func _unchecked(setting: String) -> Variant:
	return ProjectSettings.get_setting(setting, _Settings.ALL[setting].default)


## Empty after an error.
static func _wanted_transport() -> String:
	var origin := "PINGS_TRANSPORT"
	var wanted := OS.get_environment(origin)
	if wanted.is_empty():
		origin = _Settings.TRANSPORT
		wanted = str(_unchecked(origin))
	if wanted in _Settings.ALL[_Settings.TRANSPORT].choices:
		return wanted
	push_error('Pings: %s is "%s", but must be auto, embedded or process.' % [origin, wanted])
	return ""


static func _find_and_open(wanted: String, timeout: float) -> _Transport:
	var finder := _PythonFinder.new(timeout * _START_TIMEOUTS)
	var python := finder.find()
	if python.is_empty():
		var tried := "\n  ".join(finder.tried)
		push_error("Pings: found no usable Python. %s\nTried:\n  %s" % [advice(), tried])
		return null
	var transport := _open_in(python, wanted, timeout)
	if transport.failure.is_empty():
		return transport
	# Something has changed that the cache can't see. A fresh probe says what, or finds another.
	if finder.was_recalled and _ProbeCache.forget():
		return _find_and_open(wanted, timeout)
	var remedy := "Run `pings doctor`"
	if wanted == "embedded":
		remedy += ", or set PINGS_TRANSPORT or %s to auto" % _Settings.TRANSPORT
	var facts := [transport.name, python.executable, transport.failure, remedy]
	push_error("Pings: the %s transport can't start with %s: %s. %s." % facts)
	return null


static func _open_in(python: Dictionary, wanted: String, timeout: float) -> _Transport:
	var embedded: _Transport = null if wanted == "process" else _EmbeddedTransport.new(python)
	if embedded and (embedded.failure.is_empty() or wanted == "embedded"):
		return embedded
	var process: Variant = load("res://addons/pings/bridge/process_transport.gd")
	var child: _Transport = process.new(python, timeout * _START_TIMEOUTS, timeout)
	if embedded and child.failure.is_empty():
		print("Pings: using the process transport, because %s." % embedded.failure)
	return child
