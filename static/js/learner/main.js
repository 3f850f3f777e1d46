// The learner's way through a lecture: wait, choose, camera check, share, and pause or leave.

import { io } from "../../vendor/socket.io-client/socket.io.esm.min.js";
import { byId } from "../dom.js";
import { FloatingWindow } from "../floating.js";
import { Camera } from "./camera.js";
import { Journal } from "./journal.js";
import { Memory } from "./memory.js";
import { showReview } from "./review.js";
import * as screens from "./screens.js";
import { Sender } from "./sender.js";
import { Voice } from "./voice.js";
import { OFFLINE, UNREACHABLE } from "./words.js";

// On these, the learner has stepped out, and a reconnect must not put them back in.
const STEPPED_OUT = ["choose", "left", "replaced", "removed"];
const SEATED = ["no-camera", "paused", "trouble"];

// After this long, a page that opens or wakes does not turn the camera on by itself.
const ASK_AGAIN_AFTER_MS = 10 * 60 * 1000;

const course = byId("course").dataset;
const title = document.title;
const memory = new Memory(course.code);
const socket = io("/learner", { transports: ["websocket"], auth: { code: course.code } });
const camera = new Camera(byId("preview"), () => troubled("unplugged"));
const floating = new FloatingWindow(byId("float"), { width: 380, height: 300 }, (doc) => {
  listenToButtons(doc);
  screens.mirrorIn(doc);
  voice.attach(doc);
});
const journal = new Journal(new Memory(`${course.code} timeline`));
const voice = new Voice(ask, floating, journal);
const sender = new Sender(socket, camera, () => voice.onBreak, takeAnswer);

function takeAnswer(answer) {
  if (answer.ticket) memory.update({ ticket: answer.ticket, checkedWith: camera.deviceId });
  if (answer.interval || answer.status === "break") memory.update({ sharedAt: Date.now() });
  if (answer.figures) journal.score(answer.figures[0]);
  screens.showAnswer(answer);
}

if (location.hash) {
  memory.takeOver(location.hash.slice(1));
  history.replaceState(null, "", course.address);
}
let cameras = false; // whether the running lecture offers them
let step = 0; // counts the learner's moves, so that a slow answer to an earlier one is ignored

/** Without a choice, this resumes the one that was made earlier in this lecture, if any. */
async function join(wanted = {}) {
  const mine = ++step;
  const { ticket, identity, choice, present } = memory.read();
  const chosen = cameras ? wanted : { choice: "none" }; // then there is nothing to choose
  if (!chosen.choice && !present) return choose();
  // The token that names them is sent only to share by name.
  const naming = (chosen.choice ?? choice) === "name" ? { identity, name: chosen.name } : {};
  const wording = screens.screen === "choose" ? byId("choices").dataset.wording : undefined;
  const answer = await ask("join", { ticket, choice: chosen.choice, ...naming, wording });
  if (mine !== step || !answer) return;
  if (answer.code === "not_live") return rest("waiting");
  if (["locked", "removed"].includes(answer.code)) return rest(answer.code);
  if (answer.code === "no_camera") return; // just turned off, and `lecture` is on its way to say so
  if (answer.status === "refused") return choose(answer.code === "choose" ? "" : answer.message);

  journal.open(answer);
  voice.seat(answer);
  memory.update({ ticket: answer.ticket, choice: answer.choice, present: true });
  if (chosen.choice) memory.update({ paused: false });
  if (answer.identity) {
    // Every name that was used here, so that what is held under each can be seen and erased.
    const identities = [...new Set([...(memory.read().identities ?? []), answer.identity])];
    memory.update({ identity: answer.identity, identities });
  }
  if (wanted.choice) byId("erase-offer").hidden = choice !== "name" || answer.choice === "name";
  if (naming.name) memory.update({ name: naming.name });
  if (answer.choice === "none") rest("no-camera");
  else if (memory.read().paused) rest("paused");
  else await share(answer.checked);
}

async function share(isChecked) {
  const mine = ++step;
  sender.stop();
  screens.showCamera(isChecked, memory.read());
  if (!camera.isOpen) {
    const trouble = await camera.open(memory.read().deviceId);
    if (mine !== step) return;
    if (trouble) return troubled(trouble);
  }
  // Another camera sees them from another angle, so the resting pose no longer holds.
  if (isChecked && camera.deviceId !== memory.read().checkedWith) return retake();
  memory.update({ sharedAt: Date.now() });
  sender.start();
  screens.showDevices(await camera.devices(), camera.deviceId);
}

/** Every screen without a preview has the camera off. */
function rest(screen) {
  step++;
  sender.stop();
  camera.close();
  if (!SEATED.includes(screen)) voice.unseat();
  screens.show(screen);
  if (["ended", "waiting"].includes(screen)) showReview(journal.read());
}

async function troubled(trouble) {
  rest("trouble");
  ask("pause");
  screens.showTrouble(trouble);
  screens.showDevices(await camera.devices(), memory.read().deviceId);
}

function choose(refusal) {
  rest("choose");
  screens.showChoices(memory.read(), refusal);
}

async function retake() {
  const mine = ++step;
  sender.stop();
  const answer = await ask("retake");
  if (mine !== step || !answer?.ticket) return;
  memory.update({ ticket: answer.ticket });
  await share(false);
}

/** Null while offline. Nothing is queued: connecting again starts from what is remembered. */
async function ask(event, data) {
  return socket.connected ? socket.emitWithAck(event, data).catch(() => null) : null;
}

function stepOut() {
  memory.update({ present: false });
  ask("leave");
}

const actions = {
  pause() {
    memory.update({ paused: true });
    rest("paused");
    ask("pause");
  },
  resume() {
    memory.update({ paused: false });
    join();
  },
  retake,
  withoutCamera: () => join({ choice: "none" }),
  change() {
    if (!cameras) return join();
    stepOut();
    choose();
  },
  forget() {
    journal.forget();
    showReview(journal.read());
  },
  leave() {
    stepOut();
    rest("left");
  },
};

function listenToButtons(doc) {
  for (const button of doc.querySelectorAll("[data-action]")) {
    button.addEventListener("click", actions[button.dataset.action]);
  }
}

listenToButtons(document);
byId("choices").addEventListener("change", screens.askForName);
byId("choices").addEventListener("submit", (event) => {
  event.preventDefault();
  join(Object.fromEntries(new FormData(event.target)));
});
byId("same-again").addEventListener("click", () => {
  join({ choice: memory.read().choice, name: byId("choices").elements.name.value });
});
byId("picker").addEventListener("change", ({ target }) => {
  memory.update({ deviceId: target.value });
  camera.close();
  join();
});

byId("phone").addEventListener("toggle", async ({ target }) => {
  if (!target.open) return;
  const answer = await ask("qr_code", `${location.origin}${course.address}#${memory.forPhone()}`);
  if (answer?.image) target.querySelector("img").src = answer.image;
});

socket.on("lecture", ({ state, cameras: areOffered }) => {
  cameras = areOffered;
  screens.showCameras(cameras);
  document.title = state === "live" && document.hidden ? `Live now · ${title}` : title;
  if (state !== "live") {
    if (screens.screen !== "ended") rest(state);
  } else if (course.joinAs) {
    join({ choice: "name", name: course.joinAs });
    course.joinAs = "";
    history.replaceState(null, "", course.address);
  } else if (!cameras && !["left", "replaced"].includes(screens.screen)) {
    rest(screens.screen === "no-camera" ? "no-camera" : "connecting"); // the light goes off at once
    join();
  } else if (!STEPPED_OUT.includes(screens.screen)) {
    const { choice, paused, sharedAt = 0 } = memory.read();
    const wouldFilm = choice !== "none" && !paused;
    if (wouldFilm && Date.now() - sharedAt > ASK_AGAIN_AFTER_MS) choose();
    else join();
  }
});
document.addEventListener("visibilitychange", () => {
  if (document.title.startsWith("Live now")) document.title = title;
});
socket.on("prompt", (prompt) => voice.prompt(prompt));
socket.on("erased", () => {
  memory.update({ present: false });
  choose();
});
socket.on("closed", () => rest("removed"));
byId("sign-out")?.addEventListener("submit", () => {
  memory.clear();
  journal.forget();
});
socket.on("replaced", () => rest("replaced"));
socket.on("connect", () => screens.showConnection(""));
socket.on("disconnect", () => {
  sender.stop();
  if (socket.active) screens.showConnection(OFFLINE);
});
socket.on("connect_error", (error) => {
  // At a time of its own, as socket.io's reconnects are, so that a class does not come all at once.
  if (error.data?.code === "try_again")
    setTimeout(() => socket.connect(), 2000 + 6000 * Math.random());
  if (!socket.active) screens.showConnection(error.message);
  else if (screens.screen === "connecting") screens.showConnection(UNREACHABLE);
});
