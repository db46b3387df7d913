// The map: the level, the figures and the recent pulses from above, as they were at the playhead.

const MOST_PULSES_DRAWN = 500;
const MOST_MISSES_DRAWN = 12;
// With more figures in sight than this, only those that matter get a name and a field of view.
const FEW_FIGURES = 100;

const level = Object.fromEntries(["walls", "rooms", "doors", "portals"].map((name) => [name, rowsOf(data[name])]));
const levelTracks = Object.fromEntries(Object.entries(level).map(([name, rows]) => [name, [...groupBy(rows, (row) => row.id).values()]]));
const worlds = findWorlds();
let world = [...worlds.values()][0];

// Each space that has anything in it. One in 2D lies along x and y, and one in 3D along x and z.
function findWorlds() {
  const placed = pulses.filter((pulse) => pulse.ping.placed).map(({ position, ping }) => ({ position, space: ping.space, is_2d: ping.is_2d }));
  const local = [...listeners.values()].filter((each) => each.radius !== null);
  const ears = local.flatMap(({ anchor, is_2d }) => (poses.get(anchor) ?? []).map(({ position, space }) => ({ position, space, is_2d })));
  const bySpace = groupBy([...placed, ...ears].filter((each) => !each.position.includes(null)), (each) => each.space);
  if (!bySpace.size) bySpace.set(level.walls[0]?.space, []);
  const found = new Map();
  for (const [space, things] of bySpace) {
    const [is2d, walls] = [things.some((each) => each.is_2d), level.walls.filter((wall) => wall.space === space)];
    // In Python, a game in 2D only shows by its numbers.
    const isUpright = new Set(things.map((each) => each.position[1])).size > 2 && things.every((each) => !each.position[2]);
    const down = is2d || (walls.length ? walls.some((wall) => wall.is_2d) : isUpright) ? 1 : 2;
    const points = things.map(({ position }) => [position[0], position[down]]);
    const floors = [...new Set(walls.map((wall) => wall.floor))].sort((a, b) => a - b);
    found.set(space, { space, is2d, down, floors, points, wallPoints: walls.flatMap((wall) => [wall.start, wall.end]) });
  }
  return found;
}

const flat = (position) => [position[0] ?? NaN, position[world.down] ?? NaN];
const isOnMap = (ping) => ping.placed && ping.space === world.space;
const thingsNow = (name) => levelTracks[name].map((track) => rowAt(track, view.at)).filter((row) => row && row.space === world.space);

const plan = new Plan(byId("stage"), { label: "The level from above", paint: paintMap, pick: pickOnMap });

function showWorld(space, { refits = false } = {}) {
  if (!worlds.has(space) || (space === world.space && !refits)) return;
  world = worlds.get(space);
  byId("worlds").selectedIndex = [...worlds.keys()].indexOf(space);
  plan.unit = unitOf(world.is2d);
  // The walls count too, unless the level is far larger than what happens in it.
  const least = world.is2d ? 400 : 16;
  const size = (points) => Math.max(...extentOf(points), least);
  const both = [...world.points, ...world.wallPoints];
  plan.fit(world.points.length && size(both) > 3 * size(world.points) ? world.points : both, least);
}

function extentOf(points) {
  const along = (axis, most, first) => points.reduce((found, point) => most(found, point[axis]), first);
  return [0, 1].map((axis) => along(axis, Math.max, -Infinity) - along(axis, Math.min, Infinity));
}

function paintMap() {
  const chosen = chosenPulse();
  const lastsUntil = (view.ping?.ending?.at ?? END) + FADE_SECONDS;
  const current = chosen && chosen.at <= view.at && view.at < lastsUntil && isOnMap(chosen.ping) ? chosen : null;
  const here = new Map(figures.map((figure) => [figure, poseOf(figure, view.at)]).filter(([, pose]) => pose && pose.space === world.space));
  const inSight = [...here].filter(([, pose]) => plan.shows(flat(pose.position)));
  const isCrowded = inSight.length > FEW_FIGURES;
  for (const [figure] of inSight) if (!isCrowded || figure === view.guard) paintFieldOfView(figure);
  paintLevel((current ?? here.get(view.guard) ?? inSight[0]?.[1])?.position[1] ?? 0);

  // Only each ping's latest pulse, or one that pulses on every step would blot out the rest.
  const recent = between(pulses, view.at - FADE_SECONDS, view.at).filter(({ ping }) => view.isListed(ping) && isOnMap(ping));
  const latest = new Map(recent.map((pulse) => [pulse.ping, pulse]));
  latest.delete(view.ping);
  for (const pulse of [...latest.values()].slice(-MOST_PULSES_DRAWN)) paintPulse(pulse, 0.55 * (1 - (view.at - pulse.at) / FADE_SECONDS));
  const verdicts = current ? paintChosenPulse(current, here) : new Map();
  for (const [figure, pose] of inSight) paintFigure(figure, pose, verdicts.get(figure), isCrowded);
}

function paintLevel(height) {
  for (const room of thingsNow("rooms")) {
    plan.trace(pathOf([footprintOf(room)]), LEVEL_STYLES.room);
    plan.label(room.name, flat(room.centre), LEVEL_STYLES.room.stroke, -2);
  }
  const storey = world.floors.findLast((floor) => floor <= height + 0.5) ?? world.floors[0];
  for (const { path, floor, style } of wallsNow()) plan.trace(path, { ...style, alpha: Math.abs(floor - storey) < 1.5 ? 1 : 0.2 });
  for (const door of thingsNow("doors")) {
    plan.trace(pathOf([footprintOf(door)]), door.transmission < 1 ? { ...LEVEL_STYLES.door, width: 2 } : LEVEL_STYLES.openDoor);
  }
  for (const portal of thingsNow("portals")) {
    plan.disc(flat(portal.position), 5, { ...LEVEL_STYLES.door, alpha: 1 - portal.openness });
    plan.disc(flat(portal.position), 5, LEVEL_STYLES.openDoor);
  }
}

// A box from above is the sum of its three edges, which are laid end to end by their angles.
function footprintOf(box) {
  const halves = [box.half_x, box.half_y, box.half_z].map(flat).map(([x, y]) => (y < 0 || (!y && x < 0) ? [-x, -y] : [x, y]));
  halves.sort((a, b) => Math.atan2(Math.abs(a[1]), a[0]) - Math.atan2(Math.abs(b[1]), b[0]));
  let corner = halves.reduce(([x, y], half) => [x - half[0], y - half[1]], flat(box.centre));
  return [2, -2].flatMap((times) => halves.flatMap(([x, y]) => (corner = [corner[0] + times * x, corner[1] + times * y])));
}

let tracedWalls = {};

function wallsNow() {
  const changes = firstAfter(level.walls, view.at);
  if (tracedWalls.changes !== changes || tracedWalls.world !== world) {
    const styleOf = (wall) => (!wall.is_wall ? "edge" : wall.is_solid ? "outline" : "screen");
    const layers = [...groupBy(thingsNow("walls"), (wall) => `${styleOf(wall)} ${wall.floor}`).values()].map((walls) => ({
      path: pathOf(walls.map((wall) => [...wall.start, ...wall.end]), false),
      floor: walls[0].floor,
      style: LEVEL_STYLES[styleOf(walls[0])],
    }));
    tracedWalls = { changes, world, layers };
  }
  return tracedWalls.layers;
}

function paintPulse(pulse, strength) {
  const [centre, colour] = [flat(pulse.position), pulse.ping.colour];
  if (pulse.radius !== null) {
    if (strength === 1) plan.circle(centre, pulse.radius, { fill: colour, alpha: 0.06 });
    plan.circle(centre, pulse.radius, { stroke: colour, alpha: strength, width: strength < 1 ? 1 : 1.5 });
  }
  plan.disc(centre, 3.5, { fill: colour, alpha: strength });
  plan.target(centre, pulse);
}

// Gives the colour and the words for each figure that got it or missed it.
function paintChosenPulse(pulse, here) {
  const [verdicts, centre] = [new Map(), flat(pulse.position)];
  const figureOf = (listener) => listeners.get(listener)?.figure;
  paintPulse(pulse, 1);
  plan.disc(centre, 11, { stroke: pulse.ping.colour, width: 2 });
  plan.label(`#${pulse.ping.id} ${pulse.ping.type}`, centre, pulse.ping.colour, 5, pulse);
  for (const delivery of pulse.deliveries.filter(wasCalled)) {
    const figure = figureOf(delivery.listener);
    if (!here.has(figure) || verdicts.has(figure)) continue;
    verdicts.set(figure, { colour: INK.good });
    const corners = pulse.ways.get(delivery.listener) ?? [delivery.origin];
    const style = { stroke: INK.good, width: figure === view.guard ? 2.5 : 1.5, alpha: verdicts.size > FEW_FIGURES ? 0.15 : 0.8 };
    if (verdicts.size < MOST_PULSES_DRAWN) plan.line([...(pulse.ping.is_scent ? [] : [centre]), ...corners.map(flat), flat(here.get(figure).position)], style);
  }
  missesOf(pulse).forEach((answer, index) => {
    const figure = figureOf(answer.listener);
    if (!here.has(figure) || verdicts.has(figure) || (index >= MOST_MISSES_DRAWN && figure !== view.guard)) return;
    verdicts.set(figure, { colour: INK.bad, words: reasonOf(answer) });
    const style = figure === view.guard ? { width: 2 } : { alpha: 0.4 };
    plan.line([centre, flat(here.get(figure).position)], { stroke: INK.bad, dash: [4, 5], ...style });
  });
  return verdicts;
}

// Each of a figure's listeners that looks somewhere, with its pose and its [angle, range] zones.
function gazesOf(figure) {
  return figure.listeners.flatMap((listener) => {
    const [row, pose] = [rowAt(listener.track, view.at), rowAt(poses.get(listener.anchor), view.at)];
    if (!row || !pose || !(row.zones.length || row.cone_angle < 360)) return [];
    const [x, y] = flat(pose.facing);
    const zones = row.zones.length ? row.zones : [[row.cone_angle, row.max_range ?? 40 / plan.scale]];
    return x || y ? [{ pose, heading: Math.atan2(y, x), zones: row.enabled && !pose.is_stale ? zones : [] }] : [];
  });
}

function paintFieldOfView(figure) {
  const colour = stageColour(figure.stages, beliefsOf(figure, view.at)[0]?.stage);
  const isPicked = figure === view.guard;
  for (const { pose, heading, zones } of gazesOf(figure)) {
    for (const zone of zones) {
      plan.cone(flat(pose.position), heading, ...zone, { fill: colour, alpha: isPicked ? 0.13 : 0.05 });
      if (isPicked) plan.cone(flat(pose.position), heading, ...zone, { stroke: colour, alpha: 0.6 });
    }
  }
}

function paintFigure(figure, pose, verdict, isCrowded) {
  const [point, isPicked] = [flat(pose.position), figure === view.guard];
  const pulse = latestBy(figure.pulses, view.at);
  const isSource = !figure.isGuard && (!figure.listeners.length || view.at - pulse?.at < FADE_SECONDS);
  const size = isCrowded ? 1.5 : figure.isGuard || isSource ? 6 : 3.5;
  let colour = isSource ? INK.text : (verdict?.colour ?? "#66738b");
  if (figure.thinks && !(isCrowded && verdict)) colour = stageColour(figure.stages, beliefsOf(figure, view.at)[0]?.stage);
  // Thousands of shapes would take too long to draw.
  if (isCrowded) Object.assign(plan.pen, { fillStyle: colour }).fillRect(...plan.toScreen(point).map((each) => each - size), 2 * size, 2 * size);
  else if (pose.is_stale) plan.disc(point, size, { stroke: colour, width: 1.5 });
  else plan.figure(point, gazesOf(figure)[0]?.heading ?? null, colour, size);
  if (isPicked || (verdict && figure.thinks && !isCrowded)) plan.disc(point, size + 4, { stroke: verdict?.colour ?? INK.accent, width: isPicked ? 2.5 : 1 });
  plan.target(point, figure);
  const rank = isPicked ? 6 : isSource ? 4 : verdict && !isCrowded ? 3 : figure.isGuard ? 2 : 0;
  if (isCrowded && rank < 3) return;
  const text = verdict?.words ? `${figure.name}: ${verdict.words}` : figure.name;
  plan.label(text, point, verdict?.colour ?? (rank ? INK.text : "#6f7d95"), rank, figure);
}

// A guard comes before his own shout, and a ping before its source. Another click takes the next.
function pickOnMap(things) {
  const choices = [
    ...things.filter((thing) => thing.isGuard),
    ...things.filter((thing) => thing.ping).sort((a, b) => a.ping.pulses.length - b.ping.pulses.length),
    ...things.filter((thing) => thing.listeners?.length && !thing.isGuard),
    ...things.flatMap((thing) => (thing.listeners?.length === 0 && latestBy(thing.pulses, view.at)) || []),
  ];
  const choice = choices.find((thing) => thing !== view.guard && thing.ping !== view.ping) ?? choices[0];
  if (choice?.ping) select(choice.ping, choice.at);
  else pickGuard(choice ?? null);
}
