from tests.released.support import read


def test_the_scenes_give_every_stored_property_a_value_and_connect_every_signal(release):
    names, values = read(release / "names/godot.json"), read(release / "scenes/values.json")
    defaults = {
        name: about.partition(" = ")[2]
        for name, about in names.items()
        if str(about).startswith("stored ")
    }
    changed = {
        name
        for place in values.values()
        for field, value in place.items()
        if (name := f"{place['class']}.{field}") in defaults and value != defaults[name]
    }
    assert len(defaults) >= 148
    assert changed == defaults.keys()

    scene = (release / "scenes/level.tscn").read_text()
    signals = {name for name, about in names.items() if str(about).startswith("signal")}
    # A scene stores no connection of the autoload, or of a resource.
    signals.discard("Pings.started")
    of_pings = {f"Ping{kind}.ended" for kind in ("", "Report", "Scent", "Sight", "Sound")}
    unconnected = {name for name in signals if f'"{name.replace(".", " ")}"' not in scene}
    assert unconnected == signals & of_pings
    assert "_set_back = {" in scene
    assert "_physics_turned_on = {" in scene
    assert scene.count("[ext_resource ") == scene.count(' uid="uid://') - 1
