// The live table of those who share by name.

import { byId, fromTemplate, setText } from "../dom.js";

const NAMES_A_PAGE = 100;

let page = 1;

/** A large class is sent a page at a time, so turning and searching are the server's work. */
export function pageThroughNames(socket) {
  const ask = (next) => socket.emit("names", { page: next, search: search.value });
  const search = byId("name-search");
  search.addEventListener("input", () => ask(1));
  for (const button of document.querySelectorAll("[data-turn]")) {
    button.addEventListener("click", () => ask(Math.max(page + Number(button.dataset.turn), 1)));
  }
  socket.on("connect", () => ask(page));
}

export function showNamed(named, names = { all: 0, found: 0, page }) {
  page = names.page;
  const first = (page - 1) * NAMES_A_PAGE;
  byId("names").hidden = names.all <= NAMES_A_PAGE && !byId("name-search").value;
  const range = `${first + 1} to ${first + named.length} of ${names.found}`;
  setText(byId("names-shown"), named.length ? range : "No name matches");
  const table = byId("named");
  const body = table.tBodies[0];
  table.hidden = !named.length;
  byId("nobody-named").hidden = names.all > 0;
  const rows = [...body.rows];
  for (const spare of rows.slice(named.length)) spare.remove();
  named.forEach(([name, simulated, figures, key], place) => {
    const row = rows[place] ?? body.appendChild(fromTemplate("named-row"));
    const [learner, score, ...states] = [...row.cells].slice(0, -1);
    if (row.dataset.key !== key) {
      row.dataset.key = key;
      row.querySelector("button").ariaLabel = `Remove ${name}`;
    }
    setText(learner.firstElementChild, name);
    learner.lastElementChild.hidden = !simulated;
    setText(score, figures?.[0] ?? "unknown");
    for (const [i, cell] of states.entries()) setText(cell, figures ? `${figures[i + 1]}%` : "–");
  });
}
