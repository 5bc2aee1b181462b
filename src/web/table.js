// A table that filters, sorts and can be saved.
/* global d3, add, addButton, addFilter, addLink, counted, naturally, raised, save, widthIn */
/* exported plainTable, TableView */

const ROWS_AT_FIRST = 60;
const ROWS_IN_PRINT = 3000;

/** @param {Entry} entry */
const plain = ({ sign, text, aside }) => [sign, text, aside].filter(Boolean).join(" ");

/** @type {(title: string, labels: string[], measures: string[], rows: Row[]) => Table} With just one group. */
const plainTable = (title, labels, measures, rows) =>
  ({ title, label_titles: labels, group_title: "", groups: [{}], measures, rows, legend: [], footnotes: [] });

/**
 * With a row for each group of each row, for where they do not fit side by side.
 * @type {(table: Table) => Table}
 */
const stacked = (table) => ({
  ...table,
  label_titles: [...table.label_titles, table.group_title],
  groups: [{}],
  rows: table.rows.flatMap(({ labels, groups }) =>
    groups.flatMap((group, i) => (group[0].link ? [{ labels: [...labels, table.groups[i]], groups: [group] }] : []))),
});

/**
 * An entry for each column. One that spans a group stands for all of its columns.
 * @type {(table: Table, row: Row) => Entry[]}
 */
const entriesOf = ({ measures }, { labels, groups }) =>
  [...labels, ...groups.flatMap((group) => measures.map((_, i) => group[i] || group[0]))];

/**
 * What is not known comes last in either direction.
 * @type {(a: Entry, b: Entry, direction: number) => number}
 */
function compareEntries(a, b, direction) {
  if (a.rank === undefined || b.rank === undefined) {
    return +(a.rank === undefined) - +(b.rank === undefined) || direction * naturally(a.text || "", b.text || "");
  }
  return direction * (a.rank - b.rank || naturally(a.text || "", b.text || ""));
}

/**
 * Of what follows a number's whole digits, such as .25 or .1×10⁻⁶, in ems. A table's digits are all as wide as 0.
 * @type {(entry: Entry, font: { fontSize: string, fontFamily: string }) => number}
 */
function tailWidth({ is_number, is_best, text = "" }, { fontSize, fontFamily }) {
  const tail = is_number ? raised(text).replace(/^-?\d*/, "").replace(/\d/g, "0") : "";
  return tail ? widthIn(`${is_best ? "bold" : ""} ${fontSize} ${fontFamily}`, tail) / parseFloat(fontSize) : 0;
}

/** @param {Entry} entry */
const suffixWidth = ({ is_number, is_formula, aside = "", marks = "" }) =>
  (is_number || is_formula ? 0.75 * (aside.length + marks.length) + (aside ? 0.5 : 0) + (marks ? 1 : 0) : 0);

class TableView {
  /**
   * @param {Element} parent It must be in the document, so that the table can be measured.
   * @param {Table} table
   * @param {Host} host
   * @param {string} [latex]
   */
  constructor(parent, table, host, latex) {
    this.table = table;
    this.host = host;
    this.limit = Math.max(ROWS_AT_FIRST, table.rows.findIndex((row) => row.is_chosen) + 1);
    this.isPrinting = false;
    this.isStacked = host.state.get("tools") === "below";
    this.notes = new Map(table.footnotes);
    const tools = add(parent, "div", "", "tools");
    this.matches = addFilter(tools, `Filter ${table.title}`, host, () => this.draw());
    if (table.groups.length > 1) {
      this.turner = addButton(tools, `A row for each ${table.group_title.toLowerCase()}`, () => this.turn());
    }
    const name = `${host.name}-${table.title.toLowerCase()}`;
    addButton(tools, "Save CSV", () => save(name, "csv", this.csv()));
    if (latex) addButton(tools, "Save LaTeX", () => save(name, "tex", latex));
    this.frame = add(parent, "div", "", "frame");
    this.footer = add(parent, "p", "", "more");
    const legend = add(parent, "div", "", "legend");
    if (table.legend.length) add(legend, "p", table.legend.join(" "));
    for (const [letter, note] of table.footnotes) {
      const line = add(legend, "p");
      add(line, "sup", `(${letter})`);
      line.append(` ${note}`);
    }
    this.draw();
    if (!host.state.has("tools") && this.turner && this.frame.scrollWidth > this.frame.clientWidth + 1) {
      this.isStacked = true;
      this.draw();
    }
  }

  /** @param {boolean} isPrinting Paper cannot scroll, so it gets every row, and tools one below another. */
  setPrinting(isPrinting) {
    this.isPrinting = isPrinting;
    this.draw();
  }

  turn() {
    this.isStacked = !this.isStacked;
    this.host.state.set("tools", this.isStacked ? "below" : "beside");
    this.host.state.delete("sort");
    this.host.stateChanged();
    this.draw();
  }

  /** The column from 1, and negative for downwards; or 0. */
  get order() {
    return Number(this.host.state.get("sort")) || 0;
  }

  /** @param {number} column */
  sortBy(column) {
    this.host.state.set("sort", String(this.order === column + 1 ? -column - 1 : column + 1));
    this.host.state.set("tools", this.isStacked ? "below" : "beside");
    this.host.stateChanged();
    this.draw();
    /** @type {HTMLElement} */ (this.frame.querySelectorAll("thead button")[column]).focus();
  }

  /** The table as it is turned, filtered and sorted. */
  shown() {
    const { groups, measures, label_titles: labels } = this.table;
    const isTooWide = this.isPrinting && groups.length > 1 && labels.length + groups.length * measures.length > 7;
    const table = this.isStacked || isTooWide ? stacked(this.table) : this.table;
    let rows = table.rows.filter((row) => this.matches(() => entriesOf(table, row).map(plain).join(" ")));
    const { order } = this;
    if (order && (this.isStacked || !isTooWide)) {
      rows = rows.map((row) => ({ row, key: entriesOf(table, row)[Math.abs(order) - 1] || {} }))
        .sort((a, b) => compareEntries(a.key, b.key, Math.sign(order))).map(({ row }) => row);
    }
    return { ...table, rows };
  }

  draw() {
    const table = this.shown();
    const rows = table.rows.slice(0, this.isPrinting ? ROWS_IN_PRINT : this.limit);
    const element = document.createElement("table");
    element.setAttribute("aria-label", table.title);
    this.drawHead(element.createTHead(), table);
    this.drawBody(element.createTBody(), { ...table, rows });
    this.frame.replaceChildren(element);
    if (this.turner) this.turner.setAttribute("aria-pressed", String(this.isStacked));
    const isCut = rows.length < table.rows.length;
    this.footer.textContent = isCut ? `${rows.length} of ${counted(table.rows.length, "row")}. ` : "";
    if (!rows.length) this.footer.textContent = "No row matches.";
    if (!isCut) return;
    addButton(this.footer, "Show more", () => {
      this.limit *= 4;
      this.draw();
      const next = this.frame.querySelector(`tbody tr:nth-child(${rows.length + 1}) a`);
      if (next instanceof HTMLElement) next.focus();
    });
  }

  /** @type {(head: HTMLTableSectionElement, table: Table) => void} */
  drawHead(head, { label_titles: labels, groups, measures, rows }) {
    const namesGroups = groups.some(({ text }) => text);
    if (namesGroups && (measures.length > 1 || groups.length === 1)) {
      const upper = head.insertRow();
      labels.forEach(() => add(upper, "td"));
      for (const group of groups) {
        const cell = Object.assign(add(upper, "th", group.text, "group"), { colSpan: measures.length, scope: "colgroup" });
        this.addMarks(cell, group);
      }
    }
    /** @type {Entry[]} */
    const titles = [...labels.map((text) => ({ text })),
      ...groups.flatMap((group) => (groups.length > 1 && measures.length === 1 ? [group] : measures.map((text) => ({ text }))))];
    const lower = head.insertRow();
    titles.forEach((title, column) => {
      const isName = column < labels.length && !(rows.length && rows[0].labels[column].is_number);
      const cell = Object.assign(add(lower, "th", "", isName ? "name" : ""), { scope: "col" });
      this.addMarks(addButton(cell, title.text || "", () => this.sortBy(column)), title);
      if (Math.abs(this.order) === column + 1) cell.setAttribute("aria-sort", this.order > 0 ? "ascending" : "descending");
    });
  }

  /** @type {(body: HTMLTableSectionElement, table: Table) => void} */
  drawBody(body, table) {
    const all = table.rows.map((row) => entriesOf(table, row));
    /** @type {(measure: (entry: Entry) => number) => number[]} */
    const most = (measure) => (all[0] || []).map((_, column) => all.reduce((sofar, row) => Math.max(sofar, measure(row[column])), 0));
    const { fontSize, fontFamily } = getComputedStyle(this.frame);
    /** @param {Entry} entry */
    const tailOf = (entry) => tailWidth(entry, { fontSize, fontFamily });
    const [tails, suffixes] = [most(tailOf), most(suffixWidth)];
    /** @type {(cell: HTMLElement, entry: Entry, column: number) => void} */
    const fill = (cell, entry, column) => this.drawEntry(cell, entry, tails[column] - tailOf(entry), suffixes[column]);
    for (const { labels, groups, is_chosen: isChosen } of table.rows) {
      const line = add(body, "tr", "", isChosen ? "chosen" : "");
      labels.forEach((entry, column) => fill(add(line, "td", "", entry.is_number ? "" : "name"), entry, column));
      groups.forEach((group, place) => group.forEach((entry, i) => {
        const column = labels.length + place * table.measures.length + i;
        const cell = add(line, "td", "", i === 0 && groups.length > 1 ? "first" : "");
        if (group.length < table.measures.length) cell.colSpan = table.measures.length;
        fill(cell, entry, column);
      }));
    }
  }

  /**
   * Padded so that a column's decimal points, and whatever follows them, line up.
   * @type {(cell: HTMLElement, entry: Entry, padding: number, suffix: number) => void}
   */
  drawEntry(cell, entry, padding, suffix) {
    const { text = "", sign, aside, link, tone } = entry;
    const holder = link ? addLink(cell, "", this.host.addressOf(link)) : cell;
    if (tone) cell.classList.add(tone);
    if (sign) holder.append(`${sign} `);
    const [base, power] = entry.is_formula ? text.split("^") : [entry.is_number ? raised(text) : text];
    const figure = add(holder, entry.is_best ? "b" : "span", base);
    if (power) add(figure, "sup", power);
    const after = add(cell, "span", "", "after");
    if (entry.is_number || entry.is_formula) {
      after.style.marginLeft = `${padding}em`;
      after.style.minWidth = `${suffix}ch`;
    } else {
      cell.classList.add("words");
    }
    this.addMarks(after, entry);
    if (aside) add(after, "small", ` ${raised(aside)}`);
  }

  /** @type {(parent: Element, entry: Entry) => void} */
  addMarks(parent, entry) {
    if (entry.marks) add(parent, "sup", `(${entry.marks})`, "marks").title = this.notesOf(entry).join("\n");
  }

  /** @param {Entry} entry */
  notesOf({ marks }) {
    return marks ? marks.split(",").map((letter) => this.notes.get(letter) || "") : [];
  }

  /** All the rows that match, with their notes. No text becomes a formula in a spreadsheet. */
  csv() {
    const table = this.shown();
    const titles = table.groups.flatMap(({ text }) => table.measures.map((measure) => (text ? `${text}: ${measure}` : measure)));
    const rows = table.rows.map((row) => {
      const notes = [...row.labels, ...table.groups, ...row.groups.flat()].flatMap((entry) => this.notesOf(entry));
      return [...entriesOf(table, row).map(plain), [...new Set(notes)].join(" ")];
    });
    const all = [[...table.label_titles, ...titles, "notes"], ...rows, ...table.legend.map((sentence) => [sentence])];
    return d3.csvFormatRows(all.map((cells) => cells.map((text) => (/^\s*[=+\-@]/.test(text) && isNaN(+text) ? `'${text}` : text)))) + "\n";
  }
}
