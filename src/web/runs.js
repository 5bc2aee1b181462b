// The runs of one tool on one model, and one of them in full.
/* global add, addButton, addFold, addLink, plainTable, TableView */
/* exported addCommand, addFacts, showRuns, toneOf, withChanges */

const MEBIBYTE = 2 ** 20;

/** @typedef {{ job: Runs["jobs"][0], probe: Probe }} Run */

/** @param {Probe} probe */
const subjectOf = ({ file, n }) => file || String(n);

/** @param {Probe} probe */
const titleOf = ({ file, n }) => file || `n = ${n}`;

/** @param {{ outcome: string }} probe */
function toneOf({ outcome }) {
  if (outcome === "ok" || outcome === "interrupted") return outcome;
  return outcome === "failed" ? "failed" : "over";
}

/** @type {(value: number | string | undefined, unit?: number) => Entry} */
function valueEntry(value, unit = 1) {
  if (value === undefined || value === "" || isNaN(+value)) return { text: String(value ?? "") };
  const isExact = unit === 1 && (typeof value === "string" || Number.isInteger(value));
  return { text: String(isExact ? value : +(+value / unit).toPrecision(4)), is_number: true, rank: +value };
}

/** @type {(parent: Element, facts: unknown[][]) => void} */
function addFacts(parent, facts) {
  const list = add(parent, "dl", "", "facts");
  /** @type {(value: unknown) => string} */
  const text = (value) => {
    if (typeof value !== "object" || value === null) return String(value);
    return Array.isArray(value) ? value.join(", ") : Object.entries(value).map(([name, own]) => `${name} = ${own}`).join("\n");
  };
  for (const [name, value] of facts) {
    add(list, "dt", String(name));
    add(list, "dd", text(value));
  }
}

/** @type {(parent: Element, command: string) => void} */
function addCommand(parent, command) {
  const box = add(parent, "div", "", "command");
  const text = add(box, "pre", command);
  const button = addButton(box, "Copy", () => {
    getSelection()?.selectAllChildren(text);
    navigator.clipboard?.writeText(command).then(() => { button.textContent = "Copied"; }, () => {});
  });
}

/** @type {(parent: Element, output: Output) => void} */
function addOutput(parent, { line, stdout, stderr }) {
  for (const [name, text] of Object.entries({ "what decided it": line, stdout, stderr })) {
    if (!text) continue;
    add(parent, "h3", name);
    add(parent, "pre", text).tabIndex = 0;
  }
}

/** @type {(parent: Element, run: Run, source: RunSource) => void} */
function addRun(parent, { job, probe }, { environmentOf, outputOf }) {
  const environment = environmentOf(probe.environment || "");
  const { command, stdout, stderr, ...facts } = probe;
  const card = add(parent, "article", "", "run");
  const heading = add(card, "h2", `${titleOf(probe)} `);
  add(heading, "span", probe.outcome, `badge ${toneOf(probe)}`);
  const costs = [probe.seconds !== undefined && `${valueEntry(probe.seconds).text} s`,
    probe.bytes !== undefined && `${valueEntry(probe.bytes, MEBIBYTE).text} MiB`,
    ...Object.entries(probe.metrics || {}).map(([name, value]) => `${name} ${value}`),
    `probe ${probe.index}${job.name ? ` of ${job.name}` : ""}`];
  add(card, "p", costs.filter(Boolean).join(" · "), "quiet");
  if (command) addCommand(card, command);
  const printed = add(card, "div");
  addOutput(printed, { stdout, stderr });
  outputOf?.(job.name, probe.index).then((output) => addOutput(printed, output));
  addFacts(addFold(card, "All that was recorded"), Object.entries(facts).sort(([a], [b]) => a.localeCompare(b)));
  if (command) addFacts(addFold(card, "Options"), Object.entries(job.options).map(([name, values]) => [`--${name}`, values.join("\n")]));
  if (!environment) return;
  addFacts(addFold(card, "Environment"), Object.entries(environment.facts || {}).map(([name, { value, source, declared }]) =>
    [name, `${value}${source === "detected" ? "" : ` (${source})`}${declared ? `; declared as ${declared}` : ""}`]));
}

/** @type {(runs: Run[], chosen: Run, proof: string[], linkOf: (run: Run) => string) => Table} */
function runsTable(runs, chosen, proof, linkOf) {
  const metrics = [...new Set(runs.flatMap(({ probe }) => Object.keys(probe.metrics || {})))];
  /** @type {[string, (run: Run) => Entry][]} */
  const all = [
    ["outcome", ({ probe }) => ({ text: probe.outcome, tone: toneOf(probe), aside: proof.includes(subjectOf(probe)) ? "proof" : "" })],
    ["time (s)", ({ probe }) => valueEntry(probe.seconds)],
    ["memory (MiB)", ({ probe }) => valueEntry(probe.bytes, MEBIBYTE)],
    ...metrics.map((name) => /** @type {[string, (run: Run) => Entry]} */ ([name, ({ probe }) => valueEntry(probe.metrics?.[name])])),
    ["seed", ({ probe }) => valueEntry(probe.seed)],
    ["why this run", ({ probe }) => ({ text: probe.reason })],
    ["job", ({ job }) => ({ text: job === runs[0].job && job === runs[runs.length - 1].job ? "" : job.name.split(".").pop() })],
    ["probe", ({ probe }) => valueEntry(probe.index)],
  ];
  const columns = all.filter(([, entryOf]) => runs.some((run) => entryOf(run).text));
  const rows = runs.map((run) => ({
    labels: [{ ...(run.probe.file ? { text: run.probe.file } : valueEntry(run.probe.n)), link: linkOf(run) }],
    groups: [columns.map(([, entryOf]) => entryOf(run))],
    is_chosen: run === chosen,
  }));
  const label = chosen.probe.file ? "file" : "n";
  return plainTable("Runs", [label], columns.map(([title]) => title), rows);
}

/** @type {(state: URLSearchParams, changes: string) => URLSearchParams} An empty value takes its name out. */
function withChanges(state, changes) {
  const changed = new URLSearchParams(state);
  new URLSearchParams(changes).forEach((value, name) => (value ? changed.set(name, value) : changed.delete(name)));
  return changed;
}

/**
 * The state's `at` chooses a size or a file, and its `job` and `probe` a run.
 * @param {Element} parent
 * @param {Runs} data
 * @param {RunSource} source
 * @param {Host} host Its links are changes to the state, as a query.
 */
function showRuns(parent, { jobs, proof }, source, host) {
  const { state } = host;
  const all = jobs.flatMap((job) => job.probes.map((own) => ({ job, probe: { ...job.common, ...own } })));
  const at = state.get("at");
  const runs = all.filter(({ probe }) => at === null || subjectOf(probe) === at);
  /** @param {Run} run */
  const linkOf = ({ job, probe }) => String(new URLSearchParams({ job: job.name, probe: String(probe.index) }));
  /** @type {(size: string, place: number) => Run | undefined} */
  const witness = (size, place) => all.find(({ probe }) => subjectOf(probe) === size && toneOf(probe) === (place ? "over" : "ok"))
    || all.find(({ probe }) => subjectOf(probe) === size);
  const witnesses = proof.flatMap((size, place) => witness(size, place) || []);
  const leads = add(parent, "p");
  if (witnesses.length && at === null) {
    leads.append("The limit rests on ");
    witnesses.forEach((run, i) => {
      if (i) leads.append(" and ");
      addLink(leads, `${titleOf(run.probe)} (${run.probe.outcome})`, host.addressOf(linkOf(run)));
    });
    leads.append(".");
  }
  if (!runs.length) leads.append(at === null ? "Nothing has been run. " : `${at} has not been run. `);
  if (runs.length < all.length) addLink(leads, `Show all ${all.length} runs`, host.addressOf("at=&job=&probe="));
  if (!runs.length) return undefined;
  const ofJob = runs.filter(({ job }) => !state.has("job") || job.name === state.get("job"));
  const chosen = ofJob.find(({ probe }) => String(probe.index) === state.get("probe"))
    || ofJob.find(({ probe }) => state.has("job") && probe.outcome === "failed")
    || ofJob.find((run) => witnesses.includes(run))
    || ofJob.find(({ probe }) => probe.outcome !== "interrupted") || runs[0];
  addRun(parent, chosen, source);
  add(parent, "h2", at === null ? "All runs" : `Runs of ${titleOf(chosen.probe)}`);
  return new TableView(parent, runsTable(runs, chosen, proof, linkOf), host);
}
