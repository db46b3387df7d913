// The map: listeners and recent pulses from above. 3D shows x and z, 2D x and y.

const FADE_SECONDS = 1.5;
const MOST_DRAWN = 2000;
const MOST_LABELS = 80;
const mapCanvas = byId("map");
const camera = { x: 0, y: 0, scale: 1 };

const flat = (position) => [position[0] ?? NaN, position[view.is2d ? 1 : 2] ?? NaN];

function toScreen(position) {
  const [x, y] = flat(position);
  return [
    mapCanvas.clientWidth / 2 + (x - camera.x) * camera.scale,
    mapCanvas.clientHeight / 2 + (y - camera.y) * camera.scale,
  ];
}

const isOnMap = (ping) => ping.placed && ping.is_2d === view.is2d;
const hasPlace = (listener) => listener.placed && listener.radius !== null && listener.is_2d === view.is2d;

function fitMap() {
  const listeners = [...listenerTracks.values()].flat().filter(hasPlace);
  const things = [...listeners, ...pulses.filter((pulse) => isOnMap(pulse.ping))];
  const points = things.map((each) => flat(each.position)).filter(([x, y]) => !isNaN(x + y));
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = points.length ? points.map((point) => point[axis]) : [0];
    return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  });
  const margin = view.is2d ? 200 : 8;
  camera.x = (left + right) / 2;
  camera.y = (top + bottom) / 2;
  camera.scale = Math.min(
    Math.max(mapCanvas.clientWidth, 1) / ((right - left) * 1.2 + margin),
    Math.max(mapCanvas.clientHeight, 1) / ((bottom - top) * 1.2 + margin),
  );
}

function drawMap() {
  const { pen, width, height } = prepare(mapCanvas);
  drawGrid(pen, width, height);
  const recent = pulses.slice(firstAfter(pulses, view.time - FADE_SECONDS), firstAfter(pulses, view.time));
  // Only each ping's latest pulse, or one that pulses on every step would blot out the rest.
  const latest = new Map(recent.filter((each) => isShown(each.ping)).map((each) => [each.ping, each]));
  latest.delete(view.selected);
  for (const pulse of [...latest.values()].slice(-MOST_DRAWN)) {
    drawPulse(pen, pulse, 0.6 * (1 - (view.time - pulse.time) / FADE_SECONDS));
  }
  const chosen = view.selected?.pulses[firstAfter(view.selected.pulses, view.time) - 1];
  const isCurrent = chosen && view.time < (view.selected.ending?.time ?? END) + FADE_SECONDS;
  if (isCurrent) drawPulse(pen, chosen, 1);

  const heard = new Map(isCurrent ? chosen.deliveries.map((each) => [each.listener, each]) : []);
  const listeners = listenersAt(view.time).filter(hasPlace);
  listeners.sort((a, b) => heard.has(a.id) - heard.has(b.id));
  for (const listener of listeners) drawListener(pen, listener, heard.get(listener.id));
  const labels = listeners.reverse().map((each) => [each.name, each.position, heard.has(each.id) ? "#fff" : "#93a0b4"]);
  if (isCurrent && isOnMap(chosen.ping)) {
    labels.unshift([`#${chosen.ping.id} ${chosen.ping.type}`, chosen.position, chosen.ping.colour]);
  }
  drawLabels(pen, labels, width, height);
}

function drawGrid(pen, width, height) {
  const step = roundStep(50 / camera.scale);
  const [across, down] = [width / 2 / camera.scale, height / 2 / camera.scale];
  pen.fillStyle = "#1b212c";
  for (const x of multiples(step, camera.x - across, camera.x + across)) {
    pen.fillRect(Math.round(toScreen([x, 0, 0])[0]), 0, 1, height);
  }
  for (const y of multiples(step, camera.y - down, camera.y + down)) {
    pen.fillRect(0, Math.round(toScreen([0, y, y])[1]), width, 1);
  }
  pen.fillStyle = "#93a0b4";
  pen.fillRect(16, height - 16, step * camera.scale, 2);
  pen.fillText(`${+step.toPrecision(3)} ${unitOf(view.is2d)}`, 16, height - 27);
}

function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, Math.min(Math.max(radius, 0), 1e5), 0, 2 * Math.PI);
}

function drawPulse(pen, pulse, strength) {
  if (!isOnMap(pulse.ping)) return;
  const centre = toScreen(pulse.position);
  pen.fillStyle = pen.strokeStyle = pulse.ping.colour;
  pen.lineWidth = strength === 1 ? 2 : 1;
  circle(pen, centre, (pulse.radius ?? 0) * camera.scale);
  pen.globalAlpha = 0.09 * strength;
  pen.fill();
  pen.globalAlpha = strength;
  pen.stroke();
  circle(pen, centre, 3.5);
  pen.fill();
  for (const delivery of pulse.deliveries.slice(0, MOST_DRAWN)) {
    if (!hasPlace({ ...listenerTracks.get(delivery.listener)[0], placed: delivery.placed })) continue;
    pen.strokeStyle = outcomeColour(delivery.outcome);
    pen.setLineDash(wasCalled(delivery) ? [] : [4, 4]);
    pen.beginPath();
    pen.moveTo(...centre);
    pen.lineTo(...toScreen(delivery.position));
    pen.stroke();
  }
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}

function drawListener(pen, listener, delivery) {
  const centre = toScreen(listener.position);
  pen.lineWidth = 1;
  pen.strokeStyle = "#46526a";
  circle(pen, centre, listener.radius * camera.scale);
  pen.stroke();
  pen.fillStyle = delivery ? outcomeColour(delivery.outcome) : listener.enabled ? "#7e8ba1" : "#394252";
  pen.fillRect(centre[0] - 4, centre[1] - 4, 8, 8);
}

// In the order of importance. A label that finds no free place beside its point is left out.
function drawLabels(pen, labels, width, height) {
  const taken = [];
  for (const [name, position, colour] of labels) {
    const [x, y] = toScreen(position);
    if (!(x > 0 && x < width && y > 0 && y < height) || taken.length >= MOST_LABELS) continue;
    const text = shorten(name, 36);
    const length = pen.measureText(text).width;
    const left = Math.min(x + 9, width - length - 4);
    const isFree = (top) => !taken.some((box) => Math.abs(box.top - top) < 15 && left < box.right && box.left < left + length);
    const top = [y - 11, y + 11, y + 26].find(isFree);
    if (top === undefined) continue;
    taken.push({ left, top, right: left + length });
    pen.lineWidth = 4;
    pen.lineJoin = "round";
    pen.strokeStyle = "#10141b";
    pen.strokeText(text, left, top);
    pen.fillStyle = colour;
    pen.fillText(text, left, top);
  }
}

mapCanvas.addEventListener("pointerdown", (event) => mapCanvas.setPointerCapture(event.pointerId));
mapCanvas.addEventListener("pointermove", (event) => {
  if (!event.buttons) return;
  camera.x -= event.movementX / camera.scale;
  camera.y -= event.movementY / camera.scale;
  drawMap();
});
mapCanvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const scale = camera.scale * Math.exp(-event.deltaY / 500);
  const shift = 1 / camera.scale - 1 / scale;
  camera.x += (event.offsetX - mapCanvas.clientWidth / 2) * shift;
  camera.y += (event.offsetY - mapCanvas.clientHeight / 2) * shift;
  camera.scale = scale;
  drawMap();
});
