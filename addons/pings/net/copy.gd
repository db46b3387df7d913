@tool
extends RefCounted
## What this machine has of one ping of a peer's.

var sender: int
## The Emit, brought up to date.
var entry: Dictionary
## Null while it is an orphan: an endless ping that has ended here with its source.
var ping: Ping
## Whether a step has found its source gone, after which it has at most one pulse to come.
var was_abandoned := false
## An orphan's delay, duration and interval, and the time of its first pulse.
var timing: Dictionary
var start: float


func _init(from: int, emit: Dictionary) -> void:
	sender = from
	entry = emit


func is_senders(source: Node) -> bool:
	return source and source.is_inside_tree() and source.get_multiplayer_authority() == sender
