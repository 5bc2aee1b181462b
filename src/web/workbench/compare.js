// Two records side by side.
/* global add, addCard, addFacts, addFilter, addLink, addressOf, addTitle, call, counted, hostOf */
/* exported showComparison */

/** @param {Visit} visit */
async function showComparison({ page, state }) {
  const [before, after] = [state.get("before") || "", state.get("after") || ""];
  const actions = addTitle(page, "Comparison");
  const names = add(page, "p");
  addLink(names, before, addressOf("record", { record: before }));
  names.append(" → ");
  addLink(names, after, addressOf("record", { record: after }));
  const { holds, conclusion, pairs } = await call("compare", { before, after });
  add(page, "p", conclusion, `finding ${holds ? "ok" : "failed"}`);
  const list = add(page, "div", "", "pairs");
  const matches = addFilter(actions, "Filter the jobs", hostOf("compare", "", state, String), draw);
  addLink(actions, "The other way round", addressOf("compare", { before: after, after: before })).className = "button";
  pairs.sort((a, b) => +a.holds - +b.holds);
  function draw() {
    const most = 100;
    const found = pairs.filter(({ name, rows }) => matches(() => `${name} ${rows.flat().join(" ")}`));
    list.replaceChildren();
    for (const pair of found.slice(0, most)) {
      const card = addCard(list, pair.name || "The search");
      if (!pair.holds) add(card, "span", "does not hold", "badge failed corner");
      addFacts(card, pair.rows.map(([label, line]) => [label, line.replace(/ -> /g, " → ")]));
    }
    if (found.length > most) add(list, "p", `${most} of ${counted(found.length, "job")}; filter to see the others.`, "more");
  }
  draw();
}
