"""What holds on both transports."""

import os
import shutil
import signal
import sys

import pytest

from pings_py.bridge.session import Session
from pings_py.protocol.variant import encode
from tests.bridge.bare_game import wait_for
from tests.harness.game import ROOT


def test_the_real_engine_answers_as_it_does_without_godot(bare, transport):
    shutil.rmtree(bare.path / "pings_py")
    run = bare.play(
        """
        var transport := Connector.open()
        tell([transport.name, transport.exchange(var_to_bytes([])).hex_encode()])
        """,
        transport=transport,
        env={"PYTHONPATH": ROOT},
    )
    assert run.told == [[transport, Session().handle(encode([])).hex()]]


def test_messages_of_any_size_arrive_whole_in_both_directions(bare, transport):
    run = bare.play(
        """
        var transport := Connector.open()
        for size in [0, 1, 4096, 65_537, 20_000_003]:
            var request := Crypto.new().generate_random_bytes(mini(size, 1009))
            while request.size() < size:
                request += request
            request.resize(size)
            var hashing := HashingContext.new()
            hashing.start(HashingContext.HASH_SHA256)
            if size > 0:
                request[0] = 0
                hashing.update(request)
            tell(transport.exchange(request) == hashing.finish() + request)
        """,
        transport=transport,
    )
    assert run.told == [True] * 5


def test_each_transport_has_its_own_session_and_closes_alone(bare, transport):
    run = bare.play(
        """
        var first := Connector.open()
        var second := Connector.open()
        ask(first, "guard = 'Ann'")
        ask(second, "guard = 'Bo'")
        tell([first.name, ask(first, "reply = guard"), ask(second, "reply = guard")])
        first.close()
        first.close()
        tell([ask(first, "reply = guard"), first.failure])
        tell([ask(second, "reply = guard"), second.failure])
        """,
        transport=transport,
    )
    assert run.told == [[transport, "Ann", "Bo"], ["", "the transport is closed"], ["Bo", ""]]


def test_dropping_a_transport_ends_its_session(bare, transport):
    run = bare.play(
        """
        var transport := Connector.open()
        ask(transport, "import weakref, functools; last = functools.partial(print)")
        ask(transport, "weakref.finalize(last, print, 'session ended')")
        transport = null
        print("dropped")
        """,
        transport=transport,
    )
    assert run.lines[-2:] == ["session ended", "dropped"]


def test_a_transport_still_open_at_exit_does_no_harm(bare, transport):
    run = bare.play(
        """
        kept = Connector.open()
        var chatter := "def chat():\\n while True: print('still here'); time.sleep(0.001)"
        ask(kept, "import threading, time\\n" + chatter)
        tell(ask(kept, "threading.Thread(target=chat, daemon=True).start()"))
        """,
        transport=transport,
    )
    assert run.told == ["done"]


def test_python_prints_go_through_godots_log_in_order(bare, transport):
    log = bare.path / "game.log"
    bare.write(
        "override.cfg",
        '[debug]\nfile_logging/enable_file_logging.pc=true\nfile_logging/log_path="res://game.log"',
    )
    bare.play(
        r"""
        var transport := Connector.open()
        print("before")
        ask(transport, "print('héllo', '[b]%s', end=' '); print('\\0 \\udc80'); print()")
        ask(transport, "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()")
        print("after")
        ask(transport, "print('unfinished', end='')")
        transport.close()
        """,
        transport=transport,
        expect=["Traceback"],
    )
    lines = log.read_text(encoding="utf-8").partition("before\n")[2].splitlines()
    assert lines[:3] == [r"héllo [b]%s \0 \udc80", "", "Traceback (most recent call last):"]
    assert lines[-3:] == ["ZeroDivisionError: division by zero", "after", "unfinished"]


def test_raw_writes_and_a_flood_on_stderr_harm_nothing(bare, transport):
    run = bare.play(
        r"""
        var transport := Connector.open()
        ask(transport, "import os, sys; os.write(1, b'stray\\n')")
        ask(transport, "for _ in range(10_000): os.write(2, b'r' * 99 + b'\\n')")
        tell(ask(transport, "sys.stderr.write(('p' * 99 + '\\n') * 10_000); reply = 'alive'"))
        """,
        transport=transport,
    )
    assert run.told == ["alive"]
    assert "stray" in run.lines
    assert run.output.count("r" * 99) == run.output.count("p" * 99) == 10_000


def test_an_exit_in_python_fails_the_transport_and_spares_godot(bare, transport):
    run = bare.play(
        """
        var transport := Connector.open()
        tell(ask(transport, "raise SystemExit('no more')"))
        tell([ask(transport, "pass"), transport.failure.is_empty()])
        tell(ask(Connector.open(), "reply = 'fresh'"))
        """,
        transport=transport,
        expect=["Traceback"],
    )
    assert run.told == ["", ["", False], "fresh"]
    assert "SystemExit: no more" in run.lines


def test_a_transport_outlives_the_thread_that_opened_it(bare, transport):
    run = bare.play(
        """
        var opener := Thread.new()
        opener.start(Connector.open)
        var transport = opener.wait_to_finish()
        ask(transport, "import threading, time; tick = threading.Timer(0, print, ['tick'])")
        ask(transport, "tick.start(); tick.join(); time.sleep(0.1)")
        var user := Thread.new()
        user.start(ask.bind(transport, "reply = 6 * 7"))
        tell(user.wait_to_finish())
        """,
        transport=transport,
    )
    assert run.told == ["42"]
    assert "tick" in run.lines


def test_python_starts_in_utf8_and_blind_to_the_games_files(bare, transport):
    (bare.path / "engine").mkdir()
    (bare.path / "pings_py").rename(bare.path / "engine/pings_py")
    bare.write("json.py", "raise SystemExit('the game has a json.py of its own')")
    run = bare.play(
        """
        var transport := Connector.open()
        tell(ask(transport, "import json, sys; reply = sys.getfilesystemencoding()"))
        tell(OS.has_environment("OPENBLAS_NUM_THREADS"))
        """,
        transport=transport,
        env={"LC_ALL": "C", "PYTHONPATH": bare.path / "engine", "OPENBLAS_NUM_THREADS": None},
    )
    assert run.told == ["utf-8", False]


def test_an_editor_plugin_can_open_transports(bare, transport):
    plugin = """@tool
extends EditorPlugin
const Connector := preload("res://addons/pings/bridge/connector.gd")
var transport: Connector._Transport
func _enter_tree():
	transport = Connector.open()
func _exit_tree():
	print(transport.name, " ", transport.exchange("!reply = 42".to_utf8_buffer()).size())
"""
    bare.write("addons/user/plugin.gd", plugin)
    fields = "".join(f'{name}="x"\n' for name in ("name", "description", "author", "version"))
    config = bare.write("addons/user/plugin.cfg", f'[plugin]\n{fields}script="plugin.gd"\n')
    with (bare.path / "project.godot").open("a") as project:
        project.write(f'\n[editor_plugins]\nenabled=PackedStringArray("{config}")\n')
    assert f"{transport} 2" in bare.import_files(transport=transport).lines


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_still_quits(bare, transport):
    scenario = """
        var transport := Connector.open()
        ask(transport, "import signal, subprocess; open('ready', 'w').close()")
        while true:
            await get_tree().process_frame
    """
    # A shell's background job ignores SIGINT, and Godot would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    godot = bare.start(scenario, transport)
    signal.signal(signal.SIGINT, inherited)
    try:
        wait_for((bare.path / "ready").exists)
        os.kill(godot.pid, signal.SIGINT)
        assert godot.wait(60) == -signal.SIGINT
    finally:
        godot.kill()
        godot.wait()
