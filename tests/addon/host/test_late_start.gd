extends "../support/camp.gd"
## The engine starts some frames after the game, as it does on the web.

const PORTER := "res://tests/addon/support/python/porter.py"
const Transport := preload("res://addons/pings/bridge/transport.gd")

var _real: RefCounted


func before_each() -> void:
	super()
	_real = Pings._host.wire.transport
	_real.is_starting = true
	_wait_for(_real)


func after_each() -> void:
	super()
	_real.is_starting = false
	Pings._host.wire.use(_real)
	Pings._is_starting = false
	_real.started.disconnect(Pings._host.wire._on_started)


func start(transport := _real) -> void:
	transport.is_starting = false
	transport.started.emit()
	await Pings.started


func test_pings_wait_in_order_and_none_expires() -> void:
	add_ears("ears").on(Ping, func(ping, _locality): heard.append(ping.radius))
	var time := Pings.time
	for radius: float in [1, 2, 3]:
		Pings.emit_at(with(Blast.new(), {radius = radius}), Vector3.ZERO)
		check_eq(step(10), [])
	Pings.emit_at(Blast.new(), Vector3.ZERO).cancel()
	check_eq([Pings.is_starting, Pings.transport, Pings.time], [true, "", time])
	await start()
	check(not Pings.is_starting)
	check_eq(step(), ["ears", 1.0, "ears", 2.0, "ears", 3.0])


func test_a_ping_outlasts_its_source_and_a_listener_may_come_and_go() -> void:
	var source := add_spot()
	Pings.emit(Blast.new(), source)
	var gone := add_ears("gone")
	step()
	source.free()
	gone.free()
	add_ears("late")
	step()
	await start()
	check_eq(step(), ["late"])


func test_sends_run_before_the_signal_even_while_paused() -> void:
	var source := add_spot()
	var ears := add_ears("ears", FAR, self, Ping.Response.CONSUME)
	var gone := add_ears("gone")
	check(not Pings.send(Ping.new(), ears, source))
	Pings.send(Ping.new(), gone)
	add_hud("hud")
	Pings.send(Ping.new())
	source.free()
	gone.free()
	get_tree().paused = true
	await start()
	check_eq(take_heard(), ["ears", "hud"])


func test_a_python_component_is_made_then_and_gets_what_has_waited() -> void:
	var ears: PingListener3D = add(PingListener3D.new())
	for _each in 2:
		add(PingPythonComponent.new(), {file = PORTER, python_class = "Doorman"}, ears)
	ears.get_child(0).free()
	var sent := KnockPing.new()
	Pings.send(sent, ears)
	var emitted := Pings.emit_at(KnockPing.new(), Vector3.ZERO)
	await start()
	step()
	check_eq([sent.names, emitted.names], [["doorman"], ["doorman"]])


func test_a_question_says_what_to_await_and_loses_nothing() -> void:
	add_ears("ears")
	Pings.emit_at(Blast.new(), Vector3.ZERO)
	expect_error("await Pings.started", 4)
	check_eq(Pings.get_stats(), {})
	check_eq(Pings.preview(Blast.new()), [])
	check_eq(Pings.save_state(), {})
	Pings.reset()
	await start()
	check_eq(step(), ["ears"])


func test_a_failure_is_one_error_and_still_ends_the_wait() -> void:
	var broken := Transport.new()
	broken.is_starting = true
	broken.failure = "out of memory"
	Pings._host.wire.use(broken)
	Pings.send(Ping.new())
	var ping := Pings.broadcast(Ping.new())
	expect_error("Python can't start: out of memory")
	await start(broken)
	step()
	check_eq([Pings.is_starting, Pings.transport, ping.is_live], [false, "", false])


func _wait_for(transport: RefCounted) -> void:
	Pings._host.wire.use(transport)
	Pings._is_starting = true
	Pings._host.wire.started.connect(Pings._on_started, CONNECT_DEFERRED | CONNECT_ONE_SHOT)
