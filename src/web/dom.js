// What all the components use.
/* exported add, addButton, addFilter, addFold, addLink, counted, naturally, raised, save, widthIn */

/**
 * Everything from a record enters the page as text, never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  if (text) element.textContent = text;
  if (className) element.className = className;
  return element;
}

/** @type {(parent: Element, text: string, action: () => void) => HTMLButtonElement} */
function addButton(parent, text, action) {
  const button = add(parent, "button", text);
  button.type = "button";
  button.addEventListener("click", action);
  return button;
}

/** @type {(parent: Element, text: string, address: string) => HTMLAnchorElement} */
function addLink(parent, text, address) {
  return Object.assign(add(parent, "a", text), { href: address });
}

/** @type {(parent: Element, title: string) => HTMLElement} */
function addFold(parent, title) {
  const fold = add(parent, "details");
  add(fold, "summary", title);
  return fold;
}

/**
 * A search box, whose text is part of the address.
 * @param {Element} parent
 * @param {string} label
 * @param {Host} host
 * @param {() => void} changed
 * @returns {(textOf: () => string) => boolean} Whether a text has all the words that were typed.
 */
function addFilter(parent, label, host, changed) {
  const input = Object.assign(add(parent, "input"), { type: "search", placeholder: "Filter" });
  input.setAttribute("aria-label", label);
  input.value = host.state.get("filter") || "";
  const typed = () => input.value.toLowerCase().match(/\S+/g);
  let words = typed();
  input.addEventListener("input", () => {
    words = typed();
    if (words) host.state.set("filter", input.value);
    else host.state.delete("filter");
    host.stateChanged();
    changed();
  });
  return (textOf) => {
    const text = words ? textOf().toLowerCase() : "";
    return !words || words.every((word) => text.includes(word));
  };
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Puts k=25 before k=100, and h=0.25 before h=0.5.
 * @type {(a: string, b: string) => number}
 */
function naturally(a, b) {
  const [left, right] = [a, b].map((text) => text.split(/((?:(?<==)-)?\d+(?:\.\d+)?(?:e-?\d+)?)/));
  for (let i = 0; i < Math.min(left.length, right.length); ++i) {
    const order = (i % 2 && +left[i] - +right[i]) || left[i].localeCompare(right[i]);
    if (order) return order;
  }
  return left.length - right.length;
}

/**
 * For numbers of our own: 3.1e-6 becomes 3.1×10⁻⁶.
 * @param {string} text
 */
function raised(text) {
  return text.replace(/([\d.]+)e\+?(-?\d+)/g, (whole, digits, power) => {
    const exponent = [...power].map((sign) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(sign)]).join("");
    return `${digits === "1" ? "" : digits + "×"}10${exponent}`;
  });
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @type {(font: string, text: string) => number} In pixels. */
function widthIn(font, text) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** @type {(name: string, extension: string, content: BlobPart) => void} */
function save(name, extension, content) {
  const download = `${name.replace(/[^\p{L}\p{N}=.-]+/gu, "-").slice(0, 100)}.${extension}`;
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
