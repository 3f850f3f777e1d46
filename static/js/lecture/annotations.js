// What is drawn around the timeline's curves: breaks, alerts, markers, the threshold and check-ins.

import { colour } from "./chart.js";
import { answerAsPoints } from "./history.js";

const LEAST_LABEL_PX = 30;

export function drawBackdrop(plot, { alerts, breaks, markers, length }, threshold) {
  inside(plot, (ctx, x, y, { top, height, left, width }) => {
    const shade = (from, to) => ctx.fillRect(x(from), top, x(to ?? length) - x(from), height);
    ctx.fillStyle = colour("alert-wash")();
    for (const alert of alerts) {
      // What learners say has its own line, and would shade minutes at a time.
      if (alert.source === "camera") shade(alert.since, alert.recovered_at ?? alert.lapsed_at);
      ctx.fillRect(x(alert.raised_at) - 2, top, 4, height);
    }
    ctx.fillStyle = colour("break-wash")();
    for (const [start, end] of breaks) shade(start, end);

    ctx.strokeStyle = ctx.fillStyle = colour("pico-muted-color")();
    ctx.font = `${11 * devicePixelRatio}px system-ui`;
    ctx.textAlign = "left";
    ctx.textBaseline = "top";
    const [topics, others] = [true, false].map((isTopic) =>
      markers.filter(({ kind }) => (kind === "topic") === isTopic),
    );
    for (const [line, row] of [topics, others].entries()) {
      const rowTop = line ? top + height - 15 * devicePixelRatio : top + 2;
      row.forEach(({ at, kind, label }, place) => {
        ctx.fillRect(x(at), rowTop, devicePixelRatio, 13 * devicePixelRatio);
        const from = Math.max(x(at), left) + 4;
        const room = Math.min(x(row[place + 1]?.at ?? Infinity), left + width) - from - 4;
        if (kind !== "resume") ctx.fillText(fitted(ctx, label || kind, room), from, rowTop + 2);
      });
    }
    ctx.setLineDash([6, 6]);
    stroke(ctx, [
      [left, y(threshold)],
      [left + width, y(threshold)],
    ]);
  });
}

export function drawAnswers(plot, checkIns) {
  inside(plot, (ctx, x, y) => {
    const answered = checkIns.filter((one) => one.mean);
    const places = answered.map((one) => [x(one.at), y(answerAsPoints(one.mean))]);
    const side = 8 * devicePixelRatio;
    ctx.strokeStyle = ctx.fillStyle = colour("said")();
    for (const [left, top] of places) ctx.fillRect(left - side / 2, top - side / 2, side, side);
    ctx.setLineDash([2 * devicePixelRatio, 4 * devicePixelRatio]);
    ctx.lineWidth = 1.5 * devicePixelRatio;
    stroke(ctx, places);
  });
}

function inside(plot, draw) {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, 0, bbox.width, ctx.canvas.height);
  ctx.clip();
  ctx.lineWidth = 1;
  const along = (scale) => (value) => plot.valToPos(value, scale, true);
  draw(ctx, along("x"), along("y"), bbox);
  ctx.restore();
}

function stroke(ctx, places) {
  ctx.beginPath();
  for (const place of places) ctx.lineTo(...place);
  ctx.stroke();
}

function fitted(ctx, text, room) {
  if (!(room >= LEAST_LABEL_PX * devicePixelRatio)) return "";
  const letters = [...text];
  const fitting = Math.floor((letters.length * room) / ctx.measureText(text).width);
  return fitting >= letters.length ? text : `${letters.slice(0, fitting - 2).join("")}…`;
}
