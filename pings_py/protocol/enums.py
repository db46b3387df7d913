"""The enumerations that hosts share with the core. Their numbers are stored in users' files."""

from enum import IntEnum, IntFlag


class Response(IntEnum):
    """A responder's answer to a pulse."""

    NONE = 0
    """Tell me again on the next pulse."""
    ACKNOWLEDGE = 1
    """Log this, and never give me this ping again."""
    SOFT_ACKNOWLEDGE = 2
    """Log this, and tell me again."""
    CONSUME = 3
    """Log this, skip the rest of my chain, and close the chain for this ping."""
    CLAIM = 4
    """Log this and end the ping. Only global listeners still get this pulse."""


class Falloff(IntEnum):
    """How a ping's attenuation falls from 1 at its centre to the edge of its reach."""

    LINEAR = 0
    """Evenly."""
    SMOOTH = 1
    """Slowly at the centre and at the edge."""
    INVERSE_SQUARE = 2
    """Steeply at first, like sound."""
    CONSTANT = 3
    """Not at all."""


class Relation(IntFlag):
    """How a ping's team stands to a listener's. They can be combined with `|`."""

    FRIENDS = 1
    """The same team."""
    ENEMIES = 2
    """Another team."""
    NEUTRALS = 4
    """Either has no team."""
    ALL = 7


class Condition(IntEnum):
    """When an update slot votes for its object to be awake."""

    NEVER = 0
    ALWAYS = 1
    VISIBLE = 2
    """While the object is on the screen, or was within the timeout."""
    IN_RANGE = 3
    """While it is in an observer's region, or woken by a ping."""
    VISIBLE_OR_IN_RANGE = 4
    VISIBLE_AND_IN_RANGE = 5


class AiMode(IntEnum):
    """When an object's AI is active. Being woken by a ping counts as being in range."""

    NEVER = 0
    ALWAYS = 1
    VISIBLE_OR_IN_RANGE = 2


class PrePhysics(IntEnum):
    """When a component gets its tick before the physics step."""

    NEVER = 0
    ALWAYS = 1
    WHEN_AI_ACTIVE = 2


class WakeReason(IntEnum):
    """The main reason why an object is awake."""

    ASLEEP = 0
    """Nothing votes for it."""
    ALWAYS = 1
    """A rule says always."""
    VISIBLE = 2
    """It is on the screen, or was within the timeout."""
    IN_RANGE = 3
    """It is in an observer's region."""
    PING = 4
    """A ping woke it."""


class Callers(IntEnum):
    """Who may call a method from another machine. The server always may."""

    SERVER = 0
    """Nobody else."""
    OWNER = 1
    """The peer that has authority over the component's node."""
    ANYONE = 2
    """Every client."""


class Outcome(IntEnum):
    """What became of a row of a table, unless it was delivered and answered NONE."""

    ACKNOWLEDGE = 1
    SOFT_ACKNOWLEDGE = 2
    CONSUME = 3
    CLAIM = 4
    SKIPPED_DISABLED = 5
    SKIPPED_CONSUMED = 6
    SKIPPED_CLAIMED = 7
    SKIPPED_CANCELLED = 8
    SKIPPED_CUT_OFF = 9


class Ending(IntEnum):
    """Why a ping ended."""

    FINISHED = 0
    CANCELLED = 1
    CLAIMED = 2
    MERGED = 3
    ORPHANED = 4


class RaySense(IntEnum):
    """Which of a wall's shares a ray asks for."""

    PLAIN = 0
    SIGHT = 1
    SCENT = 2


class Pairing(IntEnum):
    """What a save can say of a ping and a responder or listener."""

    ACKNOWLEDGED = 0
    CLOSED = 1
    SERVED = 2
    WAITING = 3
    WATCHED = 4


class Frame(IntEnum):
    """What a child process sends."""

    REPLY = 0
    PRINTED = 1
    PRINTED_ERROR = 2
