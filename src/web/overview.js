// A record's findings, troubles, tables and plots, from the documents that report/page.cpp writes.
/* global add, addButton, addFilter, addFold, addLink, counted, PlotView, TableView */
/* exported addLongList, Overview, seriesName */

/** @type {(series: { tool: string, model: string }) => string} */
const seriesName = ({ tool, model }) => (model ? `${tool} on ${model}` : tool);

/** @type {(parent: Element, count: number, addOne: (list: Element, place: number) => void) => void} */
function addLongList(parent, count, addOne) {
  const atFirst = 20;
  let list = add(parent, "ul");
  for (let place = 0; place < count; ++place) {
    if (place === atFirst) list = add(addFold(parent, `${count - atFirst} more`), "ul");
    addOne(add(list, "li"), place);
  }
}

class Overview {
  /**
   * @param {(id: string) => any} dataOf
   * @param {(runs: Record<string, string>) => string} addressOfRuns By their tool and model, and perhaps more.
   */
  constructor(dataOf, addressOfRuns) {
    this.dataOf = dataOf;
    this.addressOfRuns = addressOfRuns;
    /** @type {Index} */
    this.index = dataOf("index");
  }

  /** @type {(place: number, more?: Record<string, string>) => string} */
  runsAddress(place, more = {}) {
    return this.addressOfRuns({ ...this.index.series[place], ...more });
  }

  /** @param {Job} job */
  jobAddress({ series, name }) {
    return this.runsAddress(series, name ? { job: name } : {});
  }

  /** @param {string} link A series' place, a slash, and perhaps a size or a file. */
  addressOfLink(link) {
    const subject = link.slice(link.indexOf("/") + 1);
    return this.runsAddress(parseInt(link, 10), subject ? { at: subject } : {});
  }

  /** @type {(parent: Element, concerns: (series: number) => boolean) => void} */
  addTroubles(parent, concerns) {
    const troubled = this.index.jobs.filter(({ series, state, reason }) =>
      concerns(series) && state !== "queued" && (state !== "finished" || reason));
    const weight = ["error", "failed", "finished", "stopped", "running"];
    troubled.sort((a, b) => weight.indexOf(a.state) - weight.indexOf(b.state));
    if (troubled.length) {
      const box = add(parent, "div", "", "notice troubles");
      add(box, "h2", "Failed or unfinished");
      addLongList(box, troubled.length, (item, place) => {
        const job = troubled[place];
        add(item, "span", job.state, `badge ${job.state}`);
        item.append(" ");
        addLink(item, seriesName(this.index.series[job.series]), this.jobAddress(job));
        if (job.reason) item.append(`: ${job.reason}`);
      });
    }
    this.addCaveats(parent, concerns);
  }

  /** @type {(parent: Element, concerns: (series: number) => boolean) => void} */
  addCaveats(parent, concerns) {
    const { caveats } = this.index;
    const warnings = this.index.warnings.filter(({ series }) => series.some(concerns));
    if (!warnings.length && !caveats.length) return;
    const box = add(parent, "div", "", "notice caveats");
    add(box, "h2", "Caveats");
    addLongList(box, caveats.length + warnings.length, (item, place) => {
      if (place < caveats.length) return void add(item, "span", caveats[place], "warning");
      const { text, series } = warnings[place - caveats.length];
      const named = series.filter(concerns).slice(0, 4);
      named.forEach((one, i) => {
        if (i) item.append(", ");
        addLink(item, seriesName(this.index.series[one]), this.runsAddress(one));
      });
      const others = series.filter(concerns).length - named.length;
      item.append(others ? ` and ${others} more: ` : ": ");
      add(item, "span", text, "warning");
    });
  }

  /** @type {(parent: Element, host: Host) => Printable} */
  addPlots(parent, host) {
    let limit = 12;
    const matches = addFilter(add(parent, "div", "", "tools"), "Filter the plots", host, () => draw(limit));
    add(parent, "p", "A point leads to its runs. Drag to zoom. A line is the law that the key names, if it names one.", "legend");
    const shelf = add(parent, "div");
    const footer = add(parent, "p", "", "more");
    /** @param {number} most */
    const draw = (most) => {
      const chosen = this.index.charts.map((chart, place) => ({ ...chart, place })).filter(({ kind, name }) => matches(() => `${kind} ${name}`));
      shelf.replaceChildren();
      let isCut = false;
      for (const kind of new Set(chosen.map((chart) => chart.kind))) {
        const own = chosen.filter((chart) => chart.kind === kind);
        add(shelf, "h3", kind);
        const grid = add(shelf, "div", "", "plots");
        for (const { name, place } of own.slice(0, most)) new PlotView(grid, this.dataOf(`chart-${place}`), name, host);
        isCut = isCut || own.length > most;
      }
      const shown = shelf.querySelectorAll("figure").length;
      footer.textContent = isCut ? `${shown} of ${counted(chosen.length, "plot")}. ` : (shown ? "" : "No plot matches.");
      if (!isCut) return;
      addButton(footer, "Show more", () => {
        draw(limit *= 3);
        /** @type {SVGElement} */ (shelf.querySelectorAll("figure > svg")[shown]).focus();
      });
    };
    draw(limit);
    return { setPrinting: (is) => draw(is ? Math.max(limit, 60) : limit) };
  }

  /** @returns {Section[]} In the order of reading. */
  sections() {
    /** @type {(ids: string[]) => Section[]} */
    const tables = (ids) => this.index.tables.filter(({ id }) => ids.includes(id)).map(({ id, latex }) => {
      /** @type {Table} */
      const table = this.dataOf(id);
      const legend = [...table.legend, ...(id === "limits" ? this.index.ties : [])];
      return { id, title: table.title, make: (body, host) => new TableView(body, { ...table, legend }, host, latex) };
    });
    /** @type {Section} */
    const plots = { id: "plots", title: "Plots", make: (body, host) => this.addPlots(body, host) };
    return [...tables(["limits", "files"]), ...(this.index.charts.length ? [plots] : []), ...tables(["instances", "each-file"])];
  }
}
