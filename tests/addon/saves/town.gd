extends Node3D
## A town whose every move follows from the number of the step, so that a save is all its state.
##
## Arguments: the first step, the last, the steps in a frame, and the save file, which is written at
## step 300 by a run from 0 and read by any other. "kill=N,M" kills the engine in those steps.

const KILL_IN_STEP := "kill="

var _number := -1
var _walkers: Array[Node3D] = []
var _kills := []


func _ready() -> void:
	name = "Town"
	Pings.auto_step = false
	Pings.set_budget(1, &"talk")
	for index in 3:
		_walkers.append(Node3D.new())
		_walkers[-1].set_meta(&"ping_key", "walker %d" % index)
		add_child(_walkers[-1])
	for index in 8:
		_add_villager(index)
	var arguments := OS.get_cmdline_user_args()
	if arguments[-1].begins_with(KILL_IN_STEP):
		_kills = Array(arguments[-1].trim_prefix(KILL_IN_STEP).split_floats(","))
	if int(arguments[0]):
		assert(
			Pings.load_state(JSON.parse_string(FileAccess.get_file_as_string(arguments[3]))) == []
		)
	for number in range(int(arguments[0]), int(arguments[1])):
		if number == 300 and not int(arguments[0]):
			FileAccess.open(arguments[3], FileAccess.WRITE).store_string(
				JSON.stringify(Pings.save_state())
			)
		_play(number)
		if number % int(arguments[2]) == 0:
			await get_tree().process_frame
	get_tree().quit()


func _play(number: int) -> void:
	_number = number
	for index in 3:
		_walkers[index].position = Vector3(20 * sin(number / (40.0 + 9 * index)), 0, index)
	if number < 3:
		var beacon := Ping.new()
		beacon.radius = 9
		beacon.duration = INF
		beacon.interval = 0.35
		beacon.follows_source = true
		Pings.emit(beacon, _walkers[number])
	if number % 7 == 0:
		var knock := KnockPing.new()
		knock.times = number
		knock.names = ["no. %d" % number]
		knock.radius = 14
		knock.delay = number % 5 / 10.0
		knock.duration = 1.5
		knock.interval = 0.15
		knock.category = &"talk"
		knock.priority = number % 3
		Pings.emit(knock, _walkers[number % 3])
	if number % 2 == 0:
		_kill_if_due()
	Pings.step(1.0 / 60)


func _add_villager(index: int) -> void:
	var ears := PingListener3D.new()
	ears.name = "Villager%d" % index
	ears.position = Vector3(3 * index - 11, 0, 2)
	ears.radius = 1
	add_child(ears)
	ears.on(KnockPing, _on_knock.bind(index), {key = "gossip %d" % index})
	var by_chance := {by_chance = true, key = "chance %d" % index}
	ears.on(Ping, func(ping, _locality): _note([index, _walkers.find(ping.source)]), by_chance)
	var memory := PingMemory.new()
	memory.name = "Memory"
	memory.span = 1
	memory.gain = 0.5
	memory.threshold = 0.6
	memory.noticed.connect(func(trace): _note([index, "noticed", trace.awareness]))
	memory.forgotten.connect(func(trace): _note([index, "forgot", trace.position]))
	ears.add_child(memory)


func _on_knock(ping: KnockPing, locality: PingLocality, index: int) -> Ping.Response:
	var entries := ping.acknowledgements.map(func(each): return [each.response, each.count])
	_note([index, ping.times, ping.names, ping.age, locality.distance, entries])
	_kill_if_due()
	return index % 4 as Ping.Response


# An even step is hit before it begins, and an odd one from the next responder that runs.
func _kill_if_due() -> void:
	if (
		_kills
		and _kills[0] <= _number
		and (int(_kills[0]) % 2 == 0 or Pings._host.stepper.is_busy())
	):
		_kills.pop_front()
		preload("../../faults/engine_process.gd").signal_it("KILL")


func _note(words: Array) -> void:
	if _number >= 0:  # Loading tells again of what was noticed.
		print("step ", _number, " ", words)
