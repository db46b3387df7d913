"""Godot's `var_to_bytes` format, the encoding of every message between Godot and the engine.

| Godot                                    | Python                                          |
|------------------------------------------|-------------------------------------------------|
| null, bool, int, float                   | None, bool, int, float                          |
| String, StringName, NodePath             | str                                             |
| Array, Dictionary (typed or not)         | list (a tuple where it is a key), dict          |
| packed bytes, integers, floats           | (n,) uint8, int32, int64, float32, float64      |
| packed vectors and colours               | (n, 2), (n, 3), (n, 4) float32                  |
| PackedStringArray, maths types, RID      | the classes of `godot_types`                    |
| an Object                                | its `ObjectId`; a whole object is refused       |
| Callable, Signal                         | None                                            |

Decoded arrays are read-only views of the message. Tuples also encode as Array; `bytes` and bool
arrays as PackedByteArray; float64 vectors are rounded to float32.
"""

from .variant_layouts import ARRAY, MAX_DEPTH, WireError
from .variant_reading import decode, decode_start
from .variant_writing import encode

__all__ = ["ARRAY", "MAX_DEPTH", "WireError", "decode", "decode_start", "encode"]
