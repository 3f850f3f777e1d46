// The course page's two charts.

import { byId } from "../dom.js";
import { axis, colour, lineChart } from "../lecture/chart.js";
import { answerAsPoints } from "../lecture/history.js";
import "./printing.js";

if (byId("term")) drawTerm(JSON.parse(byId("term").textContent));

function drawTerm({ lectures, curve, curve_minutes }) {
  const dots = (name) => ({ show: true, size: 7, fill: colour(name) });
  lineChart(byId("trend"), {
    height: 190,
    data: [
      lectures.map((_, place) => place + 1),
      lectures.map(({ score }) => score),
      lectures.map(({ answer }) => answer && answerAsPoints(answer)),
    ],
    across: {
      range: [0.5, lectures.length + 0.5],
      axis: axis({ size: 30, incrs: [1, 2, 5, 10, 20, 50, 100] }),
      legend: { label: "Lecture", value: (_, number) => lectures[number - 1]?.title.slice(0, 30) },
    },
    withAnswers: true,
    series: [
      { label: "Score", points: dots("accent") },
      {
        label: "Check-ins",
        stroke: colour("said"),
        dash: [2, 4],
        points: dots("said"),
        value: (_plot, _points, _series, place) => lectures[place]?.answer?.toFixed(1) ?? "–",
      },
    ],
    marks: lectures.flatMap(({ is_change }, place) => (is_change ? [place + 0.5] : [])),
  });

  const quartile = (which) => curve.map((quartiles) => quartiles?.[which] ?? null);
  const unlisted = { class: "unlisted", width: 0, points: { show: false } };
  lineChart(byId("curve"), {
    height: 190,
    data: [curve.map((_, place) => 60 * curve_minutes * (place + 0.5)), ...[1, 0, 2].map(quartile)],
    series: [{ label: "Median" }, unlisted, unlisted],
    bands: [{ series: [3, 2], fill: colour("band") }],
  });
}
