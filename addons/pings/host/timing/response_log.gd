@tool
extends RefCounted
## A ping's log of who has answered it.

## An entry has been added or changed.
signal noted(entry: PingAcknowledgement)

const _ROOMY := 1024

## By the instance id of the responder.
var entries: Dictionary[int, PingAcknowledgement] = {}

var _prune_at := _ROOMY


## The instance id of an entry's responder, also once that is freed.
static func responder_id_of(entry: PingAcknowledgement) -> int:
	return entry._responder_id


## A responder's entry, which is made blank if it has none.
func entry_of(responder_id: int) -> PingAcknowledgement:
	if not entries.has(responder_id):
		if entries.size() >= _prune_at:
			_forget_the_freed()
		entries[responder_id] = PingAcknowledgement.new()
		entries[responder_id]._responder_id = responder_id
	return entries[responder_id]


## [param table] is any number that tells this pulse from the ping's others.
func note(responder_id: int, response: Ping.Response, time: float, table: int) -> void:
	var entry: PingAcknowledgement = entries.get(responder_id)
	if not entry:
		entry = entry_of(responder_id)
		entry.first_time = time
	# The handlers of one responder give one answer to a pulse, and the firmer one stands.
	if entry.count == 0 or entry.response == Ping.Response.SOFT_ACKNOWLEDGE:
		entry.response = response
	elif response != Ping.Response.SOFT_ACKNOWLEDGE:
		entry.response = maxi(response, entry.response) as Ping.Response
	if entry._last_table != table:
		entry._last_table = table
		entry.count += 1
	entry.last_time = time
	noted.emit(entry)


# An endless ping would otherwise remember everyone who ever came and went.
func _forget_the_freed() -> void:
	for responder_id: int in entries.keys():
		if not is_instance_id_valid(responder_id):
			entries.erase(responder_id)
	_prune_at = maxi(_ROOMY, 2 * entries.size())
