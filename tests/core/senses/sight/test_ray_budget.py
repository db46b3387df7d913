"""Under a ray budget, rays go where they matter."""

import json
from collections import Counter

import pytest

from pings_py import Mind, Ping, Sense, Sight, Stage, ViewZone
from tests.core.senses.sight.support import BODY, FLAT, CountingPost, towards

WIDE = [ViewZone(angle=360, range=100, falloff=FLAT)]


def crowd(distances, budget, **body):
    post = CountingPost()
    guards = [post.guard(str(n), (x, 0, 0), WIDE) for n, x in enumerate(distances)]
    post.set_ray_budget(budget)
    return post, guards, post.add_visible((0, 0, 0), interval=0, name="Thief", **body)


def turns(post, steps):
    return Counter(name for _ in range(steps) for name in post.look())


def test_a_pair_gets_all_its_rays_at_once():
    post, _, _ = crowd([1, 2, 3], budget=7, points=BODY)
    assert post.look() == {"0": 1, "1": 1}
    post.set_ray_budget(2)
    assert post.look() == {"2": 1}
    post.set_ray_budget(0)
    assert (post.look(), post.rays) == ({}, [6, 3])


def test_shadow_rays_count_once_for_all_who_look():
    post, _, _ = crowd([1, 2, 3], budget=3)
    post.ambient_light = 0
    post.add_light((0, 1, 0), range=9)
    assert (list(post.look()), post.rays) == (["0", "1"], [3])


def test_a_bodys_pairs_go_together_so_that_its_light_is_cast_once():
    post = CountingPost()
    post.ambient_light = 0
    for name, x in (("a", 0), ("b", 1000)):
        post.add_light((x, 1, 0), range=9)
        post.add_visible((x, 0, 0), interval=10)
        for way in (1, 50) if name == "a" else (2, 60):
            post.guard(f"{name}{way}", (x + way, 0, 0), WIDE)
    post.set_ray_budget(3)
    assert [sorted(post.look()) for _ in range(3)] == [["a1", "a50"], ["b2", "b60"], []]
    assert post.rays == [3, 3]


def test_a_step_plans_only_the_waiting_bodies_that_it_has_rays_for():
    post = CountingPost()
    for x in range(0, 20_000, 1000):
        post.add_visible((x, 0, 0), points=BODY, interval=10)
        post.guard(str(x), (x + 1, 0, 0), WIDE)
    post.set_ray_budget(6)
    post.look()
    assert len(post._host.engine.state.schedule.ray_queue.pings_in_front()) == 2
    assert (len(turns(post, 9)), post.rays) == (18, [6] * 10)


def test_the_near_are_looked_at_more_often_and_nobody_starves():
    post, _, _ = crowd([1] * 10 + [99] * 10, budget=2)
    counts = turns(post, 100)
    near, far = ([counts[str(n)] for n in range(first, first + 10)] for first in (0, 10))
    assert min(near) > 2.5 * max(far)
    assert min(far) >= 3
    assert set(post.rays) == {2}


def test_the_aware_are_looked_at_more_often():
    post, guards, _ = crowd([50] * 10, budget=1)
    guards[7].attach(Mind([Sense(Sight, gain=1)], [Stage("alert", at=1, hold=99)]))
    counts = turns(post, 100)
    assert counts.pop("7") > 2 * max(counts.values())


def test_a_noise_keeps_its_place_among_sights_that_go_together():
    post, guards, _ = crowd([90] * 10, budget=-1)
    post.add_light((0, 1, 0), range=9)
    guards[7].attach(Mind([Sense(Sight, gain=1)], [Stage("alert", at=1, hold=99)]))
    post.add_listener((1, 0, 0)).on(Ping, lambda *_: post.seen.append(("ears", 1)))
    post.look()
    post.set_ray_budget(2)
    post.emit(Ping(radius=9, occluded=True))
    assert sorted(post.look()) == ["7", "ears"]


def test_a_noise_does_not_wait_behind_far_sights():
    post, _, _ = crowd([90] * 10, budget=1)
    post.add_listener((1, 0, 0)).on(Ping, lambda *_: post.seen.append(("ears", 1)))
    post.look()
    post.emit(Ping(radius=9, occluded=True))
    assert list(post.look()) == ["ears"]


@pytest.mark.parametrize("interval", [0, 0.1])
def test_the_time_to_be_spotted_changes_by_no_more_than_the_wait(interval):
    def times(budget):
        post, guards, thief = crowd(range(5, 100, 5), budget, points=BODY)
        thief.interval, first, spotted = interval, {}, {}
        for eyes in guards:
            mind = Mind([Sense(Sight, rate=0.5)], [Stage("alert", at=1)])
            mind.stage_changed.connect(lambda *_, at=eyes.name: spotted.setdefault(at, post.time))
            eyes.attach(mind)
        for _ in range(200):
            first = dict.fromkeys(post.look(0.02), post.time) | first
        return first, spotted

    (_, free), (first, held) = times(-1), times(3)
    assert max(first.values()) > 0.3
    assert len(held) == 19
    assert all(0 <= held[name] - free[name] <= first[name] + 1e-9 for name in held)


def test_eyes_that_wait_go_on_watching():
    post = CountingPost()
    for name in "abcd":
        post.guard(name)
    thief = post.add_visible(towards(0, 19), interval=0.2)
    post.look()
    thief.position = towards(0, 21)
    post.set_ray_budget(1)
    turns(post, 20)
    assert set(turns(post, 20)) == set("abcd")


def test_a_loaded_queue_goes_on_as_it_would_have():
    distances = [1, 99, 30, 60, 5, 80]
    post, _, _ = crowd(distances, budget=1)
    turns(post, 9)
    save = json.loads(json.dumps(post.save_state()))
    later, _, _ = crowd(distances, budget=1)
    later.load_state(save)
    assert [later.look() for _ in range(30)] == [post.look() for _ in range(30)]
