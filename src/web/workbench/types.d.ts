// What the server answers. The *_calls.cpp and series_data.cpp above write it.

/** A key of a study file, from the table of options. */
interface Key {
  key: string;
  group: string;
  help: string;
  label: string;
  is_flag: boolean;
  has_lines: boolean;
  choices: string[];
}

interface Setting {
  folder: string;
  has_slurm: boolean;
  keys: Key[];
  report_keys: Key[];
  outputs: { name: string; about: string }[];
}

interface Square {
  searches: boolean;
  instances?: string[];
  runs_files?: boolean;
}

interface Mistake {
  problem: string;
  line: number;
  section?: string[];
  key?: string;
}

interface Review {
  text: string;
  jobs: number;
  worst?: number;
  /** Names in braces that nothing fills. */
  strays: string[];
  /** The keys of one's own that placeholders ask for. */
  asked: Record<string, string[]>;
  sections?: [section: string[], fields: Record<string, string>][];
  board?: { tools: string[]; models: string[]; rows: Square[][] };
  mistake?: Mistake;
}

type Change =
  | { kind: "field"; section: string[]; key: string; text: string }
  | { kind: "square"; row: number; column: number; square: Square }
  | { kind: "add" | "remove"; section: string[] }
  | { kind: "rename"; section: string[]; name: string };

/** A tool, a model, or with both a cell. The one row of a study without models is "". */
interface Chosen {
  tool?: string;
  model?: string;
}

interface Wish {
  record: string;
  file?: string;
  venue?: string;
  at_once?: string;
  only?: string;
  redo?: string;
  job?: string;
  size?: string;
}

interface Proposal {
  line: string;
  orders: { name: string; text: string }[];
  jobs: number;
  worst?: number;
  caution: string;
  digest: string;
}

interface ArchivedRecord {
  name: string;
  error?: string;
  study?: string;
  tools?: string[];
  models?: string[];
  notes?: string[];
  commands?: string[];
  states?: Record<string, number>;
  caveats?: number;
  is_active?: boolean;
  slurm_trouble?: string;
  changed?: string;
  detail?: string;
}

interface JobLine {
  name: string;
  tool: string;
  model: string;
  kind: string;
  state: Job["state"] | "pending";
  detail: string;
  warnings: string[];
  node: string;
  probes: number;
  spent: number;
  worst?: number;
  limit?: number;
  revision: number;
  flights: { subject: string; node: string; since: string }[];
}

interface Standing {
  revision: number;
  /** Otherwise it has only the lines that changed. */
  is_whole: boolean;
  lines: JobLine[];
  mark: string;
  is_study: boolean;
  file: string;
  uses_slurm: boolean;
  awaits_slurm: boolean;
  slurm_trouble: string;
  has_agreement: boolean;
  is_active: boolean;
  names_slurm: boolean;
  has_refused: boolean;
  /** Of the commands that this server started. */
  messages: string;
}

interface Advice {
  job: string;
  reason: string;
  is_random: boolean;
  largest?: string;
  over?: string;
  suggested?: string;
  estimate?: string;
  low?: string;
  high?: string;
}

type Nothing = Record<string, never>;
type OfCell = { file: string; text: string; tool: string; model: string };
type OfSeries = { record: string; tool: string; model: string };

/** For each call, what it is given and what it answers. One that is told what is `known` waits for news, and may answer null. */
interface Calls {
  setting: [Nothing, Setting];
  open: [{ file: string; known?: string }, { text: string; version: string } | null];
  save: [{ file: string; text: string; version: string }, { version?: string }];
  revise: [{ file: string; text: string; change?: Change }, Review];
  preview: [OfCell, { order: string; instance: string }];
  /** Answers its id. */
  try: [OfCell & { size: string }, string];
  untry: [{ id: string }, Nothing];
  tried: [{ id: string }, { outcome?: string; facts: string[]; lines: string[][] }];
  metric: [{ id: string; line: number; piece: number }, { name: string; pattern: string; value: string }];
  propose: [Wish, Proposal];
  launch: [Wish & { digest: string }, Nothing];
  stop: [{ record: string; job?: string }, Nothing];
  archive: [{ known?: string }, { studies: string[]; records: ArchivedRecord[]; is_cut_short: boolean; mark: string } | null];
  watch: [{ record: string; since: number; known?: string }, Standing | null];
  disputes: [{ record: string; model?: string }, string[]];
  series: [OfSeries, { runs: Runs; environments: Record<string, Environment>; warnings: string[]; charts: Chart[]; advice?: Advice }];
  cost: [{ record: string; job: string; size: string }, string];
  output: [{ record: string; job: string; probe: number }, Output];
  overview: [{ record: string }, Record<string, unknown>];
  outputs: [{ record: string }, { files: string[]; columns: string; width: string }];
  compare: [{ before: string; after: string }, { holds: boolean; conclusion: string; pairs: { name: string; holds: boolean; rows: string[][] }[] }];
}

/** What a screen is given. */
interface Visit {
  page: HTMLElement;
  state: URLSearchParams;
  setting: Setting;
  /** Aborted when the user goes elsewhere. */
  signal: AbortSignal;
}
