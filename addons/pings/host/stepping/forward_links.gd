@tool
extends RefCounted
## The forwards that one delivery table's rows came by.

const _Constants := preload("../../protocol/constants.gd")
const _Entry := preload("../tables/entry.gd")

var _listeners: Array[_Entry]
# By link: the index of the listener that forwarded, and the link that led to that one.
var _forwarder: PackedInt32Array
var _before: PackedInt32Array
var _is_passable: Dictionary[int, bool] = {_Constants.NO_LINK: true}


func _init(links: Dictionary, listeners: Array[_Entry]) -> void:
	_listeners = listeners
	_forwarder = links.forwarder
	_before = links.before


## Whether each listener on the way to a link still listened when the pulse first got there.
func cross(link: int) -> bool:
	var uncrossed: Array[int] = []
	while not _is_passable.has(link):
		uncrossed.append(link)
		link = _before[link]
	var is_passable := _is_passable[link]
	while not uncrossed.is_empty():
		link = uncrossed.pop_back()
		is_passable = is_passable and _listeners[_forwarder[link]].is_listening
		_is_passable[link] = is_passable
	return is_passable


## The instance id of the listener that forwarded.
func forwarder_id(link: int) -> int:
	return _listeners[_forwarder[link]].node_id
