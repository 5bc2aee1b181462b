// A record: how it stands, what can be done with it, and its tabs.
/* global add, addAction, addButton, addDownloads, addFold, addJobs, addLink, addLongList, addProblem, addressOf, addResults, addSeries, addStates, addTitle, call,
   Feed, follow, keepingFocus, messageOf, offerLaunch, Pace, setText, spoken, venueOf */
/* exported showRecord */

/** @type {Feed | undefined} It stays, so that going from tab to tab asks only for what is new. */
let latestFeed;

/** @type {(parent: Element, feed: Feed) => () => void} */
function addStanding(parent, feed) {
  const states = add(parent, "div", "", "standing whole");
  const time = add(parent, "p", "", "quiet time");
  const [doubt, complain] = [addProblem(parent), addProblem(parent)];
  const fold = addFold(parent, "What the command said");
  const messages = add(fold, "pre");
  fold.hidden = true;
  let drawn = "";
  return () => {
    const { lines, record, standing } = feed;
    /** @type {Record<string, number>} */
    const counts = {};
    for (const { state } of lines) counts[state] = (counts[state] || 0) + 1;
    // Any change at all has the browser go over the whole page.
    if (JSON.stringify(counts) !== drawn && standing.is_study) {
      drawn = JSON.stringify(counts);
      keepingFocus(states, () => {
        states.replaceChildren();
        addStates(states, counts, (filter) => addressOf("record", { record, filter }));
      });
    }
    const { worst, likely } = feed.timeLeft();
    const spent = lines.reduce((sum, line) => sum + line.spent, 0);
    const isIdle = !standing.is_active && !standing.slurm_trouble && lines.some(({ state }) => state === "queued" || state === "stopped");
    const absence = standing.is_active ? "Starting, or waiting for a node…" : "There is no record here.";
    setText(time, lines.length ? [`${spoken(spent)} of machine time spent`, worst && `at worst about ${spoken(worst)} to go`,
      likely && standing.is_active && `probably done in ${spoken(likely)}`, isIdle && (standing.awaits_slurm ? "Slurm has yet to answer" : "nothing is running")].filter(Boolean).join(" · ") : absence);
    doubt(standing.slurm_trouble && `Slurm does not answer, so the jobs may stand otherwise than is shown: ${standing.slurm_trouble}`);
    complain(standing.has_refused ? messageOf(standing.messages) : "");
    setText(messages, messageOf(standing.messages));
    fold.hidden = standing.has_refused || !standing.messages;
  };
}

/** @type {(parent: Element, feed: Feed, model: string | undefined) => () => Promise<void>} Where the tools do not agree. */
function addDisputes(parent, feed, model) {
  const box = Object.assign(add(parent, "div", "", "notice disputes"), { hidden: true });
  const pace = new Pace("disputes");
  let seen = 0;
  return async () => {
    const { revision, is_active: isActive, has_agreement: hasAgreement } = feed.standing;
    if (!hasAgreement || revision === seen || (isActive && !pace.isDue)) return;
    pace.mark();
    seen = revision;
    const warnings = await call("disputes", { record: feed.record, model });
    box.hidden = !warnings.length;
    box.replaceChildren();
    addLongList(box, warnings.length, (item, place) => item.append(warnings[place]));
  };
}

/** @type {(actions: Element, feed: Feed, setting: Setting, tell: (message: string) => void) => () => void} */
function addRecordActions(actions, feed, setting, tell) {
  const { record } = feed;
  const editor = Object.assign(addLink(actions, "Edit the study", ""), { className: "button", hidden: true });
  const stopper = addAction(actions, "Stop", () => call("stop", { record }).then(() => dispatchEvent(new Event("launched"))), tell);
  const resumer = addButton(actions, "Resume…", () =>
    offerLaunch(`Resume ${record}`, { record, venue: venueOf(feed, setting) }, feed.standing.is_study ? setting : undefined));
  resumer.className = "primary";
  stopper.hidden = resumer.hidden = true;
  return () => {
    const { file, is_active: isActive } = feed.standing;
    const isUnfinished = feed.lines.some(({ state }) => state !== "finished" && (state !== "failed" || feed.standing.is_study));
    Object.assign(editor, { href: addressOf("study", { file, record }), hidden: !file });
    keepingFocus(actions, () => {
      stopper.hidden = !isActive && !feed.standing.slurm_trouble;
      resumer.hidden = isActive || !isUnfinished;
    });
  };
}

/** @type {(visit: Visit, feed: Feed, tell: (message: string) => void) => () => Promise<void>} */
function addTab(visit, feed, tell) {
  const { record, standing } = feed;
  const tabs = { ...(standing.is_study ? { jobs: "Jobs" } : { runs: "Search" }), results: "Results", downloads: "Downloads" };
  const tab = visit.state.get("tab") || Object.keys(tabs)[0];
  const nav = add(visit.page, "nav", "", "tabs");
  for (const [id, title] of Object.entries(tabs)) {
    const link = addLink(nav, title, addressOf("record", { record, tab: id }));
    if (id === tab) link.setAttribute("aria-current", "page");
  }
  const inner = { ...visit, page: add(visit.page, "div") };
  if (tab === "results") return addResults(inner, feed, tell);
  if (tab === "downloads") {
    addDownloads(inner, feed).catch((error) => tell(messageOf(error)));
    return async () => {};
  }
  const updateDisputes = addDisputes(inner.page, feed, visit.state.get("model") ?? undefined);
  const update = tab === "runs" ? addSeries(inner, feed) : addJobs(inner, feed, tell);
  return async () => {
    await update();
    await updateDisputes();
  };
}

/** @param {Visit} visit */
function showRecord(visit) {
  const { page, state, setting, signal } = visit;
  const record = state.get("record") || "";
  const feed = latestFeed = latestFeed?.record === record ? latestFeed : new Feed(record);
  const actions = addTitle(page, record);
  const [tell, tellOfPoll, tellOfTab] = [addProblem(page), addProblem(page), addProblem(page)];
  const updaters = [addRecordActions(actions, feed, setting, tell), addStanding(page, feed)];
  /** @type {(() => Promise<void>) | undefined} */
  let updateTab;
  let [isFirst, isDrawing] = [true, false];
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  async function draw() {
    // Clocks go on without news, and a dear view's turn comes.
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(() => document.hidden || draw(), 8000);
    updaters.forEach((update) => update());
    if (!updateTab && feed.lines.length) updateTab = addTab(visit, feed, tell);
    if (updateTab && !feed.lines.length) return void dispatchEvent(new Event("hashchange"));
    if (isDrawing) return;
    isDrawing = true;
    await updateTab?.().then(() => tellOfTab(""), (error) => tellOfTab(messageOf(error)));
    isDrawing = false;
  }
  follow(signal, async (turn) => {
    await feed.refresh(turn, !isFirst);
    isFirst = false;
    await draw();
  }, tellOfPoll);
}
