// The learner's page as they see it. An element shows on the screens that its data-screen lists.

import { byId, setText } from "../dom.js";
import { showStates } from "../lecture/figures.js";
import * as words from "./words.js";

export let screen = "connecting";
let floating;

/** The floating window's elements follow the page's screen and status from here on. */
export function mirrorIn(doc) {
  floating = doc;
  showScreen(doc);
  setText(byId("working", doc), byId("working").textContent);
}

function showScreen(doc) {
  for (const element of doc.querySelectorAll("[data-screen]")) {
    element.hidden = !element.dataset.screen.split(" ").includes(screen);
  }
}

export function showCameras(areOffered) {
  byId("change").hidden = !areOffered;
  byId("without-cameras").hidden = areOffered;
}

export function show(next) {
  if (next === screen) return;
  screen = next;
  showScreen(document);
  if (floating) showScreen(floating);
  [...document.querySelectorAll("h2")].find((heading) => heading.offsetParent)?.focus();
}

export function showChoices(last, refusal = "") {
  const form = byId("choices");
  form.reset();
  if (!form.elements.name.readOnly) form.elements.name.value = last.name ?? "";
  const name = form.elements.name.value;
  askForName();
  setText(byId("refusal"), refusal);
  byId("again").hidden = !last.choice || (last.choice === "name" && !name);
  setText(byId("again").querySelector("bdi"), words.describeChoice({ ...last, name }) ?? "");
  show("choose");
}

export function askForName() {
  const fields = byId("choices").elements;
  fields.name.required = fields.choice.value === "name";
  byId("name-field").hidden = !fields.name.required;
}

export function showCamera(isChecked, chosen) {
  setText(byId("chosen"), words.describeChoice(chosen));
  byId("check-progress").value = 0;
  tell("Starting the camera…");
  show(isChecked ? "sharing" : "check");
}

export function showTrouble(trouble) {
  const [title, remedy] = words.TROUBLES[trouble];
  setText(byId("trouble-title"), title);
  setText(byId("trouble-remedy"), remedy);
  byId("phone").open = false;
  show("trouble");
}

export function showDevices(devices, current) {
  const options = devices.map(
    ({ label, deviceId }, i) =>
      new Option(label || `Camera ${i + 1}`, deviceId, false, deviceId === current),
  );
  byId("picker")
    .querySelector("select")
    .replaceChildren(...options);
}

export function showAnswer(answer) {
  setText(byId("score"), answer.figures?.[0] ?? "–");
  showStates(answer.figures);
  if (answer.status === "checking") {
    byId("check-progress").value = answer.progress;
    tell("Hold on…");
  } else if (answer.status === "read" || answer.status === "checked") {
    tell("✓ Working", words.describeReading(answer));
    show("sharing");
  } else if (answer.status === "unknown") {
    tell(words.UNKNOWN[answer.why], words.ONLY_UNKNOWN);
  } else {
    tell(answer.message ?? words.NOT_SENDING[answer.status]);
  }
}

export function showConnection(text) {
  setText(byId("connection"), text);
  if (text) tell("Not sending");
}

function tell(status, aside = "") {
  setText(byId("working"), status);
  setText(byId("aside"), aside);
  if (floating) setText(byId("working", floating), status);
}
