"""New saved state takes three files at most. This adds some of each kind to a copy of the code."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

# By file: the text that each addition goes in front of, and the addition.
ADDITIONS = {
    "protocol/saved.py": {
        "    peak: Floats": "    velocity: Floats = saved(np.float32, width=3)\n",
        "class SavedObservers": (
            "class SavedStoves(SavedByAnchor):\n    fuel: Floats = saved(np.float64, default=1.0)\n"
        ),
        "    kept: Sequence": (
            "    stoves: SavedStoves = field(default_factory=SavedStoves)\n"
            "    alarms: int = saved_value(0)\n"
        ),
    },
    "core/state/state.py": {
        "@dataclass\nclass Tables": (
            "from ...protocol import columns, saved\n"
            "from ..tables.table import Table\n"
            "class Stoves(saved.SavedStoves, Table):\n"
            "    anchor = columns.column('int64')\n"
        ),
        "    traces: Traces =": "    stoves: Stoves = field(default_factory=Stoves.empty)\n",
        "    table_count: Int": "    alarms: Int\n",
        "        self.now = 0": "        self.alarms = 0\n",
    },
    "core/state/snapshot.py": {"    dice_offsets:": '    alarms: Annotated[int, "alarms"] = 0\n'},
}

GAME = """
import json, sys
from pings_py import Memory, Ping, World
from pings_py.recordings.player import Player
from pings_py.testing import Recording

def make():
    world = World()
    world.add_listener(key="ears").attach(Memory())
    world.emit(Ping())
    world.step(0.1)
    state = world._host.engine.state
    stoves = state.tables.stoves
    stoves.put(type(stoves)(id=[1 << 24], anchor=state.scene.entities.anchors.id[:1]))
    return world, state

def show(state):
    velocity = state.traces.velocity[state.traces.used_indices()]
    print(velocity.tolist(), state.tables.stoves.fuel[0], state.alarms)

world, state = make()
before = world.save_state()
assert "added_state" not in before and "velocity" not in before["traces"][0]
state.traces.velocity[:], state.tables.stoves.fuel[:], state.alarms = (1, 2, 3), 0.5, 7
save = json.loads(json.dumps(world.save_state()))
world.start_recording("game.pings")
world.stop_recording()

later, state = make()
later.load_state(save)
show(state)
later.load_state(before)
show(state)
player = Player(Recording("game.pings").path)
show(player.engine.state)
print(Recording(sys.argv[1]).replay().matches)
"""


def test_a_column_a_table_and_a_value_are_saved_and_recorded(tmp_path):
    shutil.copytree(ROOT / "pings_py", tmp_path / "pings_py")
    for name, additions in ADDITIONS.items():
        file = tmp_path / "pings_py" / name
        source = file.read_text()
        for place, addition in additions.items():
            assert source.count(place) == 1, place
            source = source.replace(place, addition + place)
        file.write_text(source)
    older = ROOT / "tests/released/0.2.0/recordings/python-midway.pings"
    printed = subprocess.check_output([sys.executable, "-c", GAME, older], cwd=tmp_path, text=True)
    new, default = "[[1.0, 2.0, 3.0]] 0.5 7", "[[0.0, 0.0, 0.0]] 1.0 0"
    assert printed.splitlines() == [new, default, new, "True"]
