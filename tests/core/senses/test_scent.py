"""A moving source leaves a trail, and a nose is told which way it gets fresher."""

import json
import math

import pytest

from pings_py import BoxOccluder, Mind, Scent, Sense, Sight, Stage, World
from pings_py.testing import Recording

DT = 0.25


class Hunt:
    """A thief who walks along x at 4 m/s, leaving a mark at each metre, and a dog."""

    def __init__(self, walls=None):
        self.world = World(occluder=walls)
        self.thief = self.world.add_anchor((0, 0, 0), key="Thief")
        self.nose = self.world.add_listener((0, 0, 50), key="Dog")
        self.smelt = []
        self.nose.on(Scent, lambda _, locality: self.smelt.append(locality))

    def walk(self, metres, **fields):
        self.scent = self.world.emit(Scent(**fields), self.thief)
        for x in range(metres + 1):
            self.thief.position = (x, 0, 0)
            self.world.step(DT)
        return self

    def sniff(self, position):
        self.nose.position = position
        self.smelt.clear()
        self.world.step(DT)
        return self.smelt[0] if self.smelt else None

    def why(self):
        return self.world.explain(self.scent, self.nose)


def test_a_nose_gets_the_strongest_mark_and_is_led_to_the_freshest():
    hunt = Hunt().walk(20, lasts=10)
    found = hunt.sniff((5, 0, 1))
    # The mark at x = 5 is 16 pulses old. Those up to x = 6 are within 2 m.
    assert found.attenuation == pytest.approx((1 - 4 / 10) * (1 - 1 / 2))
    assert (found.distance, found.origin) == (1, (6, 0, 0))
    assert hunt.why().text.endswith(
        "It smelt the trail at (5.00, 0.00, 0.00), 4.0 s old: freshness 0.60, falloff 0.50."
        " The trail leads on to (6.00, 0.00, 0.00)."
    )


def test_following_the_origin_leads_to_the_source():
    hunt, at = Hunt().walk(20), (0, 0, 1)
    for _ in range(12):
        at = hunt.sniff(at).origin
    assert at == (20, 0, 0)


def test_off_the_trail_explain_gives_the_nearest_mark():
    hunt = Hunt().walk(20)
    assert hunt.sniff((7, 0, 5)) is None
    assert (hunt.why().reason, hunt.why().margin) == ("range", -3)
    assert "trail of Scent from Thief, nearest at (7.00, 0.00, 0.00)" in hunt.why().text


def test_the_trail_fades_from_its_old_end():
    hunt = Hunt().walk(20, lasts=3)
    assert hunt.sniff((7, 0, 0)) is None  # The oldest mark is now at x = 10.
    assert hunt.sniff((11, 0, 0)).attenuation > 0


def test_water_breaks_the_trail_at_its_bank():
    walls = BoxOccluder()
    walls.add((8.5, -1, -9), (15.5, 0.2, 9), transmission=1, scent_transmission=0, name="river")
    hunt = Hunt(walls).walk(20)
    assert hunt.sniff((8, 0.4, 0)).origin == (8, 0, 0)
    assert hunt.sniff((12, 0.4, 0)) is None
    assert hunt.why().reason == "wall"
    assert "river" in hunt.why().text
    assert hunt.sniff((16, 0.4, 0)).origin == (17, 0, 0)


def test_a_door_of_tiles_breaks_it_while_it_is_shut():
    hunt = Hunt().walk(20)
    door = hunt.world.add_tiles([[0.0]], origin=(9.5, -0.5))
    assert hunt.sniff((9, 0, 0)).origin == (9, 0, 0)
    door.set_cell(0, 0, 1)
    assert hunt.sniff((9, 0, 0)).origin == (11, 0, 0)


def test_a_tile_of_water_stops_scent_and_one_of_glass_lets_sight_pass():
    hunt = Hunt().walk(20)
    tiles = hunt.world.add_tiles([[1]], origin=(9.5, -0.5), scent_transmission=[[0]])
    hunt.world.add_eyes((9, 0, 0), facing=(1, 0, 0)).on(Sight, lambda *_: None)
    body = hunt.world.add_visible((12, 0, 0))
    assert hunt.sniff((9, 0, 0)).origin == (9, 0, 0)
    assert hunt.world.preview(body.sight)
    tiles.set_cell(0, 0, 0, sight_transmission=1)
    assert hunt.world.preview(body.sight)
    tiles.set_cell(0, 0, 0, scent_transmission=1)
    assert hunt.sniff((9, 0, 0)).origin == (11, 0, 0)
    assert not hunt.world.preview(body.sight)


def test_one_that_is_not_occluded_ignores_walls_and_still_fades():
    hunt = Hunt(lambda starts, _: [0] * len(starts)).walk(20, lasts=10, occluded=False)
    assert hunt.sniff((5, 0, 0)).attenuation == pytest.approx(0.6)


def test_standing_still_piles_up_no_marks():
    hunt = Hunt().walk(3, lasts=math.inf)
    for _ in range(200):
        hunt.world.step(DT)
    [saved] = hunt.world.save_state()["pings"]
    assert len(saved["schedule"]["trail"]) == 4 * 5


def test_under_a_ray_budget_the_nose_waits_and_gets_the_same():
    free, slow = Hunt().walk(20), Hunt().walk(20)
    slow.world.set_ray_budget(0)
    assert slow.sniff((5, 0, 1)) is None
    assert slow.why().reason == "ray_budget"
    slow.world.set_ray_budget(1)
    free.sniff((5, 0, 1))
    assert slow.sniff((5, 0, 1)) == free.sniff((5, 0, 1))


def test_a_preview_has_the_trail_of_a_live_scent_and_one_mark_for_a_new_one():
    hunt = Hunt().walk(20)
    hunt.nose.position = (5, 0, 1)
    assert [found.origin for _, found in hunt.world.preview(hunt.scent)] == [(6, 0, 0)]
    assert hunt.world.preview(Scent(), hunt.thief) == []
    [(_, found)] = hunt.world.preview(Scent(position=(5, 0, 0)))
    assert found.attenuation == 0.5


def test_a_mind_knows_where_the_trail_leads():
    hunt = Hunt().walk(20)
    hunt.nose.attach(mind := Mind([Sense(Scent, rate=1)], [Stage("tracking", at=0.1, hold=5)]))
    for _ in range(3):
        hunt.sniff((5, 0, 1))
    assert mind.get_trace(hunt.thief).position == (6, 0, 0)


def test_the_trail_survives_a_save():
    before, after = Hunt().walk(20), Hunt()
    after.world.load_state(json.loads(json.dumps(before.world.save_state())))
    after.thief.position = before.thief.position
    assert after.sniff((5, 0, 1)) == before.sniff((5, 0, 1)) is not None


@pytest.mark.parametrize("trail", [[1, 2, 3], [0, 0, 0, "inf"], "mud"])
def test_a_damaged_trail_is_refused(trail):
    save = Hunt().walk(3).world.save_state()
    save["pings"][0]["schedule"]["trail"] = trail
    with pytest.raises(ValueError, match="trail"):
        Hunt().world.load_state(save)


def test_a_recording_that_begins_later_has_the_trail(tmp_path):
    hunt = Hunt().walk(20)
    hunt.world.start_recording(tmp_path / "hunt.pings")
    assert hunt.sniff((5, 0, 1))
    hunt.world.stop_recording()
    assert Recording(tmp_path / "hunt.pings").replay().matches
