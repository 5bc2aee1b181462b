// Builds a study file: the board, the budget, where it runs and what comes out, beside its text and its cost.
/* global add, addAction, addButton, addCard, addProblem, addressOf, addTitle, addVenue, ask, BoardView, call, costText, Draft, drafts,
   Fields, follow, inspect, keepingFocus, keysNamed, messageOf, offerLaunch, ownKey, sectionKeys, setText */
/* exported showComposer */

const NEW_STUDY = 'time = "1m"\n\n[tool.mine]\n';

/** @type {(parent: Element, draft: Draft, setting: Setting) => () => void} */
function addOutputChoice(parent, draft, setting) {
  const tell = addProblem(parent);
  const list = add(parent, "div", "", "outputs");
  const boxes = setting.outputs.map(({ name, about }) => {
    const holder = add(list, "label");
    const box = Object.assign(add(holder, "input"), { type: "checkbox", value: name });
    add(holder, "b", name);
    add(holder, "small", about);
    return box;
  });
  let unsent = 0;
  list.addEventListener("change", async () => {
    const text = boxes.filter((box) => box.checked).map((box) => box.value).join(",");
    ++unsent;
    tell(await draft.edit({ kind: "field", section: ["report"], key: "files", text }).then(() => "", messageOf));
    --unsent;
  });
  const fields = new Fields(parent, draft, ["report"], keysNamed(setting.report_keys, ["columns", "width"]));
  return () => {
    const chosen = (draft.fieldsOf(["report"]).files || "").split(", ");
    for (const box of unsent ? [] : boxes) box.checked = chosen.includes(box.value);
    fields.update();
  };
}

/** @type {(parent: Element, draft: Draft, reveal: (mistake: Mistake) => boolean) => () => void} */
function addTextAndCost(parent, draft, reveal) {
  const cost = add(parent, "p", "", "cost");
  const strays = add(parent, "p", "", "strays");
  /** @returns {Mistake | undefined} */
  const firstMistake = () => draft.refusals.map(({ section, key, why }) => ({ section, key, line: 0, problem: `${[...section.slice(1), key].join(", ")}: ${why}` }))[0] || draft.review.mistake;
  const problem = addButton(parent, "", () => {
    const mistake = firstMistake();
    if (!mistake || reveal(mistake)) return;
    const start = editor.value.split("\n").slice(0, Math.max(mistake.line - 1, 0)).reduce((sum, line) => sum + line.length + 1, 0);
    editor.setSelectionRange(start, start);
    editor.focus();
    editor.setSelectionRange(start, `${editor.value}\n`.indexOf("\n", start));
  });
  problem.className = "problem";
  const tell = addProblem(parent);
  const editor = Object.assign(add(parent, "textarea", "", "toml"), { spellcheck: false });
  editor.setAttribute("aria-label", "The study file's text");
  let unsent = 0;
  editor.addEventListener("input", async () => {
    ++unsent;
    const refusal = await draft.edit(editor.value, "text").then(() => "", messageOf);
    --unsent;
    tell(refusal);
    editor.classList.toggle("refused", !!refusal);
    draft.changed();
  });
  return () => {
    const { jobs, worst, text } = draft.review;
    const mistake = firstMistake();
    const names = draft.review.strays.map((name) => `{${name}}`).join(", ");
    setText(strays, names && `Nothing fills ${names}, so the program gets the braces too. To give it values, use vary.`);
    if (!unsent && !editor.classList.contains("refused") && editor.value !== text) editor.value = text;
    setText(cost, mistake ? "Not ready to run" : costText(jobs, worst));
    setText(problem, mistake ? (mistake.line ? `Line ${mistake.line}: ` : "") + mistake.problem : "");
  };
}

/** @type {(parent: Element, draft: Draft) => () => void} */
function addConflict(parent, draft) {
  const box = add(parent, "div", "", "notice conflict");
  add(box, "p", `${draft.file} has been changed elsewhere, and your changes are not saved over that.`);
  const actions = add(box, "div", "", "tools");
  addAction(actions, "Take the file's version", async () => draft.take(await call("open", { file: draft.file }) || draft.saved, true), addProblem(box));
  addButton(actions, "Save mine as…", () => ask("Save as", "File", draft.file.replace(/\.toml$/, "-2.toml"), "Save", async (file) => {
    await draft.save(file);
    drafts.delete(draft.file);
    location.assign(addressOf("study", { file }));
  }));
  return () => keepingFocus(parent, () => { box.hidden = !draft.hasConflict; });
}

/** @type {(actions: Element, draft: Draft, wish: Wish, setting: Setting, tell: (message: string) => void) => () => void} */
function addFileActions(actions, draft, wish, setting, tell) {
  const saved = add(actions, "small");
  const undoer = addAction(actions, "Undo", () => draft.undo(), tell);
  const isRefused = () => draft.refusals.length > 0 || !!document.querySelector(".toml.refused");
  async function saveAll() {
    await draft.queue;
    await new Promise((resolve) => setTimeout(resolve));
    if (isRefused()) throw new Error("Mend the field that is marked first.");
    if (!draft.isDirty) return;
    await draft.save().catch((error) => {
      scrollTo(0, 0);
      throw error;
    });
  }
  const saver = addAction(actions, "Save", saveAll, tell);
  actions.closest("main > div")?.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    saver.click();
  });
  const launcher = addAction(actions, "Save and launch…", async () => {
    await saveAll();
    offerLaunch(`Launch ${draft.file}`, { ...wish }, setting);
  }, tell);
  launcher.className = "primary";
  return () => {
    setText(saved, draft.isDirty || isRefused() ? "not saved" : "saved");
    undoer.disabled = !draft.history.length && !draft.refusals.length;
    saver.disabled = !draft.isDirty || isRefused();
    launcher.disabled = !!draft.review.mistake || isRefused();
    setText(launcher, draft.isDirty ? "Save and launch…" : "Launch…");
  };
}

/** @type {(parent: Element, draft: Draft, setting: Setting) => { update(): void, choose(chosen: Chosen): void }} */
function addBoard(parent, draft, setting) {
  const board = new BoardView(parent, draft, choose);
  const inspector = Object.assign(add(parent, "div", "", "inspector"), { tabIndex: -1 });
  /** @type {Chosen} */
  let chosen = {};
  let updateInspector = () => {};
  /** @param {Chosen} wanted */
  function choose(wanted) {
    chosen = wanted;
    const hadFocus = inspector.contains(document.activeElement);
    updateInspector = inspect(inspector, draft, setting, chosen, choose);
    if (hadFocus) inspector.focus();
    update();
    draft.changed();
  }
  function update() {
    const { tools, models } = draft.board;
    const isGone = (chosen.tool !== undefined && !tools.includes(chosen.tool))
      || (chosen.model !== undefined && !(models.length ? models : [""]).includes(chosen.model));
    if (isGone) return choose({});
    board.update(chosen);
    updateInspector();
  }
  choose({ tool: draft.board.tools[0] });
  return { update, choose };
}

/** @param {Visit} visit */
async function showComposer({ page, state, setting, signal }) {
  const file = state.get("file") || "";
  const saved = await call("open", { file });
  if (!saved?.version && !state.has("new") && !drafts.has(file)) throw new Error(`There is no ${file}.`);
  const draft = drafts.get(file) || new Draft(file, saved?.version ? saved : { text: NEW_STUDY, version: "" });
  await draft.inTurn(() => draft.revise(draft.text));
  if (saved) await draft.take(saved);
  if (signal.aborted) return;
  drafts.set(file, draft);
  /** @type {Wish} */
  const wish = { file, record: state.get("record") || file.replace(/\.toml$/, "-record"), venue: draft.fieldsOf([]).slurm && setting.has_slurm ? "slurm" : "here" };
  const actions = addTitle(page, file);
  actions.parentElement?.classList.add("pinned");
  const tell = addProblem(page);
  const updaters = [addFileActions(actions, draft, wish, setting, tell), addConflict(page, draft)];
  const columns = add(page, "div", "", "composer");
  const forms = add(columns, "fieldset");
  const board = addBoard(addCard(forms, "What runs", "Tools across, models down. A search finds the largest size that fits the budget."), draft, setting);
  const budget = new Fields(addCard(forms, "Budget", "For one run. A tool or a model can have its own."), draft, [],
    keysNamed(setting.keys, ["time", "memory", "gpu-memory", "agree"]), sectionKeys(setting));
  const where = addCard(forms, "Where it runs");
  addVenue(where, wish, setting, () => draft.changed());
  const batch = add(where, "div");
  const slurm = new Fields(batch, draft, [], [ownKey("slurm", "options of sbatch", "partition=batch", true)]);
  updaters.push(board.update, () => budget.update(), () => slurm.update(),
    addOutputChoice(addCard(forms, "What comes out", "Made in the record's report folder when the study ends. Any can also be downloaded later."), draft, setting));
  updaters.push(addTextAndCost(add(columns, "aside", "", "card"), draft, ({ section }) => {
    if (section?.length === 2) board.choose({ [section[0]]: section[1] });
    const field = forms.querySelector("[aria-invalid=true]");
    if (field instanceof HTMLElement) field.focus();
    return !!field && field === document.activeElement;
  }));
  draft.changed = () => {
    forms.disabled = !draft.isReadable;
    batch.hidden = wish.venue !== "slurm" && !draft.fieldsOf([]).slurm;
    updaters.forEach((update) => update());
  };
  draft.changed();
  signal.addEventListener("abort", () => { draft.changed = () => {}; });
  follow(signal, (turn) => draft.awaitChange(turn), () => {});
}
