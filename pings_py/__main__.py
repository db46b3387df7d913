"""`python -m pings_py` is the `pings` command."""

from pings_py.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
