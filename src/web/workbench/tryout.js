// Runs one size of a draft, and makes a metric of any number that it prints.
/* global add, addAction, addButton, addInput, addProblem, ask, call, setText, toneOf */
/* exported addTryout */

/** @type {(draft: Draft, tool: string, id: string, line: number, piece: number) => Promise<void>} */
async function pickMetric(draft, tool, id, line, piece) {
  const { name, pattern, value } = await call("metric", { id, line, piece });
  const earlier = () => draft.fieldsOf(["tool", tool]).metric || "";
  /** @param {string} wanted */
  const isTaken = (wanted) => earlier().split("\n").some((own) => own.startsWith(`${wanted}=`));
  let free = name;
  for (let count = 2; isTaken(free); ++count) free = `${name}_${count}`;
  ask("Record this number", `The last line like this one gives ${value}. Its name:`, free, "Add the metric", async (chosen) => {
    if (!/^[\w.-]+$/.test(chosen)) throw new Error("A metric's name has letters, digits and underscores.");
    await draft.edit({ kind: "field", section: ["tool", tool], key: "metric", text: `${earlier()}\n${chosen}=${pattern}` });
  });
}

/** @type {(parent: Element, lines: string[][], pick: (line: number, piece: number) => Promise<void>) => void} */
function addPrinted(parent, lines, pick) {
  const most = 300;
  if (!lines.length) return void add(parent, "p", "It printed nothing.", "quiet");
  add(parent, "p", "Click a number to record it as a metric of every run.", "about");
  const tell = addProblem(parent);
  const box = add(parent, "pre", "", "printed");
  lines.forEach((pieces, line) => {
    if (line === most / 2 && lines.length > most) box.append("…\n");
    if (line >= most / 2 && line < lines.length - most / 2) return;
    pieces.forEach((text, piece) => (piece % 2 && piece < 100 ? addAction(box, text, () => pick(line, piece), tell) : box.append(text)));
    box.append("\n");
  });
}

/** @type {(parent: Element, draft: Draft, tool: string, model: string) => () => void} */
function addTryout(parent, draft, tool, model) {
  const holder = add(parent, "div");
  add(holder, "h3", "Try it");
  const about = add(holder, "p", "", "about");
  const order = add(add(holder, "div", "", "orders"), "pre");
  const controls = add(holder, "div", "", "row");
  const size = addInput(controls, "Size", draft.fieldsOf(["model", model]).min || draft.fieldsOf([]).min || "10");
  const tell = addProblem(holder);
  const outdated = Object.assign(add(holder, "p", "This result is from before your last change.", "stopped outdated"), { hidden: true });
  const result = add(holder, "div", "", "tried");
  // What runs is the text whose order is in sight, even if the draft has moved on.
  let [shown, instance, id, triedOrder] = ["", "", "", ""];
  /** @type {string | undefined} */
  let asked;
  const runner = addAction(controls, "Run once", async () => {
    result.replaceChildren();
    outdated.hidden = true;
    triedOrder = order.textContent;
    const subject = instance || `n = ${size.value}`;
    id = await call("try", { file: draft.file, text: shown, tool, model, size: instance ? "1" : size.value });
    stopper.hidden = false;
    const running = new AbortController();
    addEventListener("pagehide", () => navigator.sendBeacon(`untry${location.search}`, JSON.stringify({ id })), { signal: running.signal });
    await awaitEnd(subject).finally(() => {
      running.abort();
      stopper.hidden = true;
    });
  }, tell);
  const stopper = Object.assign(addButton(controls, "Stop", () => call("untry", { id })), { hidden: true });
  size.addEventListener("keydown", (event) => event.key === "Enter" && runner.click());

  /** @param {string} subject */
  async function awaitEnd(subject) {
    for (let pause = 20; result.isConnected; pause = Math.min(2 * pause, 1000)) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      const { outcome, facts, lines } = await call("tried", { id });
      if (!outcome) continue;
      const verdict = add(result, "p");
      add(verdict, "span", outcome, `badge ${toneOf({ outcome })}`);
      verdict.append(` ${[subject, ...facts].join(" · ")}`);
      return addPrinted(result, lines, (line, piece) => pickMetric(draft, tool, id, line, piece));
    }
    await call("untry", { id });
  }

  return async () => {
    const { file } = draft;
    // What was refused is not in the text, which is therefore not what is meant.
    const text = draft.refusals.length ? "" : draft.text;
    if (text === asked) return;
    asked = text;
    runner.disabled = true;
    const preview = await call("preview", { file, text, tool, model }).catch(() => undefined);
    if (text !== asked) return;
    shown = text;
    instance = preview?.instance ?? instance;
    setText(about, `This runs once${instance ? ` on ${instance}` : ""}, on this machine, and is not recorded.`);
    setText(order, preview?.order ?? "Nothing can be tried while the study has a mistake, or this cell runs nothing.");
    /** @type {HTMLElement} */ (size.parentElement).hidden = !!instance;
    outdated.hidden = !result.children.length || order.textContent === triedOrder;
    runner.disabled = !preview;
  };
}
