// The instructor's live page. The server sends everything on connecting, so a reload loses nothing.

import { io } from "../../vendor/socket.io-client/socket.io.esm.min.js";
import { byId, setText } from "../dom.js";
import { FloatingWindow } from "../floating.js";
import { Notifier } from "../notifier.js";
import { showBanners } from "./banners.js";
import { Controls } from "./controls.js";
import { clock, showStates } from "./figures.js";
import { showDistribution, showGlance, showRecent, suspension } from "./glance.js";
import { History } from "./history.js";
import { pageThroughNames, showNamed } from "./named.js";
import { Timeline } from "./timeline.js";

const SILENCE_MS = 5000;
const OFFLINE = { offline: true, figures: null, direction: null, named: [], banners: [] };
const RECONNECTING = "Reconnecting… If this lasts, your network may be blocking WebSockets.";

const room = byId("room").dataset;
const title = document.title;
const history = new History();
const timeline = new Timeline(byId("timeline"), history, Number(room.threshold));
const socket = io("/instructor", {
  transports: ["websocket"],
  auth: { lecture: Number(room.lecture) },
  reconnectionDelayMax: 3000,
});
const notifier = new Notifier("instructor");
const floating = new FloatingWindow(byId("float"), { width: 360, height: 400 }, (doc) => {
  controls.attach(doc);
  draw();
});
const controls = new Controls(socket, floating, () => now);
const notified = new Set();

let now = { ...OFFLINE, why: RECONNECTING, at: 0, cameras: "cameras" in room };
let silence;

socket.on("second", (second) => {
  // A dead network closes nothing, and an old score must not pass for a current one.
  clearTimeout(silence);
  silence = setTimeout(showOffline, SILENCE_MS);
  take({ ...second, offline: false });
  showNamed(second.named, second.names);
});
pageThroughNames(socket);
socket.on("update", take);
socket.on("disconnect", comeBack);
socket.on("connect_error", comeBack);

function take({ points, alerts, check_ins, markers, breaks, ...news }) {
  now = { ...now, ...news };
  history.add({ points, alerts, check_ins, markers, breaks }, now.at + 1);
  draw();
  for (const { tone, text } of now.banners) {
    if (tone === "warning" && !notified.has(text)) notifier.notify(text);
    notified.add(text);
  }
}

function showOffline(why = RECONNECTING) {
  now = { ...now, ...OFFLINE, why };
  draw();
  showNamed([]);
}

function comeBack(error) {
  const isPassing = error.data?.code === "try_again";
  clearTimeout(silence);
  showOffline(isPassing ? error.message : RECONNECTING);
  // The server itself closed the socket: the lecture has ended, or this browser has signed out.
  const again = isPassing ? () => socket.connect() : () => location.reload();
  if (!socket.active) setTimeout(again, 1000);
}

function draw() {
  for (const doc of floating.documents) {
    showGlance(doc, now, history);
    showBanners(byId("alert", doc), now.banners, controls);
    if (doc !== document) showRecent(doc, now, history);
  }
  timeline.draw();
  showStates(now.figures);
  showDistribution(now.asking ?? history.checkIns.at(-1));
  byId("camera-figures").hidden = !now.cameras;
  byId("lock").ariaPressed = Boolean(now.locked);
  setText(byId("clock"), clock(now.at));
  setText(byId("notices"), now.offline ? now.why : notices(now).join(" "));
  for (const button of document.querySelectorAll("[data-activity]")) {
    button.ariaPressed = !now.on_break && button.dataset.activity === now.activity;
  }
  const isWarning = now.banners.some(({ tone }) => tone === "warning");
  if (!isWarning) notifier.withdraw();
  document.title = isWarning ? `⚠ Alert · ${title}` : title; // seen in a hidden tab
}

function notices({ cameras, present, covered, more_needed, interval, unsaved, cut_off, ...doing }) {
  const isRead = cameras && present && !doing.on_break;
  return [
    suspension({ cameras, ...doing }),
    isRead && !covered && "Too few learners can be read for a camera alert.",
    more_needed && `Class-total learners count once ${more_needed} more can be read.`,
    interval > 1 && `The server is busy, so it reads each learner every ${interval} s.`,
    cut_off &&
      "The servers have lost touch with each other, so this may be only part of the class, and alerts may not come.",
    unsaved && "The timeline cannot be saved just now. It is held, and saving is being retried.",
  ].filter(Boolean);
}
