// A guest's proof of who they are is in this browser, so the page hands it to the server.

import { byId } from "../dom.js";
import { Memory } from "./memory.js";

const form = byId("my-data");
const { code, step } = form.dataset;
const memory = new Memory(code);

if (step === "ask") {
  const { identity, identities = [] } = memory.read();
  form.elements.identities.value = [identity, ...identities].join(" ");
  form.submit();
} else if (step === "erased") {
  memory.update({ identity: null, identities: [], name: null });
  new Memory(`${code} timeline`).clear();
}
form.addEventListener("submit", (event) => {
  const isErasing = event.submitter?.name === "erase";
  if (isErasing && !confirm("Erase all that is held under your name?")) event.preventDefault();
});
