// The list of pings. It is one stop for the Tab key, and only the rows in sight exist.

const ROW_HEIGHT = 44;
const list = byId("list");

function placeOf(ping, pulse = ping) {
  if (!ping.placed) return ping.pulses[0]?.sent ? "sent directly" : "broadcast";
  const point = pulse.position.slice(0, ping.is_2d ? 2 : 3).map((each) => decimal(each, 1));
  return `radius ${decimal(pulse.radius, 1)} ${unitOf(ping.is_2d)} at (${point.join(", ")})`;
}

// By its payload, where words come before numbers and flags, or else by its place.
function descriptionOf(ping) {
  const fields = Object.entries(ping.payload).map(([name, value]) => [name, value.replace(/^(['"])(.*)\1$/, "$2")]).filter(([, value]) => value);
  const isWords = ([, value]) => /^\p{L}/u.test(value) && !/^(true|false|null|none)$/i.test(value);
  // Godot writes a node as "Player:<CharacterBody3D#123>".
  const words = fields.filter(isWords).map(([name, value]) => value.replace(/^(.*):<\w+#\d+>$/, (_, node) => `${name} ${node}`));
  const others = fields.filter((field) => !isWords(field)).map((field) => field.join(" "));
  const life = ping.pulses.length > 1 ? [`${counted(ping.pulses.length, "pulse")} in ${(ping.pulses.at(-1).at - ping.at).toFixed(1)} s`] : [];
  return [...life, ...(words.length ? words : [placeOf(ping), ...others])].join(", ");
}

function listRow(ping, index) {
  const row = element(
    "div",
    { id: `ping-${ping.id}`, role: "option", ariaSelected: String(ping === view.ping), className: ping.at > view.at ? "ahead" : "" },
    element("span", {}, dot(ping.colour), ping.type, dim(ping.source && ` ${ping.source}`)),
    dim(seconds(ping.at, 2)),
    dim(`#${ping.id} ${descriptionOf(ping)}`),
    dim(ping.heardBy ? `${ping.heardBy.toLocaleString("en")} got it` : ping.pulses.length ? "nobody" : "no pulse"),
  );
  Object.assign(row, { title: `${titleOf(ping)}\n${descriptionOf(ping)}`, ariaPosInSet: index + 1, ariaSetSize: view.listed.length });
  row.style.top = `${index * ROW_HEIGHT}px`;
  return row;
}

function sizeList() {
  byId("rows").style.height = `${view.listed.length * ROW_HEIGHT}px`;
}

function showList() {
  sizeList();
  const first = Math.max(Math.floor(list.scrollTop / ROW_HEIGHT) - 4, 0);
  const rows = view.listed.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 8).map((ping, at) => listRow(ping, first + at));
  byId("rows").replaceChildren(...(rows.length ? rows : [dim(pings.length ? "No ping matches." : "There are no pings.", "p")]));
  list.setAttribute("aria-activedescendant", rows.find((row) => row.ariaSelected === "true")?.id ?? "");
}

function keepInList(index) {
  sizeList();
  const top = index * ROW_HEIGHT;
  if (index < 0 || (top >= list.scrollTop && top + ROW_HEIGHT <= list.scrollTop + list.clientHeight)) return;
  list.scrollTop = top - (list.clientHeight - ROW_HEIGHT) / 2;
}

list.onscroll = showList;
// While the page plays, a row would be gone between the press and the release.
list.onpointerdown = () => setPlaying(false);
list.onclick = (event) => {
  const ping = pingByNumber.get(Number(event.target.closest("[role=option]")?.id.slice("ping-".length)));
  if (ping) select(ping, ping.at, { scrolls: false });
};
