// The instructor's buttons and keys: check in, mark, break and dismiss.

import { byId, remember, setText } from "../dom.js";
import { clock } from "./figures.js";

const ANSWER_TIMEOUT_MS = 5000;
const DONE_SHOWN_MS = 8000;
const KEYS = { c: "check_in", b: "break", t: "topic" };

export class Controls {
  #socket;
  #floating;
  #now;
  #fading;

  constructor(socket, floating, now) {
    this.#socket = socket;
    this.#floating = floating;
    this.#now = now;
    remember(byId("keys"), "readroom keys");
    byId("topic").addEventListener("submit", (event) => {
      event.preventDefault();
      this.run("topic");
    });
    byId("lock").addEventListener("click", () => {
      const on = !now().locked;
      this.#ask("lock", { on }, on ? "Locked: nobody new can join." : "Unlocked.");
    });
    byId("named").addEventListener("click", ({ target }) => {
      if (!target.matches("button")) return;
      const { key } = target.closest("tr").dataset;
      if (!confirm(`${target.ariaLabel} from this lecture?`)) return;
      this.#ask("remove", { key }, "Removed. Lock the lecture to keep a guest from joining anew.");
    });
    this.attach(document);
  }

  attach(doc) {
    for (const button of doc.querySelectorAll("[data-do], [data-activity]")) {
      button.addEventListener("click", () =>
        this.run(button.dataset.do ?? button.dataset.activity),
      );
    }
    const activities = [...document.querySelectorAll("[data-activity]")];
    doc.addEventListener("keydown", (event) => {
      const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (isTyping || isChord || event.repeat || !byId("keys").checked) return;
      const action = KEYS[event.key.toLowerCase()] ?? activities[event.key - 1]?.dataset.activity;
      if (action) this.run(action);
    });
  }

  /** Resolves to whether it was done. */
  async run(action) {
    const { at, on_break, asking } = this.#now();
    if (action === "check_in") {
      return this.#ask("check_in", {}, asking ? "A check-in is already open." : "Asked the class.");
    }
    const kind = action === "break" && on_break ? "resume" : action;
    const field = byId("topic").elements.label;
    const label = kind === "topic" ? field.value : "";
    const words = kind === "resume" ? "the end of the break" : kind;
    const isDone = await this.#ask("mark", { kind, label }, `Marked at ${clock(at)}: ${words}.`);
    if (isDone && label) field.value = "";
    return isDone;
  }

  dismiss(kind, source) {
    return this.#ask("dismiss", { kind, source });
  }

  /** Never queued: sent after a reconnect, a marker would stand at the wrong time. */
  async #ask(event, data, done) {
    const socket = this.#socket;
    const asking = socket.connected && socket.timeout(ANSWER_TIMEOUT_MS).emitWithAck(event, data);
    const answer = await Promise.resolve(asking).catch(() => null);
    const isDone = answer?.status === "done";
    if (!isDone) this.#tell(answer?.message ?? "The server did not answer. Try again.");
    else if (done) this.#tell(done);
    return isDone;
  }

  #tell(text) {
    for (const doc of this.#floating.documents) setText(byId("done", doc), text);
    clearTimeout(this.#fading);
    if (text) this.#fading = setTimeout(() => this.#tell(""), DONE_SHOWN_MS);
  }
}
