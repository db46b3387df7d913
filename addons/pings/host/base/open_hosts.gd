@tool
extends RefCounted
## How the scripts below host.gd find the host, without depending on it.

const _Checks := preload("../../protocol/checks.gd")

## Instance ids, the newest last: a test can put a host of its own in front of the autoload's.
static var ids: Array[int] = []
static var _has_reported_none := false


## Null in the editor, or after one error if there is none.
static func newest() -> RefCounted:
	if not ids.is_empty():
		return instance_from_id(ids[-1])
	if not _has_reported_none and not Engine.is_editor_hint():
		_has_reported_none = true
		_Checks.fail("the Pings autoload is missing. Enable Pings in Project Settings > Plugins.")
	return null
