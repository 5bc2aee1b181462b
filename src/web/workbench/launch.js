// Nothing is launched before its commands have been shown.
/* global add, addAction, addChoices, addCommand, addFold, addInput, addProblem, addressOf, call, counted, messageOf, openDialog, spoken */
/* exported addVenue, costText, launchSize, offerLaunch */

/** @type {Set<string>} The digests of the commands that the user has agreed to. */
const agreed = new Set();

/** @type {(jobs: number, worst?: number) => string} */
const costText = (jobs, worst) => `${counted(jobs, "job")} · ${worst === undefined ? "no limit on their time" : `at worst about ${spoken(worst)}`}`;

/** @type {(parent: Element, wish: Wish, key: "record" | "at_once" | "only" | "redo", label: string, placeholder: string, changed: () => void) => HTMLInputElement} */
function addWishInput(parent, wish, key, label, placeholder, changed) {
  const input = addInput(parent, label, wish[key], placeholder);
  input.addEventListener("input", () => {
    wish[key] = input.value.trim();
    changed();
  });
  return input;
}

/** @type {(parent: Element, wish: Wish, setting: Setting, changed: () => void) => void} */
function addVenue(parent, wish, setting, changed) {
  const row = add(parent, "div", "", "row");
  const venues = { here: "This machine", slurm: "Slurm", ...(wish.file ? { by_hand: "By hand" } : {}) };
  addChoices(row, "Where it runs", venues, wish.venue || "here", (venue) => {
    wish.venue = venue;
    explain();
    changed();
  });
  const atOnce = addWishInput(row, wish, "at_once", "Jobs at once", "1", changed);
  const about = add(parent, "p", "", "about");
  function explain() {
    /** @type {HTMLElement} */ (atOnce.parentElement).hidden = wish.venue !== "here";
    about.textContent = {
      here: "It goes on when you close the browser or the workbench.",
      slurm: setting.has_slurm ? "Each job gets a node of its own." : "This machine has no sbatch; run the workbench on the cluster's login node.",
      by_hand: "The record is made, and nothing runs until you choose a size on a search's plot.",
    }[wish.venue || "here"] || "";
  }
  explain();
}

/** @type {(parent: Element, proposal: Proposal) => void} */
function addProposal(parent, { line, orders, jobs, worst, caution }) {
  if (caution) add(parent, "p", caution, "notice");
  if (worst !== undefined || jobs > 1) add(parent, "p", jobs ? costText(jobs, worst) : "Nothing is left to run.", "cost");
  if (orders.length) add(parent, "h3", "These commands will run as you");
  const list = Object.assign(add(parent, "div", "", "orders"), { tabIndex: 0 });
  for (const { name, text } of orders) {
    add(list, "b", name);
    add(list, "pre", text);
  }
  addCommand(addFold(parent, "The same from a shell"), line);
}

/** @type {(wish: Wish, digest: string) => Promise<void>} */
async function launch(wish, digest) {
  await call("launch", { ...wish, digest });
  agreed.add(digest);
  if (wish.file) location.assign(addressOf("record", { record: wish.record }));
  dispatchEvent(new Event("launched"));
}

/**
 * @param {string} title
 * @param {Wish} wish
 * @param {Setting} [setting] With one, it asks where to run, and which jobs.
 */
function offerLaunch(title, wish, setting) {
  const { dialog, body, actions } = openDialog(title);
  dialog.className = "launch";
  if (wish.file) addWishInput(body, wish, "record", "Record: a new folder, or one to go on with", "", propose);
  if (setting) {
    addVenue(body, wish, setting, propose);
    const fold = addFold(body, "Only some jobs, or some again");
    fold.toggleAttribute("open", !!(wish.only || wish.redo));
    const row = add(fold, "div", "", "row");
    addWishInput(row, wish, "only", "Only these jobs, tools or models", "all", propose);
    addWishInput(row, wish, "redo", "Set these aside, and measure again", "none", propose);
  }
  const tell = addProblem(body);
  const shown = add(body, "div");
  let [digest, turn] = ["", 0];
  const launcher = addAction(actions, "Launch", () => launch(wish, digest).then(() => dialog.close(), async (error) => {
    await propose();
    throw error;
  }), tell);
  launcher.className = "primary";

  async function propose() {
    const own = ++turn;
    launcher.disabled = true;
    const proposal = await call("propose", wish).catch(messageOf);
    if (own !== turn) return;
    shown.replaceChildren();
    tell(typeof proposal === "string" ? proposal : "");
    if (typeof proposal === "string") return;
    addProposal(shown, proposal);
    digest = proposal.digest;
    launcher.disabled = false;
  }
  propose();
}

/** @param {Wish} wish A search's command need be agreed to only once. */
async function launchSize(wish) {
  const { digest } = await call("propose", wish);
  if (agreed.has(digest)) await launch(wish, digest);
  else offerLaunch(`Run size ${wish.size}`, wish);
}
