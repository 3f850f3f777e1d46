// One span of lecture time for all of a report's charts, by dragging or by its buttons.

import { byId, setText } from "../dom.js";
import { clock } from "../lecture/figures.js";

const SHORTEST_S = 30;
const AROUND_A_MOMENT_S = 120;

export class Zoom {
  range;
  #length;
  #onChange;
  #plots = [];

  constructor(length, onChange) {
    this.#length = Math.max(length, SHORTEST_S);
    this.#onChange = onChange;
    this.range = [0, this.#length];
    // How far each end moves, in shares of what is shown.
    const steps = { in: [0.25, -0.25], out: [-0.5, 0.5], earlier: [-0.5, -0.5], later: [0.5, 0.5] };
    for (const button of document.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => {
        const [step, span] = [steps[button.dataset.zoom], this.range[1] - this.range[0]];
        if (step) this.#show(...this.range.map((end, i) => end + step[i] * span));
        else this.#show(0, this.#length);
      });
    }
    for (const button of document.querySelectorAll("[data-from]")) {
      button.addEventListener("click", () => {
        const { from, to } = button.dataset;
        this.#show(from - AROUND_A_MOMENT_S, Number(to) + AROUND_A_MOMENT_S);
        byId("zoom").lastElementChild.focus();
        byId("zoom").scrollIntoView();
      });
    }
  }

  /** A chart's options, changed so that it follows and sets this zoom. */
  apply(options) {
    const select = (plot) => {
      const { left, width } = plot.select;
      if (width < 4) return;
      const ends = [left, left + width].map((px) => plot.posToVal(px, "x"));
      plot.setSelect({ width: 0, height: 0 }, false);
      this.#show(...ends);
    };
    return {
      ...options,
      cursor: { y: false, drag: { x: true, setScale: false } },
      scales: { ...options.scales, x: { time: false, range: () => this.range } },
      hooks: { ...options.hooks, setSelect: [select] },
    };
  }

  add(plot) {
    this.#plots.push(plot);
    plot.over.addEventListener("dblclick", () => this.#show(0, this.#length));
  }

  #show(from, to) {
    const span = Math.min(Math.max(to - from, SHORTEST_S), this.#length);
    const start = Math.min(Math.max((from + to - span) / 2, 0), this.#length - span);
    this.range = [start, start + span];
    for (const plot of this.#plots) plot.setScale("x", { min: start, max: start + span });
    setText(byId("zoomed"), `${clock(start)} to ${clock(start + span)}`);
    this.#onChange();
  }
}
