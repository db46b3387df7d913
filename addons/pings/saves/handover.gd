extends RefCounted
## Takes the host from its own pings, traces and clock to those of a load or a reset.

const _Admission := preload("../host/timing/admission.gd")
const _Clock := preload("../protocol/clock.gd")
const _Host := preload("../host/host.gd")
const _Saving := preload("saving.gd")

var _host: _Host
var _shift: int
var _replaced: Array[Ping] = []
var _kept := PackedInt64Array()
var _forgotten: Array[Array]


## Sets the clock and empties the memories. Make the new pings and traces, then [method finish].
func _init(host: _Host, ticks: int) -> void:
	_host = host
	host.restoring.emit()
	_shift = ticks - host.clock.ticks
	var next_admission := host.live._admission
	host.clock.ticks = ticks
	host.live.admitted(ticks)
	host.live.handovers += 1
	host.live.replaced_serial = host.live.serial
	for ping in host.live.matching(null, null):
		if _Saving.is_own(ping, host):
			_replaced.append(ping)
		else:
			_keep(ping, ping._admission == next_admission)
	_forgotten = host.memories.drop_all()


## Returns false, with nothing changed, after an error.
static func reset(host: _Host, chance_seed: int) -> bool:
	if not _Saving.settle(host, "reset"):
		return false
	# The game hears of the endings first, so that what it emits in answer goes too, in silence.
	var is_own := _Saving.is_own.bind(host)
	host.live.cancel_all(host.live.matching(null, null).filter(is_own))
	host.memories.announce(host.memories.drop_all())
	_Saving.settle(host, "reset")
	var handover := new(host, 0)
	var answers := handover._replaced
	for ping in answers:
		ping.set_block_signals(true)
	host.stepper.flush()
	var fields := {time = 0, seed = chance_seed, afresh = true}
	fields.ping_dice_offset = -host.live.serial
	fields.responder_dice_offset = -host.responders.serial
	handover.finish(fields)
	for ping in answers:
		ping.set_block_signals(false)
		host.scripts.end_in_silence(ping)
	return true


## Takes the fields of Restore. The game's own code runs only once the core has carried it out.
func finish(fields: Dictionary) -> void:
	_host.wire.ask("Restore", fields.merged({kept = _kept}, true))
	var noticed := _host.memories.noticings()
	_host.live.cancel_all(_replaced)
	_host.restored.emit(_shift / _Clock.TICKS_PER_SECOND)
	_host.memories.announce(_forgotten + noticed)


func _keep(ping: Ping, awaits_admission: bool) -> void:
	_kept.append(ping._id)
	if awaits_admission:
		ping._admission = _host.live._admission
		return
	var admitted := ping._admission.ticks
	ping._admission = _Admission.new(_host.live, _host.clock, admitted + _shift)
	for entry in ping.acknowledgements:
		entry.first_time += _shift / _Clock.TICKS_PER_SECOND
		entry.last_time += _shift / _Clock.TICKS_PER_SECOND
