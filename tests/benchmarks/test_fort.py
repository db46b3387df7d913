"""The real level is what its row says, and its referee sees a wrong sense."""

from dataclasses import fields, replace

import numpy as np
import pytest

from benchmarks.fort import CYCLE, STEPS_A_SECOND, TIMED_STEPS, fort_of
from benchmarks.fort_referee import Senses
from benchmarks.workload import Workload

WORKLOAD = Workload(60, 4)


def test_the_level_has_what_the_row_promises():
    fort = fort_of(WORKLOAD)

    assert len(fort.doors) == 30
    assert (fort.guards[0] != fort.guards[-1]).any(axis=1).sum() == 20
    assert len(fort.noises) / len(fort.guards) * STEPS_A_SECOND == pytest.approx(20, rel=0.01)
    assert (np.ptp(fort.openness, axis=0) == 1).sum() > 10
    assert TIMED_STEPS % CYCLE == 0


@pytest.mark.parametrize("name", [field.name for field in fields(Senses)])
def test_a_sense_that_is_a_little_off_fails_the_check(name):
    right = Senses()
    wrong = replace(right, **{name: getattr(right, name) * 0.98})

    assert any(not wrong(WORKLOAD, step).matches(right(WORKLOAD, step)) for step in range(370))
