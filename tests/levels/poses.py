import math

import numpy as np


def pose_at(patrol, time):
    """The position, and the angle by which it has turned about y or about z."""
    period = patrol.times[-1] - patrol.loop_from
    if period and time > patrol.times[-1]:
        time = patrol.loop_from + (time - patrol.loop_from) % period
    columns = np.hstack([patrol.positions, patrol.turns]).T
    *position, _, y, z, w = (np.interp(time, patrol.times, column) for column in columns)
    return position, math.remainder(2 * math.atan2(y + z, w), math.tau)
