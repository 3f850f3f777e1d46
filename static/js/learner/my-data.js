// A guest's proof of who they are is in this browser, so the page hands it to the server.

import { byId } from "../dom.js";
import { Memory } from "./memory.js";

const form = byId("my-data");
const { code, step } = form.dataset;
const memory = new Memory(code);
const journal = new Memory(`${code} timeline`);

if (step === "ask") {
  const { identity, identities = [], name } = memory.read();
  // For someone signed in, the last guest's name may be another person's.
  if ("guest" in form.dataset) form.elements.name.value = name ?? "";
  form.elements.identities.value = [identity, ...identities].join(" ");
  form.submit();
} else if (step === "erased") {
  const identities = form.elements.identities.value.split(" ").filter(Boolean);
  memory.update({ identities });
  if (!identities.includes(memory.read().identity)) memory.update({ identity: null, name: null });
  journal.clear();
}
form.addEventListener("submit", (event) => {
  const isErasing = event.submitter?.name === "erase";
  if (isErasing && !confirm("Erase all that is held under your name?")) event.preventDefault();
});
byId("forget")?.addEventListener("click", () => {
  const warning = "Nobody can then look your data up from here, you included. It is not erased.";
  if (!confirm(warning)) return;
  memory.clear();
  journal.clear();
  location.assign(location.pathname);
});
