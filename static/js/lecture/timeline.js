// The lecture over time: the camera's score and what learners said, each as its own line.

import uPlot from "../../vendor/uplot/uPlot.esm.js";
import { drawAnswers, drawBackdrop } from "./annotations.js";
import { answerAxis, axis, colour, follow, lonePoints, timeAxis, timeLegend } from "./chart.js";
import { clock } from "./figures.js";
import { BUCKET_S } from "./history.js";

const SHORTEST_S = 60;
const HEIGHT_PX = 210;

export class Timeline {
  #element;
  #history;
  #drawnRows;
  #frame = 0;
  #plot;

  /** With a `zoom`, as in a report, it is taller and has the score's band. */
  constructor(element, history, threshold, zoom) {
    this.#element = element;
    this.#history = history;
    const options = {
      width: element.clientWidth,
      height: zoom ? 260 : HEIGHT_PX,
      cursor: { y: false, drag: { x: false } },
      legend: { markers: { show: false } },
      scales: {
        x: { time: false, range: () => [0, Math.max(history.length, SHORTEST_S)] },
        y: { range: [0, 100] },
      },
      axes: [timeAxis(), axis({ size: 40, splits: [0, 25, 50, 75, 100] }), answerAxis()],
      series: [
        timeLegend(),
        {
          label: "Score",
          stroke: colour("accent"),
          width: 2.5,
          points: { show: false, size: 5, filter: lonePoints },
          value: (_plot, _score, _series, row) => describe(history.rows[row]),
        },
        {
          label: "Lost",
          fill: colour("said-wash"),
          width: 0,
          points: { show: false },
          value: (_plot, _share, _series, row) => history.rows[row]?.lost ?? "–",
        },
        ...["low", "high"].map(() => ({ class: "unlisted", width: 0, points: { show: false } })),
      ],
      bands: zoom ? [{ series: [4, 3], fill: colour("band") }] : [],
      hooks: {
        drawAxes: [(plot) => drawBackdrop(plot, history, threshold)],
        draw: [(plot) => drawAnswers(plot, history.checkIns)],
      },
    };
    this.#plot = follow(
      new uPlot(zoom?.apply(options) ?? options, [[], [], [], [], []], element),
      element,
    );
    zoom?.add(this.#plot);
  }

  /** With the next frame, so that a hidden tab draws nothing. */
  draw() {
    this.#frame ||= requestAnimationFrame(() => this.#drawNow());
  }

  #drawNow() {
    this.#frame = 0;
    const { rows, length } = this.#history;
    const label = summarise(rows, this.#history.checkIns);
    if (this.#element.ariaLabel !== label) this.#element.ariaLabel = label;
    if (rows === this.#drawnRows) return this.#plot.setData(this.#plot.data);
    this.#drawnRows = rows;
    this.#plot.setData([
      rows.map((row) => Math.min(row.start + BUCKET_S / 2, length)),
      rows.map((row) => row.score),
      rows.map((row) => (row.present ? (100 * row.lost) / row.present : null)),
      ...[-1, 1].map((side) =>
        rows.map(({ score, margin }) => (margin == null ? null : score + side * margin)),
      ),
    ]);
  }
}

function describe(row) {
  if (!row) return "–";
  const score = row.score == null ? "unknown" : Math.round(row.score);
  return `${score}, from ${row.read} of ${row.present}`;
}

function summarise(rows, checkIns) {
  const known = rows.filter((row) => row.score != null);
  const answers = checkIns.filter((one) => one.mean).slice(-5);
  const told = answers.map((one) => `${one.mean.toFixed(1)} at ${clock(one.at)}`).join(", ");
  const asked = told && ` Latest check-ins: ${told}.`;
  if (!known.length) return `The lecture over time: no camera score.${asked}`;
  const lowest = known.reduce((low, row) => (row.score < low.score ? row : low));
  const tell = (row) => `${Math.round(row.score)} at ${clock(row.start)}`;
  return `The class score over time: first ${tell(known[0])}, lowest ${tell(lowest)}, last ${tell(known.at(-1))}.${asked}`;
}
