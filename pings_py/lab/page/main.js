// The controls and the side panel.

const END = data.times.at(-1);
const guardRows = [];
let playingSince = null;

function goTo(time) {
  const before = route && thiefAt(view.time).storey;
  view.time = clamp(time, 0, END);
  byId("time").value = view.time;
  byId("seconds").textContent = byId("time").ariaValueText = `${view.time.toFixed(1)} s`;
  for (const { guard, value, now } of guardRows) {
    value.textContent = `${stageOf(guard)} ${decimal(awarenessOf(guard), 2)}`.trim();
    now.setAttribute("transform", `translate(${view.time})`);
  }
  if (route && thiefAt(view.time).storey !== before) showStorey(thiefAt(view.time).storey);
  else pointAt(view.pointer);
}

function setPlaying(isPlaying) {
  const wasPlaying = playingSince !== null;
  playingSince = isPlaying ? performance.now() / 1000 - (view.time < END ? view.time : 0) : null;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
  if (isPlaying && !wasPlaying) requestAnimationFrame(playOn);
}

function playOn() {
  if (playingSince === null) return;
  goTo(performance.now() / 1000 - playingSince);
  if (view.time < END) requestAnimationFrame(playOn);
  else setPlaying(false);
}

function stopAt(time) {
  setPlaying(false);
  goTo(time);
}

function showMap() {
  const series = view.series;
  byId("caption").parentNode.hidden = !series;
  byId("moments").hidden = !(series?.maps.length > 1);
  byId("caption").textContent = series?.caption ?? "";
  byId("bands").replaceChildren(...(series?.bands ?? []).map((name, band) => element("li", {}, dot(data.colours[band]), name)));
  byId("every").textContent = series?.times[1] ? `It has a map for every ${series.times[1].toFixed(1)} s.` : "";
  pointAt(view.pointer);
}

function showStorey(storey) {
  view.storey = storey;
  byId("storeys").elements[storey].checked = true;
  pointAt(view.pointer);
}

function addChoices(id, names, choose) {
  byId(id).hidden = names.length < 2;
  names.forEach((name, index) => {
    const input = element("input", { type: "radio", name: id, checked: !index, onchange: () => choose(index) });
    byId(id).append(element("label", {}, input, name));
  });
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// His awareness over the whole route, under a dashed line at his first stage.
function addGuard(guard) {
  const limit = guard.stages[0]?.[1] ?? 1;
  const top = 1.15 * guard.awareness.reduce((a, b) => Math.max(a, b), limit);
  const now = shape("polyline", { class: "now", points: `0,0 0,${top}` });
  const chart = shape(
    "svg",
    { viewBox: `0 0 ${END || 1} ${1.05 * top}`, preserveAspectRatio: "none", "aria-hidden": true },
    shape("polyline", { class: "limit", points: `0,${top - limit} ${END},${top - limit}` }),
    shape("polyline", { points: guard.awareness.map((each, at) => `${route.playedTimes[at]},${top - each}`).join(" ") }),
    now,
  );
  chart.onclick = (event) => stopAt((END * (event.clientX - chart.getBoundingClientRect().left)) / chart.clientWidth);
  const value = element("span", {});
  guardRows.push({ guard, value, now });
  byId("guards").append(element("li", {}, element("span", {}, guard.name), value, chart));
}

function describeLevel() {
  byId("name").textContent = data.name;
  byId("totals").textContent = `${counted(data.guards.length, "guard")} · ${counted(places.x.length, "place")}, ${data.cell} ${data.unit} apart`;
  byId("verdict").className = !route ? "" : route.isUnseen ? "unseen" : "noticed";
  byId("outcome").textContent = !route ? "No route" : route.isUnseen ? "✓ Sneakable" : "✖ Noticed";
  byId("story").textContent = data.verdict;
  if (route?.moment) {
    const onclick = () => {
      stopAt(route.moment.time);
      showStorey(thiefAt(view.time).storey);
    };
    Object.assign(byId("moment"), { hidden: false, textContent: "Show that moment", onclick });
  }
  for (const [what, value] of data.picks) byId("picks").append(element("dt", {}, what), element("dd", {}, value));
  for (const [sign, colour, name] of KEY) {
    const mark = element("b", {}, sign);
    mark.style.color = colour;
    byId("key").append(element("li", {}, mark, name));
  }
  data.guards.filter((guard) => guard.awareness).forEach(addGuard);
  const calm = data.guards.length - guardRows.length;
  if (calm) byId("guards").append(dim(`${counted(calm, "guard has", "guards have")} none at any time.`, "li"));
  byId("minds").hidden = !route;
  byId("clock").hidden = !END;
  byId("time").max = END;
}

byId("play").onclick = () => setPlaying(playingSince === null);
byId("time").oninput = (event) => stopAt(Number(event.target.value));
for (const control of [plan.canvas, byId("time")]) {
  control.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    setPlaying(playingSince === null);
  });
}

describeLevel();
addChoices("maps", [...data.series.map((series) => series.title), "None"], (index) => {
  view.series = data.series[index];
  showMap();
});
addChoices("moments", ["As at the slider's time", "At their worst for each place"], (index) => {
  view.isWorst = index === 1;
  showMap();
});
addChoices("storeys", data.storeys.map((storey) => storey.name), showStorey);
plan.fit(data.bounds);
showStorey(route ? thiefAt(0).storey : 0);
showMap();
goTo(0);
