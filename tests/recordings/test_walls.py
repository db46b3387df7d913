"""A recording has the outlines of the walls, for its page."""

from pings_py import BoxOccluder, Ping, World
from pings_py.formats.recordings import recorder
from pings_py.recordings.player import Player
from pings_py.testing import Recording

LEVEL = """extends Node3D
func put(called, x):
	var wall := CSGBox3D.new()
	wall.name = called
	wall.use_collision = true
	wall.position.x = x
	add_child(wall)

func frames(count):
	for _frame in count:
		await get_tree().process_frame

func _ready():
	put("First", 2)
	Pings.start_recording(OS.get_cmdline_user_args()[0])
	await frames(3)
	put("Second", 4)
	await frames(3)
	add_child(StaticBody3D.new())
	await frames(35)
	$First.free()
	await frames(35)
	Pings.stop_recording()
	put("Third", 6)
	await frames(35)
	get_tree().quit()
"""


def walls_in(path):
    """The names in each set of outlines."""
    player, found = Player(path), []
    while not player.is_done:
        before = player.outlines
        player.advance()
        if player.outlines is not before:
            found.append(sorted(set(player.outlines.name)))
    assert not Recording(path).replay().mismatch
    return found


def test_godot_tells_of_walls_as_they_come_and_go(game, transport, tmp_path):
    game.run_script(LEVEL, tmp_path / "walls.pings", transport=transport)
    assert walls_in(tmp_path / "walls.pings") == [["First"], ["First", "Second"], ["Second"]]


def record_building(path, steps):
    boxes = BoxOccluder()
    boxes.add((2, 0, -5), (3, 3, 5), name="long")
    world = World(occluder=boxes)
    world.add_listener((5, 1, 0)).on(Ping, lambda *_: None)
    world.start_recording(path)
    world.step(0.3)
    for step in range(steps):
        boxes.add((step, 0, 7), (step + 0.5, 3, 7.5), name=str(step))
        world.emit(Ping(position=(0, 1, 0), radius=9, occluded=True))
        world.step(0.3)
    world.stop_recording()
    return walls_in(path)


def test_a_world_tells_of_its_boxes_but_not_in_every_step(tmp_path):
    found = record_building(tmp_path / "boxes.pings", 4)
    assert found == [["long"], ["0", "long"], ["0", "1", "2", "long"]]


def test_a_door_that_the_engine_holds_is_left_to_its_row(tmp_path):
    boxes = BoxOccluder()
    for name in ("House/Hall/Door", "House/Hall/Wall"):
        boxes.add((2, 0, -5), (3, 3, 5), name=name)
    world = World(occluder=boxes)
    world.add_door((2.5, 1.5, 0), (1, 3, 10), name="Hall/Door")
    world.start_recording(tmp_path / "door.pings")
    world.stop_recording()
    assert walls_in(tmp_path / "door.pings") == [["House/Hall/Wall"]]


def test_the_lines_are_bounded_and_the_longest_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "_MOST_LINES", 6)
    monkeypatch.setattr(recorder, "_LINES_A_RECORDING", 10)
    assert record_building(tmp_path / "boxes.pings", 9) == [["long"], ["0", "long"]]
