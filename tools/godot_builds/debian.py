"""Single files of Debian's archive, fetched by apt from the mirror that it is set up to use."""

import getpass
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from pings_py.cli.godot import cache_folder
from tools.godot_builds import BuildError
from tools.programs import run

_APT_HELPER = "/usr/lib/apt/apt-helper"


@dataclass(frozen=True)
class DebianFile:
    path: str  # under pool/main
    sha256: str

    def fetch(self) -> Path:
        file = cache_folder() / "debian" / Path(self.path).name
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.parent / ".lock"):
            if not file.exists():
                partial = file.with_name("partial")
                partial.unlink(missing_ok=True)
                address = f"{mirror()}/pool/main/{self.path}"
                download = ["download-file", address, str(partial), f"SHA256:{self.sha256}"]
                helper = [_APT_HELPER, "-qq", "-o", f"APT::Sandbox::User={getpass.getuser()}"]
                if subprocess.run([*helper, *download], check=False).returncode:
                    raise BuildError(f"can't fetch {address}. If Debian has replaced it, pin anew")
                partial.rename(file)
        return file

    def unpack(self, folder: Path) -> None:
        """A package's files, or a source archive's without their top folder."""
        folder.mkdir(parents=True, exist_ok=True)
        if self.path.endswith(".deb"):
            run("dpkg-deb", "-x", self.fetch(), folder)
        else:
            run("tar", "-xf", self.fetch(), "-C", folder, "--strip-components=1", "--no-same-owner")


def mirror() -> str:
    if not shutil.which("apt-get"):
        raise BuildError("this needs Debian's apt")
    # It reads apt's sources, not its package lists, which are empty on a new machine.
    listing = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    addresses = subprocess.run(listing, capture_output=True, text=True, check=False).stdout
    if not (match := re.search(r"^(.*/debian(\.list)?)/?$", addresses, re.MULTILINE)):
        raise BuildError("apt knows no Debian mirror")
    return match[1]
