// A lecture's report: its charts, which zoom together, and the same data as a table.

import { byId } from "../dom.js";
import { colour, lineChart } from "../lecture/chart.js";
import { clock, showStates } from "../lecture/figures.js";
import { BUCKET_S, History } from "../lecture/history.js";
import { Timeline } from "../lecture/timeline.js";
import { drawHeatMap } from "./heat-map.js";
import "./printing.js";
import { Zoom } from "./zoom.js";

const record = JSON.parse(byId("record").textContent);
const history = new History();
history.add(record, record.length);
const { rows } = history;
const zoom = new Zoom(record.length, fillTable);
const column = (value) => rows.map((row) => (row.present ? value(row) : null));
const middles = rows.map((row) => Math.min(row.start + BUCKET_S / 2, record.length));

if (byId("states")) showStates(record.figures);
new Timeline(byId("timeline"), history, record.threshold, zoom).draw();
lineChart(byId("coverage-chart"), {
  height: 90,
  zoom,
  top: Math.max(...rows.map((row) => row.present), 1),
  data: [middles, column((row) => row.present), column((row) => row.read || null)],
  series: [{ label: "Present", width: 0, fill: colour("break-wash") }, { label: "Read" }],
});
for (const element of document.querySelectorAll("[data-state]")) {
  const data = [middles, column((row) => row.states[element.dataset.state])];
  lineChart(element, { height: 120, zoom, data, series: [{ label: "Percent" }] });
}
drawHeatMap();
byId("as-table").addEventListener("toggle", fillTable);

function fillTable() {
  if (!byId("as-table").open) return;
  const [from, to] = zoom.range;
  const shown = rows.filter((row) => row.present && row.start + BUCKET_S > from && row.start <= to);
  const body = document.createElement("tbody");
  for (const { start, present, read, score, margin, states, signals } of shown) {
    const line = body.appendChild(document.createElement("tr"));
    line.insertCell().textContent = clock(start);
    const figures = [score, margin, ...states].map((value) => value?.toFixed(1) ?? "–");
    for (const textContent of [present, read, ...figures, ...signals]) {
      Object.assign(line.insertCell(), { className: "number", textContent });
    }
  }
  byId("as-table").querySelector("tbody").replaceWith(body);
}
