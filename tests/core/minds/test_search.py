"""Where guards look for a thief whom they have lost."""

import math
from itertools import combinations

import pytest

from pings_py import Mind, Scent, Sense, ViewZone, World
from tests.core.minds.hunts import KINDS, Clatter, Hunt

CORRIDOR = f"{'#' * 41} #{'.' * 39}# {'#' * 41}"
HALL = " ".join(["." * 21] * 21)
CROSS = " ".join(["#" * 12 + "." + "#" * 12] * 12 + ["." * 25] + ["#" * 12 + "." + "#" * 12] * 12)
TWO_ROOMS = """
###################
#......#..........#
#......#..........#
#......D..........#
#......#..........#
#......#..........#
###################
"""
ALL_ROUND = (ViewZone(angle=360, range=30),)
every_map = pytest.mark.parametrize("kind", KINDS)


def columns(cells):
    return [x for x, _ in cells]


@every_map
@pytest.mark.parametrize("way", [-1, 1])
def test_he_is_likeliest_where_he_was_heading_and_no_further_than_he_can_run(kind, way):
    hunt = Hunt(CORRIDOR, kind)
    guard = hunt.guard()
    hunt.lose(20, 1, (way, 0))
    hunt.wait(3)
    gone = [(x - 20) * way for x in columns(hunt.ask(guard, 20))]
    assert 10 <= gone[0] <= 13, "3 s at 4 m/s"
    assert -13 <= min(gone) < -4, "he may have turned back"
    assert max(gone) <= 13


@every_map
def test_the_points_are_open_places_well_apart(kind):
    hunt = Hunt(CROSS, kind)
    guard = hunt.guard()
    hunt.lose(12, 12)
    hunt.wait(5)
    cells = hunt.ask(guard, 8)
    assert len(cells) == 8
    assert all(hunt.rows[y][x] == "." for x, y in cells)
    assert min(math.dist(*pair) for pair in combinations(cells, 2)) > 4
    assert set(cells[:4]) == {(0, 12), (24, 12), (12, 0), (12, 24)}, "the four dead ends"


def test_he_stays_on_a_grid_that_has_no_wall_round_it():
    hunt = Hunt(HALL)
    guard = hunt.guard()
    hunt.lose(1, 1, (-1, 0))
    hunt.wait(10)
    cells = hunt.ask(guard, 100)
    assert len(cells) > 10
    assert all(0 <= x <= 20 and 0 <= y <= 20 for x, y in cells)


@every_map
def test_nothing_is_behind_a_shut_door_until_it_opens_or_after_it_shuts(kind):
    hunt = Hunt(TWO_ROOMS, kind, search_speed=2)
    guard = hunt.guard()
    hunt.doors[0].transmission = 0.6
    hunt.lose(5, 3, (1, 0))
    hunt.wait(6)
    assert max(columns(hunt.ask(guard, 50))) <= 7
    hunt.doors[0].transmission = 1
    hunt.wait(15)
    assert max(columns(hunt.ask(guard, 50))) > 9
    hunt.doors[0].transmission = 0
    assert max(columns(hunt.ask(guard, 50))) <= 7


@every_map
def test_a_guard_is_given_nothing_that_a_door_shuts_him_out_of(kind):
    hunt = Hunt(TWO_ROOMS, kind)
    outside, inside = hunt.guard((2, 1)), hunt.guard((17, 1))
    hunt.lose(10, 3)
    hunt.wait(1)
    assert hunt.ask(outside) == []
    assert outside.why().endswith("but no open way leads there.")
    assert hunt.ask(inside)[0][0] > 7
    hunt.doors[0].transmission = 1
    assert hunt.ask(outside)


def test_an_old_scent_is_no_news_to_those_who_have_heard_him_since():
    hunt = Hunt(CORRIDOR)
    guard, dog = hunt.guard(), Mind([Sense(Scent, rate=1)])
    hunt.world.add_listener(hunt.point(10, 1)).attach(dog)
    hunt.thief.position = hunt.point(10, 1)
    hunt.world.emit(Scent(radius=1), hunt.thief)
    hunt.wait(1)
    hunt.thief.position = hunt.point(30, 1)
    hunt.wait(5)
    guard.raise_awareness(hunt.thief, 1)
    hunt.wait(1)
    assert dog.strongest.age < guard.strongest.age
    assert abs(hunt.cell(dog.strongest.position)[0] - 10) <= 1
    assert min(columns(hunt.ask(guard, 20))) >= 25


def test_a_tile_that_is_built_shuts_a_place_off():
    hunt = Hunt(CORRIDOR)
    guard = hunt.guard()
    hunt.lose(20, 1, (1, 0))
    hunt.wait(3)
    assert hunt.ask(guard)[0][0] > 25
    hunt.tiles.set_cell(25, 1, 0.3)
    assert max(columns(hunt.ask(guard, 20))) < 25


@every_map
def test_no_point_is_in_plain_view_and_walls_hide(kind):
    hunt = Hunt(CROSS, kind)
    guard = hunt.guard((2, 12), (1, 0), ALL_ROUND)
    hunt.lose(12, 12, (1, 0))
    hunt.wait(3)
    cells = hunt.ask(guard, 20)
    assert {x for x, _ in cells} == {12}
    assert {y > 12 for _, y in cells} == {True, False}


def test_a_guard_who_turns_round_rules_a_place_out_at_once():
    hunt = Hunt(CORRIDOR)
    guard = hunt.guard((22, 1), (0, 1), [ViewZone(angle=90, range=30)])
    hunt.lose(28, 1, (1, 0))
    hunt.wait(4)
    assert hunt.ask(guard)[0][0] > 24
    hunt.turn(guard, 1, 0)
    assert max(columns(hunt.ask(guard, 20))) < 22


@every_map
def test_darkness_hides_and_a_lamp_reveals(kind):
    hunt = Hunt(CORRIDOR, kind)
    hunt.world.ambient_light = 0
    guard = hunt.guard((10, 1), (1, 0), ALL_ROUND)
    hunt.world.add_light(hunt.point(28, 1), range=7, energy=20)
    hunt.lose(20, 1, (1, 0))
    hunt.wait(2)
    found = columns(hunt.ask(guard, 20))
    assert found
    assert all(12 < x < 23 for x in found)


def test_in_the_dark_he_clears_a_place_by_going_there():
    hunt = Hunt(CORRIDOR)
    hunt.world.ambient_light = 0
    guard = hunt.guard((5, 1))
    hunt.lose(20, 1, (1, 0))
    hunt.wait(8)
    [goal] = hunt.ask(guard)
    hunt.move(guard, *goal)
    assert math.dist(hunt.ask(guard)[0], goal) > 2


@every_map
def test_looks_before_the_first_call_count_and_a_cleared_place_fills_again(kind):
    hunt = Hunt(CORRIDOR, kind)
    asker, watcher = hunt.guard(), hunt.guard((24, 1), (1, 0), [ViewZone(angle=90, range=30)])
    hunt.lose(20, 1, (1, 0))
    hunt.wait(6)
    hunt.move(watcher, -50, -50)
    assert max(columns(hunt.ask(asker, 20))) <= 24
    hunt.wait(25)
    assert max(columns(hunt.ask(asker, 20))) > 28


@pytest.mark.parametrize("who", ["another team", "switched off"])
def test_only_the_open_eyes_of_the_squad_count(who):
    hunt = Hunt(CORRIDOR)
    asker = hunt.guard(team="red")
    other = hunt.guard((24, 1), (1, 0), ALL_ROUND, "blue" if who == "another team" else "red")
    hunt.lose(20, 1, (1, 0))
    other.eyes.enabled = who != "switched off"
    hunt.wait(3)
    assert hunt.ask(asker)[0][0] >= 30


@every_map
@pytest.mark.parametrize("seconds", [0, 5])
def test_a_squad_splits_up_even_at_the_moment_of_the_loss(kind, seconds):
    hunt = Hunt(CROSS, kind)
    squad = [hunt.guard() for _ in range(4)]
    hunt.lose(12, 12, (1, 0))
    hunt.wait(seconds)
    goals = [hunt.ask(guard)[0] for guard in squad]
    assert min(math.dist(*pair) for pair in combinations(goals, 2)) > 4
    hunt.wait(2)
    assert [hunt.ask(guard)[0] for guard in squad] == goals


def test_more_guards_than_room_for_them_still_get_different_places():
    hunt = Hunt("..... .....")
    squad = [hunt.guard() for _ in range(12)]
    hunt.lose(2, 0)
    hunt.wait(3)
    goals = [cell for guard in squad for cell in hunt.ask(guard)]
    assert len(goals) == len(set(goals)) == 10
    assert "every place is in view, ruled out or another's" in squad[-1].why()


def test_a_guard_who_keeps_asking_finishes_one_way_before_he_takes_the_other():
    hunt = Hunt(CORRIDOR)
    guard, x, steps = hunt.guard((20, 1), zones=[ViewZone(angle=90, range=4)]), 20, []
    hunt.lose(20, 1)
    hunt.wait(1.5)
    for _ in range(45):
        way = 1 if hunt.ask(guard)[0][0] > x else -1
        x += way
        hunt.move(guard, x, 1)
        hunt.turn(guard, way, 0)
        hunt.wait(0.5)
        steps.append(x)
    turns = sum((b - a) * (c - b) < 0 for a, b, c in zip(steps, steps[1:], steps[2:], strict=False))
    assert turns == 1
    assert min(steps) <= 5
    assert max(steps) >= 30


def test_a_real_chase_ends_round_the_corner():
    hunt = Hunt(CROSS)
    guard = hunt.guard((4, 12), (1, 0))
    for y in range(4, 18):
        hunt.thief.position = hunt.point(12, 8 + y / 3)
        hunt.wait(0.1, 0.1)
    assert guard.strongest.age > 0
    hunt.wait(2)
    x, y = hunt.ask(guard)[0]
    assert x == 12
    assert y > 17


def test_a_new_noise_starts_it_afresh_for_the_whole_squad():
    hunt = Hunt(CORRIDOR)
    first, second = hunt.guard(), hunt.guard()
    hunt.lose(20, 1, (1, 0))
    hunt.wait(4)
    assert hunt.ask(first)[0][0] > 30
    second.raise_awareness(hunt.thief, 1, hunt.point(5, 1))
    hunt.wait(1)
    assert max(columns(hunt.ask(first, 20))) <= 10
    hunt.world.emit(Clatter(position=hunt.point(35, 1)), hunt.thief)
    hunt.wait(1)
    assert min(columns(hunt.ask(second, 20))) >= 30


def test_guards_whose_news_is_of_far_places_search_apart():
    hunt = Hunt(CORRIDOR, search_radius=10)
    west, east = hunt.guard(), hunt.guard()
    west.raise_awareness(hunt.thief, 1, hunt.point(3, 1))
    hunt.wait(1)
    east.raise_awareness(hunt.thief, 1, hunt.point(37, 1))
    hunt.wait(600, 100)
    assert max(columns(hunt.ask(west, 20))) <= 13
    assert min(columns(hunt.ask(east, 20))) >= 27


def test_a_noise_with_no_source_is_searched_for_together():
    hunt = Hunt(CROSS)
    squad = [hunt.guard(), hunt.guard()]
    hunt.world.emit(Clatter(position=hunt.point(12, 12)))
    hunt.wait(2)
    one, other = (guard.search_points(guard.strongest)[0] for guard in squad)
    assert math.dist(one, other) > 4


def test_he_takes_the_stairs_and_not_the_ceiling():
    hunt = Hunt("#", "tiles", search_radius=60)
    hunt.tiles.remove()
    ground, stairs = [(0, 0, 0), (20, 0, 0), (20, 0, 2), (0, 0, 2)], [(20, 3, 6), (18, 3, 6)]
    upper = [(20, 3, 8), (0, 3, 8), (0, 3, 6), (2, 3, 6), (2, 3, 0), (0, 3, 0), (18, 0, 2)]
    polygons = [[0, 1, 2, 12, 3], [12, 2, 4, 5], [4, 6, 7, 8, 9, 5], [8, 9, 10, 11]]
    hunt.world.add_navmesh(ground + stairs + upper, polygons, margin=0.4)
    guard = hunt.guard()
    hunt.lose(1, 0)
    hunt.wait(3)
    assert {y for _, y, _ in guard.search_points(guard.strongest, 50)} == {0}
    hunt.wait(12)
    assert any(p[1] == 3 and p[0] < 2 and p[2] < 4 for p in guard.search_points(guard.strongest, 3))


def test_why_tells_of_the_search():
    hunt = Hunt(CORRIDOR)
    guard, _ = hunt.guard(), hunt.guard()
    hunt.lose(20, 1, (1, 0))
    hunt.wait(2)
    assert "Searching" not in guard.why()
    [(x, _)] = hunt.ask(guard)
    assert guard.why().endswith(
        f" Searching with 1 other up to 8.0 m from (20.5, 0.0, 1.5), and sent to ({x}.5, 0.0, 1.5)."
    )
    hunt.lose(500, 500)
    assert hunt.ask(guard) == []
    assert guard.why().endswith("which is on no map.")


def test_bad_questions_say_what_to_do():
    world, mind, other = World(), Mind([Sense(Clatter, gain=1)]), Mind([Sense(Clatter, gain=1)])
    for each in (mind, other):
        world.add_listener().attach(each)
        each.raise_awareness(None, 1, (0, 0, 0))
    with pytest.raises(RuntimeError, match=r"world.add_tiles or world.add_navmesh"):
        mind.search_points(mind.strongest)
    with pytest.raises(ValueError, match="another mind's"):
        mind.search_points(other.strongest)
    with pytest.raises(TypeError, match="one of this mind's traces"):
        mind.search_points(None)
    with pytest.raises(ValueError, match="count"):
        mind.search_points(mind.strongest, 0)
    with pytest.raises(ValueError, match="search_speed"):
        mind.search_speed = -1
