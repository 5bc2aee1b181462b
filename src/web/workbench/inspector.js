// What is chosen on the board, to be edited: a tool, a model or a cell.
/* global add, addAction, addButton, addChoices, addInput, addProblem, addTryout, ask, Fields, keysNamed, messageOf, sectionKeys, seriesName */
/* exported inspect */

/** @type {(parent: Element, draft: Draft, setting: Setting, section: string[], choose: (chosen: Chosen) => void) => () => void} */
function inspectSection(parent, draft, setting, section, choose) {
  const [kind, name] = section;
  const head = add(parent, "div", "", "title");
  add(add(head, "h3", name), "small", ` ${kind}`);
  const actions = add(head, "div", "", "actions");
  addButton(actions, "Rename", () => ask(`Rename ${name}`, "Name", name, "Rename", async (renamed) => {
    await draft.edit({ kind: "rename", section, name: renamed });
    choose({ [kind]: renamed });
  }));
  addAction(actions, "Remove", () => draft.edit({ kind: "remove", section }), addProblem(parent));
  const common = kind === "tool" ? ["command", "ok-exit", "threads", "metric", "vary"] : ["prepare", "file", "files", "chance", "min", "max", "repeats", "vary"];
  if (kind === "model") add(parent, "p", "A model is a family of instances. Write {model.name}, or {model.KEY} for a value of your own, in a tool's command.", "about");
  const fields = new Fields(parent, draft, section, keysNamed(setting.keys, common), sectionKeys(setting));
  return () => fields.update();
}

/** @type {(parent: Element, draft: Draft, tool: string, model: string) => () => void} */
function inspectCell(parent, draft, tool, model) {
  const place = () => {
    const { tools, models } = draft.board;
    return { row: Math.max(models.indexOf(model), 0), column: tools.indexOf(tool) };
  };
  const square = () => draft.board.rows[place().row][place().column] || { searches: false };
  const kindOf = () => {
    const { searches, instances, runs_files: runsFiles } = square();
    if (runsFiles) return "files";
    return instances ? (searches ? "both" : "instances") : (searches ? "search" : "nothing");
  };
  add(parent, "h3", seriesName({ tool, model }));
  const hasFiles = [[], ["tool", tool], ["model", model]].some((section) => draft.fieldsOf(section).files);
  /** @type {Record<string, string>} */
  const kinds = hasFiles ? { files: "Every file", nothing: "Nothing" }
    : { search: "Search for its limit", instances: "Fixed instances", both: "Both", nothing: "Nothing" };
  let kind = kindOf();
  const controls = add(parent, "div", "", "row");
  const choices = addChoices(controls, "What is run", kinds, kind, (chosen) => {
    kind = chosen;
    send();
  });
  const neighbour = draft.board.rows[place().row].find(({ instances }) => instances);
  const sizes = addInput(controls, "Sizes", (square().instances || neighbour?.instances || ["10", "20", "40"]).join(", "));
  sizes.addEventListener("input", send);
  const tell = addProblem(parent);
  let [unsent, edition] = [0, draft.edition];
  const updateTryout = addTryout(parent, draft, tool, model);

  const hasSizes = () => kind === "instances" || kind === "both";
  async function send() {
    // 1,000 stays whole, to be refused rather than taken for two sizes.
    const instances = hasSizes() ? sizes.value.split(/,?\s+|,(?!0\d\d)/).filter(Boolean) : [];
    const wanted = { searches: kind === "search" || kind === "both", instances, runs_files: kind === "files" };
    ++unsent;
    tell(await draft.edit({ kind: "square", ...place(), square: wanted }, JSON.stringify(place())).then(() => "", messageOf));
    --unsent;
    update();
  }
  function update() {
    if (edition !== draft.edition || (!unsent && document.activeElement !== sizes)) {
      edition = draft.edition;
      kind = kindOf();
      choices.querySelectorAll("input").forEach((radio) => { radio.checked = radio.value === kind; });
      if (hasSizes()) sizes.value = (square().instances || []).join(", ");
    }
    /** @type {HTMLElement} */ (sizes.parentElement).hidden = !hasSizes();
  }
  const tellMistake = addProblem(controls);
  return () => {
    const { key = "", section, problem = "" } = draft.review.mistake || {};
    tellMistake(["instances", "only", "search"].includes(key) && (section?.[1] ?? model) === model ? problem : "");
    update();
    updateTryout();
  };
}

/**
 * Returns what to call when the draft has changed.
 * @type {(parent: Element, draft: Draft, setting: Setting, chosen: Chosen, choose: (chosen: Chosen) => void) => () => void}
 */
function inspect(parent, draft, setting, { tool, model }, choose) {
  parent.replaceChildren();
  if (tool !== undefined && model !== undefined) return inspectCell(parent, draft, tool, model);
  if (tool !== undefined) return inspectSection(parent, draft, setting, ["tool", tool], choose);
  if (model !== undefined) return inspectSection(parent, draft, setting, ["model", model], choose);
  add(parent, "p", "Choose a tool, a model or a cell to change it.", "quiet");
  return () => {};
}
