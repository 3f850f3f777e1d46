// After the lecture: the learner's own timeline, and the parts they may want to watch again.

import { byId, setText } from "../dom.js";
import { clock } from "../lecture/figures.js";
import { STEP_S } from "./journal.js";

const TURNED_AWAY_BELOW = 45; // under anything that writing gives
const SHORTEST_LAPSE_S = 30;
const BEFORE_SAYING_S = 90; // what lost them came before they said so
const JOINED_WITHIN_S = 30;
const NOTHING = "Nothing stands out.";

let plot;

export async function showReview(journal) {
  const { startedAt, scores = {}, lost = [], answers = [] } = journal;
  const steps = Object.keys(scores).map(Number);
  byId("review").hidden = !(steps.length || lost.length || answers.length);
  if (byId("review").hidden) return;

  const date = (at, style) => new Date(1000 * (startedAt + at)).toLocaleString(undefined, style);
  setText(byId("review-date"), date(0, { dateStyle: "medium", timeStyle: "short" }));
  const lines = partsToWatchAgain(journal).map(({ from, to, topic, reasons }) => {
    const where = [`at ${date(from, { timeStyle: "short" })}`, topic && `\u2068${topic}\u2069`];
    const why = [...reasons].join(", and ");
    return `${clock(from)} to ${clock(to)} (${where.filter(Boolean).join(", ")}): ${why}.`;
  });
  const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
  byId("again-parts").replaceChildren(...(lines.length ? lines : [NOTHING]).map(item));

  byId("own-chart").hidden = !steps.length;
  if (!steps.length) return;
  const { lineChart } = await import("../lecture/chart.js"); // not needed until now
  const every = Array.from({ length: steps.at(-1) + 1 }, (_, step) => step);
  const data = [every.map((step) => (step + 0.5) * STEP_S), every.map((s) => scores[s] ?? null)];
  plot?.destroy();
  plot = lineChart(byId("own-timeline"), { height: 170, data, series: [{ label: "Score" }] });
}

function partsToWatchAgain({ scores, excused, lost, answers, topics }) {
  const isLow = (step) => scores[step] < TURNED_AWAY_BELOW && !excused.includes(Number(step));
  const low = Object.keys(scores).filter(isLow);
  const steps = low.map((step) => part(step * STEP_S, step * STEP_S + STEP_S, "you looked away"));
  const before = (at, why) => part(Math.max(at - BEFORE_SAYING_S, 0), at, why);
  const parts = [
    ...joined(steps, STEP_S).filter(({ from, to }) => to - from >= SHORTEST_LAPSE_S),
    ...lost.map((at) => before(at, "you said you were lost")),
    ...answers.filter(([, n]) => n <= 2).map(([at, n]) => before(at, `you answered ${n} of 5`)),
  ];
  return joined(parts, JOINED_WITHIN_S).map((own) => ({
    ...own,
    topic: topics.findLast(([at]) => at <= own.to)?.[1],
  }));
}

const part = (from, to, why) => ({ from, to, reasons: new Set([why]) });

function joined(parts, withinS) {
  const merged = [];
  for (const next of parts.sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && next.from - last.to <= withinS) {
      last.to = Math.max(last.to, next.to);
      for (const why of next.reasons) last.reasons.add(why);
    } else merged.push(next);
  }
  return merged;
}
