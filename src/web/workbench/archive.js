// The first screen: every study file and record under the folder.
/* global add, addButton, addCard, addFilter, addLink, addProblem, addressOf, addStates, addTitle, ask, call, counted, drafts, follow, hostOf, Pace */
/* exported showArchive */

/** @type {(names: string[]) => string} */
const someOf = (names) => (names.length > 4 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more` : names.join(", "));

/** @param {ArchivedRecord} record */
function groupOf({ name, study, is_active: isActive }) {
  if (isActive) return "Running now";
  if (study) return `From ${study}`;
  return name.includes("/") ? `In ${name.replace(/\/[^/]*$/, "")}` : "From the command line";
}

function askForNewStudy() {
  ask("New study", "File", "study.toml", "Create", async (name) => {
    const file = name.endsWith(".toml") ? name : `${name}.toml`;
    if ((await call("open", { file }))?.version) throw new Error(`${file} exists; open it from the list, or choose another name.`);
    location.assign(addressOf("study", { file, new: "1" }));
  });
}

/** @type {(parent: Element, record: ArchivedRecord, ticked: Set<string>, changed: () => void) => void} */
function addRecord(parent, record, ticked, changed) {
  const { name, error, tools = [], models = [], notes = [], states, detail } = record;
  const row = add(parent, "li", "", "record");
  const tick = Object.assign(add(row, "input"), { type: "checkbox", checked: ticked.has(name), disabled: !!error });
  tick.setAttribute("aria-label", `Compare ${name}`);
  tick.addEventListener("change", () => {
    if (!ticked.delete(name)) ticked.add(name);
    changed();
  });
  const words = add(row, "div");
  addLink(words, name, addressOf("record", { record: name }));
  if (record.changed) add(words, "small", ` ${new Date(record.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`);
  if (error) add(words, "p", error, "error");
  add(words, "p", [[someOf(tools), someOf(models)].filter(Boolean).join(" on "), ...notes].join(" · "), "quiet");
  const standing = add(row, "div", "", "standing");
  if (states) addStates(standing, states);
  if (detail) add(standing, "p", detail);
  if (record.slurm_trouble) add(standing, "p", "Slurm does not answer", "error");
  if (record.caveats) add(standing, "p", counted(record.caveats, "caveat"), "stopped");
}

/** @param {Visit} visit */
function showArchive({ page, state, signal }) {
  const actions = addTitle(page, "Studies and records");
  /** @type {Calls["archive"][1]} */
  let archive = null;
  let limit = 100;
  const ticked = new Set();
  const matches = addFilter(actions, "Search studies and records", hostOf("", "", state, String), () => draw());
  addButton(actions, "New study", askForNewStudy).className = "primary";
  const tell = addProblem(page);
  const columns = add(page, "div", "", "archive");
  const studies = add(addCard(columns, "Studies", "Which tools to run on which models."), "ul", "", "files");
  const card = addCard(columns, "Records", "What has been measured. Tick two to compare them.");
  const comparer = addButton(card, "Compare", () => {
    const [before, after] = ticked;
    location.assign(addressOf("compare", { before, after }));
  });
  comparer.className = "corner";
  const records = add(card, "div");
  const tickChanged = () => { comparer.disabled = ticked.size !== 2; };

  /** @param {string[]} files */
  function drawStudies(files) {
    studies.replaceChildren();
    const unsaved = [...drafts.values()].filter((draft) => draft.isDirty).map((draft) => draft.file);
    const all = [...new Set([...files, ...unsaved])];
    for (const file of all.filter((name) => matches(() => name))) {
      const item = add(studies, "li");
      addLink(item, file, addressOf("study", { file }));
      if (unsaved.includes(file)) add(item, "small", " not saved");
    }
    if (!studies.children.length) add(studies, "li", all.length ? "None matches." : "None yet. Begin with New study.", "quiet");
  }

  function draw() {
    if (!archive) return;
    drawStudies(archive.studies);
    const found = archive.records.filter((record) => matches(() => Object.values(record).flatMap((value) =>
      (typeof value === "object" && !Array.isArray(value) ? Object.keys(value) : value)).join(" ")))
      .sort((a, b) => +!!b.is_active - +!!a.is_active || (b.changed || "").localeCompare(a.changed || ""));
    records.replaceChildren();
    const shown = found.slice(0, limit);
    for (const group of new Set(shown.map(groupOf))) {
      add(records, "h3", group);
      const list = add(records, "ul");
      for (const record of shown.filter((one) => groupOf(one) === group)) addRecord(list, record, ticked, tickChanged);
    }
    if (!found.length) add(records, "p", archive.records.length ? "None matches." : "None yet. Those that a shell starts under this folder come up here too.", "quiet");
    if (found.length > limit) addButton(add(records, "p", `${limit} of ${counted(found.length, "record")}. `, "more"), "Show more", () => { limit *= 4; draw(); });
    if (archive.is_cut_short) add(records, "p", "This folder is too large to be searched whole; serve one within it.", "problem");
    tickChanged();
  }

  // The first answer is dear, as it reads every record, and says nothing of the next.
  const pace = new Pace("archive");
  follow(signal, async (turn) => {
    if (!pace.isDue) return;
    const latest = await call("archive", { known: archive?.mark }, turn);
    if (!latest) return;
    if (archive) pace.mark();
    archive = latest;
    draw();
  }, tell);
}
