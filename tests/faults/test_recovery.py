"""The Python child is killed or hangs, and the game goes on as if it hadn't."""

from tests.addon.saves.test_whole_runs import TOWN, story
from tests.harness.game import PROJECT, ROOT

RESTARTED = "the engine was restarted and brought back to where it was"

HANG = """extends Node
const EngineProcess := preload("res://engine_process.gd")
func _ready():
	Pings.auto_step = false
	var ears := PingListener3D.new()
	add_child(ears)
	ears.on(Ping, func(_ping, _locality): print("once"); return Ping.Response.ACKNOWLEDGE)
	ears.on(Ping, func(_ping, _locality): print("at ", Pings.time))
	var ping := Ping.new()
	ping.duration = 3
	Pings.emit(ping)
	Pings.step(1)
	EngineProcess.signal_it("STOP")
	for _step in 4:
		Pings.step(1)
	get_tree().quit()
"""

STEADY = """extends Node
const EngineProcess := preload("res://tests/faults/engine_process.gd")
func _ready():
	Pings.auto_step = false
	var ears := PingListener3D.new()
	add_child(ears)
	ears.on(Ping, func(_ping, locality): print("at ", locality.distance))
	for step in 30:
		ears.position.x = step
		if step in [15, 25]:
			EngineProcess.signal_it("KILL")
		if step != 20:
			var ping := Ping.new()
			ping.radius = 100
			Pings.emit(ping)
		Pings.step(1)
	print("at ", Pings.time)
	get_tree().quit()
"""

BRAIN = """
import os, time
from pings_py import Component, Condition, Ping, Response, responds_to

class Brain(Component):
    calls = 0

    def ready(self):
        self.set_update(0, Condition.ALWAYS)
        self.signal("made")

    def update(self, slot, dt):
        self.signal("update", self.active)

    @responds_to(Ping)
    def hear(self, ping, locality):
        if ping.priority == 1:
            os._exit(3)
        if ping.priority == 2:
            time.sleep(600)
        self.calls += 1
        self.signal("heard", self.calls)
        return Response.ACKNOWLEDGE
"""

FATAL_CALL = """extends Node
func _ready():
	Pings.auto_step = false
	var ears := PingListener3D.new()
	add_child(ears)
	var brain := PingPythonComponent.new()
	brain.file = "res://brain.py"
	brain.signalled.connect(func(what, arguments): print("> ", what, " ", arguments))
	ears.add_child(brain)
	ears.on(Ping, func(ping, _locality): print("> next ", ping.priority); return 1)
	for priority in [0, int(OS.get_cmdline_user_args()[0]), 0]:
		var ping := Ping.new()
		ping.priority = priority
		ping.duration = 0 if priority else INF
		Pings.emit(ping)
		Pings.step(1)
	get_tree().quit()
"""

BEACON = """
import math, os
from pings_py import Component, Ping, responds_to

class Beacon(Component):
    def ready(self):
        self.emit(Ping(duration=math.inf, category="endless"))
        self.emit(Ping(duration=60, category="from ready"))

    @responds_to(Ping)
    def hear(self, ping, locality):
        if ping.category == "order":
            self.emit(Ping(duration=math.inf, category="ordered"))
            self.emit(Ping(delay=60, category="fuse"))

class Fatal(Component):
    def ready(self):
        os._exit(3)
"""

BEACONS = """extends Node3D
const EngineProcess := preload("res://engine_process.gd")
func add(python_class, parent):
	var node := PingPythonComponent.new()
	node.file = "res://beacon.py"
	node.python_class = python_class
	parent.add_child(node)
func report():
	for _step in 2:
		Pings.step(1)
	var live := Pings.get_live().map(func(ping): return str(ping.category))
	live.sort()
	print("> ", ", ".join(live))
func _ready():
	Pings.auto_step = false
	var ears := PingListener3D.new()
	ears.name = "Ears"
	add_child(ears)
	add("Beacon", ears)
	for category in ["order", "the game's"]:
		var ping := Ping.new()
		ping.category = category
		ping.duration = 0 if category == "order" else INF
		Pings.emit(ping, ears)
	report()
	EngineProcess.signal_it("KILL")
	report()
	Pings.load_state(Pings.save_state())
	add("Fatal", self)
	report()
	get_tree().quit()
"""

DYING = """extends Node
const EngineProcess := preload("res://tests/faults/engine_process.gd")
func _ready():
	Pings.auto_step = false
	while Pings.transport:
		EngineProcess.signal_it("KILL")
		Pings.step(1)
	Pings.emit(Ping.new())
	Pings.step(1)
	print("left: ", Pings.get_live().size())
	get_tree().quit()
"""


def impatient_game(new_game):
    game = new_game(PROJECT + "\n[pings]\n\nengine/timeout=2.0\n", imported=True)
    game.write("engine_process.gd", (ROOT / "tests/faults/engine_process.gd").read_text())
    game.write("brain.py", BRAIN)
    return game


def test_killed_between_steps_and_in_the_middle_of_them_the_story_is_the_same(game, tmp_path):
    arguments = (TOWN, 0, 2400, 600, tmp_path / "save.json")
    calm = story(game.run_script(*arguments, transport="process"))
    options = {"transport": "process", "expect": [RESTARTED]}
    run = game.run_script(*arguments, "kill=10,555,1200,1801,2300", **options)
    assert run.output.count(RESTARTED) == 5
    assert len(calm) > 2000
    assert story(run) == calm


def test_positions_that_went_along_with_their_steps_are_replayed_too(game):
    run = game.run_script(STEADY, transport="process", expect=[RESTARTED])
    told = [float(line[3:]) for line in run.lines if line.startswith("at ")]
    assert told == [step for step in range(31) if step != 20]


def test_a_hung_child_is_replaced_and_nothing_is_lost_or_repeated(new_game):
    run = impatient_game(new_game).run_script(HANG, transport="process", expect=[RESTARTED])
    told = [line for line in run.lines if line.startswith(("once", "at "))]
    assert told == ["once", "at 1.0", "at 2.0", "at 3.0"]
    assert "didn't answer within 2" in run.output.split(RESTARTED)[1].splitlines()[0]


def test_the_call_in_flight_fails_and_the_component_is_made_anew(new_game):
    game = impatient_game(new_game)
    expect = [RESTARTED, "died or hung during the call"]
    for fault in (1, 2):
        run = game.run_script(FATAL_CALL, fault, transport="process", expect=expect)
        assert [line[2:] for line in run.lines if line.startswith("> ")] == [
            *("made []", "heard [1]", "next 0", "update [true]"),
            *(f"next {fault}", "made []", "update [true]"),
            *("heard [1]", "next 0", "update [true]"),
        ]


def test_a_component_that_starts_over_leaves_no_endless_ping_behind(new_game):
    game = impatient_game(new_game)
    game.write("beacon.py", BEACON)
    expect = [RESTARTED, "died or hung during the call"]
    run = game.run_script(BEACONS, transport="process", expect=expect)
    assert [line[2:] for line in run.lines if line.startswith("> ")] == [
        "endless, from ready, fuse, ordered, the game's",
        "endless, from ready, fuse, the game's",
        "endless, from ready, fuse, the game's",
    ]


def test_a_child_that_keeps_dying_is_given_up_and_godot_lives(game):
    expect = [RESTARTED, "restarted 3 times"]
    run = game.run_script(DYING, transport="process", expect=expect)
    assert run.output.count("the engine has stopped") == 1
    assert "left: 0" in run.lines
