// What the components are given. report/page_data.cpp and report/page.cpp write it.

interface Entry {
  text?: string;
  is_number?: boolean;
  is_formula?: boolean;
  rank?: number;
  is_best?: boolean;
  sign?: string;
  aside?: string;
  /** Letters of footnotes. */
  marks?: string;
  link?: string;
  /** A class for its cell. */
  tone?: string;
}

interface Row {
  labels: Entry[];
  /** Each has an entry for every measure, or one that spans them. */
  groups: Entry[][];
  is_chosen?: boolean;
}

interface Table {
  title: string;
  label_titles: string[];
  group_title: string;
  groups: Entry[];
  measures: string[];
  rows: Row[];
  legend: string[];
  footnotes: [letter: string, note: string][];
}

/** What a component needs of the page that it is on. */
interface Host {
  /** For the names of saved files. */
  name: string;
  addressOf(link: string): string;
  /** The component's own part of the address, such as its filter. */
  state: URLSearchParams;
  stateChanged(): void;
}

type Spot = [x: number, y: number];
type Extent = [x: number, low: number, high: number];

interface Point {
  x: number;
  y: number;
  mark: "plain" | "faint" | "unseen" | "at_least" | "over" | "failed";
  is_proof?: boolean;
  says: string;
  link: string;
  tag?: string;
}

interface Curve {
  name?: string;
  colour: string;
  shape: string;
  is_hollow: boolean;
  dashes?: string;
  law?: string;
  points?: Point[];
  lines?: Spot[][];
  band?: Extent[];
  intervals?: Extent[];
}

interface Axis {
  label: string;
  is_log: boolean;
  is_whole: boolean;
  /** What stands beyond this is not at its value. */
  scale_end?: number;
  low: number;
  high: number;
  ticks?: { at: number; label: string }[];
}

interface Chart {
  title?: string;
  x: Axis;
  y: Axis;
  curves: Curve[];
  strip?: { label?: string; edge: number; end: number; label_at: number };
  guides?: Spot[][];
  meanings?: [symbol: string, meaning: string][];
  is_square: boolean;
  /** Of a search that is under way: stretches of sizes, or single ones. */
  lanes?: { kind: "bracket" | "belief" | "flight" | "suggested"; low: number; high: number }[];
}

/** As in the journal. Integers from 2^53 on are strings. */
interface Probe {
  started_at?: string;
  index: number;
  n: number | string;
  outcome: string;
  seed?: string;
  file?: string;
  seconds?: number;
  bytes?: number;
  reason?: string;
  metrics?: Record<string, number | string>;
  environment?: string;
  command?: string;
  stdout?: string;
  stderr?: string;
}

interface Runs {
  jobs: { name: string; options: Record<string, string[]>; common: Probe; probes: Partial<Probe>[] }[];
  /** The sizes that the limit rests on. */
  proof: string[];
}

interface Output {
  line?: string;
  stdout?: string;
  stderr?: string;
}

interface RunSource {
  environmentOf(id: string): Environment | undefined;
  /** Where the runs come without it. */
  outputOf?(job: string, probe: number): Promise<Output>;
}

interface Printable {
  setPrinting(is: boolean): void;
}

interface Section {
  id: string;
  title: string;
  make(body: Element, host: Host): Printable;
}

interface Environment {
  facts?: Record<string, { value: number | string; source: string; declared?: string }>;
}

interface Job {
  series: number;
  name: string;
  state: "queued" | "running" | "stopped" | "finished" | "failed" | "error";
  reason: string;
  probes: number;
  spent: number;
}

interface Index {
  name: string;
  made?: [first: string, last: string];
  spent: string;
  findings: string[];
  conditions: string[];
  caveats: string[];
  ties: string[];
  warnings: { text: string; series: number[] }[];
  series: { model: string; tool: string }[];
  jobs: Job[];
  tables: { id: string; latex?: string }[];
  charts: { kind: string; name: string }[];
}

// The part of D3 that is used.

interface Scale {
  (value: number): number;
  invert(pixel: number): number;
  domain(ends: number[]): Scale;
  range(ends: number[]): Scale;
}

interface Layer {
  append(tag: string): Layer;
  attr(name: string, value: string | number | null): Layer;
  text(text: string): Layer;
  call(action: (layer: Layer) => void): Layer;
  remove(): Layer;
  node(): SVGElement;
}

interface AxisDrawer {
  (layer: Layer): void;
  tickValues(values: number[]): AxisDrawer;
  tickFormat(format: (value: number, place: number) => string): AxisDrawer;
  tickSizeOuter(size: number): AxisDrawer;
}

interface Brush {
  (layer: Layer): void;
  extent(corners: Spot[]): Brush;
  touchable(is: boolean): Brush;
  on(event: "brush" | "end", action: () => void): Brush;
}

declare const d3: {
  select(element: Element): Layer;
  scaleLinear(): Scale;
  scaleLog(): Scale;
  ticks(low: number, high: number, count: number): number[];
  axisBottom(scale: Scale): AxisDrawer;
  axisLeft(scale: Scale): AxisDrawer;
  line(): (spots: Spot[]) => string;
  brush(): Brush;
  event: { selection: [Spot, Spot]; sourceEvent: MouseEvent };
  clientPoint(container: Element, event: MouseEvent): Spot;
  csvFormatRows(rows: string[][]): string;
};
