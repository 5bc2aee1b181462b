// A study file that is being edited. Its text is the only truth: the server applies each change to it.
/* global call, messageOf */
/* exported Draft, drafts, isSame */

/** @type {Map<string, Draft>} Those that were opened stay, with what is not saved, while the user looks elsewhere. */
const drafts = new Map();

/** @type {(a: unknown, b: unknown) => boolean} */
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

class Draft {
  /**
   * @param {string} file
   * @param {{ text: string, version: string }} saved A new file has no version.
   */
  constructor(file, saved) {
    this.file = file;
    this.saved = saved;
    this.seenVersion = saved.version;
    /** @type {Review} While the text cannot be read, it keeps the last board and fields that could. */
    this.review = { text: saved.text, jobs: 0, strays: [], asked: {} };
    this.isReadable = false;
    this.hasConflict = false;
    /** How often it has been replaced from outside. Then even a field that has the focus must follow. */
    this.edition = 0;
    /** @type {{ section: string[], key: string, text: string, why: string, age: number }[]} What was typed and could not go into the text. */
    this.refusals = [];
    /** @type {string[]} */
    this.history = [];
    /** What was last changed. */
    this.subject = "";
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    this.turn = { subject: "" };
    this.changed = () => {};
  }

  get text() {
    return this.review.text;
  }

  get board() {
    return this.review.board || { tools: [], models: [], rows: [] };
  }

  get isDirty() {
    return this.text !== this.saved.text || !this.saved.version || this.refusals.length > 0;
  }

  /** @param {string[]} section */
  fieldsOf(section) {
    return this.review.sections?.find(([own]) => isSame(own, section))?.[1] || {};
  }

  /** @param {string[]} section */
  refusalsOf(section) {
    return this.refusals.filter((refusal) => isSame(refusal.section, section));
  }

  /** @type {(section: string[], key: string, text: string) => Promise<void>} */
  async setField(section, key, text) {
    const why = await this.edit({ kind: "field", section, key, text }, JSON.stringify([section, key])).then(() => "", messageOf);
    this.refusals = this.refusals.filter((refusal) => refusal.key !== key || !isSame(refusal.section, section));
    if (why) this.refusals.push({ section, key, text, why, age: this.history.length });
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  inTurn(work) {
    const done = this.queue.then(work).finally(() => this.changed());
    this.queue = done.catch(() => {});
    return done;
  }

  /**
   * @param {string} text
   * @param {Change} [change]
   */
  async revise(text, change) {
    const review = await call("revise", { file: this.file, text, change });
    this.isReadable = !!review.sections;
    this.review = { sections: this.review.sections, board: this.review.board, ...review };
    if (change?.kind === "rename") this.refusalsOf(change.section).forEach((refusal) => { refusal.section = [change.section[0], change.name]; });
    this.refusals = this.refusals.filter(({ section: [kind, name] }) =>
      name === undefined || this.board[kind === "tool" ? "tools" : "models"].includes(name));
  }

  /**
   * Keystrokes on one subject are one change to the text as it was before them, so that a field
   * which was empty on the way keeps its place and its comment, and one that is refused leaves no half of itself.
   * @param {Change | string} change Or a whole new text.
   */
  edit(change, subject = "") {
    const turn = this.turn = { subject };
    return this.inTurn(async () => {
      if (subject && this.turn !== turn && this.turn.subject === subject) return;
      const goesOn = subject && subject === this.subject;
      const before = goesOn ? this.history[this.history.length - 1] : this.text;
      await (typeof change === "string" ? this.revise(change) : this.revise(before, change)).catch(async (error) => {
        if (goesOn) await this.revise(before);
        throw error;
      });
      if (!goesOn) this.history.push(before);
      this.subject = subject;
    });
  }

  undo() {
    return this.inTurn(() => {
      this.subject = "";
      ++this.edition;
      if ((this.refusals.at(-1)?.age ?? -1) >= this.history.length) return Promise.resolve(void this.refusals.pop());
      return this.revise(this.history.pop() ?? this.text);
    });
  }

  /** Rejects if the file has changed meanwhile. */
  save(file = this.file) {
    return this.inTurn(async () => {
      if (this.refusals.length) throw new Error("Mend the field that is marked first.");
      const { text } = this;
      const isOwn = file === this.file;
      const { version } = await call("save", { file, text, version: isOwn ? this.saved.version : "" });
      this.hasConflict = this.hasConflict || (isOwn && !version);
      if (!version) throw new Error(isOwn ? "It was not saved." : `${file} exists; choose another name.`);
      if (isOwn) this.saved = { text, version };
    });
  }

  /**
   * Takes the file as it is now, unless that would lose something and `insists` is false.
   * @param {{ text: string, version: string }} latest
   */
  take(latest, insists = false) {
    return this.inTurn(async () => {
      if (!latest.version) this.saved = latest;
      this.hasConflict = latest.version !== this.saved.version && this.isDirty && latest.text !== this.text && !insists;
      if (latest.version === this.saved.version || this.hasConflict) return;
      // Undoing must not take back another's edit unasked.
      this.history = insists ? [this.text] : [];
      this.refusals = [];
      this.subject = "";
      await this.revise(latest.text);
      this.saved = latest;
      ++this.edition;
    });
  }

  /** @param {AbortSignal} signal */
  async awaitChange(signal) {
    const { saved } = this;
    const latest = await call("open", { file: this.file, known: this.seenVersion }, signal);
    await this.queue;
    if (!latest || saved !== this.saved) return;
    this.seenVersion = latest.version;
    await this.take(latest);
  }
}
