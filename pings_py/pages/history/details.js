// The side panel: who got the chosen pulse, why the others didn't, and the picked guard's mind.

const MOST_ANSWERS_LISTED = 30;
const MOST_EVENTS_LISTED = 12;
const MOST_EFFECTS_LISTED = 20;
// Short names for the engine's reasons. Its sentence always follows.
const REASONS = {
  range: "out of range", view: "out of view", cone: "outside the cone", wall: "behind a wall", dark: "too dark",
  threshold: "too faint", noise: "under noise", rooms: "in another room", world: "in another world", chance: "by chance",
  type: "no responder", sense: "another sense", category: "other categories", layers: "other layers", own: "its own",
};
const LENGTHS = ["range", "rooms", "wall"];
const ANGLES = ["view", "cone"];
const details = byId("details");
const openSections = new Set();

const reasonOf = (answer) => REASONS[answer.reason] ?? plainWords(answer.reason);

// A gate that measures nothing, such as a solid wall, has no margin or one of 0.
function marginOf(answer, is2d) {
  if (!answer.margin) return "";
  const size = Math.abs(answer.margin);
  if (ANGLES.includes(answer.reason)) return ` by ${decimal(size, 1)}°`;
  if (!LENGTHS.includes(answer.reason)) return ` by ${decimal(size, 2)}`;
  const length = `${decimal(size, 1)} ${unitOf(is2d)}`;
  return answer.reason === "wall" ? `, ${length} too far round` : ` by ${length}`;
}

// All that the page knows of one pulse and one listener.
function verdictOn(pulse, id) {
  const own = pulse.deliveries.filter((each) => each.listener === id);
  const [call, answer] = [own.find(wasCalled), pulse.answers?.get(id) ?? pulse.bystanders?.get(id)];
  return { id, own, call, answer, isGot: Boolean(call), isBystander: Boolean(answer) && !pulse.answers.has(id) };
}

// Of those of a figure's listeners that were there, the most telling first.
function verdictsOn(pulse, figure) {
  const rank = ({ isGot, isBystander, answer }) => (isGot ? 0 : isBystander ? 3 : answer ? 1 : 2);
  const all = figure.listeners.filter((each) => isAlive(each, pulse.at)).map((each) => verdictOn(pulse, each.id));
  return all.sort((a, b) => rank(a) - rank(b));
}

// `key` finds it again when the panel is made anew, so that it keeps the focus.
function button(key, onclick, ...children) {
  const node = element("button", { onclick }, ...children);
  node.dataset.key = key;
  return node;
}

// The first click of a double one may have put something else under the pointer.
const once = (action) => (event) => event.detail < 2 && action();
const link = (ping) => button(`ping ${ping.id}`, once(() => select(ping)), `#${ping.id} ${ping.type}`);
const section = (id, title, ...children) => element("section", { id }, element("h3", {}, title), ...children);

function showDetails() {
  const [focused, scrollTop] = [details.contains(document.activeElement) && document.activeElement, details.scrollTop];
  const [ping, guard, pulse] = [view.ping, view.guard, chosenPulse()];
  const parts = [
    ping ? heading(ping, pulse) : dim("Pick a ping in the list, on the map or on the timeline.", "p"),
    pulse && guard && verdictSection(pulse, guard),
    guard?.thinks && mindSection(guard),
    ...(pulse ? audienceSections(pulse) : []),
    ping && factsSection(ping, pulse),
  ];
  details.replaceChildren(...parts.filter(Boolean));
  details.scrollTop = scrollTop;
  if (!focused) return;
  const twin = [...details.querySelectorAll("[data-key]")].find((node) => node.dataset.key === focused.dataset.key);
  (twin ?? byId("title") ?? byId("guards")).focus({ preventScroll: true });
}

function heading(ping, pulse) {
  const title = element("h2", { id: "title", tabIndex: -1 }, dot(ping.colour), `#${ping.id} ${titleOf(ping)}`);
  title.dataset.key = "title";
  const step = (by, text, name) => Object.assign(button(name, () => stepPulse(by), text), { title: name, ariaLabel: name });
  const stepper = ping.pulses.length > 1 && [
    step(-1, "‹", "Previous pulse"),
    step(1, "›", "Next pulse"),
    element("span", {}, `Pulse ${pulse.index + 1} of ${ping.pulses.length}, at ${seconds(pulse.at)}`),
  ];
  const when = stepper ? element("div", { id: "stepper" }, ...stepper) : dim(pulse ? `At ${seconds(pulse.at)}` : "It had no pulse on this page.", "p");
  return element("section", {}, title, when);
}

function answerRow(pulse, { id, own, call, answer, isGot, isBystander }, { isPickable }) {
  const listener = listeners.get(id);
  const name = listener?.name ?? own[0].listener_name;
  const response = (each) => `${each.responder}: ${each.effect || plainWords(data.outcomes[each.outcome])}`;
  const distance = call && pulse.ping.placed && listener?.radius !== null ? `At ${decimal(call.distance, 1)} ${unitOf(pulse.ping.is_2d)}. ` : "";
  const badge = call ? `attenuation ${decimal(call.attenuation, 3)}` : answer ? reasonOf(answer) + marginOf(answer, listener?.is_2d) : "skipped";
  const who = isPickable ? Object.assign(button(`listener ${id}`, null, name), { className: "who" }) : element("span", { className: "who" }, name);
  const row = element(
    "div",
    { className: `answer ${isGot ? "got" : ""} ${isBystander ? "bystander" : ""}` },
    element("div", {}, who, element("span", { className: "badge" }, badge)),
    element("p", {}, answer ? sentenceOf(answer) : distance + own.map(response).join("; ")),
  );
  if (isPickable && listener) {
    row.dataset.pickable = "";
    row.onclick = once(() => pickGuard(listener.figure));
  }
  return row;
}

// After a load that went back, a game time no longer tells which pulse is meant.
function leftOut(text, pulse, listener = "LISTENER") {
  const time = gameTime(pulse.at);
  const isLast = pulse === pulse.ping.pulses.at(-1);
  const isAmbiguous = epochs.some(({ at }, index) => index && at <= pulse.at && gameTime(at - 1e-4) > time);
  const until = isLast || isAmbiguous ? "" : ` --to ${(time + 0.0006).toFixed(3)}`;
  return element(
    "div",
    { className: "left-out" },
    dim(`${text} This answers${isAmbiguous && !isLast ? ", for its last pulse" : ""}:`, "p"),
    element("code", {}, `${data.command} --explain ${pulse.ping.id} ${listener}${until}`),
  );
}

function nearestExplained(pulse) {
  const away = (each) => Math.abs(each.index - pulse.index);
  return pulse.ping.pulses.filter((each) => each.answers).sort((a, b) => away(a) - away(b))[0];
}

function linkToReasons(pulse) {
  const nearest = nearestExplained(pulse);
  return nearest ? [button("explained", once(() => select(pulse.ping, nearest.at)), `Go to pulse ${nearest.index + 1}, which has its reasons`)] : [];
}

function verdictSection(pulse, guard) {
  const verdicts = verdictsOn(pulse, guard);
  if (!verdicts.length) return section("verdict", guard.name, element("p", {}, "Wasn't in the game at that time."));
  // That his ears can't see matters only if he has no eyes.
  const bystanders = (pulse.answers ? pulse : nearestExplained(pulse))?.bystanders;
  const telling = verdicts.filter(({ own, answer, isBystander }) => own.length || (answer && !isBystander));
  const possible = verdicts.filter(({ id }) => !bystanders?.has(id));
  const rows = [telling, possible, verdicts].find((each) => each.length).map((verdict) =>
    verdict.answer || verdict.own.length
      ? answerRow(pulse, verdict, { isPickable: false })
      : leftOut(`The page had no room for why ${listeners.get(verdict.id).name} missed it.`, pulse, `"#${verdict.id}"`),
  );
  return section("verdict", `${guard.name} ${verdicts[0].isGot ? "got" : "missed"} it`, ...rows);
}

function audienceSections(pulse) {
  const got = new Set(pulse.deliveries.filter(wasCalled).map((each) => each.listener));
  const skipped = pulse.deliveries.map((each) => each.listener).filter((id) => !got.has(id));
  const missed = new Set([...missesOf(pulse).map((each) => each.listener), ...skipped]);
  const rows = (ids) => [
    ...[...ids].slice(0, MOST_ANSWERS_LISTED).map((id) => answerRow(pulse, verdictOn(pulse, id), { isPickable: true })),
    ...(ids.size > MOST_ANSWERS_LISTED ? [dim(`And ${ids.size - MOST_ANSWERS_LISTED} more. Pick one on the map, or by name above.`, "p")] : []),
  ];
  const count = (ids) => ids.size.toLocaleString("en");
  const omission = !pulse.answers
    ? [leftOut("The page had no room for this pulse's reasons.", pulse), ...linkToReasons(pulse)]
    : pulse.left_out ? [leftOut(`The page had no room for the reasons of ${counted(pulse.left_out, "listener")} further off.`, pulse)] : [];
  const bystanders = new Set(pulse.bystanders?.keys());
  return [
    (missed.size > 0 || omission.length > 0) && section("missed", omission.length ? "Missed it" : `Missed it (${count(missed)})`, ...rows(missed), ...omission),
    section("got", got.size ? `Got it (${count(got)})` : "Nobody got it", ...rows(got)),
    bystanders.size > 0 && folded("bystanders", "Not listening for it", () => rows(bystanders)),
  ];
}

function folded(id, title, rows) {
  const toggle = (event) => {
    event.preventDefault();
    if (!openSections.delete(id)) openSections.add(id);
    showDetails();
  };
  const summary = element("summary", { onclick: toggle }, element("h3", {}, title));
  summary.dataset.key = id;
  return element("details", { id, open: openSections.has(id) }, summary, ...(openSections.has(id) ? rows() : []));
}

// All that raised a figure's awareness, and its changes of stage, in order.
function eventsOf(figure) {
  const about = (trace, source) => (trace.source && trace.source !== source ? `, about ${trace.source}` : "");
  const rise = (trace, { at, until, cause, ping: number, amount }) => {
    const ping = pingByNumber.get(number);
    const words = `${ping ? titleOf(ping) : cause}${about(trace, ping?.source)}${until - at > 0.15 ? `, for ${(until - at).toFixed(1)} s` : ""}`;
    return { at, ping, words, colour: typeColours.get(cause) ?? INK.text, amount: `+${decimal(amount, 2)}` };
  };
  const change = (trace, { at, before, after }) => ({
    at,
    words: `${before || "calm"} → ${after || "calm"}${about(trace)}`,
    ink: stageColour(figure.stages, after),
  });
  const all = (name, eventOf) => figure.traces.flatMap((trace) => trace[name].map((row) => eventOf(trace, row)));
  return (figure.events ??= [...all("rises", rise), ...all("changes", change)].sort(byTime));
}

function mindSection(guard) {
  const title = `${guard.name}'s mind at ${seconds(view.at, 1)}`;
  const beliefs = beliefsOf(guard, view.at).slice(0, MOST_EVENTS_LISTED).map(({ trace, level, stage }) => {
    const words = `${stage || "calm"}: ${decimal(level, 2)} aware of ${trace.source || "something unknown"}`;
    return element("p", {}, dot(stageColour(guard.stages, stage)), words);
  });
  const events = eventsOf(guard);
  const first = clamp(firstAfter(events, view.at) - Math.round(MOST_EVENTS_LISTED * 0.6), 0, events.length - MOST_EVENTS_LISTED);
  const rows = events.slice(first, first + MOST_EVENTS_LISTED).map(({ at, ping, words, colour, ink, amount = "" }, index) => {
    const what = element("span", {}, ...(colour ? [dot(colour)] : []), words);
    what.style.color = ink ?? "";
    const go = once(() => (ping ? select(ping, at) : goTo(at)));
    return element("div", { className: at > view.at ? "event ahead" : "event" }, button(`event ${first + index}`, go, dim(seconds(at, 2)), what, amount));
  });
  const more = events.length > rows.length ? [dim(`${rows.length} of ${events.length}, round the playhead.`, "p")] : [];
  const calm = dim(events.length ? "Aware of nothing." : "Nothing ever raised it.", "p");
  return section("mind", title, ...(beliefs.length ? beliefs : [calm]), ...rows, ...more);
}

function factsSection(ping, pulse) {
  const cause = pingByNumber.get(ping.cause);
  const ending = ping.ending ? `${data.whys[ping.ending.why]} at ${ping.ending.time.toFixed(3)} s` : "still live";
  const effects = ping.effects.slice(0, MOST_EFFECTS_LISTED).map(link);
  const facts = [
    ["category", ping.category],
    ["place", placeOf(ping, pulse ?? ping)],
    ["life", `emitted at ${ping.time.toFixed(3)} s, ${counted(ping.pulses.length, "pulse")}, ${ending}`],
    ...(ping.cause ? [["caused by", cause ? link(cause) : `#${ping.cause}`]] : []),
    ...(effects.length ? [["caused", ...effects, ping.effects.length > effects.length ? "…" : ""]] : []),
    ...Object.entries(ping.payload),
  ];
  const terms = facts.flatMap(([name, ...value]) => [element("dt", {}, name), element("dd", {}, ...value)]);
  return section("facts", "The ping", element("dl", {}, ...terms));
}

// While the page plays, a button would be gone between the press and the release.
details.onpointerdown = () => setPlaying(false);
