// The timeline: the pulses by category, what became of the chosen ping, and the guards' awareness.

const RULER = 20;
const MOST_CATEGORIES = 3;
const MOST_GUARDS = 6;
const WHOLE_SPAN = Math.max(END - START, 0.001);
const lanesCanvas = byId("lanes");
const zoom = { start: START, length: WHOLE_SPAN };

const gutter = () => Math.min(130, lanesCanvas.clientWidth / 4);
const pixelsASecond = () => Math.max(lanesCanvas.clientWidth - gutter() - 6, 1) / zoom.length;
const xOfTime = (at) => gutter() + (at - zoom.start) * pixelsASecond();
const timeOfX = (x) => zoom.start + (x - gutter()) / pixelsASecond();

const pulseLanes = findPulseLanes();
const thinkers = figures.filter((figure) => figure.thinks);
const mostAware = new Set([...thinkers].sort((a, b) => b.peak - a.peak).slice(0, MOST_GUARDS));

// Lasting pings have their own lane, since a sight alone would fill any other.
function findPulseLanes() {
  const isLasting = (pulse) => pulse.ping.pulses.length > 1;
  const categories = [...new Set(pulses.filter((pulse) => !isLasting(pulse)).map((pulse) => pulse.ping.category))];
  const laneOf = (pulse) => (isLasting(pulse) ? MOST_CATEGORIES : Math.min(categories.indexOf(pulse.ping.category), MOST_CATEGORIES - 1));
  const names = [...categories.slice(0, MOST_CATEGORIES)];
  if (categories.length > MOST_CATEGORIES) names[MOST_CATEGORIES - 1] = "other categories";
  names[MOST_CATEGORIES] = "lasting pings";
  pings.filter((ping) => ping.pulses.length > 1).forEach((ping, index) => (ping.thread = index % 3));
  const lanes = [...groupBy(pulses, laneOf)].sort((a, b) => a[0] - b[0]);
  return lanes.map(([lane, own]) => ({ name: names[lane], height: 20, pulses: own, draw: drawPulses }));
}

// The picked guard takes the place of the least aware, so that no lane moves under the pointer.
function lanesNow() {
  const guards = thinkers.filter((figure) => mostAware.has(figure));
  if (view.guard?.thinks && !mostAware.has(view.guard)) guards[guards.indexOf([...mostAware].at(-1))] = view.guard;
  const lanes = [...pulseLanes, ...guards.map((figure) => ({ name: figure.name, height: 26, figure, draw: drawAwareness }))];
  if (pulseLanes.at(-1)?.pulses[0].ping.pulses.length > 1) lanes.push({ name: "each pulse", height: 20, draw: drawReasons });
  let top = RULER;
  return lanes.map((lane) => ({ ...lane, top: (top += lane.height) - lane.height }));
}

function drawLanes() {
  const lanes = lanesNow();
  lanesCanvas.style.height = `${lanes.reduce((sum, lane) => sum + lane.height, RULER)}px`;
  Object.assign(lanesCanvas, { ariaValueMin: START, ariaValueMax: END, ariaValueNow: view.at, ariaValueText: seconds(view.at) });
  const { pen, width, height } = prepare(lanesCanvas);
  for (const { name, top, height, figure } of lanes) {
    const isPicked = figure && figure === view.guard;
    pen.fillStyle = isPicked ? INK.chosen : INK.ground;
    pen.fillRect(isPicked ? 0 : gutter(), top + 1, width, height - 2);
    pen.fillStyle = figure ? INK.text : INK.dim;
    pen.fillText(shorten(name, Math.floor(gutter() / 7)), 4, top + height / 2, gutter() - 10);
  }
  pen.fillStyle = INK.dim;
  if (thinkers.length > MOST_GUARDS) pen.fillText(`${MOST_GUARDS} of ${counted(thinkers.length, "mind")}`, 4, 11, gutter() - 10);
  pen.beginPath();
  pen.rect(gutter() - 4, 0, width, height);
  pen.clip();
  drawRuler(pen, height);
  for (const lane of lanes) lane.draw(pen, lane);
  const x = Math.round(xOfTime(view.at));
  pen.fillStyle = "#fff";
  pen.fillRect(x, 0, 1, height);
  pen.fillRect(x - 3, 0, 7, 5);
}

function drawRuler(pen, height) {
  const step = roundStep(70 / pixelsASecond());
  epochs.forEach((epoch, index) => {
    const [start, end] = [Math.max(epoch.at, zoom.start), Math.min(epochs[index + 1]?.at ?? END, zoom.start + zoom.length)];
    const mark = (at, text, line, ink) => {
      const x = Math.round(xOfTime(at));
      Object.assign(pen, { fillStyle: INK.panel }).fillRect(x, 0, 60, RULER);
      Object.assign(pen, { fillStyle: line }).fillRect(x, 4, 1, height);
      Object.assign(pen, { fillStyle: ink }).fillText(text, x + 5, 11);
    };
    const shift = epoch.time - epoch.at;
    for (const time of multiples(step, start + shift, end + shift)) mark(time - shift, `${+time.toFixed(3)} s`, INK.line, INK.dim);
    if (index) mark(epoch.at, "load", INK.notice, INK.notice);
  });
}

const inView = (rows) => between(rows, zoom.start, zoom.start + zoom.length);

// A mark is tall if someone got the pulse. Each is drawn once, however many pulses share it.
function markOf(pulse, lane) {
  const [isHeard, thread] = [pulse.deliveries.some(wasCalled), pulse.ping.thread];
  const middle = lane.top + (thread === undefined ? 10 : 4 + 6 * thread);
  return { middle, half: thread === undefined ? (isHeard ? 7 : 3) : isHeard ? 3 : 0.5 };
}

function drawPulses(pen, lane) {
  const drawn = new Set();
  const [left, scale] = [xOfTime(0), pixelsASecond()];
  for (const pulse of inView(lane.pulses)) {
    const [x, { middle, half }] = [Math.round(left + pulse.at * scale), markOf(pulse, lane)];
    const colour = pulse.ping === view.ping ? "#fff" : pulse.ping.colour;
    const mark = `${x} ${middle} ${half} ${colour}`;
    if (drawn.has(mark) || !view.isListed(pulse.ping)) continue;
    drawn.add(mark);
    pen.fillStyle = colour;
    pen.fillRect(x - 1, middle - half, 2, 2 * half);
  }
}

// Under each curve, what raised it is marked in the colour of its type.
function drawAwareness(pen, { figure, top, height }) {
  const [bottom, tall] = [top + height - 5, height - 7];
  const bands = pen.createLinearGradient(0, bottom, 0, bottom - tall);
  [["", 0], ...figure.stages].forEach(([name, from], index) => {
    const colour = stageColour(figure.stages, name);
    // A stage that begins at the very top still needs a band.
    bands.addColorStop(Math.min(from, 0.85), colour);
    bands.addColorStop(index < figure.stages.length ? Math.min(figure.stages[index][1], 0.85) : 1, colour);
  });
  const [left, scale] = [xOfTime(0), pixelsASecond()];
  for (const { levels, rises } of figure.traces) {
    const shown = levels.slice(Math.max(firstAfter(levels, zoom.start) - 1, 0), firstAfter(levels, zoom.start + zoom.length) + 1);
    if (!shown.length) continue;
    pen.beginPath();
    pen.moveTo(left + shown[0].at * scale, bottom);
    for (const { at, level } of shown) pen.lineTo(left + at * scale, bottom - tall * level);
    pen.lineTo(left + shown.at(-1).at * scale, bottom);
    Object.assign(pen, { fillStyle: bands, strokeStyle: bands, globalAlpha: 0.4 }).fill();
    Object.assign(pen, { globalAlpha: 1 }).stroke();
    for (const rise of rises) {
      pen.fillStyle = typeColours.get(rise.cause) ?? INK.text;
      pen.fillRect(left + rise.at * scale - 1, bottom + 1, Math.max((rise.until - rise.at) * scale, 3), 3);
    }
  }
}

// What the picked guard made of each pulse of the selected ping, in runs of one reason.
function reasonRuns() {
  const runs = [];
  for (const pulse of view.ping.pulses) {
    const verdict = verdictsOn(pulse, view.guard)[0];
    if (runs.length) runs.at(-1).until = pulse.at;
    // A pulse that was left out goes with the one before.
    if (verdict && !verdict.answer && !verdict.isGot) continue;
    const words = !verdict ? "" : verdict.isGot ? "got it" : reasonOf(verdict.answer);
    if (runs.at(-1)?.words !== words) runs.push({ at: pulse.at, until: pulse.at, words, isGot: verdict?.isGot });
  }
  return runs.filter((run) => run.words);
}

let knownRuns = {};

function drawReasons(pen, { top, height }) {
  if (!view.guard || !(view.ping?.pulses.length > 1)) {
    pen.fillStyle = "#6f7d95";
    return pen.fillText("Pick a lasting ping and a guard", gutter() + 6, top + height / 2);
  }
  if (knownRuns.ping !== view.ping || knownRuns.guard !== view.guard) knownRuns = { ...view, runs: reasonRuns() };
  const reasons = [...new Set(knownRuns.runs.map((run) => run.words))];
  for (const run of knownRuns.runs) {
    const [left, right] = [Math.max(xOfTime(run.at), gutter()), xOfTime(run.until)];
    if (right < gutter()) continue;
    pen.fillStyle = run.isGot ? INK.good : `oklch(0.42 0.07 ${(20 - 55 * reasons.indexOf(run.words)) % 360})`;
    pen.fillRect(left, top + 2, Math.max(right - left - 1, 1), height - 4);
    pen.fillStyle = run.isGot ? INK.ground : INK.text;
    if (pen.measureText(run.words).width + 8 < right - left) pen.fillText(run.words, left + 4, top + height / 2);
  }
}

function keepInLanes(at) {
  if (at < zoom.start || at > zoom.start + zoom.length) moveLanes(at - zoom.length / 2);
}

function moveLanes(start) {
  zoom.start = clamp(start, START, END - zoom.length);
}

function zoomLanes(factor, at) {
  const share = (at - zoom.start) / zoom.length;
  zoom.length = Math.min(Math.max(zoom.length * factor, 0.1), WHOLE_SPAN);
  moveLanes(at - share * zoom.length);
  drawLanes();
}

function pressLanes(x, y) {
  const lane = lanesNow().find(({ top, height }) => y >= top && y < top + height);
  const [at, start, end] = [x, x - 4, x + 4].map(timeOfX);
  setPlaying(false);
  if (lane?.figure) pickGuard(lane.figure);
  if (x < gutter() - 4) return;
  const away = (pulse) => Math.hypot(xOfTime(pulse.at) - x, markOf(pulse, lane).middle - y);
  const [pulse] = between(lane?.pulses ?? [], start, end).filter(({ ping }) => view.isListed(ping)).sort((a, b) => away(a) - away(b));
  if (pulse) select(pulse.ping, pulse.at);
  else goTo(at);
}

{
  // A hand that shakes as it clicks mustn't scrub away from the pulse.
  let pressedAt = null;
  lanesCanvas.onpointerdown = (event) => {
    if (event.button) return;
    lanesCanvas.setPointerCapture(event.pointerId);
    pressedAt = event.offsetX;
    pressLanes(event.offsetX, event.offsetY);
  };
  lanesCanvas.onpointermove = (event) => {
    if (pressedAt === null || Math.abs(event.offsetX - pressedAt) < 4) return;
    pressedAt = Infinity;
    goTo(timeOfX(event.offsetX));
  };
  lanesCanvas.onlostpointercapture = () => (pressedAt = null);
  lanesCanvas.onwheel = (event) => {
    event.preventDefault();
    moveLanes(zoom.start + event.deltaX / pixelsASecond());
    zoomLanes(Math.exp(event.deltaY / 400), timeOfX(event.offsetX));
  };
}
