"""The assertion that a level can be got through unseen."""

import os
import re
from pathlib import Path
from typing import Any

from ..protocol import checks
from .level import Level, Place
from .routes.route import Encounter, Route

_FOLDER = "pings-pictures"
_LONGEST_NAME = 120


def assert_sneakable(
    level: Level,
    start: Place,
    goal: Place,
    *,
    picture: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Route:
    """Return an unseen route, or fail with where, when and by whom the thief is noticed, and why.

    It takes the options of `Level.safest_route`. A failure is drawn to `picture`, by default a file
    in `pings-pictures/` that is named after the level and the test.
    """
    __tracebackhide__ = True
    if not isinstance(level, Level):
        raise checks.wrong_type("level", "a Level", level)
    if not isinstance(picture, (str, os.PathLike, type(None))):
        raise checks.wrong_type("picture", "a path", picture)
    route = level.safest_route(start, goal, **options)
    if not route.guards:
        raise ValueError(
            f"the level {level.name!r} has nobody who could notice the thief, so there is nothing "
            "to assert. It needs a mind, or a listener that takes his sight or his noise; "
            "guards that a script adds must be there by the time of the export"
        )
    if route.noticed is None:
        return route
    try:
        drawn = f"Picture: {_draw(level, route, route.noticed, picture)}"
    except Exception as error:  # noqa: BLE001 - nothing may hide the verdict.
        drawn = f"There is no picture: {error}"
    raise AssertionError(f"{route}\n{drawn}")


def _draw(
    level: Level, route: Route, noticed: Encounter, picture: str | os.PathLike[str] | None
) -> Path:
    path = Path(picture or Path(_FOLDER, _file_name(level))).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    if not picture:
        path.with_name(".gdignore").touch()  # Or Godot would import the pictures into the game.
    title = f"{level.name}: {noticed.what} after {noticed.time:.1f} s"
    level.save_picture(path, route=route, title=title)
    return path


def _file_name(level: Level) -> str:
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0].rpartition("/")[2]
    words = re.findall(r"\w+", f"{level.name} {test.replace('.py::', ' ')}")
    return f"{'-'.join(words)[-_LONGEST_NAME:] or 'level'}.png"
