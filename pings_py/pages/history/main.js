// The controls. The address keeps the selected ping, so that a bug report can point to it.

let playingSince = null;

function goTo(time) {
  view.time = Math.min(Math.max(time, START), END);
  byId("clock").textContent = `${view.time.toFixed(3)} s`;
  keepInLanes(view.time);
  drawMap();
  drawLanes();
  if (playingSince === null) showList();
}

function select(ping, time = (ping.deliveries[0] ?? ping.pulses[0] ?? ping).time) {
  view.selected = ping;
  history.replaceState(null, "", `#${ping.id}`);
  if (ping.placed && ping.is_2d !== view.is2d) showPlane(ping.is_2d);
  setPlaying(false);
  showDetails();
  goTo(time);
}

function showPlane(is2d) {
  view.is2d = is2d;
  byId("plane").textContent = is2d ? "Show 3D" : "Show 2D";
  fitMap();
}

function setPlaying(isPlaying) {
  playingSince = isPlaying ? performance.now() / 1000 - (view.time < END ? view.time : START) : null;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
  if (isPlaying) requestAnimationFrame(playOn);
}

function playOn() {
  if (playingSince === null) return showList();
  goTo(performance.now() / 1000 - playingSince);
  if (view.time >= END) setPlaying(false);
  requestAnimationFrame(playOn);
}

function typeButton([type, colour]) {
  const button = element("button", { ariaPressed: "true" }, dot(colour), type);
  button.onclick = () => {
    if (!view.hiddenTypes.delete(type)) view.hiddenTypes.add(type);
    button.ariaPressed = String(!view.hiddenTypes.has(type));
    goTo(view.time);
  };
  return button;
}

function selectFromAddress() {
  const ping = pingByNumber.get(Number(location.hash.slice(1)));
  if (ping) select(ping);
  return ping;
}

function describeRecording() {
  const calls = data.deliveries.outcome.filter((outcome) => wasCalled({ outcome })).length;
  document.title = `Pings history: ${data.file}`;
  byId("file").textContent = data.file;
  byId("notices").textContent = data.notices.join(" ");
  byId("totals").textContent = [
    `${START.toFixed(1)} s to ${END.toFixed(1)} s`,
    counted(pings.length, "ping"),
    counted(pulses.length, "pulse"),
    counted(calls, "delivery", "deliveries"),
    counted(listenerTracks.size, "listener"),
  ].join(" · ");
  byId("types").append(...[...typeColours].map(typeButton));
  const responses = data.outcomes.slice(0, RESPONSE_COLOURS.length);
  byId("key").append(
    ...[...responses, "skipped"].map((name, outcome) =>
      element("span", { className: "dim" }, dot(outcomeColour(outcome)), name.toLowerCase().replace("_", " ")),
    ),
  );
  byId("plane").hidden = new Set(pings.filter((ping) => ping.placed).map((ping) => ping.is_2d)).size < 2;
}

byId("play").onclick = () => setPlaying(playingSince === null);
byId("plane").onclick = () => {
  showPlane(!view.is2d);
  drawMap();
};
byId("search").oninput = (event) => {
  view.search = event.target.value.toLowerCase();
  goTo(view.time);
};
lanesCanvas.addEventListener("pointerdown", () => setPlaying(false));
addEventListener("resize", () => goTo(view.time));
addEventListener("hashchange", selectFromAddress);
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (!step || event.target === byId("search") || event.altKey) return;
  event.preventDefault();
  const shown = pings.filter(isShown);
  const next = shown[shown.indexOf(view.selected) + step];
  if (next) select(next);
});

describeRecording();
showPlane(view.is2d);
showDetails();
goTo(START);
if (!selectFromAddress() && pings.length) {
  select(pings.reduce((best, ping) => (ping.placed && ping.heardBy > best.heardBy ? ping : best)));
}
