// The instructor's live page. The server sends everything on connecting, so a reload loses nothing.

import { io } from "../../vendor/socket.io-client/socket.io.esm.min.js";
import { byId, setText } from "../dom.js";
import { clock, showFigures } from "./figures.js";
import { Timeline } from "./timeline.js";

const DIRECTIONS = { rising: "↗ Rising", steady: "→ Steady", falling: "↘ Falling" };
const RECOVERY_SHOWN_S = 60;
const SILENCE_MS = 5000;

const room = byId("room").dataset;
const title = document.title;
const timeline = new Timeline(byId("timeline"), Number(room.threshold));
const socket = io("/instructor", {
  transports: ["websocket"],
  auth: { lecture: Number(room.lecture) },
  reconnectionDelayMax: 3000,
});

let silence;

socket.on("second", (second) => {
  // A dead network closes nothing, and an old score must not pass for a current one.
  clearTimeout(silence);
  silence = setTimeout(showOffline, SILENCE_MS);
  timeline.add(second, second.at + 1);
  showFigures(second.figures);
  setText(byId("clock"), clock(second.at));
  setText(byId("direction"), DIRECTIONS[second.direction] ?? "");
  setText(byId("coverage"), coverage(second));
  setText(byId("notices"), notices(second).join(" "));
  showAlert(timeline.latestAlert, second);
  showNamed(second.named);
});
socket.on("disconnect", showOffline);
socket.on("connect_error", showOffline);

function showOffline() {
  showFigures(null);
  showNamed([]);
  setText(byId("direction"), "");
  setText(byId("coverage"), "Not connected");
  setText(byId("notices"), "Reconnecting… If this lasts, your network may be blocking WebSockets.");
  // The server itself closed the socket: the lecture has ended, or this browser has signed out.
  if (!socket.active) setTimeout(() => location.reload(), 1000);
}

function coverage({ read, present }) {
  if (!present) return "Nobody has joined yet. Share the link below.";
  const learners = present === 1 ? "learner" : "learners";
  return "cameras" in room ? `From ${read} of ${present} ${learners}` : `${present} present`;
}

function notices({ present, covered, more_needed, interval, unsaved }) {
  return [
    "cameras" in room && present && !covered && "Too few learners can be read to raise an alert.",
    more_needed && `Class-total learners count once ${more_needed} more can be read.`,
    interval > 1 && `The server is busy, so it reads each learner every ${interval} s.`,
    unsaved && "The timeline cannot be saved just now. It is held, and saving is being retried.",
  ].filter(Boolean);
}

function showAlert(alert, { at, covered }) {
  const isOpen = alert?.recovered_at === null;
  let text = "";
  if (isOpen && covered) {
    text = `⚠ The class is disengaged: below ${room.threshold} since ${clock(alert.since)}, with ${alert.read} of ${alert.present} read.`;
  } else if (isOpen) {
    text = `The class was disengaged from ${clock(alert.since)}. Whether it still is, is unknown.`;
  } else if (alert && at - alert.recovered_at < RECOVERY_SHOWN_S) {
    text = `✓ The class recovered at ${clock(alert.recovered_at)}.`;
  }
  byId("alert").className = isOpen && covered ? "alert" : "notice";
  setText(byId("alert"), text);
  document.title = isOpen && covered ? `⚠ Disengaged · ${title}` : title; // seen in a hidden tab
}

function showNamed(named) {
  const table = byId("named");
  const body = table.tBodies[0];
  table.hidden = !named.length;
  byId("nobody-named").hidden = !table.hidden;
  const rows = [...body.rows];
  for (const spare of rows.slice(named.length)) spare.remove();
  named.forEach(([name, simulated, figures], place) => {
    const row =
      rows[place] ?? body.appendChild(byId("named-row").content.firstElementChild.cloneNode(true));
    const [learner, score, ...states] = row.cells;
    setText(learner.firstElementChild, name);
    learner.lastElementChild.hidden = !simulated;
    setText(score, figures?.[0] ?? "unknown");
    for (const [i, cell] of states.entries()) setText(cell, figures ? `${figures[i + 1]}%` : "–");
  });
}
