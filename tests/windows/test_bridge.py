"""What the transports do differently on Windows."""

import contextlib
import shutil
import socket

import pytest

from tests.bridge.bare_game import IDENTIFY, BareGame
from tests.harness.process import TIMEOUT
from tests.harness.wine import SLOWNESS, WindowsGame, unzip_addon
from tools.godot_builds.windows import GODOT
from tools.godot_builds.wine import PYTHON, VARIABLES, windows_path

PREFIX = windows_path(PYTHON.parent)
LIBRARY = "addons/pings/native/bin/libpings.windows.x86_64.dll"


class BareWindowsGame(WindowsGame, BareGame):
    pass


@pytest.fixture
def bare(tmp_path, pytestconfig):
    game = BareWindowsGame(GODOT, tmp_path / "Zoë's 游戏")
    game.write(".godot/global_script_class_cache.cfg", "list=[]\n")  # a template wants one
    game.variables["PINGS_PYTHON"] = windows_path(PYTHON)
    whole = WindowsGame(GODOT, tmp_path / "whole")
    unzip_addon(whole, pytestconfig)
    (game.path / LIBRARY).parent.mkdir(exist_ok=True)
    shutil.copy(whole.path / LIBRARY, game.path / LIBRARY)
    return game


def make_launcher(venv, name):
    """Python's own launcher of a venv, which starts the real interpreter as its child."""
    (venv / "Scripts").mkdir(parents=True)
    (venv / "pyvenv.cfg").write_text(f"home = {PREFIX}\ninclude-system-site-packages = true\n")
    launcher = PYTHON.parent / "Lib/venv/scripts/nt/venvlauncher.exe"
    return shutil.copy(launcher, venv / "Scripts" / name)


def search(game, *folders, transport="process"):
    path = ";".join(map(windows_path, folders))
    return game.play(IDENTIFY, transport=transport, env={"PINGS_PYTHON": None, "WINEPATH": path})


def test_the_stores_stubs_hide_no_python(bare, tmp_path):
    stubs = tmp_path / "WindowsApps"
    stubs.mkdir()
    # Like them, it prints a line and fails.
    for name in ("python.exe", "python3.exe"):
        shutil.copy(f"{VARIABLES['WINEPREFIX']}/drive_c/windows/system32/where.exe", stubs / name)
    assert search(bare, stubs, PYTHON.parent).told == [["process", PREFIX]]


def test_py_is_tried(bare, tmp_path):
    launcher = make_launcher(tmp_path / "launcher", "py.exe")
    assert search(bare, launcher.parent).told == [["process", windows_path(tmp_path / "launcher")]]


def test_a_venv_in_a_folder_with_spaces_and_accents_is_used(bare, transport):
    make_launcher(bare.path / ".venv", "python.exe")
    assert search(bare, transport=transport).told == [
        [transport, windows_path(bare.path / ".venv")]
    ]


def test_text_crosses_whole(bare, transport):
    scenario = r"""
        var reply := ask(Connector.open(), r"print('é 游'); reply = 'ü\r\n\x1a'")
        tell(reply.uri_encode())
    """
    run = bare.play(scenario, transport=transport)
    assert "é 游" in run.lines
    assert run.told == ["%C3%BC%0D%0A%1A"]


@pytest.mark.parametrize(
    ("fault", "failure"),
    [("os._exit(7)", "ended (status 7)"), ("time.sleep(1000)", "didn't answer within 20.0 s")],
)
def test_a_child_that_dies_or_hangs_leaves_its_last_words_and_no_error(bare, fault, failure):
    bare.configure(timeout=20)
    run = bare.play(
        f"""
        var transport := Connector.open()
        ask(transport, "import os, time; os.write(2, b'x' * 9000 + b'\\\\nlast words'); {fault}")
        OS.delay_msec(100)
        tell(transport.failure)
        """,
        transport="process",
    )
    assert run.told == [f"the Python process {failure}"]
    assert "last words" in run.lines


def test_a_busy_child_ends_when_godot_is_killed(bare):
    """Its socket closes with it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(TIMEOUT * SLOWNESS)
        busy = f"import socket, time; s = socket.create_connection({server.getsockname()})"
        godot = bare.start(f'ask(Connector.open(), "{busy}; time.sleep(1000)")', "process")
        try:
            child, _ = server.accept()
        finally:
            godot.kill()
            godot.wait()
    with child, contextlib.suppress(ConnectionResetError):
        child.settimeout(TIMEOUT)
        assert child.recv(1) == b""


def test_a_big_request_crosses_the_small_pipes(bare):
    scenario = """
        var request := PackedByteArray()
        request.resize(5_000_000)
        tell(Connector.open().exchange(request).size())
    """
    assert bare.play(scenario, transport="process").told == [5_000_032]


def test_the_editors_copy_of_the_library_leaves_the_addon_while_it_is_loaded(bare):
    """A template makes no copy, so this one loads it by name."""
    copy = bare.path / LIBRARY.replace("libpings", "~libpings")
    extension = (bare.path / "addons/pings/native/pings.gdextension").read_text()
    bare.write("addons/pings/native/copy.gdextension", extension.replace("libpings", "~libpings"))
    scenario = """
        GDExtensionManager.load_extension("res://addons/pings/native/copy.gdextension")
        preload("res://addons/pings/bridge/native_library.gd").move_copy_aside()
        tell(ask(Connector.open(), "reply = 6 * 7"))
    """
    for _ in range(2):
        shutil.copy(bare.path / LIBRARY, copy)
        assert bare.play(scenario, transport="embedded").told == ["42"]
        assert not copy.exists()
        assert len(list(bare.path.glob(".godot/pings_libraries/*"))) == 1
