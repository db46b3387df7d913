// What the reader has chosen to look at, and the ways to change that.

const view = { at: START, ping: null, guard: null, hiddenTypes: new Set(), listed: pings, isListed: () => true };
let playingSince = null;

// The selected ping's latest pulse, or its first while that is still to come.
const chosenPulse = () => view.ping && (latestBy(view.ping.pulses, view.at) ?? view.ping.pulses[0]);

function show() {
  byId("clock").textContent = seconds(view.at);
  plan.draw();
  drawLanes();
  showList();
  showDetails();
  noteAddressSoon();
}

function setTime(at) {
  view.at = clamp(+at.toFixed(4), START, END);
  keepInLanes(view.at);
}

function goTo(at) {
  setTime(at);
  keepInList(Math.max(firstAfter(view.listed, view.at) - 1, 0));
  show();
}

// A list that scrolled under the pointer would give a second click to another row.
function select(ping, at = ping.at, { scrolls = true } = {}) {
  setPlaying(false);
  view.ping = ping;
  byId("complaint").textContent = "";
  setTime(at);
  if (ping.placed) showWorld(ping.space);
  if (scrolls) keepInList(view.listed.indexOf(ping));
  show();
}

function pickGuard(figure) {
  view.guard = figure;
  byId("guards").value = figure?.number ?? "";
  byId("details").scrollTop = 0;
  show();
}

// From the playhead, wherever the selected ping is.
function stepPing(step) {
  const { listed, at } = view;
  const chosen = view.ping?.at === at ? listed.indexOf(view.ping) : -1;
  const from = chosen >= 0 ? chosen : step > 0 ? firstAfter(listed, at - 1e-6) - 1 : firstAfter(listed, at);
  const next = listed[Math.abs(step) > 1 ? clamp(from + step, 0, listed.length - 1) : from + step];
  if (next) select(next);
}

function stepPulse(step) {
  const all = view.ping?.pulses ?? [];
  const next = step > 0 ? all[firstAfter(all, view.at)] : latestBy(all, view.at - 1e-6);
  if (next) select(view.ping, next.at);
}

// Each word must be somewhere in a ping.
function filterPings() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  view.isListed = (ping) => !view.hiddenTypes.has(ping.type) && words.every((word) => ping.words.includes(word));
  view.listed = pings.filter(view.isListed);
  const shown = new Set(view.listed);
  view.isListed = (ping) => shown.has(ping);
  goTo(view.at);
}

function setPlaying(isPlaying) {
  const wasPlaying = playingSince !== null;
  playingSince = isPlaying ? performance.now() / 1000 - (view.at < END ? view.at : START) : null;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
  if (isPlaying && !wasPlaying) requestAnimationFrame(playOn);
}

function playOn() {
  if (playingSince === null) return;
  goTo(performance.now() / 1000 - playingSince);
  if (view.at < END) requestAnimationFrame(playOn);
  else setPlaying(false);
}

// The address keeps the choice, so that a bug report can point to it: #12&at=3.5&guard=4
let addressTimer;

function noteAddressSoon() {
  clearTimeout(addressTimer);
  // Browsers refuse to change it many times a second.
  addressTimer = setTimeout(() => {
    if (byId("complaint").textContent) return;
    const parts = [view.ping?.id ?? "", view.at !== view.ping?.at && `at=${view.at}`, view.guard && `guard=${view.guard.number}`];
    history.replaceState(null, "", `#${parts.filter((part, index) => part || !index).join("&")}`);
  }, 100);
}

function followAddress() {
  const [number, ...rest] = location.hash.slice(1).split("&");
  const asked = new URLSearchParams(rest.join("&"));
  const ping = /^\d+$/.test(number) ? pingByNumber.get(Number(number)) : undefined;
  const guard = listeners.get(Number(asked.get("guard")))?.figure;
  const at = parseFloat(asked.get("at"));
  if (ping) select(ping, Number.isFinite(at) ? at : ping.at);
  else {
    view.ping = null;
    goTo(Number.isFinite(at) ? at : START);
  }
  pickGuard(guard ?? null);
  const missing = [number && !ping && `ping #${number}`, asked.has("guard") && !guard && `listener #${asked.get("guard")}`];
  byId("complaint").textContent = missing.filter(Boolean).map((what) => `This page has no ${what}.`).join(" ");
}
