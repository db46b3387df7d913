import json

TOWN = "res://tests/addon/saves/town.gd"


def story(run):
    return [line for line in run.lines if line.startswith("step ")]


def test_600_steps_one_a_frame_all_in_one_frame_or_restored_at_300(game, transport, tmp_path):
    file = tmp_path / "town.json"
    slow = story(game.run_script(TOWN, 0, 600, 1, file, transport=transport))
    assert len(slow) > 2000
    assert story(game.run_script(TOWN, 0, 600, 600, file, transport=transport)) == slow
    save = json.loads(file.read_text(), parse_constant=lambda word: 1 / 0)
    assert save["traces"]
    assert any(ping["closed"] for ping in save["pings"])
    rest = [line for line in slow if int(line.split()[1]) >= 300]
    assert story(game.run_script(TOWN, 300, 600, 1, file, transport=transport)) == rest
