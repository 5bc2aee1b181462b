"use strict";

// Everything from a record enters the page as text, never as markup.
function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

const dataOf = (element) => JSON.parse(element.querySelector("script").textContent);
const brief = (value) => (value >= 1e6 ? value.toExponential(1).replace(/(\.0)?e\+/, "e") : String(+value.toPrecision(4)));

function makeSortable(table) {
  const heads = [...table.tHead.lastElementChild.cells];
  heads.forEach((head, column) => {
    const key = (row) => row.cells[column].dataset.rank;
    const text = (row) => row.cells[column].textContent;
    head.tabIndex = 0;
    head.onkeydown = (event) => event.key === "Enter" && head.click();
    head.onclick = () => {
      const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const body = table.tBodies[0];
      const rows = [...body.rows].sort((a, b) => {
        if (key(a) && key(b)) return sign * (key(a) - key(b));
        return !key(a) - !key(b) || sign * text(a).localeCompare(text(b));
      });
      body.replaceChildren();
      rows.forEach((row) => body.append(row));
    };
  });
}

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

function decades(low, high) {
  const first = Math.ceil(Math.log10(low));
  const last = Math.floor(Math.log10(high));
  const ticks = [];
  for (let power = first - 1; power <= last; power += Math.ceil((last - first + 1) / 9) || 1) {
    for (const v of (last - first < 2 ? [1, 2, 5] : [1]).map((step) => step * 10 ** power)) {
      if (v >= low && v <= high) ticks.push({ v, label: brief(v) });
    }
  }
  return ticks;
}

function drawChart(figure) {
  const chart = dataOf(figure);
  add(figure, "figcaption", chart.title ? `${chart.title}: ${chart.y_label}` : chart.y_label);
  const key = add(figure, "div", "", "key");
  const layers = [];
  for (const curve of chart.curves) {
    add(key, "span", `● ${curve.name}${curve.formula ? ", " + curve.formula : ""}`).style.color = curve.colour;
    const layer = (points, note, style) =>
      points && layers.push({ points, note, style: { color: curve.colour, ...style } });
    layer(curve.fitted, "", { strokeWidth: 1.3, highlightCircleSize: 0 });
    layer(curve.passes, curve.name, { strokeWidth: chart.joined ? 1.3 : 0, drawPoints: true, pointSize: 3 });
    layer(curve.overruns, `${curve.name}, over`, { strokeWidth: 0, drawPoints: true, drawPointCallback: drawCross });
  }
  const rows = new Map();
  layers.forEach(({ points }, i) => {
    for (const [x, y] of points) {
      if (!rows.has(x)) rows.set(x, [x, ...layers.map(() => null)]);
      rows.get(x)[i + 1] = y;
    }
  });
  const values = layers.flatMap(({ points }) => points.map(([, y]) => y));
  const plot = add(figure, "div", "", "plot");
  const readout = add(figure, "div", "", "key legend");
  // The library writes its labels as markup, so it is given numbers for names.
  new Dygraph(plot, [...rows.values()].sort((a, b) => a[0] - b[0]), {
    labels: ["x", ...layers.map((_, i) => `s${i}`)],
    series: Object.fromEntries(layers.map(({ style }, i) => [`s${i}`, style])),
    legend: "never",
    connectSeparatedPoints: true,
    xlabel: chart.x_label,
    xRangePad: 12,
    gridLineColor: "#d5d9dd",
    valueRange: [values.reduce((a, b) => Math.min(a, b)) / 1.6, values.reduce((a, b) => Math.max(a, b), chart.budget ?? 0) * 2],
    axes: {
      x: { logscale: chart.log_x, pixelsPerLabel: 40, axisLabelFormatter: (n) => (Number.isInteger(n) ? brief(n) : ""), ...(chart.log_x && { ticker: decades }) },
      y: { logscale: true, ticker: decades },
    },
    underlayCallback(context, area, graph) {
      if (!chart.budget) return;
      const y = graph.toDomYCoord(chart.budget);
      context.fillStyle = "#555";
      for (let x = area.x; x < area.x + area.w; x += 9) context.fillRect(x, y, 5, 1);
      context.fillText("budget", area.x + 8, y - 4);
    },
    highlightCallback(event, x) {
      const seen = layers.flatMap(({ note }, i) => {
        const y = rows.get(x)[i + 1];
        return note && y !== null ? [`${note}: ${brief(y)}`] : [];
      });
      if (seen.length) readout.textContent = `${chart.x_label} = ${x} · ${seen.join(" · ")}`;
    },
  });
}

function addFacts(parent, title, entries) {
  add(parent, "h3", title);
  const table = add(parent, "table", "", "facts");
  for (const entry of entries) {
    const row = table.insertRow();
    for (const value of entry) add(row, "td", typeof value === "object" ? JSON.stringify(value) : value);
  }
}

function showProbe(panel, record, { type, stdout, stderr, ...probe }) {
  panel.replaceChildren();
  addFacts(panel, `Probe ${probe.index}`, Object.entries(probe));
  for (const [name, text] of Object.entries({ stdout, stderr })) {
    if (!text) continue;
    add(panel, "h3", name);
    add(panel, "pre", text);
  }
  const facts = record.environments.find(({ id }) => id === probe.environment)?.facts ?? {};
  addFacts(panel, "Environment", Object.entries(facts).map(([name, fact]) =>
    [name, fact.value, fact.source + (fact.declared ? `; declared as ${fact.declared}` : "")]));
}

function showRecord(details) {
  const record = dataOf(details);
  if (record.command) add(details, "pre", record.command);
  const options = Object.entries(record.options).map(([name, values]) => `--${name} ${values.join(" ")}`);
  add(details, "p", options.join("  "), "legend");
  for (const warning of record.warnings) add(details, "p", warning, "warning");
  const table = add(add(details, "div", "", "scroll"), "table", "", "sortable probes");
  const panel = add(details, "div");
  const head = table.createTHead().insertRow();
  for (const title of ["#", "n", "outcome", "time (s)", "MiB", "why this size"]) add(head, "th", title);
  const body = table.createTBody();
  for (const probe of record.probes) {
    const row = body.insertRow();
    const mebibytes = probe.bytes && +(probe.bytes / 2 ** 20).toFixed(1);
    for (const value of [probe.index, probe.n, probe.outcome, probe.seconds, mebibytes, probe.reason]) {
      const cell = add(row, "td", value ?? "");
      if (typeof value === "number") cell.dataset.rank = value;
    }
    row.onclick = () => {
      body.querySelector(".chosen")?.classList.remove("chosen");
      row.classList.add("chosen");
      showProbe(panel, record, probe);
    };
  }
  makeSortable(table);
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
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
