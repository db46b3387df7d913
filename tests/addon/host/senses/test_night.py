"""A guard at night in a real game: what he sees, what explain says, and what a recording holds."""

from pings_py.testing import Recording

NIGHT = """extends "res://tests/addon/support/lit_level.gd"
func _ready():
	before_each()
	for is_flat in [false, true]:
		start_level(is_flat)
		var lamp := put_lamp(at(0), with(put("Node"), {name = "Post"}))
		lamp.name = "Lantern"
		var eyes: Node = PingEyes2D.new() if flat else PingEyes3D.new()
		put("Node", at(-3)).add_child(eyes)
		if not flat:
			eyes.rotation.y = -PI / 2
		eyes.on(PingSight, func(_ping, locality): heard.append(locality.attenuation))
		var body: Node = PingVisible2D.new() if flat else PingVisible3D.new()
		put("Node", at(2)).add_child(body)
		await physics_ticks(2)
		var seen := step()
		if flat:  # The snapshot that it begins with holds a texture.
			Pings.start_recording(OS.get_cmdline_user_args()[0])
		for energy in [LIT / 2, 0.0, LIT]:
			lamp.set("energy" if flat else "light_energy", energy)
			light(at(1))
			seen.append_array(step(1.0).slice(-1))
			print("why ", Pings.explain(body.sight, eyes).text)
		print("seen ", seen.map(func(each): return snappedf(each / seen[0], 0.01)))
	Pings.stop_recording()
	get_tree().quit()
"""


def test_a_lamp_shows_a_thief_from_its_next_pulse_on_and_replays(game, transport, tmp_path):
    lines = game.run_script(NIGHT, tmp_path / "night.pings", transport=transport).lines
    assert lines.count("seen [1.0, 0.5, 1.0]") == 2
    reasons = [line for line in lines if line.startswith("why ")]
    for dim, dark, _ in (reasons[:3], reasons[3:]):
        assert "light 0.25 (ambient 0.00, Post/Lantern 0.25)" in dim
        assert "light 0.00 (ambient 0.00)" in dark
    recording = Recording(tmp_path / "night.pings")
    assert recording.replay().matches
    assert not recording.replay({"PingSight.priority": 1}).unknown
