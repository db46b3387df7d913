"""The `pings` script. It is installed outside the package, whose import needs a working numpy."""

import sys


def main() -> int:
    try:
        import numpy  # noqa: F401
    except Exception as error:  # noqa: BLE001 - a damaged numpy can raise anything
        cause = (str(error).strip() or type(error).__name__).splitlines()[-1]
        fix = f"{sys.executable} -m pip install --force-reinstall numpy"
        print(f"pings: numpy doesn't load ({cause}); run `{fix}`", file=sys.stderr)
        return 1

    from pings_py.cli import main as command_line

    return command_line.main()
