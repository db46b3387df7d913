import re
import sys
from itertools import combinations, pairwise

import numpy as np
import pytest
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.image import imread

from pings_py import World
from pings_py.lab import Level
from pings_py.protocol.constants import HEAT_COLOURS
from tests.harness.game import ROOT
from tests.lab.heat import support as house
from tests.lab.routes.halls import CORRIDOR, EAST, JUNCTION, WEST, Footstep, add_guard, hall


class Picture:
    """A saved file, with the figure that it was made of."""

    def __init__(self, figure, path):
        self.figure, self.panels = figure, figure.axes
        assert imread(path).shape[1] > 500
        figure.canvas.draw()
        self._pixels = np.asarray(figure.canvas.buffer_rgba()) / 255

    def colour_at(self, x, y, storey=0):
        column, row = self.panels[storey].transData.transform((x, y)).astype(int)
        return to_hex(self._pixels[-1 - row, column])

    def labels(self, storey=0):
        return {text.get_text() for text in self.panels[storey].texts}

    def legends(self):
        return [[text.get_text() for text in each.get_texts()] for each in self.figure.legends]


@pytest.fixture
def draw(tmp_path, monkeypatch):
    figures, save = [], Figure.savefig

    def spy(figure, *arguments, **options):
        figures.append(figure)
        save(figure, *arguments, **options)

    def draw(level, **options):
        level.save_picture(tmp_path / "new/picture.png", **options)
        return Picture(figures[-1], tmp_path / "new/picture.png")

    monkeypatch.setattr(Figure, "savefig", spy)
    return draw


def test_each_place_has_its_bands_colour_under_a_legend_with_units(draw):
    level = hall(CORRIDOR)
    add_guard(level, 1.25, 1.25, hears=1)
    level.world().add_light((9, 2, 1.5), range=3)
    level.world().add_door((11, 1, 1.5), (0.1, 2, 1))
    picture = draw(level, heat=level.noise_map(Footstep(radius=5)))
    # 1 - d / 5, for d of 0.7, 1.6, 2.5, 3.5, 4.5 and 5.5.
    along = [picture.colour_at(x + 0.1, 1.85) for x in (1.75, 2.75, 3.75, 4.75, 5.75, 6.75)]
    assert along[1:] == list(HEAT_COLOURS[-2::-1])
    bands, symbols = picture.legends()
    assert bands == ["unheard", "up to 20%", "20 to 40%", "40 to 60%", "60 to 80%", "over 80%"]
    assert symbols == ["wall", "shut door", "lamp", "guard"]
    assert picture.labels() == {"Guard", "2 m"}


def test_a_failed_route_is_drawn_with_the_guard_as_he_stood_then(draw):
    level = hall(JUNCTION)
    guard = add_guard(level, 6.5, 4.5, sees=50, angle=360)
    level.set_patrol(guard, [(6.5, 0, 4.5), (6.5, 0, 2.5)], speed=0.1)
    route = level.safest_route(WEST, EAST, within=10)
    picture = draw(level, route=route)
    when = route.noticed.time
    assert {"Start", "Guard", f"Noticed by Guard, {when:.1f} s"} <= picture.labels()
    assert {"route", "patrol", "noticed"} <= set(picture.legends()[0])
    [arrow] = [line for line in picture.panels[0].lines if not isinstance(line.get_marker(), str)]
    assert arrow.get_xydata()[0] == pytest.approx((6.5, 4.5 - 0.1 * when), abs=0.01)
    # He walks north, which is up.
    assert arrow.get_marker()[0] == pytest.approx((0, 2), abs=0.01)
    assert guard.position == (6.5, 0, 4.5)


def test_storeys_lie_side_by_side_each_with_its_own_guards(draw):
    world = World()
    for height, name in ((0, "Porter"), (3, "Maid")):
        house.add_floor(world, (0, 0, 10, 8), height=height)
        house.add_guard(world, (1, height, 4), (1 - height, 0, 0), name)
    level = Level(world)
    picture = draw(level, heat=level.sight_map(), marks={"Safe": (9, 3, 7)})
    assert [panel.get_title("left") for panel in picture.panels] == [
        "Floor at 0.0 m",
        "Floor at 3.0 m",
    ]
    assert picture.panels[0].bbox.x1 < picture.panels[1].bbox.x0
    assert [picture.labels(storey) - {"2 m"} for storey in (0, 1)] == [{"Porter"}, {"Maid", "Safe"}]
    # The maid faces the wall.
    colours = [picture.colour_at(6.25, 4.25, storey) for storey in (0, 1)]
    assert colours == [HEAT_COLOURS[5], HEAT_COLOURS[0]]


@pytest.mark.filterwarnings("ignore:Glyph")
def test_crowded_labels_keep_apart_and_names_stay_text(draw):
    level = hall(JUNCTION)
    names = [r"$\frac{$", "衛兵\n<b>", *(f"Guard number {each}" for each in range(10))]
    for number, name in enumerate(names):
        add_guard(level, 6 + number / 20, 1.5, name=name)
    picture = draw(level, title="$_$ " + "long " * 200)
    assert {r"$\frac{$", "衛兵 <b>", "Guard number 0"} <= picture.labels()
    boxes = [text.get_window_extent() for text in picture.panels[0].texts]
    assert len(boxes) > 6
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_with_no_minds_all_ears_are_drawn_and_bare_floor_is_cut_off(draw):
    world = World(occluder=house.boxes(((-90, -1, -90), (90, 0, 90))))
    for x in (0, 10):
        world.add_listener((x, 1, 0), name=f"Ears{x}").on(Footstep, print)
    picture = draw(Level(world))
    assert picture.labels() >= {"Ears0", "Ears10"}
    assert picture.legends() == [["ears"]]
    assert picture.panels[0].get_xlim() == pytest.approx((-6, 16))


def test_a_level_with_no_floor_is_still_drawn(draw):
    assert draw(Level(World()), marks={"Here": (1, 0, 1)}).labels() >= {"Here"}


def test_a_demos_water_stops_no_sight_and_so_is_no_wall(draw, demo_level):
    picture = draw(Level.load(demo_level("topdown")))
    assert {"Dog", "Watchman", "200 px"} <= picture.labels()
    # Across the stream's bank, and then across the wall behind it.
    assert {picture.colour_at(x, 100) for x in range(698, 710)} == {HEAT_COLOURS[0]}
    assert len({picture.colour_at(x, 100) for x in range(890, 902)}) > 2


@pytest.mark.parametrize(
    "weights", [(0.213, 0.715, 0.072), (0.115, 0.824, 0.061), (0.278, 0.671, 0.051)]
)
def test_each_band_is_lighter_also_with_no_red_or_no_green_cones(weights):
    lightness = [np.dot(np.power(to_rgb(each), 2.2), weights) ** (1 / 3) for each in HEAT_COLOURS]
    assert all(b - a > 0.05 for a, b in pairwise(lightness))


@pytest.mark.parametrize(
    ("name", "options", "error", "words"),
    [
        ("yard.level", {}, ValueError, "must end in .png"),
        ("a.png", {"heat": np.zeros(3)}, TypeError, "heat must be a HeatMap"),
        ("a.png", {"marks": [WEST]}, TypeError, "marks must be a dict"),
        ("a.png", {"marks": {"Safe": "Vault"}}, ValueError, "no node with a place 'Vault'"),
        ("a.png", {"at": -1}, ValueError, "at must"),
    ],
)
def test_bad_input_is_refused_and_no_file_is_touched(tmp_path, name, options, error, words):
    (tmp_path / name).write_text("old")
    with pytest.raises(error, match=words):
        hall(CORRIDOR).save_picture(tmp_path / name, **options)
    assert (tmp_path / name).read_text() == "old"


def test_without_matplotlib_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "pings_py.lab.drawing.picture", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"godot-pings\[lab\]"):
        hall(CORRIDOR).save_picture(tmp_path / "a.png")


def test_the_pages_example_runs(demo_level, tmp_path, monkeypatch):
    page = (ROOT / "docs/heat-maps.md").read_text(encoding="utf-8")
    code = re.search(r"## Pictures.*?```python\n(.*?)```", page, re.DOTALL)[1]
    monkeypatch.chdir(tmp_path)
    exec(code, {"level": Level.load(demo_level("yard"))})
    assert imread(tmp_path / "heat.png").shape[1] > 1000
