"""Set up a checkout and run its demo, tests, linters or builds. Needs only Python."""

import argparse
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NATIVE = ROOT / "addons/pings/native"
MINIMUM_PYTHON = (3, 11)

FIND_GODOT = """
from pings_py.cli.errors import CommandError
from pings_py.cli.godot import find_godot
try:
    find_godot()
except CommandError as error:
    print(error)
"""


def demo(arguments: list[str]) -> int:
    """[NAME] [--headless]: run a demo scene"""
    prepare_godot(required=True)
    return python("-m", "pings_py", "demo", *arguments)


def test(arguments: list[str]) -> int:
    """[PYTEST_ARGUMENTS]: run the tests"""
    prepare_godot(required="GODOT" in os.environ)
    return pytest(arguments)


def test_engine(arguments: list[str]) -> int:
    """[PYTEST_ARGUMENTS]: run the engine's tests, which need no Godot, compiler or browser"""
    prepare_modules()
    return pytest(["-m", "engine", *arguments])


def test_source(arguments: list[str]) -> int:
    """[PYTEST_ARGUMENTS]: run the engine's tests with nothing compiled"""
    os.environ["PINGS_COMPILED"] = "0"
    return pytest(["-m", "engine", *arguments])


def lint(arguments: list[str]) -> int:
    """run every linter"""
    return python("tools/lint.py", *arguments)


def bench(arguments: list[str]) -> int:
    """[ARGUMENTS]: run the benchmarks"""
    prepare_godot(required=True)
    return python("benchmarks/run.py", *arguments)


def package(arguments: list[str]) -> int:
    """[PLATFORM...] [--output FOLDER]: build the editors' zips and the runtime packs"""
    return python("tools/package.py", *arguments)


def arm64(arguments: list[str]) -> int:
    """[PYTEST_ARGUMENTS]: build for Linux arm64, and test that under qemu-user, on Debian"""
    return test(["-n", "0", "tests/packs/arm64.py", *arguments])


def web(arguments: list[str]) -> int:
    """[PYTEST_ARGUMENTS]: build a web template and the web's pack, and play games in Chromium"""
    prepare_godot(required=True)
    failed = python("-m", "tools.godot_builds.web")
    return failed or pytest(["-n", "0", "-rP", "tests/web/in_chromium.py", *arguments])


def windows(arguments: list[str]) -> int:
    """[--only engine|godot] [--zip ZIP] [PYTEST_ARGUMENTS]: test the Windows zip under Wine"""
    prepare_godot(required=True)
    return python("tools/windows.py", *arguments)


def pythons(arguments: list[str]) -> int:
    """[PYTHON...]: test embedding and export with other Pythons"""
    prepare_godot(required=True)
    return python("tools/pythons.py", *arguments)


def fuzz(arguments: list[str]) -> int:
    """[CASES]: feed the readers spoilt messages, recordings and saves"""
    os.environ["PINGS_FUZZ_CASES"] = arguments[0] if arguments else "6000"
    return test(["-rP", "-k", "fuzz or spoilt", "tests/faults", "tests/bridge/net"])


def soak(arguments: list[str]) -> int:
    """[STEPS]: check that memory stays flat in Godot, and run the long forms of two more tests"""
    os.environ["PINGS_SOAK_STEPS"] = arguments[0] if arguments else "1000000"
    os.environ["PINGS_SOAK_YARD_SECONDS"] = "600"
    os.environ["PINGS_SOAK_FLOOD_SECONDS"] = "60"
    chosen = "test_soak or test_a_long_play or test_a_flood_of_1000"
    return test(["-rP", "-k", chosen, "tests/faults", "tests/recordings", "tests/addon/editor"])


def freeze(arguments: list[str]) -> int:
    """keep this version's names, recordings, saves and scenes in tests/released"""
    prepare_godot(required=True)
    return python("-m", "tests.released.making.freeze")


COMMANDS = {
    command.__name__.replace("_", "-"): command
    for command in (
        *(demo, test, test_engine, test_source, lint, bench),
        *(package, arm64, web, windows, pythons, fuzz, soak, freeze),
    )
}


def python(*arguments: str, **variables: str) -> int:
    env = os.environ | variables
    return subprocess.run([PYTHON, *arguments], cwd=ROOT, env=env, check=False).returncode


def pip_install(*arguments: str, **variables: str) -> None:
    if python("-m", "pip", "install", "-q", "--disable-pip-version-check", *arguments, **variables):
        sys.exit("dev.py: pip failed, for the reason above")


def pytest(arguments: list[str]) -> int:
    # The tests start Python hundreds of times, and it may be set not to keep bytecode.
    python("-m", "compileall", "-q", "pings_py")
    return python("-m", "pytest", "-n", "auto", "--maxprocesses", "8", *arguments)


def prepare_venv() -> None:
    stamp = VENV / "installed-from"
    # A venv holds absolute paths, so a checkout that has moved needs a new one.
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    say(f"Installing Pings and its tools into {VENV}")
    if subprocess.run([sys.executable, "-m", "venv", VENV], check=False).returncode != 0:
        sys.exit("dev.py: can't make a venv; on Debian and Ubuntu, install python3-venv")
    # The package's build hook would compile things that only some commands need.
    pip_install("-e", ".[dev]", HATCH_BUILD_NO_HOOKS="true")
    stamp.write_text(wanted)


def prepare_library() -> None:
    def last_change(*patterns: str) -> float:
        files = (file for pattern in patterns for file in NATIVE.glob(pattern))
        return max((file.stat().st_mtime for file in files), default=0)

    if last_change("**/*.[ch]", "build.py") > last_change("bin/*"):
        python(str(NATIVE / "build.py"))


def prepare_modules() -> None:
    if python("tools/compile.py"):
        sys.exit("dev.py: the engine doesn't compile, for the reason above")


def prepare_godot(*, required: bool) -> None:
    problem = godot_problem()
    if problem and not os.environ.get("GODOT") and is_debian():
        subprocess.run(["bash", ROOT / "tools/get-godot"], stdout=subprocess.DEVNULL, check=False)
        problem = godot_problem()
    if problem and required:
        sys.exit(f"dev.py: {problem}")
    if problem:
        say(f"dev.py: {problem}. Going on without it.")
    prepare_library()
    prepare_modules()


def godot_problem() -> str:
    command = [str(PYTHON), "-c", FIND_GODOT]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout.strip()


def is_debian() -> bool:
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().splitlines()


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"  {name:13}{command.__doc__}" for name, command in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS)
    command = COMMANDS[parser.parse_args(sys.argv[1:2]).command]
    if sys.version_info < MINIMUM_PYTHON:
        sys.exit(f"dev.py: Pings needs Python 3.11 or newer, and this is {sys.version.split()[0]}")
    # The commands run in the checkout's root, where a relative path would mean something else.
    if os.sep in os.environ.get("GODOT", ""):
        os.environ["GODOT"] = str(Path(os.environ["GODOT"]).absolute())
    try:
        prepare_venv()
        return command(sys.argv[2:])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
