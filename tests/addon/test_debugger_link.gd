extends "support/stage.gd"
## Godot hands a game the debugger's messages between any two lines of GDScript.

const WatchedTransport := preload("support/watched_transport.gd")

var _link: Link
var _question: Dictionary


class Link:
	extends "res://addons/pings/debug/debugger_link.gd"
	var answers := []

	func _send(_message: String, data: Array) -> void:
		answers.append(data[1])


func before_each() -> void:
	super()
	add_ears("guard")
	var ping := Pings.emit(Blast.new())
	_question = {ping = ping._id, table = 0}
	step()
	_question.listener = Pings._host.listeners.entries.filter(is_instance_valid)[0].id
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


func _ask(_ping: Ping, _locality: PingLocality) -> void:
	_link._on_message("explain", [_question])
