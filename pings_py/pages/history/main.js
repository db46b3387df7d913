// Fills in what never changes, and connects the controls and the keys.

function typeButton([type, colour]) {
  const node = element("button", { ariaPressed: "true" }, dot(colour), type);
  node.onclick = () => {
    if (!view.hiddenTypes.delete(type)) view.hiddenTypes.add(type);
    node.ariaPressed = String(!view.hiddenTypes.has(type));
    countTypes();
    filterPings();
  };
  return node;
}

function countTypes() {
  const hidden = view.hiddenTypes.size ? `, ${view.hiddenTypes.size} hidden` : "";
  byId("filter").firstChild.textContent = counted(typeColours.size, "type") + hidden;
}

function describeRecording() {
  byId("file").textContent = data.file;
  byId("notices").textContent = data.notices.join("\n");
  byId("totals").textContent = [
    data.loads.length ? `${(END - START).toFixed(1)} s with ${counted(data.loads.length, "load")}` : `${seconds(START, 1)} to ${seconds(END, 1)}`,
    counted(pings.length, "ping"),
    counted(pulseCount, "pulse"),
    counted(data.deliveries.outcome.filter((outcome) => wasCalled({ outcome })).length, "delivery", "deliveries"),
    counted(listeners.size, "listener"),
  ].join(" · ");
  for (const entry of typeColours) byId("types").append(typeButton(entry));
  countTypes();
  const key = [["got it", INK.good], ["missed it", INK.bad], ["source", INK.text]];
  if (level.doors.length || level.portals.length) key.push(["door", LEVEL_STYLES.door.fill]);
  byId("key").append(...key.map(([name, colour]) => element("span", { className: "dim" }, dot(colour), name)));
  [...worlds.values()].forEach(({ is2d }, index) => byId("worlds").add(new Option(`World ${index + 1}${is2d ? ", 2D" : ""}`)));
  byId("worlds").hidden = worlds.size < 2;
}

function listGuards() {
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const all = figures.filter((figure) => figure.listeners.length).sort((a, b) => b.isGuard - a.isGuard || byName(a.name, b.name));
  const namesakes = groupBy(all, (figure) => figure.name);
  byId("guards").add(new Option("a guard or listener…", ""));
  for (const { name, number } of all) byId("guards").add(new Option(namesakes.get(name).length > 1 ? `${name} #${number}` : name, number));
}

// A page opens on a pulse that has something to tell: some got it, and some missed it.
function mostTellingPulse() {
  const worth = (pulse) => {
    const [got, missed] = [pulse.deliveries.length, missesOf(pulse).length];
    return (pulse.ping.placed ? 100 : 0) + 10 * Math.min(got, missed, 3) + Math.min(got, 9);
  };
  return pulses.map((pulse) => [worth(pulse), pulse]).reduce((best, each) => (each[0] > best[0] ? each : best), [-1])[1];
}

const scrub = (by) => (event) => {
  setPlaying(false);
  goTo(view.at + by * (event.shiftKey ? 10 : 1));
};
const KEYS = {
  ArrowLeft: scrub(-0.1),
  ArrowRight: scrub(0.1),
  Home: scrub(-Infinity),
  End: scrub(Infinity),
  ArrowUp: () => stepPing(-1),
  ArrowDown: () => stepPing(1),
  PageUp: () => stepPing(-10),
  PageDown: () => stepPing(10),
  ",": () => stepPulse(-1),
  ".": () => stepPulse(1),
  "[": () => zoomLanes(2, view.at),
  "]": () => zoomLanes(0.5, view.at),
  " ": () => setPlaying(playingSince === null),
  "/": () => byId("search").focus(),
  Escape: () => pickGuard(null),
};

// A control keeps the keys that it has a use for.
function isOwnKey({ key, target }) {
  if (target.matches("input")) return !["ArrowUp", "ArrowDown"].includes(key);
  if (target.matches("select")) return !["ArrowLeft", "ArrowRight", ",", ".", "/", "Escape"].includes(key);
  return key === " " && target.matches("button, summary");
}

addEventListener("keydown", (event) => {
  // Some keyboards need AltGr, which counts as Ctrl and Alt, for a bracket.
  if (!KEYS[event.key] || event.altKey !== event.ctrlKey || event.metaKey || isOwnKey(event)) return;
  event.preventDefault();
  KEYS[event.key](event);
});
addEventListener("resize", show);
addEventListener("hashchange", followAddress);
byId("play").onclick = KEYS[" "];
byId("search").oninput = filterPings;
byId("filter").ontoggle = showList;
byId("guards").onchange = (event) => pickGuard(listeners.get(Number(event.target.value))?.figure ?? null);
byId("worlds").onchange = (event) => {
  showWorld([...worlds.keys()][event.target.selectedIndex]);
  plan.draw();
};

describeRecording();
listGuards();
showWorld(world.space, { refits: true });
// The lanes take their height first, which leaves the list its own.
drawLanes();
{
  const pulse = location.hash.length > 1 ? null : mostTellingPulse();
  if (pulse) select(pulse.ping, pulse.at);
  else followAddress();
}
