"""Write all that comes from the schema in pings_py/protocol. With --check, name what is stale.

In a hand-written file, a region's header is a call of a function in generator/gdscript.py or
generator/python.py, and what that returns is the region's text.
"""

import argparse
import sys
import types
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    only_checks = parser.parse_args().check

    # The schema is imported without the package's front, which may be stale enough not to import.
    sys.modules["pings_py"] = package = types.ModuleType("pings_py")
    package.__path__ = [str(ROOT / "pings_py")]
    sys.path.insert(0, str(ROOT))
    from tools.generator.files import generated_files

    stale = []
    for file, text in generated_files(ROOT):
        if not file.exists() or file.read_text("utf-8") != text:
            stale.append(file.relative_to(ROOT).as_posix())
            if not only_checks:
                file.write_text(text, "utf-8", newline="\n")
    if stale:
        print("Stale; run `python tools/generate.py`:" if only_checks else "Wrote:")
        print(*stale, sep="\n")
    return 1 if stale and only_checks else 0


if __name__ == "__main__":
    sys.exit(main())
