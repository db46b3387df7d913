"""The steps of a way: from its start, and then round one corner after another."""

from .....protocol.typed import Bool, Int, native, sqrt


@native
class Stop:
    """A point of a way. Lengths are measured to where it is, and lines followed to its footing."""

    x: float
    y: float
    foot_x: float
    """Just clear of the tiles, so that no line merely touches one."""
    foot_y: float

    @native
    def place(self, x: float, y: float, foot_x: float, foot_y: float) -> None:
        self.x, self.y, self.foot_x, self.foot_y = x, y, foot_x, foot_y

    @native
    def distance_to(self, x: float, y: float) -> float:
        return sqrt((x - self.x) * (x - self.x) + (y - self.y) * (y - self.y))


@native
class Bend(Stop):
    """A way as far as a corner, or its start. It goes on only into the shadow of that corner."""

    before: "Bend | None"
    corner: Int
    """Tells the corner from all others."""
    length: float
    transmission: float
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
    """How far a point may lie outside the shadow, since footings are not quite where stops are."""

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
    def go_on(
        self, stop: Stop, left_x: float, left_y: float, right_x: float, right_y: float
    ) -> "Bend | None":
        """To a corner with these two edges, if a taut line could go round it from here."""
        if not self.leads_to(stop.foot_x, stop.foot_y):
            return None
        x, y = stop.foot_x - self.foot_x, stop.foot_y - self.foot_y
        leg = sqrt(x * x + y * y)
        left_size = sqrt(left_x * left_x + left_y * left_y)
        right_size = sqrt(right_x * right_x + right_y * right_y)
        left_x, left_y = left_x / left_size, left_y / left_size
        right_x, right_y = right_x / right_size, right_y / right_size
        left, right = x * left_y - y * left_x, x * right_y - y * right_x
        if leg == 0 or (min(left, right) < -self.slack and max(left, right) > self.slack):
            return None
        bend: Bend = Bend.__new__(Bend)
        bend.place(stop.x, stop.y, stop.foot_x, stop.foot_y)
        bend.before, bend.slack, bend.turn = self, self.slack, 1.0 if left + right > 0 else -1.0
        bend.first_x, bend.first_y = x / leg, y / leg
        bend.last_x, bend.last_y = right_x, right_y
        if x * left_x + y * left_y > x * right_x + y * right_y:
            bend.last_x, bend.last_y = left_x, left_y
        leg = self.distance_to(stop.x, stop.y)
        bend.length, bend.transmission = self.length + leg, self.transmission
        bend.heading_x, bend.heading_y = self.heading_x, self.heading_y
        if leg > self.slack:
            bend.heading_x, bend.heading_y = (stop.x - self.x) / leg, (stop.y - self.y) / leg
        return bend


@native
def start_at(x: float, y: float, foot_x: float, foot_y: float, slack: float) -> Bend:
    start: Bend = Bend.__new__(Bend)
    start.place(x, y, foot_x, foot_y)
    start.before, start.corner, start.slack, start.transmission = None, -1, slack, 1.0
    start.length = start.heading_x = start.heading_y = start.turn = 0.0
    return start
