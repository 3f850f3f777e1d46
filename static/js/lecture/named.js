// The live table of those who share by name.

import { byId, fromTemplate, setText } from "../dom.js";

export function showNamed(named) {
  const table = byId("named");
  const body = table.tBodies[0];
  table.hidden = !named.length;
  byId("nobody-named").hidden = !table.hidden;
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
