"""`python tools/dev.py soak` runs this for a million steps."""

import json
import os

STEPS = int(os.environ.get("PINGS_SOAK_STEPS", "1000"))
# History and the allocators fill up during the first steps. Only a run that goes far beyond them
# can go by resident memory; a shorter one counts the bytes that Godot and Python hold.
WARM_UP = 50_000
IS_LONG = STEPS >= 2 * WARM_UP
MOST_GROWTH = {"resident_bytes": 10e6} if IS_LONG else {"godot_bytes": 2e3, "python_bytes": 12e3}


def test_memory_and_object_counts_stay_flat(game, transport):
    options = {"transport": transport, "timeout": 60 + STEPS / 50}
    run = game.run_script(
        "res://tests/faults/soak.gd", STEPS, "" if IS_LONG else "exact", **options
    )
    samples = [json.loads(line[7:]) for line in run.lines if line.startswith("sample ")]
    print(transport, *samples, sep="\n")
    assert samples[-1]["deliveries"] > STEPS
    assert len({(each["objects"], *each["held"]) for each in samples[1:]}) == 1
    warm = [each for each in samples if each["step"] >= min(WARM_UP, STEPS / 2)]
    for measure, most in MOST_GROWTH.items():
        first, *later = (each[measure] for each in warm if measure in each)
        assert first > 0
        assert max(later) - first < most, measure
