// Tools across, models down, and in each cell what is run.
/* global add, addButton, ask, isSame */
/* exported BoardView */

/** @type {(button: Element, square: Square) => void} */
function describeSquare(button, { searches, instances = [], runs_files: runsFiles }) {
  if (searches) add(button, "b", "Search");
  if (runsFiles) add(button, "b", "Every file");
  if (instances.length) add(button, searches ? "small" : "b", `${searches ? "and " : ""}n = ${instances.join(", ")}`);
  if (!button.children.length) add(button, "span", "nothing", "quiet");
  button.classList.add("square", searches || runsFiles || instances.length ? "filled" : "empty");
}

class BoardView {
  /**
   * @param {Element} parent
   * @param {Draft} draft
   * @param {(chosen: Chosen) => void} choose
   */
  constructor(parent, draft, choose) {
    this.draft = draft;
    this.choose = choose;
    this.frame = add(parent, "div", "", "frame board");
    /** @type {Map<string, HTMLElement>} */
    this.buttons = new Map();
    this.drawn = "";
    const tools = add(parent, "div", "", "tools");
    for (const kind of ["tool", "model"]) {
      addButton(tools, `Add a ${kind}`, () => ask(`Add a ${kind}`, "Name", "", "Add", async (name) => {
        await draft.edit({ kind: "add", section: [kind, name] });
        choose({ [kind]: name });
      }));
    }
  }

  /** @type {(cell: Element, chosen: Chosen) => HTMLElement} */
  addPlace(cell, chosen) {
    const button = addButton(cell, "", () => this.choose(chosen));
    this.buttons.set(JSON.stringify([chosen.tool, chosen.model]), button);
    return button;
  }

  /** @type {(cell: Element, kind: string, name: string) => void} */
  addHeading(cell, kind, name) {
    const button = this.addPlace(cell, { [kind]: name });
    const { command, files, vary } = this.draft.fieldsOf([kind, name]);
    add(button, "b", name);
    for (const text of [command || files, vary].filter(Boolean)) add(button, "small", text);
    button.classList.toggle("faulty", isSame(this.draft.review.mistake?.section, [kind, name]) || this.draft.refusalsOf([kind, name]).length > 0);
  }

  draw() {
    const { tools, models, rows } = this.draft.board;
    const hadFocus = [...this.buttons].find(([, button]) => button === document.activeElement);
    this.buttons.clear();
    const table = document.createElement("table");
    table.setAttribute("aria-label", "Tools and models");
    const head = table.createTHead().insertRow();
    add(head, "td");
    for (const tool of tools) this.addHeading(Object.assign(add(head, "th"), { scope: "col" }), "tool", tool);
    const body = table.createTBody();
    rows.forEach((squares, row) => {
      const line = body.insertRow();
      const heading = Object.assign(add(line, "th"), { scope: "row" });
      if (models.length) this.addHeading(heading, "model", models[row]);
      else add(heading, "small", "no model is needed");
      squares.forEach((square, column) => describeSquare(this.addPlace(add(line, "td"), { tool: tools[column], model: models[row] ?? "" }), square));
    });
    this.frame.replaceChildren(table);
    if (hadFocus) this.buttons.get(hadFocus[0])?.focus();
  }

  /** @param {Chosen} chosen */
  update({ tool, model }) {
    const { board, sections = [], mistake } = this.draft.review;
    const look = JSON.stringify([board, sections.map(([, { command, files, vary }]) => [command, files, vary]), mistake?.section,
      this.draft.refusals.map(({ section }) => section)]);
    if (look !== this.drawn) this.draw();
    this.drawn = look;
    const pressed = this.buttons.get(JSON.stringify([tool, model]));
    this.frame.querySelectorAll("[aria-pressed]").forEach((button) => button === pressed || button.removeAttribute("aria-pressed"));
    pressed?.setAttribute("aria-pressed", "true");
  }
}
