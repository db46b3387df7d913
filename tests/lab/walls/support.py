"""Colliders as Godot would gather them."""

import numpy as np

from pings_py.formats.colliders.rows import Bodies, Colliders, Pieces, Shapes


def box(path, middle, size, share=0.0, **more):
    return {"path": path, "middle": middle, "size": size, "share": share, **more}


def colliders_of(*boxes, kind="box", numbers=(1, 1, 1), is_2d=False):
    """Each is one shape, scaled to its size. Those with the same path are one body."""
    by_path = {each["path"]: each for each in boxes}
    paths, shares = list(by_path), [each["share"] for each in by_path.values()]
    x, y, z = np.array([each["size"] for each in boxes]) * np.eye(3)[:, None]
    return Colliders(
        Bodies(
            path=paths,
            wall=np.arange(len(paths)),
            layers=[each.get("layers", 1) for each in by_path.values()],
            transmission=shares,
            sight_transmission=shares,
            is_2d=[is_2d] * len(paths),
        ),
        Shapes(kind=[kind], numbers=[np.array(numbers, np.float32)]),
        Pieces(
            body=[paths.index(each["path"]) for each in boxes],
            origin=[each["middle"] for each in boxes],
            axis_x=x,
            axis_y=y,
            axis_z=z,
            disabled=[each.get("disabled", False) for each in boxes],
        ),
    )
