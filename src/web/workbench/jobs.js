// A record's jobs, live: the runs in flight, and a row for each job.
/* global add, addAction, addButton, addFilter, addLink, addressOf, call, counted, hostOf, keepingFocus, offerLaunch, seriesName, setText, spoken */
/* exported addFlights, addJobs, venueOf */

/** @type {(feed: Feed, setting: Setting) => string} Where it has run, or else where its study says. */
function venueOf({ standing, lines }, setting) {
  const isMeantForSlurm = standing.names_slurm && setting.has_slurm && !lines.some(({ probes }) => probes);
  return standing.uses_slurm || isMeantForSlurm ? "slurm" : "here";
}

/** @type {(feed: Feed, line: JobLine) => string} */
const seriesAddress = ({ record }, { tool, model }) => addressOf("record", { record, tab: "runs", tool, model });

/** @type {(parent: Element, feed: Feed, concerns: (line: JobLine) => boolean) => () => void} */
function addFlights(parent, feed, concerns) {
  const most = 12;
  const list = add(parent, "ul", "", "flights");
  let drawn = "";
  return () => {
    const all = feed.lines.filter(concerns).flatMap((line) => line.flights.map((flight) => ({ line, flight })));
    const flights = all.slice(0, most);
    const look = JSON.stringify([all.length, flights]);
    if (look !== drawn) {
      list.replaceChildren();
      for (const { line, flight } of flights) {
        const item = add(list, "li");
        addLink(item, seriesName(line), seriesAddress(feed, line));
        add(item, "b", flight.subject);
        add(item, "small");
        if (line.limit) add(add(item, "div", "", "progress"), "span", "", "running");
      }
      if (all.length > most) add(list, "li", `and ${all.length - most} more`, "quiet");
    }
    drawn = look;
    flights.forEach(({ line: { limit }, flight }, i) => {
      const seconds = feed.secondsOf(flight);
      const [, , words, bar] = list.children[i].children;
      setText(words, flight.node ? `${spoken(Math.floor(seconds))}${limit ? ` of ${spoken(limit)}` : ""} on ${flight.node}` : "waiting for a node");
      if (limit) /** @type {HTMLElement} */ (bar.firstChild).style.width = `${Math.min(100, 100 * seconds / limit).toFixed(0)}%`;
    });
  };
}

/** @type {(row: HTMLElement, feed: Feed, line: JobLine, setting: Setting, tell: (message: string) => void) => void} */
function fillJob(row, feed, line, setting, tell) {
  const { record } = feed;
  row.replaceChildren();
  addLink(add(row, "td", "", "name"), seriesName(line), seriesAddress(feed, line));
  add(row, "td", line.kind === "files" ? line.name.replace(/.*\./, "") : line.kind, "name quiet");
  add(add(row, "td", "", "name"), "span", line.state, `badge ${line.state}`);
  const result = add(row, "td", line.detail, "name detail");
  if (line.state === "running" && line.kind === "search" && line.probes && !line.flights.length) add(result, "small", "between runs, or waiting for a node", "quiet");
  for (const warning of line.warnings) add(result, "small", warning, "stopped");
  add(row, "td", line.node, "name quiet");
  add(row, "td", line.probes ? String(line.probes) : "");
  add(row, "td", line.probes ? spoken(line.spent) : "");
  const actions = add(row, "td");
  // The tools of a model's instances take turns in one job.
  const stopping = ["instances", "files"].includes(line.kind) ? "Stop all tools" : "Stop";
  if (["running", "pending"].includes(line.state)) return void addAction(actions, stopping, () => call("stop", { record, job: line.name }), tell);
  if (feed.standing.is_active) return;
  const wish = { record, venue: venueOf(feed, setting), only: line.name };
  if (line.state !== "finished") addButton(actions, "Run…", () => offerLaunch(`Run ${seriesName(line)}`, { ...wish }, setting));
  if (line.probes) addButton(actions, "Redo…", () => offerLaunch(`Measure ${seriesName(line)} again`, { ...wish, redo: line.name }, setting));
}

/** @type {(visit: Visit, feed: Feed, tell: (message: string) => void) => () => void} */
function addJobs({ page, state, setting }, feed, tell) {
  let limit = 100;
  const updateFlights = addFlights(page, feed, () => true);
  const matches = addFilter(add(page, "div", "", "tools"), "Filter the jobs", hostOf("record", "", state, String), update);
  const table = add(add(page, "div", "", "frame jobs"), "table");
  table.setAttribute("aria-label", "Jobs");
  const head = table.createTHead().insertRow();
  ["job", "kind", "state", "result", "node", "runs", "spent", ""].forEach((title, i) => add(head, title ? "th" : "td", title, i < 5 ? "name" : ""));
  const body = table.createTBody();
  const footer = add(page, "p", "", "more");
  const count = add(footer, "span");
  const more = addButton(footer, "Show more", () => { limit *= 4; update(); });
  /** @type {Map<string, { row: HTMLElement, look: string }>} A row is filled anew only when its job changes. */
  const rows = new Map();

  function update() {
    updateFlights();
    const found = feed.lines.filter((line) => matches(() => [line.name, seriesName(line), line.kind, line.state, line.detail, line.node].join(" ")));
    const shown = found.slice(0, limit).map((line) => {
      const { row = document.createElement("tr"), look = "" } = rows.get(line.name) || {};
      const latest = `${line.revision} ${feed.standing.is_active}`;
      if (look !== latest) keepingFocus(row, () => fillJob(row, feed, line, setting, tell));
      rows.set(line.name, { row, look: latest });
      return row;
    });
    if (shown.length !== body.children.length || shown.some((row, i) => row !== body.children[i])) body.replaceChildren(...shown);
    more.hidden = found.length <= limit;
    setText(count, found.length ? (more.hidden ? "" : `${limit} of ${counted(found.length, "job")}. `) : "No job matches.");
  }
  return update;
}
