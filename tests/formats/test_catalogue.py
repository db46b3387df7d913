from pathlib import Path

from pings_py.formats import catalogue
from pings_py.formats.cataloguing import catalogue_source, problems


def test_no_stored_thing_has_changed_without_the_map_saying_so():
    assert not problems(), "\n".join(problems())


def test_the_catalogue_has_every_stored_field():
    source = Path(catalogue.__file__).read_text()
    assert source == catalogue_source(), "run python tools/generate.py"
