// One tool on one model: its plot with the bracket closing, a run of any size, and all its runs.
/* global add, addAction, addCard, addChoices, addFlights, addInput, addLongList, addProblem, addressOf, call, hostOf, launchSize, messageOf,
   Pace, PlotView, seriesName, setText, showRuns, venueOf, withChanges */
/* exported addSeries */

/** @type {Record<string, string>} */
const LANES = { bracket: "where the bound must lie", belief: "where it is believed to lie (90%)", suggested: "the suggested size", flight: "running" };

/** @param {Advice} advice */
function beliefText({ largest, over, estimate, low, high, suggested, is_random: isRandom }) {
  const proven = isRandom ? [] : [largest && `${largest} fits`, over && `${over} does not${largest ? "" : " fit"}`].filter(Boolean);
  const sentences = [proven.length ? `${proven.join(", and ")}.` : "",
    estimate ? `The bound is believed to be near ${estimate}, and with a chance of 90% from ${low} to ${high}.` : "",
    !estimate && suggested && (largest || isRandom) ? "The runs do not yet show where the bound lies." : "",
    suggested ? "" : "The search has ended; another run can still test it."];
  return sentences.filter(Boolean).join(" ") || "Nothing is known yet.";
}

/** @type {(parent: Element, feed: Feed, visit: Visit) => (advice: Advice | undefined) => void} */
function addSteering(parent, feed, { setting, signal }) {
  const card = addCard(parent, "By hand");
  const belief = add(card, "p", "", "belief");
  const suggestion = add(card, "p", "", "about");
  const controls = add(card, "div", "", "row");
  const size = addInput(controls, "Size");
  const cost = add(card, "p", "", "likely");
  const tell = addProblem(card);
  /** @type {Advice | undefined} */
  let advice;
  let isTyped = false;
  let venue = venueOf(feed, setting);
  const runner = addAction(controls, "Run this size", () => launchSize({ record: feed.record, job: advice?.job, size: size.value.trim(), venue }), tell);
  runner.className = "primary";
  if (setting.has_slurm && feed.standing.is_study) addChoices(controls, "Where it runs", { slurm: "On a node", here: "Here" }, venue, (chosen) => { venue = chosen; });
  const note = add(card, "small");
  async function price() {
    const wanted = size.value.trim();
    const [text, problem] = wanted && advice
      ? await call("cost", { record: feed.record, job: advice.job, size: wanted }).then((words) => [words, ""], (error) => ["", messageOf(error)]) : ["", ""];
    if (wanted !== size.value.trim()) return;
    setText(cost, text);
    tell(problem);
  }
  size.addEventListener("input", () => {
    isTyped = true;
    price();
  });
  addEventListener("launched", () => { isTyped = false; }, { signal });
  size.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    runner.click();
  });
  return (latest) => {
    card.hidden = !latest;
    if (!latest) return;
    runner.disabled = feed.standing.is_active;
    setText(note, runner.disabled ? "Wait for what is running or waiting for a node, or stop it." : "The run goes into the record, and counts towards the proof.");
    if (latest === advice) return;
    if (!isTyped) size.value = latest.suggested || "";
    advice = latest;
    setText(belief, beliefText(latest));
    setText(suggestion, latest.suggested ? `Suggested: ${latest.suggested}${latest.reason ? ` (${latest.reason})` : ""}` : "");
    if (runner.disabled) setText(cost, "");
    else price();
  };
}

/** @type {(parent: Element, charts: Chart[], host: Host) => void} */
function drawLiveCharts(parent, charts, host) {
  parent.replaceChildren();
  for (const chart of charts) new PlotView(parent, chart, `${chart.y.label} against size`, host);
  if (!charts.length) add(parent, "p", "The plot begins with the first size that is run.", "quiet");
  const key = add(parent, "p", "", "lanes");
  parent.firstChild?.after(key);
  for (const kind of new Set(charts[0]?.lanes?.map((lane) => lane.kind))) add(key, "span", LANES[kind], kind);
}

/** @type {(visit: Visit, feed: Feed) => () => Promise<void>} */
function addSeries(visit, feed) {
  const { page, state } = visit;
  const { tool, model } = state.has("tool") ? { tool: state.get("tool") || "", model: state.get("model") || "" } : feed.lines[0];
  const of = { record: feed.record, tool, model };
  /** @param {JobLine} line */
  const isOwn = (line) => line.tool === tool && line.model === model;
  add(page, "h2", seriesName(of), "series");
  const results = add(page, "div", "", "results");
  const caveats = add(page, "div");
  const top = add(page, "div", "", "steering");
  const plots = add(top, "div");
  const side = add(top, "div");
  const steer = addSteering(side, feed, visit);
  const updateFlights = addFlights(side, feed, isOwn);
  const runs = add(page, "div", "", "runs");
  /** @param {string} changes */
  const linkOf = (changes) => addressOf("record", withChanges(state, changes));
  const pace = new Pace("series");
  /** @type {Calls["series"][1] | undefined} */
  let data;
  let [told, seen, probesSeen] = ["", "", -1];
  let isInSight = false;
  const lookout = new IntersectionObserver((entries) => {
    isInSight = entries[entries.length - 1].isIntersecting;
    drawRuns();
  });
  lookout.observe(runs);
  visit.signal.addEventListener("abort", () => lookout.disconnect());
  /** @type {{ run: string, output: Promise<Output> } | undefined} The run that is shown seldom changes with a new one. */
  let shown;

  /** @type {(job: string, probe: number) => Promise<Output>} */
  function outputOf(job, probe) {
    const started = data?.runs.jobs.find(({ name }) => name === job)?.probes.find(({ index }) => index === probe)?.started_at;
    const run = `${job} ${probe} ${started}`;
    if (!started || shown?.run !== run) {
      shown = { run, output: call("output", { record: feed.record, job, probe }).catch((error) => ({ line: messageOf(error) })) };
    }
    return shown.output;
  }

  /** @param {JobLine[]} lines */
  function drawResults(lines) {
    results.replaceChildren();
    for (const line of lines.filter((one) => one.kind !== "files" || one.state !== "finished").slice(0, 5)) {
      const result = add(results, "p");
      add(result, "span", line.state, `badge ${line.state}`);
      result.append(` ${[line.kind, line.detail].filter(Boolean).join(": ")}`);
    }
  }

  /** @param {Calls["series"][1]} latest */
  function draw({ warnings, charts }) {
    caveats.replaceChildren();
    if (warnings.length) addLongList(add(caveats, "div", "", "notice"), warnings.length, (item, i) => add(item, "span", warnings[i], "warning"));
    drawLiveCharts(plots, charts, hostOf("record", feed.record, state, (link) => linkOf(`job=&probe=&at=${encodeURIComponent(link.replace(/^\d+\//, ""))}`)));
  }

  // While the search goes on, the long table is drawn anew only if it is in sight and not in use.
  function drawRuns() {
    if (!data) return;
    const { environments, runs: all } = data;
    const probes = all.jobs.reduce((sum, job) => sum + job.probes.length, 0);
    const canWait = probesSeen > 0 && feed.standing.is_active && (!isInSight || runs.contains(document.activeElement));
    if (probes === probesSeen || canWait) return;
    runs.replaceChildren();
    showRuns(runs, all, {
      environmentOf: (id) => environments[id],
      outputOf,
    }, hostOf("record", feed.record, state, linkOf));
    if (probesSeen < 0 && (state.has("at") || state.has("probe"))) runs.scrollIntoView();
    probesSeen = probes;
  }

  return async () => {
    const lines = feed.lines.filter(isOwn);
    const revisions = `${lines.map((line) => line.revision)} ${feed.standing.is_active}`;
    if (revisions !== told) drawResults(lines);
    told = revisions;
    updateFlights();
    if (revisions !== seen && (pace.isDue || !lines.some((line) => line.state === "running"))) {
      pace.mark();
      const latest = data = await call("series", of);
      seen = revisions;
      pace.timeDrawing(() => {
        draw(latest);
        drawRuns();
      });
    }
    steer(data?.advice);
  };
}
