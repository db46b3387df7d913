// The side panel: the pings round the moment, and all that is known of the selected one.

const LISTED = 200;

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
const decimal = (value, digits) => (value === null ? "∞" : value.toFixed(digits));

function showList() {
  const shown = pings.filter(isShown);
  const chosen = shown.indexOf(view.selected);
  const isNear = chosen >= 0 && Math.abs(view.selected.time - view.time) < FADE_SECONDS;
  const middle = isNear ? chosen : Math.max(firstAfter(shown, view.time) - 1, 0);
  const first = Math.max(middle - LISTED / 2, 0);
  const rows = shown.slice(first, first + LISTED).map(listRow);
  const later = shown.length - first - rows.length;
  const list = byId("list");
  list.replaceChildren(
    ...(first ? [dim(`${first} earlier: scrub back to see them`, "p")] : []),
    ...rows,
    ...(later ? [dim(`${later} later: scrub on to see them`, "p")] : []),
    ...(shown.length ? [] : [dim("No ping matches.", "p")]),
  );
  list.scrollTop = (rows[middle - first]?.offsetTop ?? 0) - list.clientHeight / 2;
}

function listRow(ping) {
  return element(
    "button",
    { onclick: () => select(ping), ariaCurrent: String(ping === view.selected) },
    dim(ping.time.toFixed(2)),
    dim(`#${ping.id}`),
    element("span", {}, dot(ping.colour), ping.type),
    element("span", {}, ping.source),
    dim(ping.heardBy ? `${ping.heardBy} heard` : "unheard"),
  );
}

function link(ping) {
  return element("button", { onclick: () => select(ping) }, `#${ping.id} ${ping.type}`);
}

function showDetails() {
  const ping = view.selected;
  if (!ping) return byId("details").replaceChildren(dim("Select a ping to see who got it.", "p"));
  const cause = pingByNumber.get(ping.cause);
  const ending = ping.ending ? `${data.whys[ping.ending.why]} at ${ping.ending.time.toFixed(3)} s` : "still live";
  const facts = [
    ["source", ping.source || "none"],
    ["category", ping.category],
    ["place", placeOf(ping)],
    ["life", `emitted at ${ping.time.toFixed(3)} s, ${counted(ping.pulses.length, "pulse")}, ${ending}`],
    ...(ping.cause ? [["caused by", cause ? link(cause) : `#${ping.cause}`]] : []),
    ...(ping.effects.length ? [["caused", ...ping.effects.slice(0, 20).map(link), ping.effects.length > 20 ? "…" : ""]] : []),
    ...Object.entries(ping.payload),
  ];
  byId("details").replaceChildren(
    element("h2", {}, dot(ping.colour), `#${ping.id} ${ping.type}`),
    element("dl", {}, ...facts.flatMap(([name, ...value]) => [element("dt", {}, name), element("dd", {}, ...value)])),
    deliveryTable(ping),
    dim(ping.deliveries.length > LISTED ? `and ${ping.deliveries.length - LISTED} more` : "", "p"),
    dim("To learn why someone didn't get it:", "p"),
    element("code", {}, `pings history FILE --explain ${ping.id} LISTENER`),
  );
}

function placeOf(ping) {
  if (!ping.placed) return ping.pulses[0]?.sent ? "sent directly" : "broadcast";
  const point = ping.position.slice(0, ping.is_2d ? 2 : 3).map((each) => decimal(each, 1));
  return `(${point.join(", ")}), radius ${decimal(ping.radius, 1)} ${unitOf(ping.is_2d)}`;
}

function deliveryTable(ping) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, ...[cell].flat())));
  const rows = ping.deliveries.slice(0, LISTED).map((each) =>
    row("td", [
      each.time.toFixed(2),
      [each.listener_name, dim(each.responder, "div")],
      `${decimal(each.distance, 1)} ${unitOf(ping.is_2d)}`,
      [decimal(each.attenuation, 2), dim(each.threshold ? `needs ${each.threshold.toFixed(2)}` : "", "div")],
      [dot(outcomeColour(each.outcome)), each.effect || data.outcomes[each.outcome].toLowerCase().replace("_", " ")],
    ]),
  );
  const heads = rows.length ? ["time", "listener", "distance", "attenuation", "response"] : ["Nobody got it."];
  return element("table", {}, row("th", heads), ...rows);
}
