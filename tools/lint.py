"""Run every linter, and name the ones that failed. `python tools/dev.py lint` calls this."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def git_files(*options: str) -> list[str]:
    listing = subprocess.check_output(["git", "ls-files", "-z", *options], cwd=ROOT, text=True)
    return [name for name in listing.split("\0") if (ROOT / name).is_file()]


def missing_uids(scripts: list[str], tracked: list[str]) -> list[str]:
    """Without its .uid, a script gets a different one in every clone. Tests are never imported."""
    wanted = (f"{script}.uid" for script in scripts if not script.startswith("tests/"))
    return [uid for uid in wanted if uid not in tracked]


def run_python(arguments: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )


def main() -> int:
    scripts = git_files("--cached", "--others", "--exclude-standard", "*.gd")
    linters = {
        "ruff check": ["-m", "ruff", "check"],
        "ruff format": ["-m", "ruff", "format", "--check"],
        "mypy": ["-m", "mypy"],
        "gdlint": ["-m", "gdtoolkit.linter", *scripts],
        "gdformat": ["-m", "gdtoolkit.formatter", "--check", *scripts],
        "Python layers": ["-c", "from importlinter.cli import lint_imports_command as run; run()"],
        "Python private members": ["tools/private_members.py"],
        "GDScript layers": ["tools/addon_layers.py"],
        "generated files": ["tools/generate.py", "--check"],
        "C warnings": ["addons/pings/native/build.py", "--strict"],
    }
    failed = []
    with ThreadPoolExecutor() as pool:
        for name, result in zip(linters, pool.map(run_python, linters.values()), strict=True):
            print(f"== {name}", result.stdout, sep="\n", end="", flush=True)
            if result.returncode != 0:
                failed.append(name)

    print("== .uid files")
    if missing := missing_uids(scripts, git_files()):
        print("Run `godot --headless --import`, then `git add`:", *missing, sep="\n  ")
        failed.append(".uid files")

    print(f"Failed: {', '.join(failed)}" if failed else "Lint passed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
