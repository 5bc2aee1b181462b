// The form of one section of a study file, made from the table of options.
/* global add, addFold, addProblem, isSame */
/* exported Fields, keysNamed, ownKey, sectionKeys */

/** The board and the choice of a venue stand for these. */
const SET_ELSEWHERE = ["search", "instances", "only", "slurm"];

/** @param {Setting} setting */
const sectionKeys = ({ keys }) => keys.filter(({ key }) => !SET_ELSEWHERE.includes(key));

/** @type {(keys: Key[], names: string[]) => Key[]} */
const keysNamed = (keys, names) => names.flatMap((name) => keys.filter(({ key }) => key === name));

/** @type {(key: string, help: string, label?: string, hasLines?: boolean) => Key} */
const ownKey = (key, help, label = "", hasLines = false) => ({ key, group: "", help, label, is_flag: false, has_lines: hasLines, choices: [] });

/** @type {(holder: Element, key: Key) => HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} */
function addControl(holder, { is_flag: isFlag, has_lines: hasLines, choices, key }) {
  if (isFlag) return Object.assign(add(holder, "input"), { type: "checkbox" });
  if (!choices.length) return Object.assign(add(holder, hasLines || key === "command" ? "textarea" : "input"), { spellcheck: false });
  const select = add(holder, "select");
  for (const choice of ["", ...choices]) add(select, "option", choice);
  return select;
}

class Fields {
  /**
   * @param {Element} parent
   * @param {Draft} draft
   * @param {string[]} section
   * @param {Key[]} common These come first, and so does any other that is set.
   * @param {Key[]} others
   */
  constructor(parent, draft, section, common, others = []) {
    this.draft = draft;
    this.section = section;
    this.others = others;
    this.tell = addProblem(parent);
    this.list = add(parent, "div", "", "fields");
    /** @type {Map<string, () => void>} */
    this.updaters = new Map();
    for (const key of common) this.addField(this.list, key);
    if (others.length) {
      const fold = addFold(parent, "All options");
      fold.addEventListener("toggle", () => this.addOthers(fold), { once: true });
    }
    this.update();
  }

  /** @param {Element} parent */
  addOthers(parent) {
    const left = this.others.filter(({ key }) => !this.updaters.has(key));
    for (const group of new Set(left.map((key) => key.group))) {
      add(parent, "h3", group);
      const list = add(parent, "div", "", "fields");
      for (const key of left.filter((one) => one.group === group)) this.addField(list, key);
    }
    this.update();
  }

  /** @type {(parent: Element, key: Key) => void} */
  addField(parent, key) {
    const { draft, section } = this;
    const isWide = key.has_lines || key.key === "command";
    const holder = add(parent, "label", "", isWide ? "field wide" : "field");
    holder.dataset.key = key.key;
    add(holder, "span", key.key);
    const control = addControl(holder, key);
    const tell = addProblem(holder);
    add(holder, "small", key.help.replace(/(?<= )(--|')(?=\w)|'$/g, "") + (key.has_lines && key.label.includes("=") ? "; one a line" : ""));
    let [unsent, edition] = [0, draft.edition];
    control.addEventListener("input", async () => {
      const text = control instanceof HTMLInputElement && key.is_flag ? (control.checked ? "true" : "") : control.value;
      ++unsent;
      await draft.setField(section, key.key, text);
      --unsent;
      draft.changed();
    });
    const update = () => {
      const refusal = draft.refusalsOf(section).find((own) => own.key === key.key);
      const text = refusal?.text ?? (draft.fieldsOf(section)[key.key] || "");
      const isReplaced = edition !== draft.edition;
      edition = draft.edition;
      control.classList.toggle("refused", !!refusal);
      if (control instanceof HTMLInputElement && key.is_flag) {
        if (!unsent) control.checked = text === "true";
      } else if (isReplaced || (document.activeElement !== control && !unsent)) {
        control.value = text;
      }
      const inherited = section.length === 2 && !key.has_lines && draft.fieldsOf([])[key.key];
      control.setAttribute("placeholder", inherited || (key.key === "command" ? "./program --size {n}" : key.label));
      if (control instanceof HTMLTextAreaElement) control.rows = Math.min(control.value.split("\n").length + +(control.value.length > 80), 8);
      const { mistake } = draft.review;
      const problem = refusal?.why || (mistake && mistake.key === key.key && isSame(mistake.section, section) ? mistake.problem : "");
      tell(problem);
      control.setAttribute("aria-invalid", String(!!problem));
    };
    this.updaters.set(key.key, update);
  }

  update() {
    const { draft, section, others } = this;
    const { mistake, asked } = draft.review;
    const typed = [...Object.keys(draft.fieldsOf(section)), ...draft.refusalsOf(section).map(({ key }) => key)];
    const keys = others.length ? [...typed, ...(asked[section[0]] || [])] : [];
    for (const name of keys.filter((key) => !SET_ELSEWHERE.includes(key))) {
      if (this.updaters.has(name)) continue;
      const help = section.length ? `your own, as {${section[0]}.${name}}; [] is no argument at all` : "";
      this.addField(this.list, others.find(({ key }) => key === name) || ownKey(name, help, "", draft.fieldsOf(section)[name]?.includes("\n")));
    }
    this.updaters.forEach((update) => update());
    const isOwn = others.length && mistake && isSame(mistake.section, section) && mistake.key !== "slurm" && !this.updaters.has(mistake.key || "");
    this.tell(isOwn ? mistake.problem : "");
  }
}
