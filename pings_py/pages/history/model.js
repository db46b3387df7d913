"use strict";
// The recording's tables as linked objects, and what the reader has chosen to look at.
// A game's text only ever goes into text nodes and onto canvases.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [START, END] = data.span;
const TYPE_COLOURS = ["#6fdcff", "#ffb454", "#c792ea", "#7ee2a8", "#ff8aa0", "#e9e27a", "#8aa8ff", "#d9a98a"];
const RESPONSE_COLOURS = ["#aab6c8", "#5fe08a", "#5cc8ff", "#ff9d4d", "#ff6bd6"];
const SKIPPED_COLOUR = "#66707f";

function rowsOf(table) {
  const names = Object.keys(table);
  return table.time.map((_, row) => Object.fromEntries(names.map((name) => [name, table[name][row]])));
}

// The index of the first row that is later than `time`.
function firstAfter(rows, time) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle].time <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

const wasCalled = (delivery) => delivery.outcome < RESPONSE_COLOURS.length;
const outcomeColour = (outcome) => RESPONSE_COLOURS[outcome] ?? SKIPPED_COLOUR;
const unitOf = (is2d) => (is2d ? "px" : "m");

const pings = rowsOf(data.pings);
const pulses = rowsOf(data.pulses);
const pingByNumber = new Map(pings.map((ping) => [ping.id, ping]));
const typeColours = new Map();
const listenerTracks = new Map();

for (const ping of pings) {
  if (!typeColours.has(ping.type)) {
    typeColours.set(ping.type, TYPE_COLOURS[typeColours.size % TYPE_COLOURS.length]);
  }
  Object.assign(ping, { colour: typeColours.get(ping.type), pulses: [], deliveries: [], effects: [] });
}
for (const ping of pings) pingByNumber.get(ping.cause)?.effects.push(ping);
for (const pulse of pulses) {
  Object.assign(pulse, { ping: pingByNumber.get(pulse.ping), deliveries: [] });
  pulse.ping.pulses.push(pulse);
}
{
  const pulseByKey = new Map(pulses.map((pulse) => [`${pulse.ping.id} ${pulse.table}`, pulse]));
  for (const delivery of rowsOf(data.deliveries)) {
    const pulse = pulseByKey.get(`${delivery.ping} ${delivery.table}`);
    pulse.deliveries.push(delivery);
    pulse.ping.deliveries.push(delivery);
  }
}
for (const ending of rowsOf(data.endings)) pingByNumber.get(ending.ping).ending = ending;
for (const row of rowsOf(data.listeners)) {
  if (!listenerTracks.has(row.id)) listenerTracks.set(row.id, []);
  listenerTracks.get(row.id).push(row);
}
for (const ping of pings) {
  const hearers = new Set(ping.deliveries.flatMap((each) => [each.listener_name, each.responder]));
  const own = [`#${ping.id}`, ping.type, ping.category, ping.source, ...Object.entries(ping.payload).flat()];
  ping.words = [...own, ...hearers].join("\n").toLowerCase();
  ping.heardBy = new Set(ping.deliveries.filter(wasCalled).map((each) => each.listener)).size;
}

const view = {
  time: START,
  selected: null,
  search: "",
  hiddenTypes: new Set(),
  is2d: pings.some((ping) => ping.is_2d) && !pings.some((ping) => ping.placed && !ping.is_2d),
};

const isShown = (ping) => !view.hiddenTypes.has(ping.type) && ping.words.includes(view.search);

function listenersAt(time) {
  const rows = [...listenerTracks.values()].map((track) => track[firstAfter(track, time) - 1]);
  return rows.filter((row) => row && !row.gone);
}

// Clears a canvas, fits it to the screen's pixels, and returns its context and size.
function prepare(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return { pen, width, height };
}

// The smallest of 1, 2, 5, 10, 20... that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((each) => each * power).find((step) => step >= least);
}

// The multiples of `step` in a range. Counted, since far from 0 adding a step may change nothing.
function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  const length = Math.min(Math.floor(high / step) - first + 1, 200);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
