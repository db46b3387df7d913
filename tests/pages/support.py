"""A small recorded heist, and ways to look at the history page as its reader does."""

import json
import shlex

from pings_py import BoxOccluder, Mind, Sense, Sight, Stage, ViewZone, World
from pings_py.cli.main import main
from tests.recordings.support import Footstep, recorded

# A second at each: too far, out of view, in plain sight, and behind the crate.
THIEFS_PLACES = [(14, 0, 0), (0, 0, -5), (5, 0, 0), (5, 0, 3)]


def record_a_heist(path):
    """The guard looks along x from the origin. Ping #1 is the thief's sight, and #2 a footstep."""
    walls = BoxOccluder()
    walls.add((2, -1, 1), (3, 2, 2), name="Crate")
    world = World(occluder=walls)
    world.add_tiles([[0, 0, 0, 0]], origin=(-9, 6))
    world.add_room((0, 0, 12), (8, 4, 4))
    door = world.add_door((9, 0, 9), (4, 3, 1), transmission=1)
    senses = [Sense(Sight, rate=1), Sense(Footstep, gain=0.8)]
    stages = [Stage("wary", 0.25, hold=60), Stage("alerted", 0.7, hold=60)]
    for name, z in [("Guard", 0), ("Cook", 12)]:
        body, mind = world.add_anchor((0, 0, z), name=name), Mind(senses, stages)
        world.add_listener(parent=body, name=f"{name}/Ears").attach(mind)
        if name == "Guard":
            zones = [ViewZone(angle=90, range=10)]
            eyes = world.add_eyes(parent=body, facing=(1, 0, 0), zones=zones, name="Guard/Eyes")
            eyes.attach(mind)
    with recorded(path, world):
        thief = world.add_visible(THIEFS_PLACES[0], name="Thief")
        for step in range(40):
            thief.position = THIEFS_PLACES[step // 10]
            if step == 14:
                world.emit(Footstep(surface="loose gravel"), thief)
            if step == 20:
                door.transmission = 0
            world.step(0.1)
    return path


def page_of(file):
    page = file.with_suffix(".html")
    assert main(["history", str(file), "--html", str(page)]) == 0
    return page


def facts(browser):
    return dict(zip(browser.texts("dt"), browser.texts("dd"), strict=True))


def title(browser):
    return "".join(browser.texts("#title"))


def clock(browser):
    return browser.texts("#clock")[0]


def listed(browser):
    return browser.ask("[...document.querySelectorAll('[role=option]')].map((x) => x.id.slice(5))")


def answers(browser, section):
    """Each listener's name, its reason in short, and the sentence."""
    parts = (browser.texts(f"#{section} .answer {each}") for each in (".who", ".badge", "p"))
    return list(zip(*parts, strict=True))


def labels(browser):
    return browser.ask("plan.labels.map((label) => label.text)")


def on_map(browser, x, z):
    """Where a point of the level is in the window."""
    browser.settle()
    box, (across, down) = browser.box("#stage"), browser.ask(f"plan.toScreen([{x}, {z}])")
    return box["x"] + across, box["y"] + down


def on_lanes(browser, time, lane):
    box = browser.box("#lanes")
    top = browser.ask(f"lanesNow().find((lane) => lane.name === {json.dumps(lane)}).top")
    return box["x"] + browser.ask(f"xOfTime({time})"), box["y"] + top + 10


def colour_at(browser, canvas, point):
    """That of the brightest pixel next to a point of the window."""
    box = browser.box(canvas)
    x, y = round(point[0] - box["x"]) - 1, round(point[1] - box["y"]) - 1
    # Chromium warns of reading one canvas twice, so each look takes a copy.
    values = browser.ask(f"""{{
        const copy = new OffscreenCanvas(3, 3).getContext("2d");
        copy.fillRect(0, 0, 3, 3);
        copy.drawImage(document.querySelector({json.dumps(canvas)}), {-x}, {-y});
        [...copy.getImageData(0, 0, 3, 3).data]
    }}""")
    return max((tuple(values[at : at + 3]) for at in range(0, 36, 4)), key=sum)


def is_drawn(browser, x, z):
    """Whether there is more at a point of the level than the ground, its grid or a faint wash."""
    return sum(colour_at(browser, "#stage canvas", on_map(browser, x, z))) > 200


def address(browser):
    browser.call(
        "Runtime.evaluate", expression="new Promise((go) => setTimeout(go, 110))", awaitPromise=True
    )
    return browser.ask("location.hash")


def arguments_of(command, file):
    """Of a command that the page offers, for the recording where it really is."""
    program, *words = shlex.split(command)
    assert (program, words[1]) == ("pings", file.name)
    return [words[0], file, *words[2:]]
