extends RefCounted
## Takes the host from its own pings, traces and clock to those of a load or a reset.

const _Constants := preload("../protocol/constants.gd")
const _Host := preload("../host/host.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _Saving := preload("saving.gd")

var _host: _Host
# By how many seconds the clock jumps.
var _shift: float
var _replaced: Array[Ping] = []
var _kept := PackedInt64Array()
var _forgotten: Array[Array]


## Sets the clock and empties the memories. Make the new pings and traces, then [method finish].
func _init(host: _Host, ticks: int) -> void:
	_host = host
	host.restoring.emit()
	var shift := ticks - host.clock.ticks
	_shift = float(shift) / _Constants.TICKS_PER_SECOND
	var admitted_at := {}
	for ping in host.live.matching(null, null):
		if _Saving.is_own(ping, host):
			_replaced.append(ping)
		else:
			admitted_at[ping] = (
				_LivePings.admitted_at(ping) + shift if host.live.is_admitted(ping) else null
			)
	host.clock.ticks = ticks
	host.live.admitted(ticks)
	host.live.restores += 1
	host.live.replaced_serial = host.live.table.serial
	for ping: Ping in admitted_at:
		_keep(ping, admitted_at[ping])
	_forgotten = host.senses.memories.drop_all()


## Returns false, with nothing changed, after an error.
static func reset(host: _Host, chance_seed: int) -> bool:
	if not _Saving.settle(host, "reset"):
		return false
	# The game hears of the endings first, so that what it emits in answer goes too, in silence.
	var is_own := _Saving.is_own.bind(host)
	host.live.cancel_all(host.live.matching(null, null).filter(is_own))
	host.senses.memories.announce(host.senses.memories.drop_all())
	_Saving.settle(host, "reset")
	var restoring := new(host, 0)
	var answers := restoring._replaced
	for ping in answers:
		ping.set_block_signals(true)
	host.stepper.flush()
	var fields := {time = 0, seed = chance_seed, afresh = true}
	fields.ping_dice_offset = -host.live.table.serial
	fields.responder_dice_offset = -host.planning.responders.serial
	restoring.finish(fields)
	for ping in answers:
		ping.set_block_signals(false)
		host.python.end_in_silence(ping)
	return true


## Takes the fields of Restore. The game's own code runs only once the core has carried it out.
func finish(fields: Dictionary) -> void:
	_host.wire.ask("Restore", fields.merged({kept = _kept}, true))
	var lights := _host.senses.lights
	lights.restore_ambient(fields.get("ambient_light", lights.ambient))
	if _host.minds:
		_host.minds.take_in(_host.wire.ask("TakeChanges"))
	var noticed := _host.senses.memories.noticings()
	_host.live.cancel_all(_replaced)
	_host.restored.emit(_shift)
	_host.senses.memories.announce(_forgotten + noticed)
	if _host.minds:
		_host.minds.fire()


func _keep(ping: Ping, admitted_at: Variant) -> void:
	_kept.append(_LivePings.id_of(ping))
	_host.live.set_admitted_at(ping, admitted_at)
	for entry in ping.acknowledgements:
		entry.first_time += _shift
		entry.last_time += _shift
