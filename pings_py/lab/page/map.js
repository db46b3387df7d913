// The level from above: the heat map, the walls, and everyone at the time of the slider.

const LOOKS = {
  wall: { stroke: "#b4bfd2", width: 1.5 },
  seeThrough: { stroke: "#7fc4e8", width: 1.5, dash: [2, 3] },
  patrol: { stroke: INK.text, dash: [5, 4] },
  zone: { fill: "#ffffff14", stroke: "#ffffff60" },
  rim: { stroke: INK.ground, width: 5 },
  route: { stroke: INK.accent, width: 2.5 },
};
const FIXTURES = { lamp: ["★", "#fff6c8"], "dark lamp": ["☆", INK.dim], noise: ["≋", "#8c9cff"] };
const KEY = [
  ["➤", INK.text, "guard"],
  ["╌", INK.text, "patrol"],
  ["●", INK.accent, "thief"],
  ["━", INK.accent, "route"],
  ["■", INK.accent, "wait"],
  ["✖", INK.bad, "noticed"],
  ["━", LOOKS.wall.stroke, "wall"],
  ["┈", LOOKS.seeThrough.stroke, "see-through"],
  ["▬", LEVEL_STYLES.door.fill, "door"],
  ...Object.entries(FIXTURES).map(([kind, look]) => [...look, kind]),
];

const plan = new Plan(byId("stage"), {
  label: "The level from above. The arrow keys move the pointer",
  unit: data.unit,
  paint,
  pick: (_, point) => pointAt(point),
});
const storeyPaths = data.storeys.map((storey) => ({
  wall: pathOf(storey.walls, false),
  seeThrough: pathOf(storey.seeThrough, false),
  door: pathOf(storey.shutDoors),
  openDoor: pathOf(storey.openDoors),
  patrol: pathOf(storey.patrols, false),
  route: pathOf(storey.route, false),
}));
let cells = {};

// One path for each colour. Like cells in a row are one rectangle, which is far quicker to fill.
function layCells() {
  const [bands, cell] = [shownMap()?.bands, data.cell];
  if (cells.bands === bands && cells.storey === view.storey) return;
  cells = { bands, storey: view.storey, paths: data.colours.map(() => new Path2D()) };
  const goesOn = (at) =>
    places.storey[at] === places.storey[at - 1] && places.y[at] === places.y[at - 1] &&
    places.x[at] - places.x[at - 1] < 1.5 * cell && bands?.[at] === bands?.[at - 1];
  for (let [first, end] = [0, 1]; first < places.x.length; first = end++) {
    while (goesOn(end)) end++;
    if (places.storey[first] !== view.storey) continue;
    const width = places.x[end - 1] - places.x[first] + cell;
    cells.paths[bands?.[first] ?? 0].rect(places.x[first] - cell / 2, places.y[first] - cell / 2, width, cell);
  }
}

function paint() {
  const paths = storeyPaths[view.storey];
  layCells();
  cells.paths.forEach((path, band) => plan.trace(path, { fill: data.colours[band] }));
  for (const kind of ["wall", "seeThrough", "patrol"]) {
    plan.trace(paths[kind], { stroke: INK.ground, width: 3 });
    plan.trace(paths[kind], LOOKS[kind]);
  }
  for (const kind of ["door", "openDoor"]) plan.trace(paths[kind], LEVEL_STYLES[kind]);
  for (const { kind, point, storey } of data.fixtures) if (storey === view.storey) stamp(point, ...FIXTURES[kind]);
  if (route) paintRoute(paths.route);
  data.guards.forEach(paintGuard);
  const thief = isOnRoute() && thiefAt(view.time);
  if (thief && thief.storey === view.storey) {
    plan.figure(thief.point, null, INK.accent, 7);
    plan.label(route.thief, thief.point, INK.accent, 3);
  }
  if (view.pointer) {
    plan.disc(view.pointer, 5, LOOKS.rim);
    plan.disc(view.pointer, 5, { stroke: INK.text, width: 1.5 });
  }
}

function paintRoute(path) {
  plan.trace(path, LOOKS.rim);
  plan.trace(path, LOOKS.route);
  for (const { kind, text, point, storey } of route.marks) {
    if (storey !== view.storey) continue;
    const [sign, colour, rank] = { wait: ["■", INK.accent, 0], stop: ["◆", INK.accent, 1], noticed: ["✖", INK.bad, 4] }[kind];
    stamp(point, sign, colour);
    // All the waits' labels at once would bury the guards.
    const isThere = thiefAt(view.time).point.every((each, axis) => Math.abs(each - point[axis]) < data.cell);
    if (kind !== "wait" || isThere) plan.label(text, point, colour, rank);
  }
}

function paintGuard(guard) {
  const colour = stageOf(guard) ? INK.bad : awarenessOf(guard) ? INK.notice : INK.text;
  guard.heads.forEach((head, index) => {
    const { point, heading, storey } = poseAt(head, data.times, view.time);
    if (storey !== view.storey) return;
    if (head.view) plan.cone(point, heading, ...head.view, LOOKS.zone);
    plan.figure(point, heading, colour);
    const awareness = awarenessOf(guard) ? ` ${decimal(awarenessOf(guard), 2)}` : "";
    if (!index) plan.label(shorten(guard.name, 32) + awareness, point, colour, 2);
  });
}

function stamp(point, sign, colour) {
  const pen = plan.pen;
  pen.save();
  Object.assign(pen, { font: "15px system-ui, sans-serif", textAlign: "center", lineWidth: 3, strokeStyle: INK.ground, fillStyle: colour });
  pen.strokeText(sign, ...plan.toScreen(point));
  pen.fillText(sign, ...plan.toScreen(point));
  pen.restore();
}

function pointAt(point) {
  view.pointer = point;
  byId("here").textContent = point ? describePlace(point) : "Point at a place for its value.";
  plan.draw();
}

function describePlace(point) {
  const [place, map] = [placeAt(point), shownMap()];
  const where = (place < 0 ? point : [places.x[place], places.y[place]]).map((each) => +each.toFixed(data.unit === "m" ? 2 : 0));
  const at = `x ${where[0]}, ${data.unit === "m" ? "z" : "y"} ${where[1]}`;
  if (place < 0) return `${at}: nobody can walk here.`;
  if (!map) return at;
  const [reading, isSight] = [readingAt(map, place), view.series.isSight];
  if (!reading) return `${at}: ${isSight ? "never spotted" : "unheard"}.`;
  const value = isSight ? `spotted in ${decimal(reading.value, 2)} s` : `heard at ${decimal(100 * reading.value, 0)}%`;
  const when = view.series.maps.length > 1 ? `, with the guards as at ${reading.time.toFixed(1)} s` : "";
  return `${at}: ${value} by ${reading.who}${when}.`;
}

plan.canvas.addEventListener("pointermove", (event) => pointAt(plan.toLevel([event.offsetX, event.offsetY])));
plan.canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && pointAt(null));
plan.canvas.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  const from = view.pointer ?? plan.toLevel([plan.width / 2, plan.height / 2]);
  pointAt(from.map((each, axis) => each + step[axis] * data.cell * (event.shiftKey ? 10 : 1)));
});
