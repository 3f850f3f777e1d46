// The learner's own voice: signals and check-ins, on the page and in its floating window.

import { byId, setText } from "../dom.js";
import { Notifier } from "../notifier.js";
import * as words from "./words.js";

const FADE_MS = 120_000;
const OPPOSITES = { lost: "got_it", got_it: "lost", slower: "faster", faster: "slower" };

export class Voice {
  onBreak = false;
  #ask;
  #floating;
  #journal;
  #notifier = new Notifier("learner");
  #title = document.title;
  #isSeated = false;
  #fadesAt = {};
  #fading;
  #checkIn = null;
  #answered = null; // the last check-in that was
  #said = words.ANONYMOUS;

  constructor(ask, floating, journal) {
    this.#journal = journal;
    this.#ask = ask;
    this.#floating = floating;
    this.attach(document);
  }

  attach(doc) {
    for (const button of doc.querySelectorAll("[data-signal]")) {
      button.addEventListener("click", () => this.#signal(button.dataset.signal));
    }
    for (const button of doc.querySelectorAll("[data-answer]")) {
      button.addEventListener("click", () => this.#answer(Number(button.dataset.answer), doc));
    }
    this.#draw();
  }

  /** From the answer to `join`, which knows what this learner said before a reload. */
  seat({ signals, answered, ...prompt }) {
    this.#isSeated = true;
    const fading = Object.entries(signals).map(([signal, s]) => [signal, Date.now() + 1000 * s]);
    this.#fadesAt = Object.fromEntries(fading);
    this.#answered = answered ? prompt.check_in : null;
    this.#checkIn = null;
    this.prompt(prompt);
  }

  unseat() {
    this.#isSeated = false;
    this.#said = words.ANONYMOUS;
    this.#draw();
  }

  prompt({ on_break, check_in, topic, may_look_away }) {
    this.#journal.mayLookAway = may_look_away;
    if (this.#isSeated) this.#journal.topic(topic);
    const isNew = check_in !== this.#checkIn;
    this.onBreak = on_break;
    this.#checkIn = check_in;
    if (isNew && this.#isAsked) {
      this.#said = words.ANONYMOUS;
      if (document.hidden || !document.hasFocus()) this.#notifier.notify(words.QUESTION);
    }
    this.#draw();
    if (isNew && this.#isAsked) byId("voice").scrollIntoView({ block: "nearest" });
  }

  get #isAsked() {
    return this.#isSeated && this.#checkIn !== null && this.#checkIn !== this.#answered;
  }

  #isOn(signal) {
    return this.#fadesAt[signal] > Date.now();
  }

  async #signal(signal) {
    const on = !this.#isOn(signal);
    if (await this.#send("signal", { signal, on }, on ? words.SENT : words.TAKEN_BACK)) {
      this.#fadesAt[signal] = on ? Date.now() + FADE_MS : 0;
      this.#fadesAt[OPPOSITES[signal]] = 0;
      if (signal === "lost") this.#journal.lost(on);
    }
    this.#draw();
  }

  async #answer(answer, doc) {
    const check_in = this.#checkIn;
    if (await this.#send("answer", { check_in, answer }, words.THANKS)) {
      this.#answered = check_in;
      this.#journal.answer(check_in, answer);
      byId("voice", doc).focus(); // not on a button, which a second Enter would press
    }
    this.#draw();
  }

  async #send(event, data, done) {
    const answer = await this.#ask(event, data);
    const isDone = answer?.status === "done";
    this.#said = isDone ? done : (answer?.message ?? words.NOT_SENT);
    return isDone;
  }

  #draw() {
    const lit = Object.keys(this.#fadesAt).filter((signal) => this.#isOn(signal));
    if (this.#said === words.SENT && !lit.length) this.#said = words.ANONYMOUS;
    for (const doc of this.#floating.documents) {
      byId("voice", doc).hidden = !this.#isSeated;
      byId("check-in", doc).hidden = !this.#isAsked;
      setText(byId("on-break", doc), this.onBreak ? words.ON_BREAK : "");
      setText(byId("said", doc), this.#said);
      for (const button of doc.querySelectorAll("[data-signal]")) {
        button.ariaPressed = lit.includes(button.dataset.signal);
      }
    }
    if (this.#isAsked) document.title = `Check-in · ${this.#title}`;
    else if (document.title.startsWith("Check-in · ")) document.title = this.#title;
    if (!this.#isAsked) this.#notifier.withdraw();
    clearTimeout(this.#fading);
    const next = Math.min(...lit.map((signal) => this.#fadesAt[signal]));
    if (lit.length) this.#fading = setTimeout(() => this.#draw(), next - Date.now() + 50);
  }
}
