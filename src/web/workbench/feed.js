// How a record's jobs stand, kept up to date.
/* global call, serverTime */
/* exported Feed */

class Feed {
  /** @param {string} record */
  constructor(record) {
    this.record = record;
    /** @type {Map<string, JobLine>} In the order of the plan. */
    this.byName = new Map();
    /** @type {Standing} */
    this.standing = { revision: 0, is_whole: true, lines: [], mark: "", is_study: false, file: "", uses_slurm: false, names_slurm: false,
      awaits_slurm: false, slurm_trouble: "", has_agreement: false, is_active: false, has_refused: false, messages: "" };
  }

  get lines() {
    return [...this.byName.values()];
  }

  /** @type {(signal: AbortSignal, waits: boolean) => Promise<void>} */
  async refresh(signal, waits) {
    const { revision: since, mark } = this.standing;
    const latest = await call("watch", { record: this.record, since, known: waits ? mark : "" }, signal);
    if (!latest) return;
    this.standing = latest;
    if (this.standing.is_whole) this.byName.clear();
    for (const line of this.standing.lines) this.byName.set(line.name, line);
  }

  /** @param {JobLine["flights"][0]} flight By the server's clock, as the browser's may be another. */
  secondsOf({ since, node }) {
    return node ? Math.max(0, serverTime() - Date.parse(since)) / 1000 : 0;
  }

  /**
   * The machine time that is left at worst, and the wait if the jobs go as the finished ones of their kind did.
   * @returns {{ worst?: number, likely?: number }}
   */
  timeLeft() {
    const { lines } = this;
    const open = lines.filter(({ state }) => ["running", "pending", "queued", "stopped"].includes(state));
    if (!open.length || open.some(({ worst }) => worst === undefined)) return {};
    /** @type {(some: JobLine[], amountOf: (line: JobLine) => number) => number} */
    const sum = (some, amountOf) => some.reduce((total, line) => total + amountOf(line), 0);
    /** @type {Record<string, number>} */
    const shares = {};
    for (const kind of new Set(open.map((line) => line.kind))) {
      const done = lines.filter((line) => line.kind === kind && line.state === "finished" && line.worst);
      shares[kind] = sum(done, ({ spent }) => spent) / sum(done, ({ worst = 0 }) => worst);
    }
    /** @type {(line: JobLine, share: number) => number} A run that is in flight may yet take all of its limit. */
    const left = ({ worst = 0, spent, limit = 0, flights }, share) => {
      const flown = Math.max(0, ...flights.map((flight) => this.secondsOf(flight)));
      // One that has outlasted its kind is given as long again.
      const used = spent + flown;
      const whole = used > share * worst ? Math.min(2 * used, worst) : share * worst;
      return Math.max(whole - used, flights.length ? Math.min(share, 1) * limit - flown : 0, 0);
    };
    const atOnce = Math.max(1, lines.filter(({ flights }) => flights.length).length);
    // Nobody knows how long Slurm's queue will take.
    const isHeldUp = this.standing.uses_slurm && !open.some(({ flights }) => flights.length);
    const likely = sum(open, (line) => left(line, shares[line.kind])) / atOnce;
    return { worst: sum(open, (line) => left(line, 1)), likely: (!isHeldUp && likely) || undefined };
  }
}
