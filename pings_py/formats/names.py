"""Where the code's names and defaults differ from the stored ones, which `catalogue.py` lists.

A key is a class, or `Class.field`. It also holds for the subclasses of that class.
"""

STORED_AS: dict[str, str] = {
    "Activations.index": "slot",
    "MoveAnchors.index": "slot",
    "Snapshot.entities": "roster",
    "TurnAnchors.index": "slot",
    "Votes.index": "slot",
}
"""The stored name of each command or field that has another name in the code."""

NEW_DEFAULTS: dict[str, object] = {}
"""The code's default, where it has changed. What a file leaves out keeps the stored default."""

DROPPED: set[str] = {"Watchdog.echoes"}
"""Commands and fields, by stored name, that old files hold and that are skipped."""
