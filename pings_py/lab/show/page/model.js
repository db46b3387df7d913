// What is being looked at, and where everyone is at a time. See __init__.py for `data`.

const view = { subject: 0, isWorst: true, storey: 0, time: 0, pointer: null };
const { places, route } = data;

// Null while none is chosen.
function shownMap() {
  const subject = data.subjects[view.subject];
  return subject ? ((view.isWorst && subject.worst) || subject.first) : null;
}

// The last index whose time is not later, or 0.
function indexAt(times, time) {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

// A track has `points` and `storeys`, and may have `headings`, for each of the times.
function poseAt(track, times, time) {
  const last = track.points.length - 1;
  const from = Math.min(indexAt(times, time), last);
  const to = Math.min(from + 1, last);
  const share = clamp((time - times[from]) / (times[to] - times[from] || Infinity), 0, 1);
  const point = track.points[from].map((each, axis) => each + (track.points[to][axis] - each) * share);
  const turn = track.headings && track.headings[from] + (track.headings[to] - track.headings[from]) * share;
  return { point, heading: turn ?? null, storey: track.storeys[share < 0.5 ? from : to] };
}

const thiefAt = (time) => poseAt(route, route.times, time);
const awarenessOf = (guard) => guard.awareness?.[indexAt(route.playedTimes, view.time)] ?? 0;
const stageOf = (guard) => guard.stages.findLast(([, at]) => awarenessOf(guard) >= at)?.[0] ?? "";

// The place whose square holds a point on the storey that is shown, or -1.
function placeAt([x, y]) {
  const half = data.cell * 0.501;
  return places.x.findIndex(
    (each, at) => Math.abs(each - x) <= half && Math.abs(places.y[at] - y) <= half && places.storey[at] === view.storey,
  );
}
