@tool
extends RefCounted
## Reads a desktop's runtime pack, which is a zip.
##
## [ZIPReader] tells no file's size or mode, and gives a damaged file as an empty one. So this reads
## the zip's directory itself.

const _Version := preload("version.gd")

const _FORMAT := 1
const _MANIFEST := "pack.json"
const _DAMAGED := "it is damaged"
const _END_MARK := 0x06054b50
const _END_BYTES := 22
const _ENTRY_BYTES := 46
const _RUNNABLE_MODE := 0x1ed  # rwxr-xr-x

## Why it can't be read; empty if it can.
var problem := ""
## Differs whenever a file inside does.
var fingerprint := ""

var _path: String
var _sizes: Dictionary[String, int] = {}
var _runnable := PackedStringArray()


func _init(path: String) -> void:
	_path = path
	var directory := _read_directory()
	var at := 0
	while at + _ENTRY_BYTES <= directory.size():
		var name_end := at + _ENTRY_BYTES + directory.decode_u16(at + 28)
		var entry := directory.slice(at + _ENTRY_BYTES, name_end).get_string_from_utf8()
		_sizes[entry] = directory.decode_u32(at + 24)
		if directory.decode_u16(at + 40) & FileAccess.UNIX_EXECUTE_OWNER:
			_runnable.append(entry)
		at = name_end + directory.decode_u16(at + 30) + directory.decode_u16(at + 32)
	if _sizes.has(_MANIFEST):
		fingerprint = directory.hex_encode().md5_text()
	else:
		problem = _DAMAGED


## Writes the base, with every extra over it. Returns what went wrong, or an empty string.
func unpack(folder: String) -> String:
	# By name, since games load this script too, and a trimmed template lacks the class.
	var zip: RefCounted = ClassDB.instantiate(&"ZIPReader")
	var json := JSON.new()
	if zip.open(_path) != OK or json.parse(zip.read_file(_MANIFEST).get_string_from_utf8()) != OK:
		return _DAMAGED
	var facts: Dictionary = json.data if json.data is Dictionary else {}
	if facts.get("extras") is not Dictionary:
		return _DAMAGED
	if [facts.get("format"), facts.get("pings")] != [float(_FORMAT), _Version.VERSION]:
		return "it is a pack of Pings %s" % facts.get("pings")
	var entries := _laid_over(facts.extras.keys())
	for inside in entries:
		var entry := entries[inside]
		var content: PackedByteArray = zip.read_file(entry)
		if content.size() != _sizes[entry] or _leads_out(inside):
			return _DAMAGED
		if not _store(folder.path_join(inside), content, entry in _runnable):
			return "can't write " + folder.path_join(inside)
	return ""


func _read_directory() -> PackedByteArray:
	var file := FileAccess.open(_path, FileAccess.READ)
	if file == null or file.get_length() < _END_BYTES:
		return PackedByteArray()
	file.seek_end(-_END_BYTES)
	var end := file.get_buffer(_END_BYTES)
	var size := end.decode_u32(12)
	var start := end.decode_u32(16)
	if end.decode_u32(0) != _END_MARK or start + size > file.get_length():
		return PackedByteArray()
	file.seek(start)
	return file.get_buffer(size)


## The zip's entry for each path in the folder.
func _laid_over(extras: Array) -> Dictionary[String, String]:
	var entries: Dictionary[String, String] = {}
	var layers := extras.map(func(extra: String) -> String: return "extras/%s/" % extra)
	for layer: String in ["base/"] + layers:
		for entry in _sizes:
			if entry.begins_with(layer) and not entry.ends_with("/"):
				entries[entry.trim_prefix(layer)] = entry
	return entries


# The same as in pack.py. A colon names a drive or a hidden stream on Windows.
static func _leads_out(inside: String) -> bool:
	return inside.begins_with("/") or ".." in inside.split("/") or "\\" in inside or ":" in inside


static func _store(path: String, content: PackedByteArray, is_runnable: bool) -> bool:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null or not file.store_buffer(content):
		return false
	file.close()
	if is_runnable and not OS.has_feature("windows"):
		FileAccess.set_unix_permissions(path, _RUNNABLE_MODE)
	return FileAccess.get_size(path) == content.size()  # a full disk may show only now
