"""Which class stands for which of Godot's ping types. Both sides know a type by its key."""

import sys
from collections import defaultdict
from pathlib import Path

from ...api.ping import DEFAULTS, Ping, defaults_of
from .values import Effects, to_godot


class RemoteTypes:
    """A key is the class's file and name, such as `res://ai/dog.py:Bark`. Saves hold it."""

    def __init__(self, effects: Effects) -> None:
        self._effects = effects
        self.root = Path()
        self.own_names: dict[type[Ping], tuple[str, ...]] = {Ping: ()}
        """The fields that each declared class adds to those of Ping."""
        self.overridden: dict[type[Ping], tuple[str, ...]] = {Ping: ()}
        """The built-in fields to which each gives a default of its own."""
        self.godots_fields: defaultdict[type[Ping], set[str]] = defaultdict(set)
        """The fields that Godot has sent for each class, which needn't declare them."""
        self._classes: dict[str, type[Ping]] = {"Ping": Ping}
        self._keys: dict[type[Ping], str] = {Ping: "Ping"}
        self._made_classes: dict[tuple[str, type[Ping]], type[Ping]] = {}

    def declare(self, kind: type[Ping]) -> str:
        """Have Godot know a type, and return its key."""
        if kind not in self._keys:
            bases = [self.declare(each) for each in kind.__mro__[1:] if issubclass(each, Ping)]
            defaults = {
                name: to_godot(f"{kind.__name__}.{name}", value)
                for name, value in defaults_of(kind).items()
                if name not in DEFAULTS or value is not DEFAULTS[name]
            }
            key = plain_key = self._key_of(kind)
            number = 1
            while key in self._classes:  # One class statement, in a function, has run again.
                number += 1
                key = f"{plain_key}#{number}"
            self._effects.append(["type", key, kind.__name__, bases, defaults])
            self._classes[key], self._keys[kind] = kind, key
            self.own_names[kind] = tuple(name for name in defaults if name not in DEFAULTS)
            self.overridden[kind] = tuple(name for name in defaults if name in DEFAULTS)
        return self._keys[kind]

    def find(self, wanted: str) -> str | None:
        """Declare the one imported type that has this key or this bare name. No file is run."""
        if wanted in self._classes:
            return wanted
        kinds = [each for each in _below(Ping) if each in self._keys or _is_reachable(each)]
        kinds = [each for each in kinds if each not in self._made_classes.values()]
        file, _, name = wanted.rpartition(":")
        found = [kind for kind in kinds if self._key_of(kind) == wanted]
        # A file may have moved since the save was made.
        has_moved = file.startswith("res://") and not (self.root / file[len("res://") :]).exists()
        if not found and (has_moved or not file):
            found = [kind for kind in kinds if name in (kind.__name__, kind.__qualname__)]
        return self.declare(found[0]) if len(found) == 1 else None

    def class_of(self, lineage: list[list[str]]) -> type[Ping]:
        """Takes the key and name of a type and its bases. A class that Python lacks is made."""
        key, name = lineage[0]
        if key in self._classes:
            return self._classes[key]
        base = self.class_of(lineage[1:])
        if (key, base) not in self._made_classes:
            made = self._made_classes[key, base] = type(name, (base,), {})
            self._keys[made], self.own_names[made] = key, self.own_names[base]
            self.overridden[made] = self.overridden[base]
        return self._made_classes[key, base]

    def _key_of(self, kind: type[Ping]) -> str:
        file = Path(getattr(sys.modules.get(kind.__module__), "__file__", None) or "/")
        if self.root not in file.parents or kind.__module__.startswith("pings_py."):
            return f"{kind.__module__}:{kind.__qualname__}"
        return f"res://{file.relative_to(self.root).as_posix()}:{kind.__qualname__}"


def _below(kind: type[Ping]) -> set[type[Ping]]:
    return {each for child in kind.__subclasses__() for each in {child} | _below(child)}


def _is_reachable(kind: type) -> bool:
    """A class that a failed import or a decorator has left behind is not."""
    found: object = sys.modules.get(kind.__module__)
    for step in kind.__qualname__.split("."):
        found = getattr(found, "__dict__", {}).get(step)
    return found is kind
