// Asking the server, once or whenever there is news.
/* exported call, fetchFile, follow, messageOf, Pace, serverTime */

/** @type {Record<string, number>} The server's seconds of CPU for the latest call of each name. */
const costs = {};
/** How far the server's clock is ahead, in milliseconds. */
let skew = 0;

const serverTime = () => Date.now() + skew;

/**
 * @param {string} name
 * @param {object} given
 * @param {AbortSignal} [signal]
 */
async function post(name, given, signal) {
  const response = await fetch(name + location.search, { method: "POST", body: JSON.stringify(given), signal }).catch(() => null);
  const isGone = !response || response.status === 403;
  if (!signal?.aborted) /** @type {HTMLElement} */ (document.getElementById("offline")).hidden = !isGone;
  if (!response || isGone) throw new Error("The workbench does not answer.");
  if (!response.ok) throw new Error(await response.text());
  costs[name] = Number(response.headers.get("Call-Cost"));
  skew = Date.parse(response.headers.get("Call-Time") || "") - Date.now();
  return response;
}

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} given
 * @param {AbortSignal} [signal]
 * @returns {Promise<Calls[Name][1]>}
 */
const call = async (name, given, signal) => (await post(name, given, signal)).json();

/** @type {(record: string, name: string, options: Record<string, string[]>) => Promise<Blob>} */
const fetchFile = async (record, name, options) => (await post("download", { record, name, options })).blob();

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error)).replace(/^howbig: /gm, "").trim();

/** Keeps a dear call, and the drawing of its answer, to a small share of a core, as both may disturb what is being measured. */
class Pace {
  /** @param {keyof Calls} name */
  constructor(name) {
    this.name = name;
    this.last = -Infinity;
    this.drawingSeconds = 0;
  }

  get isDue() {
    const shareOfACore = 0.0025;
    return shareOfACore * (performance.now() - this.last) / 1000 >= Math.max(costs[this.name] || 0, this.drawingSeconds);
  }

  /** @param {() => void} draw */
  timeDrawing(draw) {
    const began = performance.now();
    draw();
    this.drawingSeconds = (performance.now() - began) / 1000;
  }

  mark() {
    this.last = performance.now();
  }
}

/**
 * Takes a step again and again, while the page is in sight. The server holds a step's call until it has news.
 * @param {AbortSignal} leaving
 * @param {(signal: AbortSignal) => Promise<void>} step
 * @param {(message: string) => void} tell Why the step failed, or "".
 */
async function follow(leaving, step, tell) {
  const leastMilliseconds = 1200;
  let turn = new AbortController();
  // What is held is given up, as a browser has few connections.
  const interrupt = () => turn.abort();
  document.addEventListener("visibilitychange", interrupt, { signal: leaving });
  addEventListener("launched", interrupt, { signal: leaving });
  leaving.addEventListener("abort", interrupt);
  for (let isFirst = true; !leaving.aborted; isFirst = false) {
    const { signal } = turn = new AbortController();
    const pause = new Promise((resolve) => {
      signal.addEventListener("abort", resolve);
      setTimeout(resolve, leastMilliseconds);
    });
    if (isFirst || !document.hidden) await step(signal).then(() => tell(""), (error) => signal.aborted || tell(messageOf(error)));
    await pause;
  }
}
