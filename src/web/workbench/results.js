// A record's tables and plots: to look at, and to download.
/* global add, addAction, addChoices, addInput, addProblem, addressOf, call, fetchFile, Overview, Pace, save */
/* exported addDownloads, addResults */

/** @type {(visit: Visit, feed: Feed, tell: (message: string) => void) => () => Promise<void>} */
function addResults({ page }, feed, tell) {
  const { record } = feed;
  const stale = add(page, "p", "There are newer runs than these tables and plots have. ", "quiet");
  addAction(stale, "Bring them in", load, tell);
  const body = add(page, "div");
  add(body, "p", "Making the tables and plots…", "quiet");
  const pace = new Pace("overview");
  /** @type {Record<string, URLSearchParams>} Each section keeps its filter and order when it is drawn again. */
  const states = {};
  let seen = 0;

  async function load() {
    const { revision } = feed.standing;
    pace.mark();
    const documents = await call("overview", { record });
    seen = revision;
    stale.hidden = true;
    const overview = new Overview((id) => documents[id], (runs) => addressOf("record", { record, tab: "runs", ...runs }));
    const top = scrollY;
    body.replaceChildren();
    for (const finding of overview.index.findings) add(body, "p", finding, "finding");
    add(body, "p", overview.index.conditions.join(" "), "quiet conditions");
    overview.addTroubles(body, () => true);
    for (const { id, title, make } of overview.sections()) {
      add(body, "h2", title);
      states[id] = states[id] || new URLSearchParams();
      make(add(body, "div"), { name: record, state: states[id], addressOf: (link) => overview.addressOfLink(link), stateChanged() {} });
    }
    scrollTo(0, top);
  }

  stale.hidden = true;
  return async () => {
    if (seen === feed.standing.revision) return;
    if (!seen || ((pace.isDue || !feed.standing.is_active) && !body.contains(document.activeElement))) await load();
    else stale.hidden = false;
  };
}

/** @type {(visit: Visit, feed: Feed) => Promise<void>} */
async function addDownloads({ page, setting }, { record }) {
  const chosen = await call("outputs", { record });
  const controls = add(page, "div", "", "row");
  const columns = addInput(controls, "Columns", chosen.columns, "time, memory, growth or any metric");
  columns.className = "long";
  addChoices(controls, "Width", { page: "A page wide", column: "A column wide" }, chosen.width, (width) => { chosen.width = width; });
  const list = add(page, "ul", "", "downloads");
  const isChosen = (/** @type {{ name: string }} */ { name }) => +chosen.files.includes(name);
  for (const { name, about } of [...setting.outputs].sort((a, b) => isChosen(b) - isChosen(a))) {
    const item = add(list, "li", "", "card");
    const [stem, extension] = name.split(".");
    const download = async () => save(stem, extension, await fetchFile(record, name, { columns: [columns.value], width: [chosen.width] }));
    addAction(item, name, download, (message) => tell(message));
    add(item, "small", about);
    const tell = addProblem(item);
  }
}
