// A chart whose points lead to their runs. It draws what plot/chart.hpp describes.
/* global d3, add, addButton, addLink, raised, save, widthIn */
/* exported PlotView */

/** @type {(corners: number, radius: number, turn: number) => string} */
const polygon = (corners, radius, turn) => d3.line()(Array.from({ length: corners }, (_, i) => {
  const angle = 2 * Math.PI * (i + turn) / corners;
  return [+(radius * Math.sin(angle)).toFixed(2), +(-radius * Math.cos(angle)).toFixed(2)];
})) + "Z";

/** @param {number} radius */
const ring = (radius) => `M${radius},0A${radius},${radius} 0 1 1 ${-radius},0A${radius},${radius} 0 1 1 ${radius},0`;

/** @type {Record<string, string>} */
const SHAPES = {
  circle: ring(3.6),
  square: polygon(4, 4.6, 0.5),
  triangle: polygon(3, 5, 0),
  diamond: polygon(4, 4.8, 0),
  wedge: polygon(3, 5, 0.5),
  star: "M0,-4.5V4.5M-4.5,0H4.5M-3.2,-3.2L3.2,3.2M-3.2,3.2L3.2,-3.2",
  plus: "M0,-5V5M-5,0H5",
};

/** @type {Record<string, string>} */
const OVERLAYS = { proof: ring(7.5), failed: "M-6,-6L6,6M-6,6L6,-6", at_least: "M0,0V-14M-3,-10L0,-14L3,-10" };

const LEAST_DRAG = 5;
const FONT = "12px system-ui, sans-serif";

/** @param {string} text */
const widthOf = (text) => widthIn(FONT, text);

/** @type {(text: string, room: number) => string} */
function shortened(text, room) {
  const letters = [...text];
  let brief = text;
  for (let kept = Math.min(letters.length >> 1, 60); kept > 1 && widthOf(brief) > room; --kept) {
    brief = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  }
  return brief;
}

/**
 * Black would vanish in dark mode.
 * @param {Curve} curve
 */
const inkOf = ({ colour }) => (colour === "#000000" ? "currentColor" : colour);

/** @type {(layer: Layer, outline: string, [x, y]: Spot, ink: string, isFilled?: boolean) => Layer} */
const stamp = (layer, outline, [x, y], ink, isFilled = false) => layer.append("path").attr("d", outline)
  .attr("transform", `translate(${x.toFixed(1)},${y.toFixed(1)})`).attr("stroke", ink).attr("fill", isFilled ? ink : "none");

/** @type {(layer: Layer, text: string, [x, y]: Spot, anchor?: string) => Layer} */
const write = (layer, text, [x, y], anchor = "start") => layer.append("text").text(text)
  .attr("x", x).attr("y", y).attr("dy", "0.35em").attr("text-anchor", anchor).attr("fill", "currentColor");

/**
 * Returns how far down it reaches.
 * @type {(layer: Layer, chart: Chart, width: number) => number}
 */
function drawKey(layer, { curves, meanings = [] }, width) {
  let [left, middle] = [width, -8];
  /** @type {(text: string, sample: number) => Spot} */
  const place = (text, sample) => {
    const fitted = shortened(text, width - sample - 4);
    if (left + sample + widthOf(fitted) > width) [left, middle] = [2, middle + 18];
    write(layer, fitted, [left + sample, middle]);
    const centre = left + sample / 2 - 2;
    left += sample + widthOf(fitted) + 12;
    return [centre, middle];
  };
  for (const curve of curves.filter(({ name }) => name)) {
    const spot = place([curve.name, curve.law].filter(Boolean).join(", "), curve.lines ? 30 : 16);
    if (curve.lines) stamp(layer, "M-12,0H12", spot, inkOf(curve)).attr("stroke-dasharray", curve.dashes || null);
    stamp(layer, SHAPES[curve.shape], spot, inkOf(curve), !curve.is_hollow);
  }
  for (const [symbol, meaning] of meanings) {
    const [x, y] = place(meaning, symbol in OVERLAYS ? 21 : 0);
    if (symbol in OVERLAYS) stamp(layer, OVERLAYS[symbol], [x, symbol === "at_least" ? y + 7 : y], "currentColor");
  }
  return middle + 18;
}

/**
 * It has no tick where a point's place is not its value, as in the strip.
 * @type {(axis: Axis, ends: number[], strip: Chart["strip"]) => Axis}
 */
function narrowed(axis, ends, strip) {
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  let [first, last] = [low, Math.min(high, axis.scale_end ?? high)];
  if (strip && strip.end > strip.edge) last = Math.min(last, strip.edge);
  if (strip && strip.end < strip.edge) first = Math.max(first, strip.edge);
  const kept = (axis.ticks || []).filter(({ at }) => at >= low && at <= high);
  const fresh = (first < last ? d3.ticks(first, last, 4) : []).filter((at) => !axis.is_whole || Number.isInteger(at))
    .map((at) => ({ at, label: String(+at.toPrecision(15)) }));
  return { ...axis, low, high, ticks: kept.length > 2 || kept.length > fresh.length ? kept : fresh };
}

class PlotView {
  /**
   * @param {Element} parent It must be in the document, so that the plot can be measured.
   * @param {Chart} chart
   * @param {string} name
   * @param {Host} host
   */
  constructor(parent, chart, name, host) {
    this.chart = chart;
    this.host = host;
    const figure = add(parent, "figure");
    const caption = add(figure, "figcaption");
    add(caption, "span", name);
    this.resetter = addButton(caption, "Zoom out", () => this.draw());
    addButton(caption, "Save SVG", () => save(`${host.name}-${name}`, "svg", this.file()));
    this.svg = d3.select(figure).append("svg").attr("tabindex", 0).attr("role", "application")
      .attr("aria-label", `${name}. Arrow keys choose a point, and Enter opens its runs.`).attr("font-size", 12)
      .attr("font-family", "system-ui, sans-serif").attr("stroke-width", 1.2);
    this.readout = add(figure, "p", "", "readout");
    this.readout.setAttribute("aria-live", "polite");
    this.width = Math.max(figure.clientWidth, 280);
    /** @type {{ spot: Spot, point: Point, curve: Curve }[]} */
    this.targets = [];
    this.chosen = -1;
    this.body = this.svg.append("g");
    this.cursor = this.body;
    this.draw();
    const node = this.svg.node();
    node.addEventListener("pointermove", (event) => this.choose(this.nearest(event)));
    node.addEventListener("click", (event) => this.open(this.nearest(event)));
    node.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {Axis[]} [zoomed] */
  draw(zoomed) {
    const [across, up] = zoomed || [this.chart.x, this.chart.y];
    const { width } = this;
    this.resetter.hidden = !zoomed;
    this.body.remove();
    const body = this.body = this.svg.append("g");
    const top = drawKey(body, this.chart, width);
    const left = 34 + Math.max(0, ...(up.ticks || []).map(({ label }) => widthOf(raised(label))));
    const height = Math.min(this.chart.is_square ? width - left - 16 : 0.6 * width, 320);
    const [right, bottom] = [this.chart.is_square ? left + height : width - 24, top + height];
    this.svg.attr("viewBox", `0 0 ${width} ${bottom + 42}`);
    /** @type {(axis: Axis, from: number, to: number) => Scale} */
    const scaleOf = (axis, from, to) => (axis.is_log ? d3.scaleLog() : d3.scaleLinear()).domain([axis.low, axis.high]).range([from, to]);
    const [x, y] = [scaleOf(across, left, right), scaleOf(up, bottom, top)];
    // A nested picture clips what a zoom leaves outside.
    const inside = body.append("svg").attr("x", left).attr("y", top).attr("width", right - left).attr("height", height)
      .attr("viewBox", `${left} ${top} ${right - left} ${height}`);
    /** @type {(spots: Spot[]) => Layer} */
    const trace = (spots) => inside.append("path").attr("fill", "none").attr("d", d3.line()(spots.map(([a, b]) => [x(a), y(b)])));
    this.drawBackground(inside, trace, across, up, [left, y]);
    this.drawAxis(body.append("g").attr("transform", `translate(0,${bottom})`), d3.axisBottom(x), across);
    this.drawAxis(body.append("g").attr("transform", `translate(${left},0)`), d3.axisLeft(y), up);
    write(body, shortened(across.label, right - left), [(left + right) / 2, bottom + 32], "middle");
    write(body, shortened(up.label, height), [-(top + bottom) / 2, 9], "middle").attr("transform", "rotate(-90)");
    this.targets = this.chart.curves.flatMap((curve) => (curve.points || []).map((point) =>
      ({ curve, point, spot: /** @type {Spot} */ ([x(point.x), y(point.y)]) })))
      .filter(({ spot: [a, b] }) => a >= left - 1 && a <= right + 1 && b >= top - 1 && b <= bottom + 1);
    this.chart.curves.forEach((curve) => this.drawLines(curve, trace));
    this.drawPoints(body.append("g"));
    this.cursor = body.append("path").attr("class", "cursor").attr("fill", "none");
    this.addBrush([[left, top], [right, bottom]], [across, up], [x, y]);
    this.choose(-1);
  }

  /**
   * A drag zooms each axis that it goes along. One that goes nowhere was meant as a click.
   * @type {(extent: Spot[], axes: Axis[], scales: Scale[]) => void}
   */
  addBrush(extent, axes, scales) {
    /** @type {[Spot, Spot] | undefined} D3 forgets a flat selection before the end. */
    let corners;
    const layer = this.body.append("g").attr("class", "brush");
    layer.call(d3.brush().touchable(false).extent(extent).on("brush", () => { corners = d3.event.selection; }).on("end", () => {
      if (!corners) return;
      const [from, to] = corners;
      const zoomed = axes.map((axis, i) =>
        (to[i] - from[i] < LEAST_DRAG ? axis : narrowed(axis, [from[i], to[i]].map(scales[i].invert), i ? this.chart.strip : undefined)));
      if (zoomed.some((axis, i) => axis !== axes[i])) return this.draw(zoomed);
      this.draw(this.resetter.hidden ? undefined : axes);
      this.open(this.nearest(d3.event.sourceEvent));
    }));
  }

  /** @type {(layer: Layer, drawer: AxisDrawer, axis: Axis) => void} */
  drawAxis(layer, drawer, { ticks = [] }) {
    layer.call(drawer.tickValues(ticks.map(({ at }) => at)).tickFormat((_, i) => raised(ticks[i].label)).tickSizeOuter(0))
      .attr("font-size", null).attr("font-family", null).attr("stroke-width", 1).attr("class", "axis");
  }

  /** @type {(layer: Layer, trace: (spots: Spot[]) => Layer, across: Axis, up: Axis, place: [number, Scale]) => void} */
  drawBackground(layer, trace, across, up, [left, y]) {
    /** @type {(at: number) => Spot[]} */
    const level = (at) => [[across.low, at], [across.high, at]];
    /** @type {Spot[][]} */
    const grid = [...(across.ticks || []).map(({ at }) => /** @type {Spot[]} */ ([[at, up.low], [at, up.high]])),
      ...(up.ticks || []).map(({ at }) => level(at))];
    for (const line of grid) trace(line).attr("stroke", "currentColor").attr("opacity", 0.1);
    const { strip, guides = [], lanes = [] } = this.chart;
    for (const { kind, low, high } of lanes) {
      const [from, to] = [Math.max(low, across.low), Math.min(high, across.scale_end ?? across.high)];
      /** @type {Spot[]} */
      const corners = [[from, up.low], [from, up.high], [to, up.high], [to, up.low]];
      if (from <= to) trace(corners.slice(0, low === high ? 2 : 4)).attr("class", `lane ${kind}`);
    }
    if (strip) {
      trace([...level(strip.edge), ...level(strip.end).reverse()]).attr("fill", "currentColor").attr("opacity", 0.07);
      write(layer, strip.label || "", [left + 6, y(strip.label_at)]).attr("opacity", 0.75);
    }
    for (const guide of strip ? [...guides, level(strip.edge)] : guides) {
      trace(guide).attr("stroke", "currentColor").attr("stroke-dasharray", "4,4").attr("opacity", 0.6);
    }
  }

  /** @type {(curve: Curve, trace: (spots: Spot[]) => Layer) => void} */
  drawLines(curve, trace) {
    const { band, intervals = [], lines = [] } = curve;
    if (band) {
      /** @type {(side: 1 | 2) => Spot[]} */
      const edge = (side) => band.map((extent) => [extent[0], extent[side]]);
      trace([...edge(1), ...edge(2).reverse()]).attr("fill", inkOf(curve)).attr("opacity", 0.16);
    }
    for (const [x, low, high] of intervals) trace([[x, low], [x, high]]).attr("stroke", inkOf(curve));
    for (const line of lines) trace(line).attr("stroke", inkOf(curve)).attr("stroke-dasharray", curve.dashes || null);
  }

  /** @param {Layer} layer */
  drawPoints(layer) {
    const drawn = new Set();
    for (const { spot, point, curve } of this.targets) {
      // Of a tool's marks on one spot, one is enough.
      const look = `${curve.name} ${point.mark} ${point.is_proof} ${spot.map(Math.round)}`;
      if (point.mark === "unseen" || drawn.has(look)) continue;
      drawn.add(look);
      const mark = stamp(layer, SHAPES[curve.shape], spot, inkOf(curve), !curve.is_hollow).attr("class", "point");
      if (point.mark === "faint") mark.attr("transform", `translate(${spot}) scale(0.5)`).attr("opacity", 0.7);
      if (point.is_proof) stamp(layer, OVERLAYS.proof, spot, "currentColor").attr("stroke-width", 0.8);
      if (point.mark in OVERLAYS) stamp(layer, OVERLAYS[point.mark], spot, point.mark === "failed" ? "currentColor" : inkOf(curve));
      if (point.tag) write(layer, raised(point.tag), [spot[0] - 9, spot[1]], "end").attr("font-size", 11);
    }
  }

  /** @param {MouseEvent} event */
  nearest(event) {
    const [x, y] = d3.clientPoint(this.svg.node(), event);
    let [best, distance] = [-1, 18];
    this.targets.forEach(({ spot }, i) => {
      const own = Math.hypot(spot[0] - x, spot[1] - y);
      if (own < distance) [best, distance] = [i, own];
    });
    return best;
  }

  /** @param {number} place Or -1. */
  choose(place) {
    const target = this.targets[place];
    this.chosen = place;
    this.svg.node().classList.toggle("pointing", !!target);
    this.cursor.attr("d", target ? ring(10) : null).attr("transform", target ? `translate(${target.spot})` : null);
    this.readout.replaceChildren();
    if (!target) return;
    const text = [target.curve.name, target.point.says].filter(Boolean).join(", ");
    addLink(this.readout, text, this.host.addressOf(target.point.link)).tabIndex = -1;
  }

  /** @param {number} place */
  open(place) {
    if (this.targets[place]) location.assign(this.host.addressOf(this.targets[place].point.link));
  }

  /** @param {KeyboardEvent} event Left and right go along a curve, and up and down to another. */
  press(event) {
    const { targets, chosen } = this;
    const starts = targets.flatMap(({ curve }, i) => (i === 0 || curve !== targets[i - 1].curve ? [i] : []));
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowRight: () => this.choose((chosen + 1) % targets.length),
      ArrowLeft: () => this.choose((chosen > 0 ? chosen : targets.length) - 1),
      ArrowDown: () => this.choose(starts.find((start) => start > chosen) || 0),
      ArrowUp: () => this.choose(starts.filter((start) => start < chosen).pop() || 0),
      Enter: () => this.open(chosen),
    };
    if (!(event.key in actions) || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** Black on white, whatever the page's colours. */
  file() {
    const copy = /** @type {SVGElement} */ (this.svg.node().cloneNode(true));
    copy.querySelectorAll(".brush, .cursor, .lane").forEach((part) => part.remove());
    for (const name of ["tabindex", "role", "aria-label", "class"]) copy.removeAttribute(name);
    copy.setAttribute("style", "color: #000; background: #fff");
    return new XMLSerializer().serializeToString(copy);
  }
}
