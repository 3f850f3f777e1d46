// A strip for each named learner: a pixel a cell, which the style sheet stretches.

const UNKNOWN = "#8885";

/** One hue from dark to pale, so that it reads without colour and a lapse stands out. */
const shade = (tens) => `hsl(22 ${85 - 3 * tens}% ${20 + 7.8 * tens}%)`;

export function drawHeatMap() {
  for (const canvas of document.querySelectorAll("canvas[data-cells]")) {
    const cells = [...canvas.dataset.cells];
    Object.assign(canvas, { width: cells.length, height: 5 });
    const context = canvas.getContext("2d");
    for (const [x, cell] of cells.entries()) {
      if (cell === ".") continue;
      context.fillStyle = cell === "?" ? UNKNOWN : shade(Number(cell));
      if (cell === "?") context.fillRect(x, 2, 1, 1);
      else context.fillRect(x, 0, 1, 5);
    }
  }
}
