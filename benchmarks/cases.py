"""Every case and its targets. A new case is one more function, listed at the end."""

from dataclasses import replace
from functools import partial

from benchmarks.dungeon import a_path_for_each, in_dungeon, round_the_walls
from benchmarks.fort import TIMED_STEPS
from benchmarks.fort_referee import Senses
from benchmarks.heat import MANOR, Sense, as_previewed
from benchmarks.level import round_a_shut_door, through_open_doors
from benchmarks.manor import Floor
from benchmarks.model import EACH_DELIVERY, LAUNCH, MEAN, MEMORY, TAIL, Case, Contender, Row
from benchmarks.night_referee import stages_at_night
from benchmarks.referee import nobody, once_each, through_walls
from benchmarks.workload import Workload, clump, jumping, mixed_radii, outlier, tower

_SMALL = Workload(100, 10)
_MEDIUM = Workload(1_000, 100)
_LARGE = Workload(10_000, 1_000)
# Their squares take 45 x 45 and 14 x 14 rooms.
_MANY_ROOMS = Workload(8_000, 5, is_static=True)
_FEW_ROOMS = Workload(720, 5, is_static=True)
_DUNGEON = Workload(200, 20, in_dungeon)
# Guards, and rooms of 10 m along a side.
_LARGE_MANOR = Workload(307, 32)
_HISTORY_ON = {"pings/debug/history": True, "pings/debug/history.release": True}


def _pings(workload: Workload, name: str = "Pings", **options: object) -> Contender:
    return Contender(name, "pings", workload, options)


def _hash(workload: Workload) -> Contender:
    return Contender("spatial hash", "spatial_hash", workload)


def _bus(workload: Workload, every: int = 1) -> Contender:
    return Contender("call_group bus", "group_bus", workload, every=every)


def _pair_loop(workload: Workload, every: int = 1) -> Contender:
    return Contender("loop over all pairs", "pair_loop", workload, every=every)


def _physics(workload: Workload) -> Contender:
    return Contender("intersect_shape", "shape_query", workload)


def _floor(workload: Workload) -> Contender:
    return Contender("GDScript floor", "floor", workload)


def _large() -> Case:
    ours = _pings(_LARGE)
    rows = [
        Row(ours, _hash(_LARGE), 0.8),
        Row(ours, _physics(_LARGE), 1),
        Row(ours, _bus(_LARGE, every=33), 1),
        Row(ours, _floor(_LARGE), 1.5),
        Row(ours, _hash(_LARGE), 1.25, TAIL),
    ]
    return Case("large", "10,000 listeners, 1,000 pings", rows, steps=300)


def _medium() -> Case:
    ours = _pings(_MEDIUM)
    rows = [
        Row(ours, _hash(_MEDIUM), 1),
        Row(ours, _physics(_MEDIUM)),
        Row(ours, _bus(_MEDIUM, every=3), 1 / 8),
        Row(ours, _pair_loop(_MEDIUM, every=3)),
        Row(ours, _floor(_MEDIUM)),
        Row(ours, _hash(_MEDIUM), 1.25, TAIL),
    ]
    return Case("medium", "1,000 listeners, 100 pings", rows, steps=1_000)


def _pairs() -> Case:
    rows = [Row(_pings(_MEDIUM), _pair_loop(_MEDIUM), 1 / 5)]
    return Case(
        "pairs", "1,000 and 100, with no other rival", rows, steps=1_000, topic="other rivals"
    )


def _jumping() -> Case:
    workload = replace(_MEDIUM, shape=jumping)
    rows = [Row(_pings(workload), _pair_loop(workload), 1 / 5)]
    title = "1,000 and 100, all jumping across the map"
    return Case("jumping", title, rows, steps=500, topic="other rivals")


def _small() -> Case:
    ours = _pings(_SMALL)
    rows = [
        Row(ours, _hash(_SMALL), 1.5),
        Row(ours, _physics(_SMALL)),
        Row(ours, _bus(_SMALL)),
        Row(ours, _floor(_SMALL)),
    ]
    return Case("small", "100 listeners, 10 pings", rows, steps=3_000)


def _preset(case: Case, at_most: float) -> Case:
    """The case's first row, emitting a saved preset."""
    row = case.rows[0]
    rows = [Row(replace(row.ours, kind="preset"), row.rival, at_most)]
    return replace(
        case, name=f"{case.name}-preset", title=f"{case.title}, from a preset", rows=rows
    )


def _static() -> Case:
    workload = Workload(10_000, 10, is_static=True)
    reader = Contender("reading every position", "position_reader", workload, expected=nobody)
    rows = [Row(_pings(workload), reader, 0.33)]
    return Case("static", "10,000 static listeners, 10 pings", rows, steps=1_000)


def _idle() -> Case:
    # Both move 10,000 nodes, or the comparison would be of what moving them does to the cache.
    workload = Workload(10_000, 0)
    many = _pings(workload, "10,000 listeners")
    few = _pings(workload, "100 listeners", listening=100)
    return Case("idle", "Nothing due", [Row(many, few, 1.5)], steps=300, topic="growth")


def _acknowledged() -> Case:
    workload = Workload(10_000, 10_000, pings_last=True)
    ours = replace(_pings(workload), expected=once_each)
    rival = Contender("spatial hash", "lasting_hash", workload, expected=once_each)
    title = "10,000 listeners, 10,000 acknowledged pings"
    return Case("acknowledged", title, [Row(ours, rival, 0.2)], steps=200)


def _uneven() -> Case:
    even = _pings(_LARGE, "even spread")
    shapes = {
        "a dense clump": clump,
        "a far outlier": outlier,
        "a tower": tower,
        "radii from 0.1 to 500": mixed_radii,
    }
    rows = [
        Row(_pings(replace(_LARGE, shape=shape), name), even, 3, EACH_DELIVERY)
        for name, shape in shapes.items()
    ]
    return Case("uneven", "10,000 and 1,000", rows, steps=100, topic="uneven scenes")


def _process() -> Case:
    child = _pings(_MEDIUM, "process transport", transport="process")
    rows = [Row(child, _pings(_MEDIUM, "embedded"), 2.5)]
    return Case("process", "The process transport, 1,000 and 100", rows, steps=1_000)


def _backlog() -> Case:
    long = _pings(_MEDIUM, "50,000 waiting", steps_behind=500)
    short = _pings(_MEDIUM, "1,000 waiting", steps_behind=10)
    rows = [Row(long, short, 1.25)]
    return Case("backlog", "A budget of 100 pulses", rows, steps=1_000, topic="a backlog")


def _history() -> Case:
    on = _pings(_MEDIUM, "history on", settings=_HISTORY_ON)
    rows = [Row(on, _pings(_MEDIUM, "history off"), 1.25)]
    return Case("history", "History, 1,000 and 100", rows, steps=1_000, topic="history")


def _crowd() -> Case:
    workload = Workload(5_000, 0, is_static=True)
    few = Contender("about 300 awake", "crowd", workload, {"radius": 50.0}, nobody)
    everyone = Contender("all awake", "crowd", workload, {"radius": 1000.0}, nobody)
    rows = [Row(few, everyone, 1 / 5)]
    return Case("crowd", "5,000 guards with Python brains", rows, steps=200, topic="sleeping")


def _guards() -> Case:
    workload = Workload(200, 10)
    ours = Contender("Pings", "guards", workload, expected=through_walls)
    rival = Contender("loop with rays", "guard_loop", workload, expected=through_walls)
    title = "200 guards who see and hear through walls"
    return Case("guards", title, [Row(ours, rival, 1)], steps=1_000)


def _level() -> Case:
    workload = Workload(60, 4)
    ours = Contender("Pings", "fort", workload, expected=Senses())
    rival = Contender("the same senses by hand", "fort_by_hand", workload, expected=Senses())
    title = "A level with 60 guards, 4 intruders and 30 doors"
    return Case("level", title, [Row(ours, rival, 0.7, MEAN)], steps=TIMED_STEPS)


def _at_night(name: str, guards: int, kind: str = "night") -> Contender:
    return Contender(name, kind, Workload(guards, guards // 20), expected=stages_at_night)


def _night() -> Case:
    rival = _at_night("the same senses by hand", 200, "night_by_hand")
    title = "200 guards with minds, 10 intruders and 50 lights"
    return Case("night", title, [Row(_at_night("Pings", 200), rival, 0.7, MEAN)], steps=3_600)


def _long_night() -> Case:
    rows = [Row(_at_night("2,000 guards", 2_000), _at_night("200 guards", 200), 12, MEAN)]
    return Case("nights", "Ten times the guards and lights", rows, steps=600, topic="growth")


def _rooms(
    name: str, change: str = "", workload: Workload = _MANY_ROOMS, **options: object
) -> Contender:
    expected = round_a_shut_door if change == "door" else through_open_doors
    return Contender(name, "rooms", workload, {"change": change, **options}, expected)


def _door_rows(**history: object) -> list[Row]:
    still, door = _rooms("nothing changes"), _rooms("a door shuts", "door")
    door_noted = _rooms("history on, a door shuts", "door", _MANY_ROOMS, **history)
    still_noted = _rooms("history on, nothing changes", "", _MANY_ROOMS, **history)
    return [
        Row(door, still, 2),
        Row(door_noted, still_noted, 2),
        Row(_rooms("a lift moves", "lift"), still),
        Row(door, _rooms("the same in 196 rooms", "door", _FEW_ROOMS)),
    ]


def _doors() -> Case:
    rows = _door_rows(settings=_HISTORY_ON)
    rows.append(Row(_rooms("a parent for each room", nested=True), rows[0].rival))
    return Case("doors", "2,025 rooms, 5 pings", rows, steps=500, topic="a door shutting")


def _loading() -> Case:
    rows = [Row(_rooms("2,025 rooms", "load"), _rooms("196 rooms", "load", _FEW_ROOMS), 15)]
    return Case("loading", "Loading a level", rows, steps=20, topic="growth")


def _tiles(name: str, area: int = 1, workload: Workload = _DUNGEON, **options: object) -> Contender:
    expected = partial(round_the_walls, area=area, door=options.get("change") == "door")
    return Contender(name, "tiles", workload, {"area": area, **options}, expected)


def _a_star(name: str, **options: object) -> Contender:
    return Contender(name, "a_star_grid", _DUNGEON, {"area": 1, **options}, a_path_for_each)


def _dungeon() -> Case:
    ours = _tiles("Pings")
    rows = [
        Row(ours, _a_star("an AStarGrid2D query for each pair"), 0.5),
        Row(ours, _a_star("the same with jumping", jumps=True), 0.5),
    ]
    title = "20 sounds round the walls of 256 x 256 tiles, 200 listeners"
    return Case("dungeon", title, rows, steps=1_000)


def _dungeon_changes() -> Case:
    usual, noted = _tiles("256 x 256"), _tiles("history on", settings=_HISTORY_ON)
    scattered = replace(_DUNGEON, shape=partial(in_dungeon, area=10))
    rows = [
        Row(_tiles("a door changes", change="door"), usual, 2),
        Row(_tiles("history on, a door changes", change="door", settings=_HISTORY_ON), noted, 2),
        Row(_tiles("ten times the area", 10), usual, 1.5),
        Row(_tiles("the same, with everyone spread over it", 10, scattered), usual, 1.5),
    ]
    return Case("dungeon-changes", "Sounds round tiles", rows, steps=500, topic="tiles")


def _dungeon_loading() -> Case:
    rows = [
        Row(_tiles("Pings", change="load"), _a_star("filling an AStarGrid2D", change="load"), 1)
    ]
    return Case("dungeon-loading", "Loading 256 x 256 tiles", rows, steps=100, topic="tiles")


def _navmesh(
    name: str, area: int = 1, workload: Workload = _DUNGEON, **options: object
) -> Contender:
    return replace(_tiles(name, area, workload, **options), kind="navmesh")


def _mesh() -> Case:
    rival = replace(_a_star("a NavigationServer3D query for each pair"), kind="navigation_server")
    title = "20 sounds round the walls of a mesh of 5,000 polygons, 200 listeners"
    return Case("mesh", title, [Row(_navmesh("Pings"), rival, 0.5)], steps=500)


def _mesh_changes() -> Case:
    usual, noted = _navmesh("5,000 polygons"), _navmesh("history on", settings=_HISTORY_ON)
    scattered = replace(_DUNGEON, shape=partial(in_dungeon, area=10))
    rows = [
        Row(_navmesh("a door changes", change="door"), usual, 2),
        Row(_navmesh("history on, a door changes", change="door", settings=_HISTORY_ON), noted, 2),
        Row(_navmesh("ten times the area", 10), usual, 1.5),
        Row(_navmesh("the same, with everyone spread over it", 10, scattered), usual, 1.5),
    ]
    return Case("mesh-changes", "Sounds round a mesh", rows, steps=500, topic="meshes")


def _doors_in_python() -> Case:
    title, rows = "Python, 2,025 rooms, 5 pings", _door_rows(history=True)
    return replace(_doors(), name="doors-python", title=title, rows=rows, host="python")


def _loading_in_python() -> Case:
    title = "Python, loading a level"
    return replace(_loading(), name="loading-python", title=title, host="python")


def _at_rest() -> Case:
    ours = _pings(Workload(1_000, 0))
    rows = [Row(ours, replace(ours, name="Pings 0.1.0", game="game-0.1.0"), 0.1)]
    return Case("rest", "Nothing due, 1,000 listeners", rows, steps=500, runs_apart=3)


def _launch() -> Case:
    ours = Contender("with Pings", "launch", Workload(1, 0), game="empty-with-pings")
    rival = replace(ours, name="the game without Pings", game="empty")
    rows = [Row(ours, rival, measure=LAUNCH), Row(ours, rival, measure=MEMORY)]
    return Case("launch", "An empty game", rows, steps=0, runs_apart=11)


def _python() -> Case:
    ours = Contender("World", "world", _MEDIUM)
    rows = [Row(ours, Contender("plain loop", "loop", _MEDIUM), 0.15)]
    return Case("python", "Python World, 1,000 and 100", rows, steps=300, host="python")


def _discovery() -> Case:
    ours = Contender("Pings", "discovery", _LARGE)
    rows = [Row(ours, Contender("cKDTree", "kd_tree", _LARGE), 0.2)]
    return Case("discovery", "Python discovery, 10,000 and 1,000", rows, steps=500, host="python")


def _scaling() -> Case:
    huge = Contender("100,000 and 10,000", "world", Workload(100_000, 10_000))
    large = Contender("10,000 and 1,000", "world", _LARGE)
    rows = [Row(huge, large, 20), Row(huge, large, 12, MEMORY)]
    title = "Python, ten times the size"
    return Case("scaling", title, rows, steps=50, host="python", topic="growth")


def _heat_map(
    name: str, floor: Floor, sense: Sense, kind: str = "heat_map", workload: Workload = MANOR
) -> Contender:
    """It plays once for the warm-up, and once for each ten steps."""
    expected = partial(as_previewed, floor=floor, sense=sense)
    return Contender(name, kind, workload, {"floor": floor, "sense": sense}, expected, every=10)


def _heat(floor: Floor, sense: Sense) -> Case:
    rival = _heat_map("`preview` at each place", floor, sense, "preview_loop")
    rows = [Row(_heat_map("Pings", floor, sense), rival, 1 / 20)]
    title = (
        f"A {sense} map of 100 x 100 m with 30 guards, on {'a mesh' if floor == 'mesh' else floor}"
    )
    return Case(f"{sense}-map-{floor}", title, rows, steps=30, host="python")


def _large_heat(floor: Floor, sense: Sense) -> Case:
    large = _heat_map("320 x 320 m", floor, sense, workload=_LARGE_MANOR)
    rows = [Row(large, _heat_map("100 x 100 m", floor, sense), 12)]
    title = f"A {sense} map of ten times the area and guards"
    return Case(f"{sense}-maps", title, rows, steps=10, host="python", topic="growth")


def _in_both_builds(case: Case) -> list[Case]:
    """A case in Godot runs in an exported game too, as players run it."""
    released = replace(case, name=f"{case.name}-release", host="release")
    return [case, released] if case.host == "editor" else [case]


_IN_THE_TABLE = [
    _small(),
    _medium(),
    _large(),
    _preset(_small(), 1),
    _preset(_medium(), 0.8),
    _preset(_large(), 0.6),
    _guards(),
    _level(),
    _dungeon(),
    _mesh(),
    _night(),
    _at_rest(),
    _static(),
    _acknowledged(),
    _process(),
    _python(),
    _discovery(),
    _heat("mesh", "noise"),
    _heat("mesh", "sight"),
    _heat("tiles", "noise"),
    _heat("tiles", "sight"),
    _launch(),
]
_SUMMED_UP = [
    _pairs(),
    _jumping(),
    _uneven(),
    _backlog(),
    _history(),
    _crowd(),
    _doors(),
    _doors_in_python(),
    _dungeon_changes(),
    _dungeon_loading(),
    _mesh_changes(),
    _idle(),
    _loading(),
    _loading_in_python(),
    _scaling(),
    _long_night(),
    _large_heat("mesh", "noise"),
    _large_heat("tiles", "sight"),
]
CASES = [each for case in _IN_THE_TABLE + _SUMMED_UP for each in _in_both_builds(case)]
