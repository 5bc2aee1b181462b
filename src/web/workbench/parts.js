// What the screens are made of.
/* global add, addButton, messageOf */
/* exported addAction, addCard, addChoices, addInput, addProblem, addStates, addTitle, addressOf, ask, hostOf, keepingFocus, openDialog, setText, spoken */

/** @type {(screen: string, state?: Record<string, string> | URLSearchParams) => string} */
const addressOf = (screen, state = {}) => `#${screen}?${new URLSearchParams(state)}`;

/** @type {(screen: string, name: string, state: URLSearchParams, linkOf: (link: string) => string) => Host} */
const hostOf = (screen, name, state, linkOf) =>
  ({ name, state, addressOf: linkOf, stateChanged: () => history.replaceState(null, "", addressOf(screen, state)) });

/** @type {(element: Element, text: string) => void} Rewriting the same text would end a selection in it. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} seconds */
function spoken(seconds) {
  /** @type {[number, string][]} */
  const units = [[86400, "days"], [3600, "h"], [60, "min"]];
  const [size, name] = units.find(([length]) => seconds >= 2 * length) || (seconds > 0 && seconds < 1 ? [0.001, "ms"] : [1, "s"]);
  return `${seconds < 10 * size ? +(seconds / size).toPrecision(2) : Math.round(seconds / size)} ${name}`;
}

/** @type {(page: Element, title: string) => HTMLElement} Returns the place for the screen's buttons. */
function addTitle(page, title) {
  document.title = `${title} · howbig`;
  const row = add(page, "div", "", "title");
  Object.assign(add(row, "h1", title), { tabIndex: -1 }).focus({ preventScroll: true });
  return add(row, "div", "", "actions");
}

/** @type {(parent: Element, title: string, about?: string) => HTMLElement} */
function addCard(parent, title, about = "") {
  const card = add(parent, "section", "", "card");
  add(card, "h2", title);
  if (about) add(card, "p", about, "about");
  return card;
}

/** @type {(parent: Element) => (message: string) => void} A place that is seen only while it has a message. */
function addProblem(parent) {
  const line = add(parent, "p", "", "problem");
  line.setAttribute("role", "alert");
  return (message) => setText(line, message);
}

/** @type {(parent: Element, text: string, action: () => Promise<unknown>, tell: (message: string) => void) => HTMLButtonElement} */
function addAction(parent, text, action, tell) {
  const button = addButton(parent, text, async () => {
    if (button.classList.contains("busy")) return;
    button.classList.add("busy");
    tell("");
    await action().catch((error) => tell(messageOf(error)));
    button.classList.remove("busy");
  });
  return button;
}

/** @type {(parent: Element, label: string, value?: string, placeholder?: string) => HTMLInputElement} */
function addInput(parent, label, value = "", placeholder = "") {
  const holder = add(parent, "label", "", "input");
  add(holder, "span", label);
  return Object.assign(add(holder, "input"), { value, placeholder, spellcheck: false, autocomplete: "off" });
}

/** @type {(parent: Element, label: string, choices: Record<string, string>, chosen: string, choose: (value: string) => void) => HTMLElement} */
function addChoices(parent, label, choices, chosen, choose) {
  const group = add(parent, "div", "", "choices");
  group.setAttribute("role", "radiogroup");
  group.setAttribute("aria-label", label);
  const name = String(Math.random());
  for (const [value, text] of Object.entries(choices)) {
    const holder = add(group, "label");
    Object.assign(add(holder, "input"), { type: "radio", name, value, checked: value === chosen }).addEventListener("change", () => choose(value));
    add(holder, "span", text);
  }
  return group;
}

/**
 * @param {Element} parent
 * @param {Record<string, number>} states
 * @param {(state: string) => string} [linkOf]
 */
function addStates(parent, states, linkOf) {
  const bar = add(parent, "div", "", "progress");
  const words = add(parent, "div", "", "counts");
  for (const state of ["finished", "failed", "error", "running", "pending", "stopped", "queued"].filter((name) => states[name])) {
    add(bar, "span", "", state).style.flexGrow = String(states[state]);
    const count = add(words, linkOf ? "a" : "span", `${states[state]} ${state}`, state);
    if (linkOf) count.setAttribute("href", linkOf(state));
  }
}

/** @type {(place: Element) => void} */
function focusWithin(place) {
  const control = [...place.querySelectorAll("a, button, input")].find((own) => own.checkVisibility());
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/** @type {(place: Element, redraw: () => void) => void} */
function keepingFocus(place, redraw) {
  const hadFocus = place.contains(document.activeElement);
  redraw();
  if (hadFocus && !(place.contains(document.activeElement) && document.activeElement?.checkVisibility())) focusWithin(place);
}

/** @type {(title: string) => { dialog: HTMLDialogElement, body: HTMLElement, actions: HTMLElement }} */
function openDialog(title) {
  /** @type {Element[]} What opened it may be gone by the end, and then the focus goes to its nearest kin. */
  const origins = [];
  for (let origin = document.activeElement; origin; origin = origin.parentElement) origins.push(origin);
  const dialog = add(document.body, "dialog");
  dialog.setAttribute("aria-label", title);
  add(dialog, "h2", title);
  const [body, actions] = [add(dialog, "div", "", "body"), add(dialog, "div", "", "actions")];
  addButton(actions, "Cancel", () => dialog.close());
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (document.activeElement === document.body) focusWithin(origins.find((origin) => origin.isConnected) || document.body);
  });
  dialog.showModal();
  return { dialog, body, actions };
}

/** @type {(title: string, label: string, value: string, verb: string, use: (answer: string) => Promise<unknown>) => void} */
function ask(title, label, value, verb, use) {
  const { dialog, body, actions } = openDialog(title);
  const input = addInput(body, label, value);
  const button = addAction(actions, verb, () => use(input.value.trim()).then(() => dialog.close()), addProblem(body));
  button.className = "primary";
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    button.click();
  });
  input.focus();
  input.select();
}
