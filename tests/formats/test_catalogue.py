"""The code may change what it calls stored things, as long as the map says so."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from pings_py.formats import catalogue, names
from pings_py.formats.codec import Codec
from pings_py.formats.recordings.entries import read_entry
from pings_py.formats.saves import forms
from pings_py.protocol.columns import Columns, column
from tools.generator import catalogue as cataloguing
from tools.generator.catalogue import catalogue_source, problems


def test_no_stored_thing_has_changed_without_the_map_saying_so():
    assert not problems(), "\n".join(problems())


def test_the_catalogue_has_every_stored_field():
    source = Path(catalogue.__file__).read_text()
    assert source == catalogue_source(), "run python tools/generate.py"


class Lamps(Columns):
    """Released with `range` for `reach`, an `energy` of 1, a `colour`, and no `flickers`."""

    reach = column(np.float64, 5.0)
    energy = column(np.float64, 2.0)
    flickers = column(bool, False)


@dataclass
class Light:
    lamps: Lamps
    ambient: float = 0.5


@pytest.fixture
def released(monkeypatch):
    monkeypatch.setitem(catalogue.CATALOGUE, "Light", {"lamps": ..., "ambient": 1.0})
    lamps = {"range": 5.0, "energy": 1.0, "colour": 0}
    monkeypatch.setitem(catalogue.CATALOGUE, "Light.lamps", lamps)


@pytest.fixture
def mapped(released, monkeypatch):
    monkeypatch.setitem(names.STORED_AS, "Lamps.reach", "range")
    monkeypatch.setitem(names.NEW_DEFAULTS, "Lamps.energy", 2.0)
    monkeypatch.setitem(names.NEW_DEFAULTS, "Light.ambient", 0.5)
    monkeypatch.setattr(names, "DROPPED", names.DROPPED | {"Lamps.colour"})


def problems_with(monkeypatch, *codecs):
    monkeypatch.setattr(cataloguing, "CODECS", [*cataloguing.CODECS, *codecs])
    return problems()


@pytest.mark.usefixtures("released")
def test_each_change_is_told_with_the_line_that_allows_it(monkeypatch):
    ambient, renamed, dropped, energy = problems_with(monkeypatch, Codec("Light", Light))
    assert '"Light.ambient": 0.5 in NEW_DEFAULTS' in ambient
    assert '"Lamps.new_name": "range" to STORED_AS' in renamed
    assert '"Lamps.colour" to DROPPED' in dropped
    assert '"Lamps.energy": 2.0 in NEW_DEFAULTS' in energy
    with pytest.raises(SystemExit, match="NEW_DEFAULTS"):
        catalogue_source()


@pytest.mark.usefixtures("released")
def test_a_command_that_has_gone_is_told(monkeypatch):
    [problem] = problems()
    assert '"NewName": "Light" to STORED_AS' in problem
    monkeypatch.setattr(names, "DROPPED", names.DROPPED | {"Light"})
    assert (problems(), read_entry("Light", {})) == ([], None)


@pytest.mark.usefixtures("mapped")
def test_the_catalogue_only_gains(monkeypatch):
    assert problems_with(monkeypatch, Codec("Light", Light)) == []
    lines = '"range": 5.0, "energy": 1.0, "colour": 0, "flickers": False,'
    assert lines in " ".join(catalogue_source().split())


@pytest.mark.usefixtures("mapped")
def test_a_new_field_needs_a_default(monkeypatch):
    del catalogue.CATALOGUE["Light"]["lamps"]
    [problem] = problems_with(monkeypatch, Codec("Light", Light))
    assert problem == "Light.lamps is new, so older files lack it. Give it a default."


@pytest.mark.usefixtures("mapped")
def test_an_old_recording_means_what_it_did():
    light = Codec("Light", Light).read({"lamps": {"range": [3], "colour": [7]}})
    lamps = light.lamps
    assert (light.ambient, lamps.reach[0], lamps.energy[0], lamps.flickers[0]) == (1, 3, 1, False)


@pytest.mark.usefixtures("mapped")
def test_a_new_recording_spells_out_a_new_default():
    stored = Codec("Light", Light).write(Light(Lamps(reach=[3])))
    lamps = {name: values.tolist() for name, values in stored["lamps"].items()}
    assert (stored["ambient"], lamps) == (0.5, {"range": [3], "energy": [2]})


@pytest.mark.usefixtures("mapped")
def test_a_save_goes_by_the_same_map(monkeypatch):
    monkeypatch.setattr(forms, "RECORDS", [])
    fields = {"reach": forms.usually(5.0, forms.FLOAT), "energy": forms.usually(2.0, forms.FLOAT)}
    lamp = forms.record("Light.lamps", Lamps, **fields)
    assert lamp.read("lamp", {"range": 3, "colour": 7}) == {"reach": 3, "energy": 1}
    assert lamp.write({"reach": 3, "energy": 2}) == {"range": 3, "energy": 2}
    assert lamp.write({"reach": 5, "energy": 1}) == {}
