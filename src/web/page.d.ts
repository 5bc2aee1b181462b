// The types of page.js: what page.cpp puts in the page, and as much of dygraphs as is used.

type Point = [number, number];

interface Curve {
  name?: string;
  colour: string;
  formula?: string;
  passes?: Point[];
  rare_passes?: Point[];
  overruns?: Point[];
  fitted?: Point[];
  intervals?: [number, number, number][];
}

interface Chart {
  title?: string;
  x_label: string;
  y_label: string;
  log_x: boolean;
  log_y: boolean;
  whole_x: boolean;
  diagonal: boolean;
  hollow_means: string;
  joined: boolean;
  budget?: number;
  curves: Curve[];
}

interface Probe {
  index: number;
  n: number;
  file?: string;
  outcome: string;
  seconds?: number;
  bytes?: number;
  reason?: string;
  environment?: string;
  stdout?: string;
  stderr?: string;
}

interface Fact {
  value: string | number;
  source: string;
  declared?: string;
}

interface RecordDetails {
  command: string;
  options: Record<string, string[]>;
  probes: Probe[];
  environments: { id: string; facts?: Record<string, Fact> }[];
}

type Mark = (graph: Dygraph, name: string, context: CanvasRenderingContext2D, x: number, y: number, colour: string) => void;

interface Tick {
  v: number;
  label: string;
}

interface DygraphOptions {
  underlayCallback(context: CanvasRenderingContext2D, area: { x: number; w: number }, graph: Dygraph): void;
  highlightCallback(event: MouseEvent, x: number): void;
  [option: string]: unknown;
}

declare class Dygraph {
  constructor(parent: HTMLElement, rows: (number | null)[][], options: DygraphOptions);
  toDomXCoord(x: number): number;
  toDomYCoord(y: number): number;
}
