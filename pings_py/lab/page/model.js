// What is being looked at, and where everyone is at a time. See rendering.py for `data`.

const view = { series: data.series[0], isWorst: false, storey: 0, time: 0, pointer: null };
const { places, route } = data;

// It has a digit in `bands` for each place. Null while none is chosen.
function shownMap() {
  const series = view.series;
  if (!series) return null;
  if (view.isWorst) return (series.worst ??= worstOf(series));
  return series.maps[indexAt(series.times, view.time + (series.times[1] ?? 0) / 2)];
}

// Calls `visit` with each place that anyone senses, and its reading.
function readEach(series, map, visit) {
  const time = series.times[series.maps.indexOf(map)];
  for (let [place, row] = [0, 0]; place < map.bands.length; place++) {
    const band = map.bands[place];
    if (band !== "0") visit(place, { band, value: map.values[row], who: map.names[map.who[row++]], time });
  }
}

function worstOf(series) {
  const [readings, sign] = [new Array(places.x.length).fill(null), series.isSight ? -1 : 1];
  for (const map of series.maps) {
    readEach(series, map, (place, reading) => {
      if (!readings[place] || sign * reading.value > sign * readings[place].value) readings[place] = reading;
    });
  }
  return { bands: readings.map((reading) => reading?.band ?? "0").join(""), readings };
}

// Null where nobody senses anything.
function readingAt(map, place) {
  let found = map.readings?.[place] ?? null;
  if (!map.readings) readEach(view.series, map, (each, reading) => each === place && (found = reading));
  return found;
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
const isOnRoute = () => route !== null && view.time < route.playedTimes.at(-1) + 0.1;
const awarenessOf = (guard) => (isOnRoute() && guard.awareness?.[indexAt(route.playedTimes, view.time)]) || 0;
const stageOf = (guard) => guard.stages.findLast(([, at]) => awarenessOf(guard) >= at)?.[0] ?? "";

// The place whose square holds a point on the storey that is shown, or -1.
function placeAt([x, y]) {
  const half = data.cell * 0.501;
  return places.x.findIndex(
    (each, at) => Math.abs(each - x) <= half && Math.abs(places.y[at] - y) <= half && places.storey[at] === view.storey,
  );
}
