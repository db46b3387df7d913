"""Small recorded games, and a game's side of the wire."""

import struct
from contextlib import closing, contextmanager

from pings_py import Ping, World
from pings_py.bridge.session import Session
from pings_py.cli.main import main
from pings_py.formats.recordings.frames import VERSION, FrameReader, FrameWriter
from pings_py.protocol.variant import decode, encode
from pings_py.testing import Recording


class Noise(Ping):
    radius: float = 8


class Footstep(Noise):
    surface: str = "stone"


class Alarm(Ping):
    radius: float = 50


def guard(world, name, x, answer=None, *, kind=Ping, then=None, **options):
    """A listener on the x axis, with one responder that is called `hear`."""
    ears = world.add_listener((x, 0, 0), name=name)

    def hear(ping, locality):
        if then:
            then(ping)
        return answer

    hear.__qualname__ = "hear"
    ears.on(kind, hear, **options)
    return ears


def run(world, steps=1):
    for _ in range(steps):
        world.step(0.25)


@contextmanager
def recorded(path, world=None):
    world = world or World()
    world.start_recording(path)
    try:
        yield world
    finally:
        world.stop_recording()


def record_a_walk(path):
    """The player steps at x = 0, 1 ... 5, from 0.25 s on. Near is at x = 4, and Far at x = 10."""
    with recorded(path) as world:
        guard(world, "Near", 4)
        guard(world, "Far", 10, min_attenuation=0.1)
        player = world.add_anchor(name="Player")
        for x in range(6):
            player.position = (x, 0, 0)
            world.emit(Footstep(), player)
            run(world)
    return Recording(path)


def listed(differences):
    return [(each.time, each.ping, each.listener) for each in differences]


def frames_of(path):
    return list(iter(FrameReader(path).read, None))


def write_frames(path, frames, version=VERSION):
    with closing(FrameWriter(path, version)) as writer:
        for frame in frames:
            for entry in frame:
                writer.add(entry)
            writer.end_frame()
    return path


def frame_ends(data):
    ends = [12]
    while ends[-1] < len(data):
        ends.append(ends[-1] + 10 + struct.unpack_from("<I", data, ends[-1])[0])
    return ends[1:]


def command(capsys, *arguments):
    """Run `pings`, and return its exit code and its lines on stdout and on stderr."""
    exit_code = main([str(each) for each in arguments])
    printed = capsys.readouterr()
    return exit_code, printed.out.splitlines(), printed.err.splitlines()


class Wire:
    """What the addon does: it sends bytes to a session."""

    def __init__(self, world=None):
        self.session = Session()
        if world:
            self.session.engine = world._host.engine

    def ask(self, call, /, **fields):
        name, reply, _ = decode(self.session.handle(encode([[call, fields]])))
        if name == "Failure":
            raise RuntimeError(reply)
        return reply

    def batches(self, call, **fields):
        batches = [self.ask(call, **fields)]
        while batches[-1]["more"]:
            batches.append(self.ask(call, **fields))
        return batches


def rows(batches, table, *columns):
    found = []
    for batch in batches:
        lists = [batch[table][name] for name in columns]
        lists = [each if isinstance(each, list) else each.tolist() for each in lists]
        found += zip(*lists, strict=True)
    return found
