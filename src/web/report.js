// The offline report: an overview with its tables and plots, or the runs behind one of their figures.
// An address is #SECTION?STATE, and #runs?model=M&tool=T&… for the latter.
/* global add, addButton, addFilter, addLink, counted, PlotView, showRuns, TableView */

/** @param {string} id */
const dataOf = (id) => JSON.parse(/** @type {HTMLScriptElement} */ (document.getElementById(`data-${id}`)).text);

/** @type {Index} */
const index = dataOf("index");
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const overview = add(main, "div");
const detail = add(main, "div");
/** @type {Map<string, { section: HTMLElement, query: string, fill: (state: URLSearchParams) => void }>} */
const sections = new Map();
/** @type {Map<string, { setPrinting(is: boolean): void } | undefined>} */
const printed = new Map();

/** @param {number} place */
function seriesName(place) {
  const { tool, model } = index.series[place];
  return model ? `${tool} on ${model}` : tool;
}

/** @type {(place: number, more?: Record<string, string>) => string} */
const runsAddress = (place, more = {}) => `#runs?${new URLSearchParams({ ...index.series[place], ...more })}`;

/** @param {string} link A series' place, a slash, and perhaps a size or a file. */
function addressOfLink(link) {
  const subject = link.slice(link.indexOf("/") + 1);
  return runsAddress(parseInt(link, 10), subject ? { at: subject } : {});
}

/** @type {(id: string, state: URLSearchParams, addressOf?: (link: string) => string) => Host} */
const hostFor = (id, state, addressOf = addressOfLink) => ({
  name: index.name,
  state,
  addressOf,
  stateChanged() {
    const query = String(state);
    const known = sections.get(id);
    if (known) known.query = query;
    history.replaceState(null, "", query ? `#${id}?${query}` : `#${id}`);
  },
});

/** @type {(parent: Element, count: number, addOne: (list: Element, place: number) => void) => void} */
function addLongList(parent, count, addOne) {
  const atFirst = 20;
  let list = add(parent, "ul");
  for (let place = 0; place < count; ++place) {
    if (place === atFirst) {
      const fold = add(parent, "details");
      add(fold, "summary", `${count - atFirst} more`);
      list = add(fold, "ul");
    }
    addOne(add(list, "li"), place);
  }
}

/** @param {Job} job */
const jobAddress = ({ series, name }) => runsAddress(series, name ? { job: name } : {});

/** @type {(parent: Element, concerns: (series: number) => boolean) => void} */
function addTroubles(parent, concerns) {
  const troubled = index.jobs.filter(({ series, state, reason }) =>
    concerns(series) && state !== "queued" && (state !== "finished" || reason));
  const weight = ["error", "failed", "finished", "stopped", "running"];
  troubled.sort((a, b) => weight.indexOf(a.state) - weight.indexOf(b.state));
  if (troubled.length) {
    const box = add(parent, "div", "", "notice troubles");
    add(box, "h2", "Failed or unfinished");
    addLongList(box, troubled.length, (item, place) => {
      const job = troubled[place];
      add(item, "span", job.state, `badge ${job.state}`);
      item.append(" ");
      addLink(item, seriesName(job.series), jobAddress(job));
      if (job.reason) item.append(`: ${job.reason}`);
    });
  }
  const warnings = index.warnings.filter(({ series }) => series.some(concerns));
  if (!warnings.length && !index.caveats.length) return;
  const box = add(parent, "div", "", "notice caveats");
  add(box, "h2", "Caveats");
  addLongList(box, index.caveats.length + warnings.length, (item, place) => {
    if (place < index.caveats.length) return void add(item, "span", index.caveats[place], "warning");
    const { text, series } = warnings[place - index.caveats.length];
    const named = series.filter(concerns).slice(0, 4);
    named.forEach((one, i) => {
      if (i) item.append(", ");
      addLink(item, seriesName(one), runsAddress(one));
    });
    const others = series.filter(concerns).length - named.length;
    item.append(others ? ` and ${others} more: ` : ": ");
    add(item, "span", text, "warning");
  });
}

/** @param {Element} parent */
function addHeader(parent) {
  const header = add(parent, "header");
  add(header, "h1", index.name);
  const [first, last] = (index.made || []).map((time) => `${time.slice(0, 10)} ${time.slice(11, 16)}`);
  const probes = counted(index.jobs.reduce((sum, job) => sum + job.probes, 0), "run");
  add(header, "p", [first && `Measured ${first}${last === first ? "" : ` to ${last}`} UTC`, probes,
    `${index.spent} of machine time`].filter(Boolean).join(" · "), "quiet");
  for (const finding of index.findings) add(header, "p", finding, "finding");
  const states = add(header, "p", `${counted(index.jobs.length, "job")}: `, "states");
  for (const state of ["finished", "failed", "error", "running", "stopped", "queued"]) {
    const count = index.jobs.filter((job) => job.state === state).length;
    if (count) addLink(states, `${count} ${state}`, `#jobs?filter=${state}`).className = `badge ${state}`;
  }
  add(header, "p", index.conditions.join(" "), "quiet");
  addTroubles(header, () => true);
}

/** @type {(parent: Element, host: Host) => { setPrinting(is: boolean): void }} */
function addPlots(parent, host) {
  let limit = 12;
  const matches = addFilter(add(parent, "div", "", "tools"), "Filter the plots", host, () => draw(limit));
  add(parent, "p", "A point leads to its runs. Drag to zoom. A line is the law that the key names, if it names one.", "legend");
  const shelf = add(parent, "div");
  const footer = add(parent, "p", "", "more");
  /** @param {number} most */
  function draw(most) {
    const chosen = index.charts.map((chart, place) => ({ ...chart, place })).filter(({ kind, name }) => matches(() => `${kind} ${name}`));
    shelf.replaceChildren();
    let isCut = false;
    for (const kind of new Set(chosen.map((chart) => chart.kind))) {
      const own = chosen.filter((chart) => chart.kind === kind);
      add(shelf, "h3", kind);
      const grid = add(shelf, "div", "", "plots");
      for (const { name, place } of own.slice(0, most)) new PlotView(grid, dataOf(`chart-${place}`), name, host);
      isCut = isCut || own.length > most;
    }
    const shown = shelf.querySelectorAll("figure").length;
    footer.textContent = isCut ? `${shown} of ${counted(chosen.length, "plot")}. ` : (shown ? "" : "No plot matches.");
    if (!isCut) return;
    addButton(footer, "Show more", () => {
      draw(limit *= 3);
      /** @type {SVGElement} */ (shelf.querySelectorAll("figure > svg")[shown]).focus();
    });
  }
  draw(limit);
  return { setPrinting: (is) => draw(is ? Math.max(limit, 60) : limit) };
}

/** @returns {Table} */
function jobsTable() {
  const rows = index.jobs.map((job) => ({
    labels: [{ text: job.name || seriesName(job.series), link: jobAddress(job) }, { text: job.state, tone: job.state }, { text: job.reason }],
    groups: [[job.probes, job.spent].map((rank) => ({ text: rank < 100 && rank % 1 ? rank.toPrecision(3) : rank.toFixed(0), is_number: true, rank }))],
  }));
  return { title: "Jobs", label_titles: ["job", "state", "reason"], group_title: "", groups: [{}], measures: ["runs", "spent (s)"], rows, legend: [], footnotes: [] };
}

/** @type {(nav: Element, id: string, title: string, make: (body: Element, state: URLSearchParams) => { setPrinting(is: boolean): void }) => void} */
function addSection(nav, id, title, make) {
  addLink(nav, title, `#${id}`);
  const section = Object.assign(add(overview, "section"), { id, tabIndex: -1 });
  add(section, "h2", title);
  const body = add(section, "div");
  /** @param {URLSearchParams} state */
  const fill = (state) => {
    body.replaceChildren();
    printed.set(id, make(body, state));
  };
  sections.set(id, { section, query: "", fill });
  fill(new URLSearchParams());
}

function buildOverview() {
  addHeader(overview);
  const nav = add(overview, "nav");
  /** @param {string[]} ids */
  const addTables = (ids) => index.tables.filter(({ id }) => ids.includes(id)).forEach(({ id, latex }) => {
    /** @type {Table} */
    const table = dataOf(id);
    if (id === "limits") table.legend.push(...index.ties);
    addSection(nav, id, table.title, (body, state) => new TableView(body, table, hostFor(id, state), latex));
  });
  addTables(["limits", "files"]);
  if (index.charts.length) addSection(nav, "plots", "Plots", (body, state) => addPlots(body, hostFor("plots", state)));
  addTables(["instances", "each-file"]);
  addSection(nav, "jobs", "Jobs", (body, state) => new TableView(body, jobsTable(), hostFor("jobs", state, (address) => address)));
}

/** @param {URLSearchParams} state */
function showDetail(state) {
  const place = index.series.findIndex(({ model, tool }) => model === (state.get("model") || "") && tool === state.get("tool"));
  addLink(add(detail, "nav"), `← ${index.name}`, "#");
  Object.assign(add(detail, "h1", place < 0 ? "This report has no such runs" : seriesName(place)), { tabIndex: -1 }).focus();
  scrollTo(0, 0);
  if (place < 0) return;
  addTroubles(detail, (series) => series === place);
  /** @param {string} changes */
  const addressOf = (changes) => {
    const changed = new URLSearchParams(state);
    new URLSearchParams(changes).forEach((value, name) => (value ? changed.set(name, value) : changed.delete(name)));
    return `#runs?${changed}`;
  };
  printed.set("runs", showRuns(detail, dataOf(`runs-${place}`), (id) => dataOf("environments")[id], hostFor("runs", state, addressOf)));
}

/** Where the reader left the overview. */
let departure = { top: 0, focus: /** @type {Element | null} */ (null) };

function route() {
  const [id, query = ""] = location.hash.slice(1).split(/\?(.*)/);
  const wasAway = overview.hidden;
  if (!wasAway) departure = { top: scrollY, focus: document.activeElement };
  overview.hidden = id === "runs";
  detail.replaceChildren();
  printed.delete("runs");
  if (id === "runs") return showDetail(new URLSearchParams(query));
  if (!sections.size) buildOverview();
  const known = sections.get(id);
  if (known && known.query !== query) known.fill(new URLSearchParams(known.query = query));
  if (wasAway && departure.top) {
    if (departure.focus instanceof HTMLElement || departure.focus instanceof SVGElement) departure.focus.focus();
    scrollTo(0, departure.top);
  } else if (known) {
    known.section.focus({ preventScroll: true });
    known.section.scrollIntoView();
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    if (event === "beforeprint") document.querySelectorAll(".notice details").forEach((fold) => fold.setAttribute("open", ""));
    printed.forEach((view) => view?.setPrinting(event === "beforeprint"));
  });
}
route();
