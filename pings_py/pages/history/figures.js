// Who and what is on the map, and what is on their minds. A figure is one character or thing, with
// all its listeners: the engine reads their places at different times, but it is in one place.

const tracksOf = (table) => groupBy(rowsOf(table), (row) => row.id);

// A thing's row at a time, if it was there.
function rowAt(track, at) {
  const row = track && latestBy(track, at);
  return row?.gone ? undefined : row;
}

const poses = tracksOf(data.poses);
const listeners = new Map(
  [...tracksOf(data.listeners)].map(([id, track]) => {
    const last = track.at(-1);
    // As a guard leaves the game, his mind may go before his listeners.
    return [id, { ...(track.findLast((row) => row.mind) ?? last), track, born: track[0].at, died: last.gone ? last.at : Infinity }];
  }),
);

function wereEverNear(first, second, reach) {
  const isNear = (row, track) => {
    const other = rowAt(track, row.at);
    return other && Math.hypot(...row.position.map((value, axis) => value - other.position[axis])) <= reach;
  };
  return !first || !second || first.some((row) => isNear(row, second)) || second.some((row) => isNear(row, first));
}

function newFigure(name, anchors, own = []) {
  return { name, anchors, listeners: own, pulses: [], traces: [], stages: [] };
}

// Listeners of one body are one figure, unless they are always far apart, as a ship's may be.
function figuresOfBody(body, members) {
  const moves = (listener) => poses.get(listener.anchor)?.length ?? 0;
  const leader = members.reduce((most, each) => (moves(each) > moves(most) ? each : most));
  const isNear = (anchor) => wereEverNear(poses.get(anchor), poses.get(leader.anchor), leader.is_2d ? 96 : 3);
  const together = members.filter((each) => isNear(each.anchor));
  const apart = members.filter((each) => !isNear(each.anchor));
  const anchors = [...new Set([...together.map((each) => each.anchor), ...(body > 0 && isNear(body) ? [body] : [])])];
  const name = body > 0 && !apart.length && leader.body_name ? leader.body_name : leader.name;
  return [newFigure(name, anchors, together), ...apart.map((each) => newFigure(each.name, [each.anchor], [each]))];
}

// The old level may be freed a moment after the new one is added.
const OVERLAP_SECONDS = 0.25;

// A guard who is made again under his name, as when a level restarts, stays one figure.
function joinLives(all) {
  const born = (figure) => figure.listeners[0].born;
  const joined = [];
  for (const namesakes of groupBy(all, (figure) => figure.name).values()) {
    const ended = [];
    for (const figure of namesakes.sort((a, b) => born(a) - born(b))) {
      const earlier = ended[0]?.died <= born(figure) + OVERLAP_SECONDS ? ended.shift() : null;
      earlier?.anchors.push(...figure.anchors);
      earlier?.listeners.push(...figure.listeners);
      const whole = earlier ?? figure;
      whole.died = figure.listeners.reduce((last, each) => Math.max(last, each.died), 0);
      if (!earlier) joined.push(figure);
      if (whole.died < Infinity) ended.push(whole);
    }
  }
  return joined;
}

const figures = joinLives(
  [...groupBy(listeners.values(), (each) => (each.body && each.radius !== null ? each.body : -each.id))].flatMap((group) =>
    figuresOfBody(...group),
  ),
);
for (const figure of figures) {
  for (const listener of figure.listeners) listener.figure = figure;
  figure.number = figure.listeners[0].id;
  figure.isGuard = figure.listeners.some((each) => each.mind || each.track.some((row) => row.zones.length));
}
{
  const byAnchor = new Map(figures.flatMap((figure) => figure.anchors.map((anchor) => [anchor, figure])));
  for (const pulse of pulses) {
    const { anchor, source, placed } = pulse.ping;
    if (!anchor || !placed) continue;
    if (!byAnchor.has(anchor)) byAnchor.set(anchor, figures[figures.push(newFigure(source, [anchor])) - 1]);
    byAnchor.get(anchor).pulses.push(pulse);
  }
}

const isAlive = (listener, at) => Boolean(rowAt(listener.track, at));
const fresherFirst = (a, b) => a.is_stale - b.is_stale || b.at - a.at;

// Where the engine last knew it to be, which for a source may be at its latest ping.
function poseOf(figure, at) {
  // What someone else carries has moved on with him since it was read.
  const listens = figure.listeners.some((each) => rowAt(each.track, at)?.body === each.body);
  let pose = figure.anchors.map((anchor) => rowAt(poses.get(anchor), at)).filter(Boolean).sort(fresherFirst)[0];
  const pulse = latestBy(figure.pulses, at);
  const hasLeft = pulse && latestBy(poses.get(pulse.ping.anchor) ?? [], at)?.gone;
  // A pose turns stale about as long after it was read as a pulse takes to fade.
  if (pulse && !hasLeft && (!pose || (pose.is_stale && pulse.at > pose.at - FADE_SECONDS))) {
    pose = { position: pulse.position, space: pulse.ping.space, is_stale: at - pulse.at > FADE_SECONDS };
  }
  return pose && (listens || !pose.is_stale) ? pose : undefined;
}

const minds = new Map(rowsOf(data.minds).map((mind) => [mind.id, mind]));
{
  const traces = new Map(rowsOf(data.traces).map((row) => [row.trace, { ...row, levels: [], rises: [], changes: [] }]));
  for (const row of rowsOf(data.levels)) traces.get(row.trace).levels.push(row);
  for (const row of rowsOf(data.rises)) traces.get(row.trace).rises.push(row);
  for (const row of rowsOf(data.stages)) traces.get(row.trace).changes.push(row);
  const byMind = groupBy(traces.values(), (trace) => trace.mind);
  for (const figure of figures) {
    const own = [...new Set(figure.listeners.map((each) => each.mind))];
    figure.traces = own.flatMap((mind) => byMind.get(mind) ?? []);
    figure.stages = minds.get(figure.traces[0]?.mind)?.stages ?? [];
    figure.peak = figure.traces.flatMap((trace) => trace.levels).reduce((most, row) => Math.max(most, row.level), 0);
    figure.thinks = own.some(Boolean);
  }
}

function levelOf(trace, at) {
  const index = firstAfter(trace.levels, at);
  const [before, after] = [trace.levels[index - 1], trace.levels[index]];
  if (!before || !after) return before?.at === at ? before.level : 0;
  return before.level + ((after.level - before.level) * (at - before.at)) / (after.at - before.at);
}

// One that a load or the page's start brought has been in a stage since before its first change.
function stageOf(trace, at) {
  const stages = minds.get(trace.mind).stages;
  return latestBy(trace.changes, at)?.after ?? trace.changes[0]?.before ?? stages.findLast(([, from]) => from <= levelOf(trace, at))?.[0] ?? "";
}

// What a figure is aware of, the strongest first.
function beliefsOf(figure, at) {
  const levels = figure.traces.map((trace) => ({ trace, level: levelOf(trace, at) })).filter((each) => each.level > 0);
  return levels.sort((a, b) => b.level - a.level).map((each) => ({ ...each, stage: stageOf(each.trace, at) }));
}

const CALM = "#8c9bb5";

// From yellow for the lowest stage to red for the highest.
function stageColour(stages, name) {
  const rank = stages.findIndex(([each]) => each === name);
  return rank < 0 ? CALM : `oklch(${0.7 + 0.17 * (1 - (rank + 1) / stages.length)} 0.17 ${25 + 110 * (1 - (rank + 1) / stages.length)})`;
}
