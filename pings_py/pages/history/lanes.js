// The timeline: a lane for each category, with a mark for each pulse.

const GUTTER = 110;
const RULER = 20;
const LANE = 22;
const MOST_LANES = 8;
const lanesCanvas = byId("lanes");
const categories = [...new Set(pings.map((ping) => ping.category))];
const laneByCategory = new Map(categories.map((name, index) => [name, Math.min(index, MOST_LANES - 1)]));
const laneNames = categories.length > MOST_LANES ? [...categories.slice(0, MOST_LANES - 1), "others"] : categories;
const WHOLE_SPAN = Math.max(END - START, 0.001);
const zoom = { start: START, length: WHOLE_SPAN };
lanesCanvas.style.height = `${RULER + LANE * Math.max(laneNames.length, 1)}px`;

const pixelsASecond = () => Math.max(lanesCanvas.clientWidth - GUTTER - 8, 1) / zoom.length;
const xOfTime = (time) => GUTTER + (time - zoom.start) * pixelsASecond();
const timeOfX = (x) => zoom.start + (x - GUTTER) / pixelsASecond();
const laneOf = (ping) => laneByCategory.get(ping.category);
const pulsesBetween = (start, end) => pulses.slice(firstAfter(pulses, start - 1e-6), firstAfter(pulses, end));

function drawLanes() {
  const { pen, width, height } = prepare(lanesCanvas);
  laneNames.forEach((name, lane) => {
    pen.fillStyle = "#10141b";
    pen.fillRect(GUTTER, RULER + lane * LANE + 1, width - GUTTER, LANE - 2);
    pen.fillStyle = "#c3cddd";
    pen.fillText(shorten(name, 15), 0, RULER + (lane + 0.5) * LANE, GUTTER - 8);
  });
  const end = zoom.start + zoom.length;
  for (const time of multiples(roundStep(80 / pixelsASecond()), zoom.start, end)) {
    pen.fillStyle = "#2b3340";
    pen.fillRect(Math.round(xOfTime(time)), 4, 1, height);
    pen.fillStyle = "#93a0b4";
    pen.fillText(`${+time.toFixed(3)} s`, xOfTime(time) + 5, 10);
  }
  // A mark is tall if someone got the pulse. Each is drawn once, however many pulses share it.
  const drawn = new Set();
  for (const pulse of pulsesBetween(zoom.start, end)) {
    const [x, lane] = [Math.round(xOfTime(pulse.time)), laneOf(pulse.ping)];
    const inset = pulse.deliveries.length ? 3 : 8;
    const colour = pulse.ping === view.selected ? "#fff" : pulse.ping.colour;
    const mark = `${x} ${lane} ${inset} ${colour}`;
    if (drawn.has(mark) || !isShown(pulse.ping)) continue;
    drawn.add(mark);
    pen.fillStyle = colour;
    pen.fillRect(x - 1, RULER + lane * LANE + inset, 2, LANE - 2 * inset);
  }
  if (view.time >= zoom.start && view.time <= end) {
    const x = Math.round(xOfTime(view.time));
    pen.fillStyle = "#fff";
    pen.fillRect(x, 0, 1, height);
    pen.fillRect(x - 3, 0, 7, 5);
  }
}

function keepInLanes(time) {
  if (time < zoom.start || time > zoom.start + zoom.length) moveLanes(time - zoom.length / 2);
}

function moveLanes(start) {
  zoom.start = Math.max(START, Math.min(start, END - zoom.length));
}

lanesCanvas.addEventListener("pointerdown", (event) => {
  lanesCanvas.setPointerCapture(event.pointerId);
  const [time, lane] = [timeOfX(event.offsetX), Math.floor((event.offsetY - RULER) / LANE)];
  const near = pulsesBetween(timeOfX(event.offsetX - 4), timeOfX(event.offsetX + 4))
    .filter((pulse) => laneOf(pulse.ping) === lane && isShown(pulse.ping))
    .sort((a, b) => Math.abs(a.time - time) - Math.abs(b.time - time));
  if (near.length) select(near[0].ping, near[0].time);
  else goTo(time);
});
lanesCanvas.addEventListener("pointermove", (event) => {
  if (event.buttons) goTo(timeOfX(event.offsetX));
});
lanesCanvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const time = timeOfX(event.offsetX);
  const share = (time - zoom.start) / zoom.length;
  zoom.length = Math.min(Math.max(zoom.length * Math.exp(event.deltaY / 400), 0.1), WHOLE_SPAN);
  moveLanes(time - share * zoom.length);
  drawLanes();
});
