/* eslint-env browser, es2017 */
/* global Dygraph */
"use strict";

/**
 * Everything from a record enters the page as text, never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

/** @param {Element} element */
const dataOf = (element) => JSON.parse(element.getElementsByTagName("script")[0].text);

/** @param {string} text */
const asMarkup = (text) => add(document.createElement("div"), "span", text).innerHTML;

/** @param {number} value */
function brief(value) {
  const rounded = +value.toPrecision(4);
  const plain = value === 0 || (value >= 1e-3 && value < 1e6);
  return plain ? String(rounded) : rounded.toExponential().replace("e+", "e");
}

/**
 * @param {HTMLElement} control
 * @param {() => void} action For a click, Enter or the space bar. Other keys keep their meaning.
 */
function onActivate(control, action) {
  control.tabIndex = 0;
  control.addEventListener("click", action);
  control.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  });
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  const heads = [.../** @type {NodeListOf<HTMLElement>} */ (table.querySelectorAll("thead tr:last-child th"))];
  heads.forEach((head, column) => onActivate(head, () => {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    heads.forEach((other) => other.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const body = table.tBodies[0];
    const rows = [...body.rows].sort((above, below) => {
      const [a, b] = [above.cells[column], below.cells[column]];
      if (a.dataset.rank && b.dataset.rank) return sign * (+a.dataset.rank - +b.dataset.rank);
      return +!a.dataset.rank - +!b.dataset.rank || sign * (a.textContent || "").localeCompare(b.textContent || "");
    });
    body.replaceChildren();
    rows.forEach((row) => body.append(row));
  }));
}

/** @type {Mark} */
function drawCross(graph, name, context, x, y, colour) {
  context.beginPath();
  context.strokeStyle = colour;
  context.lineWidth = 2;
  for (const side of [-4, 4]) {
    context.moveTo(x - 4, y + side);
    context.lineTo(x + 4, y - side);
  }
  context.stroke();
}

/** @type {Mark} */
function drawRing(graph, name, context, x, y, colour) {
  context.beginPath();
  context.strokeStyle = colour;
  context.lineWidth = 1.5;
  context.arc(x, y, 3.5, 0, 2 * Math.PI);
  context.stroke();
}

/**
 * About `count` round values, evenly spaced and at least `finest` apart.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
function evenTicks(low, high, count, finest = 0) {
  const rough = Math.max((high - low) / count, finest);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) || 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: count + 1 }, (_, i) => (first + i) * step).filter((v) => v <= high);
}

/**
 * Round values for a logarithmic axis.
 * @param {number} low
 * @param {number} high
 */
function logTicks(low, high) {
  if (high < 5 * low) return evenTicks(low, high, 5);
  const first = Math.ceil(Math.log10(low));
  const last = Math.floor(Math.log10(high));
  const stride = Math.ceil((last - first + 1) / 9) || 1;
  const ticks = [];
  for (let power = stride > 1 ? first : first - 1; power <= last; power += stride) {
    ticks.push(...(last - first < 2 ? [1, 2, 5] : [1]).map((step) => step * Number(`1e${power}`)));
  }
  return ticks.filter((v) => v >= low && v <= high);
}

/**
 * The library pads a logarithmic x axis by a linear amount, which takes it below zero and leaves
 * the plot empty. So it is given the logarithms, on a plain axis.
 * @param {Chart} chart
 */
function sizeAxis({ log_x: logarithmic, whole_x: whole }) {
  /** @param {number} n */
  const place = (n) => (logarithmic ? Math.log10(n) : n);
  /** @type {(low: number, high: number) => Tick[]} */
  const ticker = (low, high) => {
    const sizes = logarithmic ? logTicks(10 ** low, 10 ** high) : evenTicks(low, high, high < 1e4 ? 8 : 4, whole ? 1 : 0);
    if (!whole) return sizes.map((n) => ({ v: place(n), label: brief(n) }));
    const exact = sizes.every((n) => Math.abs(+brief(n) - n) <= n * 1e-15);
    return sizes.filter(Number.isInteger).map((n) => ({ v: place(n), label: exact ? brief(n) : String(n) }));
  };
  return { place, ticker };
}

/** @param {Chart} chart */
function layersOf(chart) {
  return chart.curves.flatMap(({ name = "", colour, fitted, passes, rare_passes, overruns }) => {
    /** @type {(points: Point[] | undefined, note: string, style: object) => { points: Point[], note: string, style: object }[]} */
    const layer = (points, note, style) => (points ? [{ points, note, style: { color: colour, ...style } }] : []);
    const marks = { strokeWidth: 0, drawPoints: true, pointSize: 3 };
    return [
      ...layer(fitted, "", { strokeWidth: 1.3, highlightCircleSize: 0 }),
      ...layer(passes, name, { ...marks, strokeWidth: chart.joined ? 1.3 : 0 }),
      ...layer(rare_passes, `${name}, ${chart.hollow_means}`, { ...marks, drawPointCallback: drawRing }),
      ...layer(overruns, `${name}, over`, { ...marks, drawPointCallback: drawCross }),
    ];
  });
}

/** @param {Element} figure */
function drawChart(figure) {
  /** @type {Chart} */
  const chart = dataOf(figure);
  add(figure, "figcaption", chart.title ? `${chart.title}: ${chart.y_label}` : chart.y_label);
  const key = add(figure, "div", "", "key");
  for (const { name = "", formula, colour } of chart.curves) {
    add(key, "span", `● ${name}${formula ? ", " + formula : ""}`).style.color = colour;
  }
  const layers = layersOf(chart);
  const { place, ticker } = sizeAxis(chart);
  /** @type {Map<number, { n: number, values: (number | null)[] }>} */
  const columns = new Map();
  layers.forEach(({ points, note }, i) => {
    // The library has one value for each x, so further runs of a size stand a hair to its right.
    const seen = new Map();
    for (const [n, y] of points) {
      const earlier = seen.get(n) || 0;
      seen.set(n, earlier + 1);
      const x = place(n) + earlier * 1e-12 * Math.max(1, Math.abs(place(n)));
      const column = columns.get(x) || { n, values: layers.map(() => null) };
      column.values[i] = y;
      if (note) column.n = n;
      columns.set(x, column);
    }
  });
  const sorted = [...columns].sort((a, b) => a[0] - b[0]);
  const values = layers.flatMap(({ points }) => points.map(([, y]) => y));
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b), chart.budget || 0)];
  const [left, right] = [sorted[0][0], sorted[sorted.length - 1][0]];
  const rows = sorted.map(([x, column]) => [x, ...column.values]);
  // Blank rows give the axis a width even where there is one size.
  if (left === right) {
    const margin = Math.max(1, left / 100);
    rows.unshift([left - margin, ...layers.map(() => null)]);
    rows.push([right + margin, ...layers.map(() => null)]);
  }
  const plot = add(figure, "div", "", "plot");
  const readout = add(figure, "div", "", "key legend");
  /** @type {(low: number, high: number) => Tick[]} */
  const costTicker = (low, high) => (chart.log_y ? logTicks(low, high) : evenTicks(low, high, 6, 1)).map((v) => ({ v, label: brief(v) }));
  // The library writes its labels as markup, so it is given numbers for names.
  new Dygraph(plot, rows, {
    labels: ["x", ...layers.map((_, i) => `s${i}`)],
    series: Object.fromEntries(layers.map(({ style }, i) => [`s${i}`, style])),
    legend: "never",
    connectSeparatedPoints: true,
    xlabel: asMarkup(chart.x_label),
    xRangePad: 12,
    rightGap: 34,
    gridLineColor: "#d5d9dd",
    valueRange: chart.log_y ? [least / 1.6, most * 2] : [0, most * 1.3 + 1],
    axes: { x: { ticker, axisLabelWidth: 90 }, y: { logscale: chart.log_y, ticker: costTicker } },
    underlayCallback(context, area, graph) {
      /** @type {(from: Point, to: Point, colour: string) => void} */
      const line = (from, to, colour) => {
        context.beginPath();
        context.strokeStyle = colour;
        for (const [x, y] of [from, to]) context.lineTo(graph.toDomXCoord(place(x)), graph.toDomYCoord(y));
        context.stroke();
      };
      if (chart.diagonal) line([least, least], [most, most], "#555");
      for (const { intervals = [], colour } of chart.curves) {
        for (const [x, low, high] of intervals) line([x, low], [x, high], colour);
      }
      if (!chart.budget) return;
      const y = graph.toDomYCoord(chart.budget);
      context.fillStyle = "#555";
      for (let x = area.x; x < area.x + area.w; x += 9) context.fillRect(x, y, 5, 1);
      context.fillText("budget", area.x + 8, y - 4);
    },
    highlightCallback(event, x) {
      const column = columns.get(x);
      if (!column) return;
      const seen = layers.flatMap(({ note }, i) => {
        const y = column.values[i];
        return note && y !== null ? [`${note}: ${brief(y)}`] : [];
      });
      if (seen.length) readout.textContent = `${chart.x_label} = ${column.n} · ${seen.join(" · ")}`;
    },
  });
}

/**
 * @param {Element} parent
 * @param {string} title
 * @param {unknown[][]} entries
 */
function addFacts(parent, title, entries) {
  add(parent, "h3", title);
  const table = add(parent, "table", "", "facts");
  for (const entry of entries) {
    const row = table.insertRow();
    for (const value of entry) add(row, "td", typeof value === "object" ? JSON.stringify(value) : String(value));
  }
}

/**
 * @param {Element} panel
 * @param {RecordDetails} record
 * @param {Probe} probe
 */
function showProbe(panel, record, { stdout, stderr, ...probe }) {
  panel.replaceChildren();
  addFacts(panel, `Probe ${probe.index}`, Object.entries(probe).filter(([name]) => name !== "type"));
  for (const [name, text] of Object.entries({ stdout, stderr })) {
    if (!text) continue;
    add(panel, "h3", name);
    add(panel, "pre", text);
  }
  const environment = record.environments.find(({ id }) => id === probe.environment);
  addFacts(panel, "Environment", Object.entries((environment && environment.facts) || {}).map(([name, fact]) =>
    [name, fact.value, fact.source + (fact.declared ? `; declared as ${fact.declared}` : "")]));
}

/**
 * @param {HTMLTableRowElement} row
 * @param {number | undefined} value
 * @param {(value: number) => string} format
 */
function addNumber(row, value, format = String) {
  const cell = add(row, "td", value === undefined ? "" : format(value));
  if (value !== undefined) cell.dataset.rank = String(value);
}

/** @param {Element} details */
function showRecord(details) {
  /** @type {RecordDetails} */
  const record = dataOf(details);
  if (record.command) add(details, "pre", record.command);
  const options = Object.entries(record.options).map(([name, values]) => `--${name} ${values.join(" ")}`);
  add(details, "p", options.join("  "), "legend");
  const table = add(add(details, "div", "", "scroll"), "table", "", "sortable probes");
  const panel = add(details, "div");
  const head = table.createTHead().insertRow();
  for (const title of ["#", record.options.files ? "file" : "n", "outcome", "time (s)", "MiB", "why this size"]) add(head, "th", title);
  const body = table.createTBody();
  for (const probe of record.probes) {
    const row = body.insertRow();
    addNumber(row, probe.index);
    if (probe.file) add(row, "td", probe.file);
    else addNumber(row, probe.n);
    add(row, "td", probe.outcome);
    addNumber(row, probe.seconds, brief);
    addNumber(row, probe.bytes, (bytes) => brief(bytes / 2 ** 20));
    add(row, "td", probe.reason);
    onActivate(row, () => {
      body.querySelectorAll(".chosen").forEach((other) => other.classList.remove("chosen"));
      row.classList.add("chosen");
      showProbe(panel, record, probe);
    });
  }
  makeSortable(table);
}

document.querySelectorAll("table").forEach(makeSortable);
for (const details of document.querySelectorAll("details.record")) {
  details.addEventListener("toggle", () => showRecord(details), { once: true });
}

// A large study has thousands of charts: all but the first are drawn as they come into view.
const watcher = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) {
    if (!isIntersecting) continue;
    watcher.unobserve(target);
    drawChart(target);
  }
}, { rootMargin: "600px" });
document.querySelectorAll("figure").forEach((figure, i) => (i < 16 ? drawChart(figure) : watcher.observe(figure)));
