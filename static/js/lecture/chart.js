// What every chart shares: the page's colours, the time axis, and following the page's size.

import { clock } from "./figures.js";

const TICKS_S = [5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
const GRID = { stroke: "#8883", width: 1 };

const scheme = matchMedia("(prefers-color-scheme: dark)");
const resolved = new Map();
scheme.addEventListener("change", () => resolved.clear());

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
  const resize = () => plot.setSize({ width: element.clientWidth, height: plot.height });
  new ResizeObserver(resize).observe(element);
  scheme.addEventListener("change", () => plot.redraw());
  return plot;
}

/** A value between two gaps has no line, so it is drawn as a dot. */
export function lonePoints(plot, series) {
  const values = plot.data[series];
  return [...values.keys()].filter(
    (i) => values[i] != null && values[i - 1] == null && values[i + 1] == null,
  );
}
