"""`python tools/dev.py soak` runs this for a million steps."""

import json
import os

STEPS = int(os.environ.get("PINGS_SOAK_STEPS", "1000"))
# History and the allocators fill up during the first steps.
WARM_UP = 50_000


def test_memory_and_object_counts_stay_flat(game, transport):
    options = {"transport": transport, "timeout": 60 + STEPS / 50}
    run = game.run_script("res://tests/faults/soak.gd", STEPS, **options)
    samples = [json.loads(line[7:]) for line in run.lines if line.startswith("sample ")]
    print(transport, *samples, sep="\n")
    assert samples[-1]["deliveries"] > STEPS
    assert len({(each["objects"], *each["held"]) for each in samples[1:]}) == 1
    warm = [each["resident_mb"] for each in samples if each["step"] >= WARM_UP]
    assert all(megabytes < warm[0] + 10 for megabytes in warm)
