@tool
extends RefCounted
## The Python that runs before [code]pings_py[/code] can be imported. It is kept in a script so
## that every export carries it.

const _Bundle := preload("bundle.gd")

## Folders that hold the engine's source in some projects. They go before an installed copy.
const ENGINE_FOLDERS: Array[String] = ["res://", "res://addons/pings/engine/"]

# Any Python must parse this. It has no double quotes, which Windows' command line would eat.
# Each thread of a BLAS pool spins on a core that the game needs, and the engine uses none.
const _PRELUDE := """
import os, sys
if sys.version_info < (3, 11):
    sys.exit('it is Python %d.%d, and Pings needs 3.11 or newer' % sys.version_info[:2])
limits = {name + '_NUM_THREADS' for name in ('OPENBLAS', 'MKL', 'OMP')} - set(os.environ)
os.environ.update(dict.fromkeys(limits, '1'))
import numpy
for name in limits:
    del os.environ[name]
"""

# A game's folder may be read-only, or sealed by its signature.
const _OWN_BYTECODE := """
import sys
sys.pycache_prefix = bytes.fromhex('%s').decode()
"""

# The empty entry is the working directory, where a game's own files could shadow the library.
const _CHILD_PATH := """
import sys
sys.path[:] = sys.argv[1:] + [folder for folder in sys.path if folder]
"""

# On Windows, Godot logs an error when asked how much is waiting in a pipe that has no writer left.
# So the child gives Godot a writing end, which is never used, and costs one handle.
const _HOLD_STDERR := """
import _winapi as w
godot, stderr = w.OpenProcess(w.PROCESS_DUP_HANDLE, False, %d), w.GetStdHandle(w.STD_ERROR_HANDLE)
w.DuplicateHandle(w.GetCurrentProcess(), stderr, godot, 0, False, w.DUPLICATE_SAME_ACCESS)
"""

# The first import of `signal` takes Ctrl-C from Godot, so do it now and give Ctrl-C back.
# Embedded Python ignores the environment: it gets the path that the probe saw instead.
const _EMBEDDED_PATH := """
import json, os, signal, site, sys
if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
sys.dont_write_bytecode = bool(os.environ.get('PYTHONDONTWRITEBYTECODE'))
probed = json.loads(bytes.fromhex('%s'))
if probed['user_site']:
    site.addsitedir(probed['user_site'])
sys.path[:] = probed['path']
"""
const _EMBEDDED_HOST := """
from pings_py.bridge.embedded import Host
exchange = Host(write).exchange
"""


## Returns the interpreter's arguments that make [param call] in a module of the engine.
static func child_arguments(module: String, call: String, package := "bridge") -> PackedStringArray:
	var entry := "from pings_py.%s import %s\n%s.%s" % [package, module, module, call]
	var source := _bytecode_source() + _CHILD_PATH + _PRELUDE + entry
	var arguments := PackedStringArray(["-X", "utf8", "-c", source])
	return arguments + engine_folders()


## Returns the interpreter's arguments for the child of a process transport.
static func serving_arguments() -> PackedStringArray:
	var on_main_thread := OS.get_thread_caller_id() == OS.get_main_thread_id()
	var entry := "main(%d, %s)" % [OS.get_process_id(), "True" if on_main_thread else "False"]
	var arguments := child_arguments("child", entry)
	if OS.has_feature("windows"):
		var source := arguments.find("-c") + 1
		arguments[source] = _HOLD_STDERR % OS.get_process_id() + arguments[source]
	return arguments


## Returns those of [constant ENGINE_FOLDERS] that hold an engine, as paths on disk.
static func engine_folders() -> PackedStringArray:
	var folders := PackedStringArray()
	for folder in ENGINE_FOLDERS:
		if OS.has_feature("editor") and FileAccess.file_exists(folder + "pings_py/__init__.py"):
			folders.append(ProjectSettings.globalize_path(folder))
	return folders


## Returns the source that the native library runs, for a Python that the probe has described.
static func embedded_source(python: Dictionary) -> String:
	var probed := JSON.stringify(python).to_utf8_buffer().hex_encode()
	return _bytecode_source() + _EMBEDDED_PATH % probed + _PRELUDE + _EMBEDDED_HOST


static func _bytecode_source() -> String:
	if not _Bundle.lacks_bytecode():
		return ""
	var folder := ProjectSettings.globalize_path("user://pings_bytecode")
	return _OWN_BYTECODE % folder.to_utf8_buffer().hex_encode()
