"""What needs a Godot process of its own: starting, quitting, and a game with no Python."""

import re

from tests.harness.game import PROJECT

INNER_NAME = re.compile(r"^(?:const|class|enum) (?!Ping)([A-Z][a-z]\w*)", re.MULTILINE)

AUTOLOADS = """
[autoload]

Early="*res://early.gd"
Pings="*res://addons/pings/runtime/pings.gd"
"""

EARLY_AUTOLOAD = """extends Node
func _ready():
	var radio := PingGlobalListener.new()
	add_child(radio)
	radio.on(Ping, func(ping, _locality): print("radio heard ", ping.source.name))
	radio.forward_below()
	radio.forward_to_group(&"team")
	Pings.broadcast(Ping.new(), self)
func _exit_tree():
	Pings.broadcast(Ping.new(), self)
"""

LEVEL = """extends Node
func _ready():
	var ears := PingListener3D.new()
	add_child(ears)
	ears.on(Ping, func(_ping, _locality): print("level heard"))
	Pings.emit(Ping.new(), self)
	await get_tree().create_timer(0.1).timeout
	get_tree().quit()
"""

BUSY_AT_EXIT = """extends Node
var started := Semaphore.new()
var kept := []
func _ready():
	var truck := PingListener3D.new()
	var driver := PingListener3D.new()
	var part := PingResponder.new()
	var siren := PingEmitter3D.new()
	part.ping_types = [Ping]
	part.default_response = Ping.Response.SOFT_ACKNOWLEDGE
	siren.ping = Ping.new()
	siren.ping.duration = INF
	siren.emit_on_ready = true
	driver.add_child(part)
	for child in [driver, siren, PingForwarder.new()]:
		truck.add_child(child)
	add_child(truck)
	truck.forward_below([], true)
	driver.forward_to(truck)
	driver.on(Ping, func(ping, locality): kept.append([ping, locality]))
	var semaphore := started
	var work := func(_ping, _locality):
		semaphore.post()
		OS.delay_msec(200)
		Pings.broadcast(Ping.new())
		print("work finished")
	truck.on(Ping, work, {threaded = true})
	Pings.step(0.1)
	started.wait()
	Pings.auto_step = false
	Pings.emit(Ping.new(), self)
	add_child(siren.duplicate())
	get_tree().quit()
"""

PLAYS_ON = """extends Node
func _ready():
	var ears := PingListener3D.new()
	add_child(ears)
	ears.on(Ping, func(_ping, _locality): print("heard"))
	ears.forward_below()
	for _tick in 30:
		var ping := Ping.new()
		ping.duration = INF
		Pings.emit(ping, self)
		Pings.send(Ping.new(), ears)
		ping.attenuation_at(Vector3.ZERO)
		Pings.get_stats()
		await get_tree().physics_frame
	Pings.step(0.0)
	print("transport '%s', %d live" % [Pings.transport, Pings.get_live().size()])
	get_tree().quit()
"""

EVERY_NODE = """extends Node
func _ready():
	for type in [PingListener3D, PingListener2D, PingGlobalListener]:
		var ears: Node = type.new()
		var part := PingResponder.new()
		part.ping_types = [Ping]
		ears.add_child(part)
		ears.add_child(PingForwarder.new())
		add_child(ears)
		ears.on(Ping, func(_ping, _locality): pass)
		ears.forward_below()
		ears.enabled = false
	for type in [PingEmitter3D, PingEmitter2D, PingGlobalEmitter]:
		var emitter: Node = type.new()
		emitter.ping = Ping.new()
		add_child(emitter)
		emitter.emit()
	get_tree().quit()
"""

IN_THE_EDITOR = """@tool
extends Node
func _ready():
	var ears := PingListener3D.new()
	add_child(ears)
	for node in [PingResponder.new(), PingForwarder.new(), PingEmitter3D.new()]:
		add_child(node)
		print("alone: ", node._get_configuration_warnings())
		node.reparent(ears)
		print("placed: ", node._get_configuration_warnings())
"""


def test_an_autoload_listed_before_pings_can_listen_and_emit(new_game):
    game = new_game(PROJECT + AUTOLOADS, imported=True)
    game.write("early.gd", EARLY_AUTOLOAD)
    assert game.run_script(LEVEL).lines[-4:] == [
        "level heard",
        "radio heard Early",
        "level heard",
        "radio heard Main",
    ]


def test_a_games_own_class_names_clash_with_nothing(new_game):
    # A global class hides a script's own constant, class or enum wherever a type is expected.
    game = new_game()
    names = {"Listener", "Response", "World"}
    for script in (game.path / "addons/pings").rglob("*.gd"):
        names.update(INNER_NAME.findall(script.read_text(encoding="utf-8")))
    for name in names:
        game.write(f"own/{name}.gd", f"class_name {name}\nextends RefCounted\n")
    game.import_files()
    assert "level heard" in game.run_script(LEVEL).lines


def test_quitting_while_work_runs_finishes_it_and_leaks_nothing(game, transport):
    assert "work finished" in game.run_script(BUSY_AT_EXIT, transport=transport).lines


def test_with_no_python_the_game_plays_on_after_one_error(game, tmp_path):
    missing = {"PINGS_PYTHON": tmp_path / "no-python"}
    run = game.run_script(PLAYS_ON, env=missing, expect=["found no usable Python"])
    assert run.output.count("ERROR") == 1
    assert "transport '', 0 live" in run.lines
    assert "heard" not in run.lines


def test_with_no_autoload_the_nodes_log_one_error(new_game):
    game = new_game(imported=True)
    game.write("project.godot", PROJECT)
    run = game.run_script(EVERY_NODE, expect=["the Pings autoload is missing"])
    assert run.output.count("ERROR") == 1


def test_in_the_editor_nodes_say_what_they_lack_and_need_no_python(new_game, tmp_path):
    game = new_game(PROJECT + AUTOLOADS)
    game.write("early.gd", IN_THE_EDITOR)
    run = game.import_files(env={"PINGS_PYTHON": tmp_path / "no-python"})
    placed = "".join(line for line in run.lines if line.startswith("placed: "))
    assert run.output.count("No listener is above it") == 2
    assert "No listener is above it" not in placed
    for lack in ("forwards to nobody", "nothing to emit"):
        assert lack in placed
