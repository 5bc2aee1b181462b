// The offline report: an overview with its tables and plots, or the runs behind one of their figures.
// An address is #SECTION?STATE, and #runs?model=M&tool=T&… for the latter.
/* global add, addLink, counted, Overview, plainTable, seriesName, showRuns, TableView, withChanges */

/** @param {string} id */
const dataOf = (id) => JSON.parse(/** @type {HTMLScriptElement} */ (document.getElementById(`data-${id}`)).text);

const report = new Overview(dataOf, (runs) => `#runs?${new URLSearchParams(runs)}`);
const { index } = report;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const overview = add(main, "div");
const detail = add(main, "div");
/** @type {Map<string, { section: HTMLElement, query: string, fill: (state: URLSearchParams) => void }>} */
const sections = new Map();
/** @type {Map<string, Printable | undefined>} */
const printed = new Map();

/** @type {(id: string, state: URLSearchParams, addressOf?: (link: string) => string) => Host} */
const hostFor = (id, state, addressOf = (link) => report.addressOfLink(link)) => ({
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
  report.addTroubles(header, () => true);
}

/** @returns {Table} */
function jobsTable() {
  const rows = index.jobs.map((job) => ({
    labels: [{ text: job.name || seriesName(index.series[job.series]), link: report.jobAddress(job) }, { text: job.state, tone: job.state }, { text: job.reason }],
    groups: [[job.probes, job.spent].map((rank) => ({ text: rank < 100 && rank % 1 ? rank.toPrecision(3) : rank.toFixed(0), is_number: true, rank }))],
  }));
  return plainTable("Jobs", ["job", "state", "reason"], ["runs", "spent (s)"], rows);
}

/** @type {(nav: Element, section: Section) => void} */
function addSection(nav, { id, title, make }) {
  addLink(nav, title, `#${id}`);
  const section = Object.assign(add(overview, "section"), { id, tabIndex: -1 });
  add(section, "h2", title);
  const body = add(section, "div");
  /** @param {URLSearchParams} state */
  const fill = (state) => {
    body.replaceChildren();
    printed.set(id, make(body, hostFor(id, state)));
  };
  sections.set(id, { section, query: "", fill });
  fill(new URLSearchParams());
}

function buildOverview() {
  addHeader(overview);
  const nav = add(overview, "nav");
  for (const section of report.sections()) addSection(nav, section);
  addSection(nav, { id: "jobs", title: "Jobs", make: (body, host) => new TableView(body, jobsTable(), { ...host, addressOf: (address) => address }) });
}

/** @param {URLSearchParams} state */
function showDetail(state) {
  const place = index.series.findIndex(({ model, tool }) => model === (state.get("model") || "") && tool === state.get("tool"));
  addLink(add(detail, "nav"), `← ${index.name}`, "#");
  Object.assign(add(detail, "h1", place < 0 ? "This report has no such runs" : seriesName(index.series[place])), { tabIndex: -1 }).focus();
  scrollTo(0, 0);
  if (place < 0) return;
  report.addTroubles(detail, (series) => series === place);
  const host = hostFor("runs", state, (changes) => `#runs?${withChanges(state, changes)}`);
  printed.set("runs", showRuns(detail, dataOf(`runs-${place}`), { environmentOf: (id) => dataOf("environments")[id] }, host));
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
