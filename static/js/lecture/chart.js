// What every chart shares: the page's colours, the time axis, and following the page's size.

import uPlot from "../../vendor/uplot/uPlot.esm.js";
import { clock } from "./figures.js";

const TICKS_S = [5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
const GRID = { stroke: "#8883", width: 1 };

const scheme = matchMedia("(prefers-color-scheme: dark)");
const resolved = new Map();
const repaints = new EventTarget();

function repaint(theme) {
  if (theme) document.documentElement.dataset.theme = theme;
  else delete document.documentElement.dataset.theme;
  resolved.clear();
  repaints.dispatchEvent(new Event("due"));
}

scheme.addEventListener("change", () => repaint());
addEventListener("beforeprint", () => repaint("light")); // paper is never dark
addEventListener("afterprint", () => repaint());

/** A function that gives a CSS variable's colour. A canvas cannot read light-dark() itself. */
export const colour = (name) => () => {
  if (!resolved.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    resolved.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return resolved.get(name);
};

export function axis(options) {
  const grid = options.side ? { show: false } : GRID;
  return { stroke: colour("pico-muted-color"), grid, ticks: { show: false }, ...options };
}

export const timeAxis = () =>
  axis({ size: 30, space: 70, incrs: TICKS_S, values: (_, ticks) => ticks.map(clock) });

export function follow(plot, element) {
  const resize = () =>
    element.clientWidth && plot.setSize({ width: element.clientWidth, height: plot.height });
  new ResizeObserver(resize).observe(element);
  repaints.addEventListener("due", () => plot.redraw());
  return plot;
}

/** A value between two gaps has no line, so it is drawn as a dot. */
export function lonePoints(plot, series) {
  const values = plot.data[series];
  return [...values.keys()].filter(
    (i) => values[i] != null && values[i - 1] == null && values[i + 1] == null,
  );
}

export const timeLegend = () => ({
  label: "Time",
  value: (_, at) => (at == null ? "–" : clock(at)),
});

const QUARTERS = [0, 25, 50, 75, 100];

/** For the right side, where check-ins are read. */
export const answerAxis = () =>
  axis({ side: 1, scale: "y", size: 24, splits: QUARTERS, values: () => [1, 2, 3, 4, 5] });

/** Lines from 0 to `top`, over lecture time unless `across` says otherwise. `marks` are uprights. */
export function lineChart(element, { data, series, height, top = 100, zoom, across, ...more }) {
  const line = {
    stroke: colour("accent"),
    width: 2,
    points: { show: false, size: 5, filter: lonePoints },
    value: (_, value) => (value == null ? "–" : Math.round(value)),
  };
  const drawMarks = (plot) => {
    plot.ctx.fillStyle = colour("alarm")();
    for (const at of more.marks ?? []) {
      plot.ctx.fillRect(plot.valToPos(at, "x", true) - 1, plot.bbox.top, 2, plot.bbox.height);
    }
  };
  const options = {
    width: element.clientWidth,
    height,
    padding: [10, more.withAnswers ? 0 : 24, 0, 0],
    cursor: { y: false, drag: { x: false } },
    legend: { markers: { show: false } },
    scales: {
      x: { time: false, range: across?.range ?? [0, data[0].at(-1) || 60] },
      y: { range: [0, top] },
    },
    axes: [
      across?.axis ?? timeAxis(),
      axis({ size: 40, splits: height > 150 ? QUARTERS : [0, top] }),
      ...(more.withAnswers ? [answerAxis()] : []),
    ],
    series: [across?.legend ?? timeLegend(), ...series.map((own) => ({ ...line, ...own }))],
    bands: more.bands ?? [],
    hooks: { draw: [drawMarks] },
  };
  const plot = follow(new uPlot(zoom?.apply(options) ?? options, data, element), element);
  zoom?.add(plot);
  return plot;
}
