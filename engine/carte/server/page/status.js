// Everything that comes from a run is put on the page as text, never as markup.
import { address, send, verdict } from "./request.js";

const mostListed = 300, mostLines = 5000, mostEntries = 200;
const kinds = [{ word: "trans", title: "Trans", name: "Transformation" }, { word: "job", title: "Job", name: "Job" }];
const $ = (id) => document.getElementById(id);

let runs = [];
let chosen = new URLSearchParams(location.search).get("id");
let shown = null; // the run on the right, with what has been fetched of it
let wake = () => {};

function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

// setText leaves text that has not changed alone, so that it stays selected.
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

const count = (n) => Math.round(n).toLocaleString();
const ended = (run) => /^(Finished|Stopped)/.test(run.Status);
const statusOf = (run) => (run.Queued ? "Queued" : run.Status);
const isSet = (time) => time && !time.startsWith("0001");

function tone(status) {
  if (/errors|Failed|Unreachable/.test(status)) return "bad";
  if (/Finished|Success|Online/.test(status)) return "good";
  if (/Running|Initializing/.test(status)) return "busy";
  return /Paused|Halting|Shutting/.test(status) ? "held" : "idle";
}

function setChip(chip, status) {
  setText(chip, status);
  chip.className = `chip ${tone(status)}`;
}

function duration(ms) {
  const s = Math.floor(ms / 1000);
  if (s < 60) return ms < 1000 ? `${Math.max(Math.round(ms), 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min ${s % 60} s`;
  return s < 172800 ? `${Math.floor(s / 3600)} h ${Math.floor(s / 60) % 60} min` : `${Math.floor(s / 86400)} days`;
}

function clock(time) {
  const at = new Date(time);
  return at.toDateString() === new Date().toDateString() ? at.toLocaleTimeString() : at.toLocaleString();
}

const took = (item, now) => (isSet(item.Started) ? duration(new Date(isSet(item.Ended) ? item.Ended : now) - new Date(item.Started)) : "");

async function fetchJSON(endpoint, query) {
  const response = await send(address(endpoint, query), "GET");
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

function showServer(server) {
  setText($("server"), server.Name);
  setChip($("health"), server.Status);
  setText($("machine"), [
    `Up ${duration(server.UpMillis)}`, `${count((server.MemoryTotal - server.MemoryFree) / 2 ** 20)} MiB in use`,
    `load ${server.Load.toFixed(1)} on ${server.Cores} cores`,
  ].join(" · "));
  const tally = (test) => runs.filter(test).length;
  const running = tally((run) => isSet(run.Started) && !ended(run)), failed = tally((run) => tone(run.Status) === "bad");
  setText($("counts"), `${running} running · ${tally((run) => run.Queued)} queued · ${failed} failed · ${runs.length} in all`);
  document.title = `${running ? `(${running}) ` : ""}Carte ${server.Name}`;
}

function newItem(run) {
  const link = element("a", "", element("b", "", run.Name), element("span", ""), element("small", "muted"));
  link.href = address(`${kinds[run.Kind].word}Status`, { id: run.ID });
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.pushState(null, "", `?id=${encodeURIComponent(run.ID)}`);
    choose(run.ID);
  };
  const item = element("li", "", link);
  item.id = run.ID;
  return item;
}

// showRuns keeps the items that are there, so that a click or the focus is not lost.
function showRuns() {
  const wanted = $("filter").value.toLowerCase(), list = $("runs");
  const listed = runs.filter((run) => `${run.Name} ${statusOf(run)} ${run.ID}`.toLowerCase().includes(wanted)).slice(0, mostListed);
  listed.forEach((run, i) => {
    const item = $(run.ID) ?? newItem(run), [, chip, facts] = item.firstChild.children;
    setChip(chip, statusOf(run));
    setText(facts, [kinds[run.Kind].name, clock(run.Started ?? run.Logged), took(run, run.Time)].filter(Boolean).join(" · "));
    item.firstChild.ariaCurrent = run.ID === chosen ? "true" : null;
    if (list.children[i] !== item) list.insertBefore(item, list.children[i] ?? null);
  });
  while (list.children.length > listed.length) list.lastChild.remove();
}

function fillTable(titles, rows) {
  const [head, body] = $("metrics").children;
  $("metrics").parentNode.hidden = rows.length === 0;
  head.replaceChildren(element("tr", "", ...titles.map((title) => element("th", "", title))));
  body.replaceChildren(...rows.map(([name, status, ...rest]) => element("tr", "",
    element("td", "", name), element("td", tone(status), status), ...rest.map((text) => element("td", "", text)))));
}

function showSteps(steps) {
  fillTable(["Step", "Status", "Read", "Written", "Input", "Output", "Updated", "Rejected", "Errors", "Time", "Rows/s"], steps.map((m) => {
    const l = m.Lines, copies = steps.filter((other) => other.Step === m.Step).length;
    const speed = m.Elapsed > 0 ? Math.max(l.Input, l.Read, l.Output + l.Updated, l.Written + l.Rejected) / (m.Elapsed / 1e9) : 0;
    return [copies > 1 ? `${m.Step}.${m.Copy}` : m.Step, m.Errors > 0 ? "Failed" : m.Status,
      ...[l.Read, l.Written, l.Input, l.Output, l.Updated, l.Rejected, m.Errors].map(count), duration(m.Elapsed / 1e6), count(speed)];
  }));
}

const entryStatus = (entry) => (!isSet(entry.Ended) ? "Running" : entry.Result.OK ? "Success" : "Failed");

function showEntries(state) {
  for (const entry of state.Entries ?? []) shown.entries.set(entry.ID, entry);
  const entries = [...shown.entries.values()].sort((a, b) => a.ID - b.ID).slice(-mostEntries);
  shown.entries = new Map(entries.map((entry) => [entry.ID, entry]));
  fillTable(["Entry", "Result", "Reason", "Started", "Time"], entries.map((entry) =>
    ["\u2003".repeat(entry.Depth) + entry.Entry.Name, entryStatus(entry), entry.Reason, clock(entry.Started), took(entry, state.Time)]));
  return entries.map((entry) => entry.ID + entryStatus(entry));
}

function showLog(lines) {
  const log = $("log"), follows = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
  log.append(...lines.slice(-mostLines).map((line) => element("div", line.Level === "Error" ? "bad" : "",
    element("span", "muted", `${clock(line.Time)} ${line.Subject}`), ` ${line.Message}`)));
  while (log.children.length > mostLines) log.firstChild.remove();
  if (follows) log.scrollTop = log.scrollHeight;
}

function showRun(state) {
  const kind = kinds[state.Kind], idle = ended(state) || (state.Status === "Waiting" && !state.Queued);
  setText($("name"), state.Name);
  setChip($("status"), statusOf(state));
  setText($("facts"), [kind.name, isSet(state.Started) && `started ${clock(state.Started)}`, took(state, state.Time), state.ID].filter(Boolean).join(" · "));
  setText($("error"), shown.refusal || state.Error);
  setText($("start"), ended(state) ? "Run again" : "Start");
  setText($("pause"), state.Status === "Paused" ? "Resume" : "Pause");
  $("start").hidden = $("remove").hidden = !idle;
  $("stop").hidden = idle;
  $("pause").hidden = !/Running|Paused/.test(state.Status);
  if (state.Started !== shown.state?.Started) shown.entries.clear();
  const marks = String(state.Kind === 1 ? showEntries(state) : (state.Steps ?? []).map((m) => m.Status + m.Errors));
  if (state.Kind === 0) showSteps(state.Steps ?? []);
  if (marks !== shown.marks) $("picture").src = address(`${kind.word}Image`, { id: state.ID, format: "svg", at: state.Time });
  $("run").hidden = false;
  showLog(state.Lines ?? []);
  Object.assign(shown, { state, marks });
}

async function refreshRun() {
  const run = runs.find((one) => one.ID === chosen);
  $("empty").hidden = Boolean(run);
  if (!run) {
    $("run").hidden = true;
    setText($("empty"), chosen ? "This run is no longer in the list." : "No job or transformation has been run here yet.");
    return;
  }
  if (shown?.id !== run.ID) {
    shown = { id: run.ID, entries: new Map() };
    $("log").replaceChildren();
  }
  const before = shown.state;
  if (before && ended(before) && before.Logged === run.Logged && !shown.refusal) return;
  const state = await fetchJSON(`${kinds[run.Kind].word}Status`, { id: run.ID, from: before?.NextLine ?? 0, since: before?.Time ?? "" });
  if (state?.ID === chosen) showRun(state);
}

function choose(id) {
  chosen = id;
  showRuns();
  wake();
}

async function order(verb, question) {
  const target = shown, { ID, Kind, Name } = target.state;
  if (question && !confirm(`${question} ${Name}?`)) return;
  const answer = await send(address(verb + kinds[Kind].title, { id: ID }), "POST").then(verdict, () => ({ message: "The server does not answer." }));
  target.refusal = answer.ok ? "" : answer.message;
  if (answer.ok && verb === "remove") chosen = null;
  wake();
}

$("start").onclick = () => order("start", "Run");
$("pause").onclick = () => order("pause");
$("stop").onclick = () => order("stop", "Stop");
$("remove").onclick = () => order("remove");
$("filter").oninput = showRuns;
addEventListener("popstate", () => choose(new URLSearchParams(location.search).get("id")));
document.addEventListener("visibilitychange", () => wake());

for (;;) {
  const woken = new Promise((resolve) => { wake = resolve; });
  try {
    const server = await fetchJSON("status", {});
    runs = server.Runs ?? [];
    chosen ??= runs[0]?.ID;
    showServer(server);
    showRuns();
    await refreshRun();
  } catch {
    setChip($("health"), "Unreachable");
  }
  await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, document.hidden ? 15000 : 1000))]);
}
