@tool
extends RefCounted
## The forwards that the running table's rows came by. Its twin is native/links.c.

enum State { UNCROSSED, PASSABLE, CUT_OFF }

const _Constants := preload("../../protocol/constants.gd")
const _Entry := preload("../tables/entry.gd")

var listeners: Array[_Entry]
## By link: the index of the listener that forwarded, the link that led to that one, and a State.
var forwarder: PackedInt32Array
var before: PackedInt32Array
var state: PackedByteArray


func _init(all_listeners: Array[_Entry]) -> void:
	listeners = all_listeners


func read(links: Dictionary) -> void:
	forwarder = links.forwarder
	before = links.before
	state.resize(before.size())
	state.fill(State.UNCROSSED)


## Whether each listener on the way to a link still listened when the pulse first got there.
func cross(link: int) -> bool:
	var uncrossed: Array[int] = []
	while link != _Constants.NO_LINK and state[link] == State.UNCROSSED:
		uncrossed.append(link)
		link = before[link]
	var is_passable := link == _Constants.NO_LINK or state[link] == State.PASSABLE
	while not uncrossed.is_empty():
		link = uncrossed.pop_back()
		is_passable = is_passable and listeners[forwarder[link]].is_listening
		state[link] = State.PASSABLE if is_passable else State.CUT_OFF
	return is_passable


## The instance id of the listener that forwarded.
func forwarder_id(link: int) -> int:
	return listeners[forwarder[link]].node_id
