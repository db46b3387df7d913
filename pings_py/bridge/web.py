"""The Python end of the web transport, which web.js calls."""

from binascii import a2b_base64
from collections.abc import Callable

from pings_py.bridge.output import Output, Write
from pings_py.bridge.session import Session
from pings_py.compiled import complain_once


def open_session(write: Write, to_js: Callable[[bytes], object]) -> Callable[[str], object]:
    """The function that answers a request in base64."""
    Output(write)
    complain_once(print)
    handle = Session().handle
    return lambda request: to_js(handle(a2b_base64(request)))
