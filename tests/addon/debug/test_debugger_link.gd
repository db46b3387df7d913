extends "../support/stage.gd"
## Godot hands a game the debugger's messages between any two lines of GDScript.

const WatchedTransport := preload("../support/watched_transport.gd")

var _link: Link
var _question: Dictionary


class Link:
	extends "res://addons/pings/debug/debugger_link.gd"
	var answers := []
	var batches := []
	var of_minds := {}
	var now := 0

	func _send(message: String, data: Array) -> void:
		if message == "news":
			batches.append(data[2])
			of_minds = data[3]
		else:
			answers.append(data[1])

	func _now_msec() -> int:
		return now

	## The numbers of the batches that a frame at this time sends.
	func frame_at(seconds: float) -> Array:
		batches = []
		now = roundi(1000 * seconds)
		_process(0.0)
		return batches


func before_each() -> void:
	super()
	add_ears("guard")
	var ping := Pings.emit(Blast.new())
	_question = {ping = ping._id, table = 0}
	step()
	_question.listener = Pings._host.planning.listeners.entries.filter(is_instance_valid)[0].id
	_link = Link.new(Pings._host, Pings)


func after_each() -> void:
	_link.free()


func test_a_question_waits_while_the_engine_is_being_talked_to() -> void:
	var transport := WatchedTransport.new()
	transport.exchanging.connect(_link._on_message.bind("explain", [_question]), CONNECT_ONE_SHOT)
	check_eq(blast(), ["guard"])
	transport.remove()
	check_eq(_link.answers, [])
	await physics_ticks(1)
	check(_link.answers.size() == 1 and "guard" in _link.answers[0])


func test_a_question_at_a_breakpoint_in_a_responder_is_answered_at_once() -> void:
	add_ears("stopper").on(Ping, _ask)
	check_eq(blast(), ["guard", "stopper"])
	check(_link.answers.size() == 1 and "guard" in _link.answers[0])


func test_a_batch_that_is_never_taken_holds_up_the_next_for_a_while_only() -> void:
	_link._listen("user://no such folder")
	check_eq([0, 1.9, 2, 5.9, 6].map(_link.frame_at), [[1], [], [2], [], [3]])
	_link._on_message("taken", [1, {}])
	check_eq(_link.frame_at(7), [], "a late answer lets no second batch out")
	_link._on_message("taken", [3, {}])
	check_eq([7, 8, 9].map(_link.frame_at), [[4], [], [5]])
	_link._on_message("listen", ["user://no such folder"])
	check_eq(_link.frame_at(9), [6])
	_link._listen("")


func test_minds_are_told_of_only_while_the_tab_asks() -> void:
	var mind: PingMind = add(PingMind.new(), {}, get_node("guard"))
	mind.raise_awareness(add_spot(Vector3(1, 2, 3)), 0.3)
	_link._listen("user://no such folder")
	var told := []
	for question: Dictionary in [{}, {mind = Pings._host.minds.of(mind).id, look = 1}, {}]:
		_link._on_message("taken", [_link._batches_sent, question])
		_link.frame_at(0)
		told.append(_link.of_minds)
	check_eq([told[0], told[2], told[1].stages.values()], [{}, {}, ["suspicious"]])
	check_eq(told[1].samples[0].traces[0].place, "(1.0, 2.0, 3.0)")
	_link._listen("")


func _ask(_ping: Ping, _locality: PingLocality) -> void:
	_link._on_message("explain", [_question])
