"""Launches an empty game, which reports when it first delivers, and the memory that it holds."""

import json
import re
import sys
import time

from benchmarks.godot_project import GodotProject
from benchmarks.model import BenchmarkError, Record


def launch(project: GodotProject, host: str) -> Record:
    if sys.platform != "linux":
        raise BenchmarkError("memory is read from /proc, so launches need Linux")
    project.prepare(host)
    start = time.time()
    answer = json.loads(project.run(host, "--quit-after", "60", "--"))
    kibibytes = re.findall(r"VmRSS:\s*(\d+) kB", answer["status"])[0]
    return Record(seconds=[answer["time"] - start], sizes=[int(kibibytes) * 1024])
