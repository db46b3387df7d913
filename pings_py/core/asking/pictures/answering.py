"""Hands each question for a picture to the file that draws it."""

from ....protocol import pictures as p
from ...state.state import State
from .searches import searches_in
from .sounds import area_reached, ways_of
from .trails import trails_in


def answer(state: State, ask: object) -> object:
    match ask:
        case p.AskWays():
            return ways_of(state, ask)
        case p.AskArea():
            return area_reached(state.scene, ask)
        case p.AskTrails():
            return trails_in(state, ask)
        case p.AskSearches():
            return searches_in(state, ask)
    raise TypeError(f"{type(ask).__name__} asks for no picture")
