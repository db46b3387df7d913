"""Each kind of level geometry in the yard decides something in its story.

A ray is cast only for a pair that has passed every other gate, so what a wall stopped would
otherwise have been heard.
"""

import pytest

from pings_py.testing import Recording

FIRST_ROUND_SECONDS = 67


def noises_after(recording, opening):
    """From the line of the story that starts so, up to the next that the autoplay tells."""
    pings = iter(recording.pings())
    next(ping for ping in pings if ping.payload.get("text", "").startswith(opening))
    noises = []
    for ping in pings:
        if ping.type == "NoisePing":
            noises.append(ping)
        elif ping.payload.get("text", "").startswith("Player"):
            break
    return noises


def test_a_grid_map_and_csg_stop_noises_and_a_mesh_muffles_them(long_play):
    recording = Recording(long_play.file, end=FIRST_ROUND_SECONDS)

    steps = noises_after(recording, "Player runs behind the low wall")
    running = [step for step in steps if step.radius == 10]
    assert len(running) >= 2
    for step in running:
        assert step.position[1] == 0
        assert "It was Level/Walls at" in recording.explain(step, "GateGuard/Ears").text

    bottle = noises_after(recording, "Player throws a bottle that 1 will hear")[0]
    assert bottle.payload["description"] == "a bottle"
    assert "It was Level/Store/Building at" in recording.explain(bottle, "StoreGuard/Ears").text

    step = noises_after(recording, "Player runs behind the tent")[0]
    assert "through Level/Tent/" in recording.explain(step, "GateGuard/Ears").text
    [heard] = recording.deliveries("GateGuard/Ears", step)
    in_the_open = 1 - heard.distance / 11  # The step's 10 m and the ears' 1 m.
    assert heard.attenuation == pytest.approx(0.3 * in_the_open)
    assert heard.attenuation < 0.35 < in_the_open  # From 0.35 a guard investigates.
