"""The steps of a way: from its start, and then round one corner after another."""

from .....protocol.typed import Bool, Int, native, sqrt
from ..ways import left_after_turn


@native
class Bend:
    """A way as far as a corner, or its start. It goes on only into the shadow of that corner."""

    before: "Bend | None"
    corner: Int
    """Tells the corner from all others."""
    x: float
    y: float
    foot_x: float
    """Lengths are measured to where it is, but lines are followed to this, just clear of tiles."""
    foot_y: float
    length: float
    transmission: float
    is_followed: Bool
    """Until its last leg has been followed, `transmission` leaves that out."""
    hope: float
    """The most that is left of it by that leg or, once followed, by any leg yet to be found."""
    has_gone_on: Bool
    heading_x: float
    """With the next, the direction in which it arrives; 0 if it has come no way yet."""
    heading_y: float
    turn: float
    """1 if the shadow lies from the first of its two edges towards y, else -1; 0 at the start."""
    first_x: float
    first_y: float
    last_x: float
    last_y: float
    slack: float
    """How far a point may lie outside the shadow, since feet are not quite where corners are."""

    @native
    def distance_to(self, x: float, y: float) -> float:
        return sqrt((x - self.x) * (x - self.x) + (y - self.y) * (y - self.y))

    @native
    def leads_to(self, foot_x: float, foot_y: float) -> Bool:
        if self.turn == 0:
            return True
        x, y = foot_x - self.foot_x, foot_y - self.foot_y
        return (
            self.turn * (self.first_x * y - self.first_y * x) >= -self.slack
            and self.turn * (self.last_x * y - self.last_y * x) <= self.slack
            and x * (self.first_x + self.last_x) + y * (self.first_y + self.last_y) >= -self.slack
        )

    @native
    def cosine_to(self, x: float, y: float) -> float:
        """Of its turn towards a point: exactly 1 if it only brushes its corner, or is a start."""
        x, y = x - self.x, y - self.y
        if abs(self.heading_x * y - self.heading_y * x) <= self.slack:
            return 1.0
        return (self.heading_x * x + self.heading_y * y) / sqrt(x * x + y * y)

    @native
    def left_towards(self, x: float, y: float, corner_loss: float) -> float:
        """Its transmission once it has turned to a point."""
        if corner_loss == 0:
            return self.transmission
        return self.transmission * left_after_turn(corner_loss, self.cosine_to(x, y))

    @native
    def go_on(self, x: float, y: float, foot_x: float, foot_y: float) -> "Bend":
        """The caller gives it the rest: its corner, transmission, hope and shadow's last edge."""
        bend: Bend = Bend.__new__(Bend)
        bend.before, bend.slack = self, self.slack
        bend.is_followed = bend.has_gone_on = False
        bend.x, bend.y, bend.foot_x, bend.foot_y = x, y, foot_x, foot_y
        along_x, along_y = foot_x - self.foot_x, foot_y - self.foot_y
        leg = sqrt(along_x * along_x + along_y * along_y)
        bend.first_x, bend.first_y = along_x / leg, along_y / leg
        leg = self.distance_to(x, y)
        bend.length = self.length + leg
        bend.heading_x, bend.heading_y = self.heading_x, self.heading_y
        if leg > self.slack:
            bend.heading_x, bend.heading_y = (x - self.x) / leg, (y - self.y) / leg
        return bend


@native
def start_at(x: float, y: float, foot_x: float, foot_y: float, slack: float) -> Bend:
    start: Bend = Bend.__new__(Bend)
    start.x, start.y, start.foot_x, start.foot_y = x, y, foot_x, foot_y
    start.before, start.corner, start.slack, start.transmission = None, -1, slack, 1.0
    start.length = start.heading_x = start.heading_y = start.turn = 0.0
    start.hope, start.has_gone_on = 1.0, False
    return start
