// The recording's pings, with their pulses and the engine's answers, as linked objects.
// A row's `at` is on the page's clock, which is the game's until a save is loaded.

const [START, END] = data.span;
// For so long after a pulse, the map still shows it.
const FADE_SECONDS = 1.5;
const RESPONSES = 5;

// A column is a list, or has each of its values once.
function rowsOf(table) {
  const columns = Object.entries(table).map(([name, all]) => [name, all.rows?.map((row) => all.values[row]) ?? all]);
  return Array.from({ length: columns[0]?.[1].length ?? 0 }, (_, index) => {
    const row = {};
    for (const [name, values] of columns) row[name] = values[index];
    row.at ??= row.time;
    return row;
  });
}

function groupBy(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(thing);
  }
  return groups;
}

// The index of the first row that is later than `at`.
function firstAfter(rows, at) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle].at <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}

const latestBy = (rows, at) => rows[firstAfter(rows, at) - 1];
const between = (rows, start, end) => rows.slice(firstAfter(rows, start - 1e-6), firstAfter(rows, end));
const byTime = (a, b) => a.at - b.at;

const epochs = [{ at: START, time: START }, ...data.loads.map(([at, time]) => ({ at, time }))];

function gameTime(at) {
  const epoch = latestBy(epochs, at) ?? epochs[0];
  return at - epoch.at + epoch.time;
}

const seconds = (at, digits = 3) => `${gameTime(at).toFixed(digits)} s`;
const unitOf = (is2d) => (is2d ? "px" : "m");
const wasCalled = (delivery) => delivery.outcome < RESPONSES;
const plainWords = (name) => name.toLowerCase().replaceAll("_", " ");

const pings = rowsOf(data.pings);
const pingByNumber = new Map(pings.map((ping) => [ping.id, ping]));
const typeColours = new Map([...new Set(pings.map((ping) => ping.type))].map((type, index) => [type, nthColour(index)]));
for (const ping of pings) Object.assign(ping, { colour: typeColours.get(ping.type), pulses: [], effects: [] });
for (const ping of pings) pingByNumber.get(ping.cause)?.effects.push(ping);
for (const ending of rowsOf(data.endings)) Object.assign(pingByNumber.get(ending.ping) ?? {}, { ending });
for (const { ping, anchor, space, is_scent } of rowsOf(data.sources)) Object.assign(pingByNumber.get(ping) ?? {}, { anchor, space, is_scent });

const pulses = linkPulses();
const pulseCount = data.pulses.time.length;

// A pulse that was explained has `answers` and `bystanders`, both by listener.
function linkPulses() {
  const all = rowsOf(data.pulses).map((row) => ({ ...row, ping: pingByNumber.get(row.ping), deliveries: [], ways: new Map() }));
  const sequels = new Map(rowsOf(data.sequels).map((row) => [row.pulse, all[row.of]]));
  const byKey = new Map(all.map((pulse, row) => [`${pulse.ping.id} ${pulse.table}`, sequels.get(row) ?? pulse]));
  for (const delivery of rowsOf(data.deliveries)) byKey.get(`${delivery.ping} ${delivery.table}`).deliveries.push(delivery);
  const groups = new Map();
  for (const [group, rows] of groupBy(rowsOf(data.answers), (row) => row.group)) {
    groups.set(group, new Map(rows.map((row) => [row.listener, row])));
  }
  for (const { pulse, bystanders, left_out } of rowsOf(data.explained)) {
    Object.assign(all[pulse], { answers: groups.get(pulse) ?? new Map(), bystanders: groups.get(bystanders) ?? new Map(), left_out });
  }
  for (const way of rowsOf(data.ways)) all[way.pulse].ways.set(way.listener, way.corners);
  const own = all.filter((_, row) => !sequels.has(row));
  for (const pulse of own) pulse.index = pulse.ping.pulses.push(pulse) - 1;
  return own;
}

const isMiss = (answer) => answer.reason !== "delivered";
const missesOf = (pulse) => [...(pulse.answers?.values() ?? [])].filter(isMiss);

// The engine's own sentence. The page holds its numbers apart from its words.
function sentenceOf(answer) {
  const numbers = answer.numbers.split(" ");
  return answer.wording.map((words, index) => words + (numbers[index] ?? "")).join("");
}

const titleOf = (ping) => (ping.source ? `${ping.type} from ${ping.source}` : ping.type);

for (const ping of pings) {
  const calls = ping.pulses.flatMap((pulse) => pulse.deliveries).filter(wasCalled);
  const hearers = new Set(calls.flatMap((each) => [each.listener_name, each.responder]));
  const own = [`#${ping.id}`, titleOf(ping), ping.category, ...Object.entries(ping.payload).flat()];
  ping.words = [...own, ...hearers].join("\n").toLowerCase();
  ping.heardBy = new Set(calls.map((each) => each.listener)).size;
  ping.emittedAt = ping.at;
  ping.at = ping.pulses[0]?.at ?? clamp(ping.at, START, END);
}
pings.sort(byTime);
