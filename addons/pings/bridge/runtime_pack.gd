@tool
extends RefCounted
## The Python that comes with the addon: this platform's runtime pack, unpacked on first use.
## [code]pings_py/export/pack.py[/code] describes the file.

const _PackArchive := preload("pack_archive.gd")
const _Version := preload("version.gd")

const FOLDER := "res://addons/pings/packs"
## What belongs to one machine.
const LOCAL := "res://addons/pings/.local"
const UNPACKED := LOCAL + "/runtime"

## Holds the fingerprint of the pack that a folder came from.
const _STAMP := "unpacked-from.txt"
const _DRAFT := "draft-"
const _ABANDONED_SECONDS := 3600
const _ADD := "Add %s, from Pings' release, to addons/pings/packs/."
const _RENEW := (
	"%s didn't work; if it is damaged, get it again from Pings' release"
	+ " and delete addons/pings/.local/runtime."
)

static var _unpacking := Mutex.new()


## Empty if no pack is made for this machine.
static func platform() -> String:
	if OS.has_feature("macos"):
		return "macos"
	if OS.has_feature("windows"):
		return "windows-x86_64" if OS.has_feature("64") else ""  # arm64 emulates it, as a child
	var processor := Engine.get_architecture_name()
	var is_made := OS.get_name() == "Linux" and processor in ["x86_64", "arm64"]
	return "linux-" + processor if is_made else ""


static func file() -> String:
	return FOLDER.path_join(_name() + ".pack")


static func interpreter() -> String:
	var inside := "python.exe" if OS.has_feature("windows") else "bin/python3"
	return _folder().path_join(inside)


## One sentence, for when it gave no usable Python.
static func advice() -> String:
	return (_RENEW if FileAccess.file_exists(file()) else _ADD) % file().get_file()


## Unpacks it, unless that is done. Returns what went wrong, or an empty string.
static func prepare() -> String:
	if not FileAccess.file_exists(file()):
		return "" if _fingerprint_here() else "not found"
	var archive := _PackArchive.new(file())
	_unpacking.lock()
	var problem := archive.problem
	if problem.is_empty() and archive.fingerprint != _fingerprint_here():
		problem = _unpack(archive)
	_unpacking.unlock()
	return problem


## Makes [constant LOCAL], hidden from git. Returns whether it could.
static func make_local_folder() -> bool:
	var is_made := DirAccess.make_dir_recursive_absolute(LOCAL) == OK
	return is_made and _write(LOCAL.path_join(".gitignore"), "*\n")


static func _name() -> String:
	return "pings-%s-%s" % [_Version.VERSION, platform()]


static func _folder() -> String:
	return ProjectSettings.globalize_path(UNPACKED).path_join(_name())


static func _fingerprint_here() -> String:
	var stamp := _folder().path_join(_STAMP)
	return FileAccess.get_file_as_string(stamp) if FileAccess.file_exists(stamp) else ""


# Written aside and renamed, since the editor and a game may both be at it.
static func _unpack(archive: _PackArchive) -> String:
	var unwritable := "can't write to " + UNPACKED
	var draft := _folder().get_base_dir().path_join(_DRAFT + str(OS.get_process_id()))
	if not make_local_folder():
		return unwritable
	_remove(draft)
	var problem := archive.unpack(draft.path_join("new"))
	if problem.is_empty() and _write(draft.path_join("new").path_join(_STAMP), archive.fingerprint):
		# Asked in this order, a folder that the other has just finished is never the old one.
		if DirAccess.dir_exists_absolute(_folder()) and _fingerprint_here() != archive.fingerprint:
			DirAccess.rename_absolute(_folder(), draft.path_join("old"))
		DirAccess.rename_absolute(draft.path_join("new"), _folder())
	_remove(draft)
	if _fingerprint_here() != archive.fingerprint:
		return problem if problem else unwritable
	_drop_leftovers()
	return ""


## Another platform's folder stays: two systems may share the project.
static func _drop_leftovers() -> void:
	for entry in DirAccess.get_directories_at(UNPACKED):
		var path := _folder().get_base_dir().path_join(entry)
		if entry.begins_with(_DRAFT):
			var age := Time.get_unix_time_from_system() - FileAccess.get_modified_time(path)
			if age > _ABANDONED_SECONDS:
				_remove(path)
		elif entry.begins_with("pings-") and entry.get_slice("-", 1) != _Version.VERSION:
			_remove(path)


static func _write(path: String, text: String) -> bool:
	var written := FileAccess.open(path, FileAccess.WRITE)
	return written != null and written.store_string(text)


## Follows no link. What is in use on Windows stays.
static func _remove(path: String) -> void:
	var folder := DirAccess.open(path)
	if folder and not folder.is_link(path):
		folder.include_hidden = true
		for entry in folder.get_directories() + folder.get_files():
			_remove(path.path_join(entry))
	folder = null
	DirAccess.remove_absolute(path)
