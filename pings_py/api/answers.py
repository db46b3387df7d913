"""Calling a handler, and reading what it returns."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from ..protocol.enums import Response
from .locality import Locality
from .ping import Ping
from .workers import Workers


def call_handler(
    function: Callable[..., Any],
    ping: Ping,
    locality: Locality,
    workers: Workers,
    responder: object,
    *,
    threaded: bool,
) -> Response:
    """`responder` is what an error names. The error carries a note that says so."""
    if threaded:
        workers.submit(partial(function, ping, locality), _blame(responder, ping))
        return Response.ACKNOWLEDGE
    try:
        answer = function(ping, locality)
    except Exception as error:
        error.add_note(_blame(responder, ping))
        raise
    if answer is None:
        return Response.NONE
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


def _blame(responder: object, ping: Ping) -> str:
    return f"in {responder}, handling {type(ping).__name__}"
