// "How is the room?", for the live page and its floating window alike.

import { byId, setText } from "../dom.js";
import { clock } from "./figures.js";
import { answerAsPoints } from "./history.js";

const DIRECTIONS = { rising: "↗ Rising", steady: "→ Steady", falling: "↘ Falling" };
const RECENT_S = 300;
const RECENT_CHECK_INS = 6;

export function showGlance(doc, now, history) {
  const checkIn = now.asking ?? history.checkIns.at(-1);
  const show = (id, text) => setText(byId(id, doc), text);
  if (now.cameras) {
    show("score-label", "Class score");
    show("score", now.on_break ? "–" : (now.figures?.[0] ?? "–"));
    show("direction", now.on_break ? "On a break" : (DIRECTIONS[now.direction] ?? ""));
  } else {
    const latest = [...history.checkIns, now.asking].findLast((one) => one?.mean);
    show("score-label", "Following, of 5");
    show("score", latest && !now.offline ? latest.mean.toFixed(1) : "–");
    const when = latest ? `Asked at ${clock(latest.at)}` : "Check in to find out";
    show("direction", now.on_break ? "On a break" : when);
  }
  show("coverage", coverage(now));
  show("break", now.on_break ? "End break" : "Break");
  show("answers", describeCheckIn(checkIn, Boolean(now.asking)));
  if (doc !== document) {
    byId("suspended", doc).hidden = !suspension(now);
    setText(byId("suspended", doc).firstElementChild, suspension(now));
  }
  for (const count of doc.querySelectorAll("dd[data-signal]")) {
    const said = now.offline ? undefined : now.signals[count.dataset.signal];
    setText(count, said ?? "–");
    count.parentElement.classList.toggle("said", said > 0);
  }
}

/** Why the camera raises no alert just now, if that is the instructor's own doing. */
export function suspension({ cameras, on_break, activity }) {
  const isElsewhere = cameras && !on_break && ["exercise", "discussion"].includes(activity);
  return isElsewhere ? `Camera alerts are off during the ${activity}.` : "";
}

export function showDistribution(checkIn) {
  byId("distribution").hidden = !checkIn?.counts;
  for (const count of checkIn?.counts ? document.querySelectorAll("[data-answer]") : []) {
    const given = checkIn.counts[count.dataset.answer - 1];
    setText(count, given);
    count.previousElementSibling.value = given / checkIn.answers;
  }
}

/** The last minutes of the score; without cameras, the last check-ins. */
export function showRecent(doc, now, history) {
  const svg = byId("recent", doc);
  let places;
  if (now.cameras) {
    const from = Math.max(now.at - RECENT_S, 0);
    const rows = history.rows.filter((row) => row.start >= from);
    places = rows.map((row) => [(row.start - from) / Math.max(now.at - from, 60), row.score]);
  } else {
    const answered = history.checkIns.filter((one) => one.mean).slice(-RECENT_CHECK_INS);
    places = answered.map((one, i) => [(i + 0.5) / RECENT_CHECK_INS, answerAsPoints(one.mean)]);
    svg.ariaLabel = "The last check-ins";
  }
  const steps = places.map(([x, y], i) => {
    const move = places[i - 1]?.[1] == null ? "M" : "L";
    return y == null ? "" : `${move}${Math.round(300 * x)} ${Math.round(100 - y)}h0`;
  });
  svg.lastElementChild.setAttribute("d", steps.join(""));
}

function coverage({ offline, cameras, on_break, read, present }) {
  if (offline) return "Not connected";
  if (!present) return "Nobody has joined yet. Share the link.";
  const learners = present === 1 ? "learner" : "learners";
  return cameras && !on_break ? `From ${read} of ${present} ${learners}` : `${present} present`;
}

function describeCheckIn(checkIn, isOpen) {
  if (!checkIn) return "No check-in yet. It asks everyone this one question.";
  const { at, answers, present, mean } = checkIn;
  const when = isOpen ? "Asking now" : `Check-in at ${clock(at)}`;
  const result = mean ? `mean ${mean.toFixed(1)} of 5` : "results show from 3 answers";
  return `${when}: ${answers} of ${present} answered; ${result}.`;
}
