// An address is #SCREEN?STATE.
/* global add, addLink, addProblem, call, drafts, messageOf, showArchive, showComparison, showComposer, showRecord */

/** @type {Record<string, (visit: Visit) => void | Promise<void>>} */
const SCREENS = { study: showComposer, record: showRecord, compare: showComparison };
const settingAsked = call("setting", {});
let leaving = new AbortController();

async function visitAddress() {
  leaving.abort();
  const { signal } = leaving = new AbortController();
  const [screen, query = ""] = location.hash.slice(1).split(/\?(.*)/);
  const page = document.createElement("div");
  document.querySelector("main")?.replaceChildren(page);
  document.querySelector("dialog")?.close();
  scrollTo(0, 0);
  try {
    await (SCREENS[screen] || showArchive)({ page, state: new URLSearchParams(query), setting: await settingAsked, signal });
  } catch (error) {
    addProblem(page)(messageOf(error));
    addLink(add(page, "p"), "All studies and records", "#");
  }
}

settingAsked.then(({ folder }) => document.getElementById("folder")?.append(folder));
addEventListener("hashchange", visitAddress);
addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.isDirty)) event.preventDefault();
});
visitAddress();
