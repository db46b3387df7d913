"use strict";
// What every page uses. A game's text only ever goes into text nodes and onto canvases.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
// The colours of base.css, for canvases.
const INK = Object.fromEntries(
  ["ground", "panel", "raised", "line", "chosen", "text", "dim", "accent", "good", "bad", "notice"].map((name) => [
    name,
    getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim(),
  ]),
);

// Children that are strings become text nodes.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function dot(colour) {
  const node = element("span", { className: "dot" });
  node.style.background = colour;
  return node;
}

const dim = (text, tag = "span") => element(tag, { className: "dim" }, text);
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

// With more digits where those would show 0 for what isn't. JSON has null for infinity.
function decimal(value, digits) {
  if (value === null) return "∞";
  return Math.abs(value) > 1e-9 && !+value.toFixed(digits) ? String(+value.toPrecision(2)) : value.toFixed(digits);
}

// No two are alike: each turns from the last by the golden angle, and the lightness takes turns.
const nthColour = (index) => `oklch(${[0.82, 0.74, 0.88][index % 3]} 0.14 ${((220 + index * 137.508) % 360).toFixed(2)})`;

// Clears a canvas, fits it to the screen's pixels, and returns its context and size.
function prepare(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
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
