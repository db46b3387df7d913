"""The process transport when the child, or Godot, comes to a bad end."""

import os
import signal
import sys

import pytest

from tests.bridge.bare_game import IDENTIFY, is_running, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and /proc")


@pytest.mark.parametrize(
    ("fault", "failure"),
    [
        ("os._exit(7)", "ended (status 7)"),
        ("os.kill(os.getpid(), 9)", "ended (status 9)"),
        ("os._exit(7) if os.fork() else (time.sleep(3), os._exit(0))", "ended (status 7)"),
        ("time.sleep(1000)", "didn't answer within 1.5 s"),
        ("while True: time.sleep(0.1); print('busy')", "didn't answer within 1.5 s"),
    ],
)
def test_a_child_that_dies_or_hangs_in_a_call_fails_it(bare, fault, failure):
    bare.configure(timeout=1.5)
    run = bare.play(
        f"""
        var transport := Connector.open()
        var pid := ask(transport, "import os, time; reply = os.getpid()")
        tell([ask(transport, "{fault}"), transport.failure])
        tell(DirAccess.dir_exists_absolute("/proc/" + pid))
        """,
        transport="process",
    )
    assert run.told == [["", f"the Python process {failure}"], False]


@pytest.mark.parametrize(
    ("name", "failure"), [("KILL", "ended (status 9)"), ("STOP", "didn't answer within 1.5 s")]
)
def test_a_big_request_to_a_child_that_no_longer_reads_fails(bare, name, failure):
    bare.configure(timeout=1.5)
    run = bare.play(
        f"""
        var transport := Connector.open()
        var pid := ask(transport, "import os; reply = os.getpid()")
        OS.execute("sh", ["-c", "kill -{name} " + pid])
        var request := PackedByteArray()
        request.resize(5_000_000)
        tell([transport.exchange(request).size(), transport.failure])
        """,
        transport="process",
    )
    assert run.told == [[0, f"the Python process {failure}"]]


def test_only_waiting_for_a_reply_counts_towards_the_timeout(bare):
    bare.configure(timeout=1.5)
    run = bare.play(
        """
        var transport := Connector.open()
        OS.delay_msec(1700)
        for call in 17:
            ask(transport, "import time; time.sleep(0.1)")
        tell(transport.failure)
        """,
        transport="process",
    )
    assert run.told == [""]


def test_output_at_start_up_is_shown_and_harms_nothing(bare):
    bare.customize_python("print('company banner', end='', flush=True)")
    run = bare.play(IDENTIFY, transport="process")
    assert run.told == [["process", sys.prefix]]
    assert "company banner" in run.lines


def test_reading_stdin_steals_no_request(bare):
    scenario = 'tell(ask(Connector.open(), "import sys; reply = [sys.stdin.read()]"))'
    assert bare.play(scenario, transport="process").told == ["['']"]


@pytest.mark.parametrize(
    ("opener", "last_call"),
    [
        ("Connector.open()", "sum(range(10 ** 15))"),  # never lets go of the GIL
        ("thread.wait_to_finish() if thread.start(Connector.open) == OK else 0", "time.sleep(999)"),
    ],
    ids=["main thread", "other thread"],
)
def test_killing_godot_leaves_no_orphan(bare, opener, last_call):
    scenario = f"""
        var thread := Thread.new()
        var idle := Connector.open()
        var busy = {opener}
        var note := "import os, time; open('pids', 'a').write('%d ' % os.getpid());"
        ask(idle, note)
        ask(busy, note + "open('ready', 'w').close(); {last_call}")
    """
    godot = bare.start(scenario, "process")
    try:
        wait_for((bare.path / "ready").exists)
        children = [int(pid) for pid in (bare.path / "pids").read_text().split()]
        assert [is_running(pid) for pid in children] == [True, True]
    finally:
        godot.kill()
        godot.wait()
    try:
        wait_for(lambda: not any(map(is_running, children)))
    finally:
        for pid in filter(is_running, children):
            os.kill(pid, signal.SIGKILL)
