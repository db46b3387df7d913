"""Who hears and sees what in a level's world, against `preview` in the running demo.

`PINGS_AGREEMENT_PLACES=2000 pytest -s` takes the whole crowd, and prints docs/lab.md's figures.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from pings_py import Listener, Sight
from pings_py.lab import Level
from pings_py.lab.patrols import carry
from tests.harness.shared import once

PLACES = int(os.environ.get("PINGS_AGREEMENT_PLACES", "200"))
CROWD_ROWS = 50 if PLACES > 200 else 6
"""Of 100 guards each. The demo's own 50 take ten seconds."""
TOLERANCE = 0.001
"""Of an attenuation."""


class Probe(NamedTuple):
    """The source is put at each place. The last two are the least shares of the places."""

    ping: str
    changes: dict
    heights: tuple[float, float]
    reached: float
    blocked: float
    """Someone in range gets nothing, because of a wall or the dark."""


class Demo(NamedTuple):
    source: str
    low: tuple[float, float]
    high: tuple[float, float]
    seconds: float
    """Played first, so that the guards are somewhere on their rounds."""
    probes: dict[str, Probe]


FLOOR, AIR = (0, 0), (0, 3)
STRAIGHT = {"goes_round": False, "radius": 16}
YARD_STEP, TILE_STEP = (f"res://scenes/{x}/presets/run_step.tres" for x in ("yard", "topdown"))
BLAST, SHOT = "res://scenes/convoy/presets/blast.tres", "res://scenes/crowd/brain.py:CrowdShot"
DEMOS = {
    "yard": Demo(
        "Heist/Player",
        (-16, -11),
        (16, 11),
        7,
        {
            "sound": Probe(YARD_STEP, {}, FLOOR, 0.5, 0.1),
            "sound in the air": Probe(YARD_STEP, {}, AIR, 0.5, 0.1),
            "occluded": Probe(YARD_STEP, STRAIGHT, AIR, 0.5, 0.5),
            "sight": Probe("sight", {}, FLOOR, 0.1, 0.1),
        },
    ),
    "topdown": Demo(
        "Thief",
        (0, 0),
        (1536, 672),
        7,
        {
            "sound": Probe(TILE_STEP, {}, FLOOR, 0.5, 0.3),
            "occluded": Probe(TILE_STEP, STRAIGHT | {"radius": 512}, FLOOR, 0.3, 0.5),
            "sight": Probe("sight", {}, FLOOR, 0.05, 0.05),
        },
    ),
    # These two have no eyes and no map, and the crowd has no walls.
    "convoy": Demo(
        "",
        (-16, -12),
        (16, 12),
        0,
        {
            "plain": Probe(BLAST, {}, AIR, 0.3, 0),
            "occluded": Probe(BLAST, {"occluded": True, "radius": 20}, (0, 1), 0.5, 0.02),
        },
    ),
    "crowd": Demo(
        "",
        (-140, -1.5 * CROWD_ROWS),
        (140, 1.5 * CROWD_ROWS),
        0,
        {"plain": Probe(SHOT, {"radius": 4}, AIR, 0.5, 0)},
    ),
}


def places_for(name, probe):
    """Anywhere in the level's bounds, inside walls too."""
    demo, dice = DEMOS[name], np.random.default_rng(list(DEMOS[name].probes).index(probe))
    x, z = dice.uniform(demo.low, demo.high, (PLACES, 2)).T
    height = dice.uniform(*demo.probes[probe].heights, PLACES)
    return np.stack([x, z, height] if name == "topdown" else [x, height, z], 1).tolist()


@pytest.fixture(scope="module")
def godots(demos, pytestconfig):
    """Its answers by demo. The levels lie beside the project."""

    def ask():
        jobs = [
            {
                "name": name,
                "rows": CROWD_ROWS,
                "seconds": demo.seconds,
                "level": str(demos.path.with_name(f"{name}-stopped.level")),
                "probes": {
                    key: probe._asdict() | {"source": demo.source, "places": places_for(name, key)}
                    for key, probe in demo.probes.items()
                },
            }
            for name, demo in DEMOS.items()
        ]
        file = demos.path.with_name("previews.json")
        file.write_text(json.dumps(jobs))
        script = Path(__file__).with_name("previews.gd").read_text("utf-8")
        demos.run_script(script, file, timeout=120 + PLACES / 10)
        return json.loads(file.read_text())

    return once(pytestconfig, "previews of the demos", ask)


def pythons(level, source, probe, places):
    world = level.world()
    paths = {thing: path for path, thing in level._names.things(Listener)}
    if probe.ping == "sight":
        [ping] = world.get_live(Sight, source)
    elif probe.ping.endswith(".tres"):
        ping = level.preset(probe.ping)
    else:
        ping = level.ping_type(probe.ping.rpartition(":")[2])()
    for field, value in probe.changes.items():
        setattr(ping, field, value)
    for place in places:
        carry(source, place)
        yield {paths[who]: how.attenuation for who, how in world.preview(ping, source)}


def differences(one, other):
    """-1 stands for no delivery."""
    pairs = {who: (one.get(who, -1), other.get(who, -1)) for who in one | other}
    return {who: pair for who, pair in pairs.items() if abs(pair[0] - pair[1]) > TOLERANCE}


def misses_in(level, name, key, answers):
    demo, places = DEMOS[name], places_for(name, key)
    source = level.node(demo.source) if demo.source else level.world().add_anchor()
    ours = pythons(level, source, demo.probes[key], places)
    return [
        f"at {place}, in Godot and in Python: {differing}"
        for place, godot, python in zip(places, answers["walled"], ours, strict=True)
        if (differing := differences(godot, python))
    ]


@pytest.mark.parametrize("name", DEMOS)
def test_python_agrees_with_godots_preview(name, godots, demos):
    level = Level.load(demos.path.with_name(f"{name}-stopped.level"))
    for key, probe in DEMOS[name].probes.items():
        answers = godots[name]["probes"][key]
        misses, walled = misses_in(level, name, key, answers), answers["walled"]
        everywhere = set.intersection(*map(set, walled))  # These are global listeners.
        reached = np.mean([bool(each.keys() - everywhere) for each in walled])
        pairs = zip(answers["open"], walled[::3], strict=True)
        blocked = np.mean([bool(in_range - got.keys()) for in_range, got in pairs])
        agreed = 1 - len(misses) / PLACES
        print(f"\n{name}, {key}: {agreed:.2%} agree, {reached:.0%} reached, {blocked:.0%} blocked")
        assert agreed >= 0.99, "\n".join([key, *misses[:10]])
        assert reached >= probe.reached, key
        assert blocked >= probe.blocked, key


def test_one_lamp_less_is_enough_to_disagree(godots, demos):
    level = Level.load(demos.path.with_name("yard-stopped.level"))
    level.light("Heist/Level/Lamps/WestLamp").enabled = False
    assert len(misses_in(level, "yard", "sight", godots["yard"]["probes"]["sight"])) > PLACES / 100


@pytest.mark.parametrize(("name", "reach"), [("yard", 0.1), ("topdown", 3)])
def test_a_stepped_world_has_the_guards_where_godot_has(name, reach, godots, demo_level):
    level, poses = Level.load(demo_level(name)), godots[name]["eyes"]
    before = {path: level.listener(path).facing for path in poses}
    level.world().step(DEMOS[name].seconds)
    for path, (position, facing) in poses.items():
        eyes = level.listener(path)
        assert eyes.position == pytest.approx(position, abs=reach), path
        assert eyes.facing == pytest.approx(facing, abs=0.1), path
    assert sum(np.dot(before[path], level.listener(path).facing) < 0.99 for path in poses) >= 3
