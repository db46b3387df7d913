"""Compile the engine's hot modules for this machine. Only those that have changed take time."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tools.compiler import NoToolchainError, building, sources, toolchain
from tools.programs import ToolError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", metavar="MODULE", help="build nothing, and print a module's C")
    parser.add_argument("--into", type=Path, default=sources.NAMES["FOLDER"], help="for a wheel")
    options = parser.parse_args()
    shown = options.show
    try:
        if not shown:
            building.build(toolchain.this_machines(), options.into)
        elif source := sources.hot_modules().get(shown):
            sys.stdout.buffer.write(building.c_of(shown, source))
        else:
            parser.error(f"choose from: {', '.join(sources.hot_modules())}")
    except NoToolchainError as error:
        if options.into != sources.NAMES["FOLDER"]:
            sys.exit(str(error))
        print(f"The engine will run uncompiled, and so slowly, because {error}.", file=sys.stderr)
    except ToolError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
