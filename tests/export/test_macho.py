"""Rewriting and signing Mac binaries."""

import pytest

from pings_py.export import macho
from tests.export.foreign import INTEL, mac_binary, mac_signatures


def test_both_halves_are_relinked_and_signed_and_signing_again_changes_nothing():
    both = macho.joined([mac_binary("/old", "/kept", machine=INTEL), mac_binary("/old")])
    new = "@loader_path/" + "long/" * 40
    signed = macho.signed(macho.relinked(both, {"/old": new}), "lib")
    assert macho.needed(signed) == [new, "/kept"]
    assert len(mac_signatures(signed)) == 2
    assert signed.count(b"code") == 2
    assert macho.signed(signed, "lib") == signed


def test_code_is_never_overwritten():
    with pytest.raises(macho.NoRoomError):
        macho.signed(mac_binary(room=8), "lib")
    with pytest.raises(macho.NoRoomError):
        macho.relinked(mac_binary("/old", room=8), {"/old": "long" * 40})


def test_a_half_can_be_taken_out():
    intel, apple = mac_binary(machine=INTEL, macos=10), mac_binary(macos=14)
    both = macho.joined([intel, apple])
    assert macho.thinned(both, {"arm64"}) == apple
    assert macho.thinned(both, {"arm64", "x86_64"}) == both
    assert macho.thinned(intel, {"arm64"}) == b""
    assert (macho.oldest_macos(both), macho.oldest_macos(intel)) == ((14, 0), (10, 0))
