"""Calling a handler and reading its answer, in either host."""

import contextlib
import inspect
from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from ...protocol.enums import Response
from ..ping import Ping
from .workers import Workers


def call_on_thread(
    function: Callable[..., Any], ping: Ping, locality: object, workers: Workers, responder: object
) -> Response:
    workers.submit(partial(function, ping, locality), _blame(responder, ping))
    return Response.ACKNOWLEDGE


def response_of(answer: object, ping: Ping, workers: Workers, responder: object) -> Response:
    if isinstance(answer, Response):
        return answer
    if inspect.iscoroutine(answer):
        workers.spawn(answer, _blame(responder, ping))
        return Response.ACKNOWLEDGE
    if isinstance(answer, (Integral, np.bool_)):
        kind = "bool" if isinstance(answer, (bool, np.bool_)) else "number"
        raise TypeError(
            f"{responder} returned the {kind} {answer}; "
            "return a Response, such as Response.ACKNOWLEDGE, or nothing"
        )
    return Response.NONE  # A lambda returns whatever its last call did.


def add_blame(error: Exception, responder: object, ping: Ping) -> None:
    with contextlib.suppress(AttributeError):  # A frozen dataclass takes no note.
        error.add_note(_blame(responder, ping))


def _blame(responder: object, ping: Ping) -> str:
    return f"in {responder}, handling {type(ping).__name__}"
