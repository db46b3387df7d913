"""The demos' levels have the patrols that their scripts walk."""

import math

import pytest

from pings_py.formats.levels.file import read
from tests.levels.poses import pose_at


def test_the_camera_pans_as_its_script_says(demo_level):
    patrol = read(demo_level("yard")).patrols["Heist/Guards/SecurityCamera/Head"]
    for time in (1.0, 3.0, 8.5, 100.0, 602.0):
        # The level is taken in the third tick, when the head has turned for two.
        yaw = [math.pi / 4 * math.sin(math.tau * (each + 2 / 60) / 12) for each in (0, time)]
        assert pose_at(patrol, time)[1] == pytest.approx(yaw[1] - yaw[0], abs=0.02)


def test_each_guard_of_the_yard_has_a_loop_and_carries_his_torch(demo_level):
    level = read(demo_level("yard"))
    guards = [f"Heist/Guards/{name}" for name in ("YardGuard", "StoreGuard", "GateGuard", "Clerk")]
    assert list(level.patrols) == [*guards, "Heist/Guards/SecurityCamera/Head"]
    assert {f"{guard}/Torch/PingLight" for guard in guards} <= {
        *level.paths_of_rows["lights"].values()
    }
    # His path starts at (8.1, 0, -1.5) and runs along -x, at 1.6 m/s.
    assert pose_at(level.patrols[guards[0]], 2.95)[0] == pytest.approx((3.3, 0, -1.5), abs=0.03)


def test_a_sentry_is_where_his_path_and_speed_put_him_after_many_rounds(demo_level):
    level = read(demo_level("topdown"))
    assert level.is_2d
    assert len(level.patrols) == 4
    # 832 px round at 60 px/s: down 160, then right. He is 100 px along that second side.
    position, turn = pose_at(level.patrols["Sentries/Squad/Ames"], (20 * 832 + 260) / 60 - 0.05)
    assert position == pytest.approx((1076, 240, 0), abs=3)
    facing = level.nodes.facing[list(level.nodes.path).index("Sentries/Squad/Ames")]
    assert turn + math.atan2(facing[1], facing[0]) == pytest.approx(0, abs=0.02)
