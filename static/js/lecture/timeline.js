// The class score over time, with the threshold and the alerts. Gaps stay gaps.

import uPlot from "../../vendor/uplot/uPlot.esm.js";
import { clock } from "./figures.js";

const BUCKET_S = 5;
const SHORTEST_S = 60;
const HEIGHT_PX = 200;
const TICKS_S = [10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400, 604800];
const GRID = { stroke: "#8883", width: 1 };
const ALERT_WASH = "#e8731a26";

export class Timeline {
  #points = new Map(); // by start, so that hearing of one twice changes nothing
  #alerts = new Map();
  #rows = [];
  #length = 0;
  #element;
  #plot;

  constructor(element, threshold) {
    this.#element = element;
    const muted = () => getComputedStyle(element.querySelector(".u-legend") ?? element).color;
    const axis = { stroke: muted, grid: GRID, ticks: { show: false } };
    const options = {
      width: element.clientWidth,
      height: HEIGHT_PX,
      cursor: { y: false, drag: { x: false } },
      legend: { markers: { show: false } },
      scales: {
        x: { time: false, range: () => [0, Math.max(this.#length, SHORTEST_S)] },
        y: { range: [0, 100] },
      },
      axes: [
        { ...axis, size: 30, space: 70, incrs: TICKS_S, values: (_, ticks) => ticks.map(clock) },
        { ...axis, size: 36, splits: [0, 25, 50, 75, 100] },
      ],
      series: [
        { label: "Time", value: (_, at) => (at == null ? "–" : clock(at)) },
        {
          label: "Score",
          stroke: () => getComputedStyle(element).color,
          width: 2.5,
          points: { show: false, size: 5, filter: lonePoints },
          value: (_plot, _score, _series, row) => describe(this.#rows[row]),
        },
      ],
      hooks: { drawAxes: [(plot) => this.#drawBackdrop(plot, threshold)] },
    };
    this.#plot = new uPlot(options, [[], []], element);
    new ResizeObserver(() => {
      this.#plot.setSize({ width: element.clientWidth, height: HEIGHT_PX });
    }).observe(element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
      this.#plot.redraw(),
    );
  }

  get latestAlert() {
    return [...this.#alerts.values()].at(-1);
  }

  /** A point is [start, read, present, score, …]; `length` is how long the lecture has run, if known. */
  add({ points, alerts }, length) {
    for (const [start, read, present, score] of points) {
      this.#points.set(start, { start, read, present, score });
    }
    for (const alert of alerts) this.#alerts.set(alert.raised_at, alert);
    this.#rows = withGaps(this.#points.values());
    this.#length = length ?? (this.#rows.at(-1)?.start ?? 0) + BUCKET_S;
    const middles = this.#rows.map((row) => Math.min(row.start + BUCKET_S / 2, this.#length));
    this.#plot.setData([middles, this.#rows.map((row) => row.score)]);
    if (points.length) this.#element.ariaLabel = summarise(this.#rows);
  }

  #drawBackdrop(plot, threshold) {
    const { ctx, bbox } = plot;
    const x = (at) => plot.valToPos(at, "x", true);
    ctx.save();
    ctx.fillStyle = ALERT_WASH;
    for (const { since, recovered_at } of this.#alerts.values()) {
      ctx.fillRect(x(since), bbox.top, x(recovered_at ?? this.#length) - x(since), bbox.height);
    }
    const y = plot.valToPos(threshold, "y", true);
    ctx.strokeStyle = "#888";
    ctx.setLineDash([6, 6]);
    ctx.beginPath();
    ctx.moveTo(bbox.left, y);
    ctx.lineTo(bbox.left + bbox.width, y);
    ctx.stroke();
    ctx.restore();
  }
}

/** Nothing is stored while nobody is present, and a line must not bridge that. */
function withGaps(points) {
  const rows = [];
  for (const point of points) {
    const expected = rows.length ? rows.at(-1).start + BUCKET_S : point.start;
    if (point.start > expected) rows.push({ start: expected, read: 0, present: 0, score: null });
    rows.push(point);
  }
  return rows;
}

/** A score between two gaps has no line, so it is drawn as a dot. */
function lonePoints(plot) {
  const scores = plot.data[1];
  return [...scores.keys()].filter(
    (i) => scores[i] != null && scores[i - 1] == null && scores[i + 1] == null,
  );
}

function describe(row) {
  if (!row) return "–";
  const score = row.score == null ? "unknown" : Math.round(row.score);
  return `${score}, from ${row.read} of ${row.present}`;
}

function summarise(rows) {
  const known = rows.filter((row) => row.score != null);
  if (!known.length) return "The class score over time: unknown so far.";
  const lowest = known.reduce((low, row) => (row.score < low.score ? row : low));
  const tell = (row) => `${Math.round(row.score)} at ${clock(row.start)}`;
  return `The class score over time: first ${tell(known[0])}, lowest ${tell(lowest)}, last ${tell(known.at(-1))}.`;
}
