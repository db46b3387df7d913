// A level from above, which the reader can pan, zoom and click. Points are [x, y] in the level's
// units, with y down. A style is { fill, stroke, width, dash, alpha }, with widths in pixels.

const LEVEL_STYLES = {
  outline: { stroke: "#a3b1ca", width: 1.5 },
  screen: { stroke: "#5f8f86", width: 1.5, dash: [2, 3] },
  edge: { stroke: "#4a5770" },
  room: { stroke: "#55719b", dash: [6, 4] },
  door: { fill: "#c79552", stroke: "#c79552" },
  openDoor: { stroke: "#c79552", dash: [3, 3] },
};
const MOST_LABELS = 80;
// The top of a map is left to its key.
const KEY_HEIGHT = 24;
const PICK_PIXELS = 12;
const PAN_KEYS = { KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0] };

// One path for `Plan.trace`, of outlines that are each [x, y, x, y...].
function pathOf(outlines, isClosed = true) {
  const path = new Path2D();
  for (const outline of outlines) {
    path.moveTo(outline[0], outline[1]);
    for (let at = 2; at < outline.length; at += 2) path.lineTo(outline[at], outline[at + 1]);
    // Chromium's closePath takes time in proportion to the whole path.
    if (isClosed) path.lineTo(outline[0], outline[1]);
  }
  return path;
}

class Plan {
  #centre = [0, 0];
  #bounds = [-1, -1, 1, 1];
  #isFitted = true;
  #labels = [];
  #targets = [];
  scale = 1;

  // `holder` has the class "plan". `paint()` draws with the methods below. `pick(things, point)`
  // hears of each click, with the targets under it, the nearest first.
  constructor(holder, { label, unit, paint, pick }) {
    Object.assign(this, { unit, paint, pick });
    this.canvas = element("canvas", { tabIndex: 0, role: "img", ariaLabel: `${label}. W, A, S and D pan.` });
    const button = (text, title, onclick) => element("button", { title, ariaLabel: title, tabIndex: -1, onclick }, text);
    const buttons = [
      button("+", "Zoom in (+)", () => this.#zoom(1.5)),
      button("−", "Zoom out (-)", () => this.#zoom(1 / 1.5)),
      button("Fit", "Show it all (0)", () => this.#refit()),
    ];
    holder.prepend(this.canvas, element("div", { className: "plan-buttons" }, ...buttons));
    this.#listen();
    new ResizeObserver(() => this.draw()).observe(holder);
  }

  // Frames these points from the next `draw` on, with room for at least `least` units.
  fit(points, least = 1) {
    const finite = points.filter(([x, y]) => Number.isFinite(x) && Number.isFinite(y));
    const [xs, ys] = [0, 1].map((axis) => (finite.length ? finite.map((point) => point[axis]) : [0]));
    const [low, high] = [Math.min, Math.max].map((most) => [xs, ys].map((all) => all.reduce((a, b) => most(a, b))));
    const spare = [0, 1].map((axis) => Math.max(least - (high[axis] - low[axis]), 0) / 2);
    this.#bounds = [low[0] - spare[0], low[1] - spare[1], high[0] + spare[0], high[1] + spare[1]];
    this.#isFitted = true;
  }

  draw() {
    Object.assign(this, prepare(this.canvas));
    if (this.#isFitted) {
      const [left, top, right, bottom] = this.#bounds;
      this.#centre = [(left + right) / 2, (top + bottom) / 2];
      this.scale = Math.min(Math.max(this.width - 48, 1) / (right - left || 1), Math.max(this.height - 64, 1) / (bottom - top || 1));
    }
    [this.#labels, this.#targets] = [[], []];
    const step = roundStep(50 / this.scale);
    this.#drawGrid(step);
    this.paint();
    this.#drawLabels();
    this.pen.fillStyle = INK.dim;
    this.pen.fillRect(16, this.height - 14, step * this.scale, 2);
    this.pen.fillText(`${+step.toPrecision(3)} ${this.unit}`, 16, this.height - 25);
  }

  toScreen([x, y]) {
    return [this.width / 2 + (x - this.#centre[0]) * this.scale, this.height / 2 + (y - this.#centre[1]) * this.scale];
  }

  toLevel([x, y]) {
    return [this.#centre[0] + (x - this.width / 2) / this.scale, this.#centre[1] + (y - this.height / 2) / this.scale];
  }

  shows(point) {
    const [x, y] = this.toScreen(point);
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  // Draws with `pen` in the level's units, as for a picture that lies on the floor.
  inLevel(draw) {
    this.pen.save();
    this.pen.translate(...this.toScreen([0, 0]));
    this.pen.scale(this.scale, this.scale);
    draw(this.pen);
    this.pen.restore();
  }

  trace(path, style) {
    this.inLevel(() => this.#ink(style, path, 1 / this.scale));
  }

  line(points, style) {
    const path = new Path2D();
    for (const point of points) path.lineTo(...this.toScreen(point));
    this.#ink(style, path);
  }

  circle(point, radius, style) {
    this.disc(point, radius * this.scale, style);
  }

  // A circle whose size is in pixels.
  disc(point, pixels, style) {
    const path = new Path2D();
    path.arc(...this.toScreen(point), clamp(pixels, 0, 1e5), 0, 2 * Math.PI);
    this.#ink(style, path);
  }

  // `heading` is in radians from +x towards +y, and `degrees` is the full width.
  cone(point, heading, degrees, range, style) {
    const [path, half, centre] = [new Path2D(), (degrees * Math.PI) / 360, this.toScreen(point)];
    if (degrees < 360) path.moveTo(...centre);
    path.arc(...centre, clamp(range * this.scale, 0, 1e5), heading - half, heading + half);
    path.closePath();
    this.#ink(style, path);
  }

  // Someone: a disc, with a nose unless `heading` is null.
  figure(point, heading, colour, pixels = 6) {
    const [path, [x, y]] = [new Path2D(), this.toScreen(point)];
    if (heading !== null) path.moveTo(x + 2 * pixels * Math.cos(heading), y + 2 * pixels * Math.sin(heading));
    const gap = heading === null ? 0 : 1;
    path.arc(x, y, pixels, heading + gap, heading + 2 * Math.PI - gap);
    path.closePath();
    this.#ink({ fill: colour, stroke: INK.ground, width: 1.5 }, path);
  }

  // Labels go on top, the higher `rank` first. One that finds no free place is left out.
  label(text, point, colour = INK.dim, rank = 0, thing = undefined) {
    const [x, y] = this.toScreen(point);
    if (this.shows(point)) this.#labels.push({ text, x, y, colour, rank, thing });
  }

  // Makes a place clickable.
  target(point, thing) {
    const [x, y] = this.toScreen(point);
    this.#targets.push({ x, y, thing });
  }

  // Those of the last `draw`, each with its `text` and its `left`, `top`, `right` and `bottom`.
  get labels() {
    return this.#labels;
  }

  #ink({ fill, stroke, width = 1, dash = [], alpha = 1 }, path, pixel = 1) {
    const pen = this.pen;
    Object.assign(pen, { globalAlpha: alpha, lineWidth: width * pixel });
    pen.setLineDash(dash.map((length) => length * pixel));
    if (fill) Object.assign(pen, { fillStyle: fill }).fill(path);
    if (stroke) Object.assign(pen, { strokeStyle: stroke }).stroke(path);
    pen.globalAlpha = 1;
    pen.setLineDash([]);
  }

  #drawGrid(step) {
    const [[left, top], [right, bottom]] = [this.toLevel([0, 0]), this.toLevel([this.width, this.height])];
    this.pen.fillStyle = "#161b24";
    for (const x of multiples(step, left, right)) this.pen.fillRect(Math.round(this.toScreen([x, 0])[0]), 0, 1, this.height);
    for (const y of multiples(step, top, bottom)) this.pen.fillRect(0, Math.round(this.toScreen([0, y])[1]), this.width, 1);
  }

  #drawLabels() {
    const [pen, placed] = [this.pen, []];
    const isFree = (box) =>
      box.left >= 0 && box.right <= this.width && box.top >= KEY_HEIGHT && box.bottom <= this.height &&
      !placed.some((old) => box.left < old.right + 8 && old.left < box.right + 8 && box.top < old.bottom && old.top < box.bottom);
    for (const label of this.#labels.sort((a, b) => b.rank - a.rank).slice(0, MOST_LABELS)) {
      const text = shorten(label.text, 40);
      const length = pen.measureText(text).width;
      const box = [-21, 6, -37, 22]
        .flatMap((down) => [10, -10 - length, -length / 2].map((across) => [label.x + across, label.y + down]))
        .map(([left, top]) => ({ left, top, right: left + length, bottom: top + 15 }))
        .find(isFree);
      if (!box) continue;
      placed.push({ ...label, ...box });
      Object.assign(pen, { lineWidth: 4, strokeStyle: INK.ground, fillStyle: label.colour });
      pen.strokeText(text, box.left, box.top + 8);
      pen.fillText(text, box.left, box.top + 8);
    }
    this.#labels = placed;
  }

  #thingsAt(x, y) {
    const away = (target) => Math.hypot(target.x - x, target.y - y);
    const near = this.#targets.filter((target) => away(target) <= PICK_PIXELS).sort((a, b) => away(a) - away(b));
    const named = this.#labels.filter((box) => box.thing && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
    return [...new Set([...near, ...named].map((each) => each.thing))];
  }

  #refit() {
    this.#isFitted = true;
    this.draw();
  }

  #pan(across, down) {
    this.#centre = this.toLevel([this.width / 2 + across, this.height / 2 + down]);
    this.#isFitted = false;
    this.draw();
  }

  #zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const held = this.toLevel([x, y]);
    this.scale *= factor;
    const [movedX, movedY] = this.toScreen(held);
    this.#pan(movedX - x, movedY - y);
  }

  #listen() {
    const canvas = this.canvas;
    let grip = null;
    canvas.onpointerdown = (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      grip = { x: event.offsetX, y: event.offsetY, isDrag: false };
    };
    canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
      if (!grip) canvas.classList.toggle("over-target", this.#thingsAt(x, y).length > 0);
      else if (grip.isDrag || Math.hypot(x - grip.x, y - grip.y) > 4) {
        this.#pan(grip.x - x, grip.y - y);
        grip = { x, y, isDrag: true };
      }
    };
    let wasDrag = false;
    canvas.onpointerup = () => ([wasDrag, grip] = [grip?.isDrag, null]);
    // The first click of a double one may have changed what lies there.
    canvas.onclick = ({ offsetX: x, offsetY: y, detail }) => {
      if (!wasDrag && detail < 2) this.pick?.(this.#thingsAt(x, y), this.toLevel([x, y]));
    };
    canvas.onpointercancel = () => (grip = null);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(-event.deltaY / 500), [event.offsetX, event.offsetY]);
    };
    canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
      if (factor) this.#zoom(factor);
      else if (event.key === "0") this.#refit();
      else if (PAN_KEYS[event.code]) this.#pan(...PAN_KEYS[event.code].map((each) => 60 * each));
    };
  }
}
