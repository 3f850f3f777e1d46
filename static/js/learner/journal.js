// A learner's own record of one lecture. It stays in their browser, whatever they chose to share.

export const STEP_S = 10;

export class Journal {
  mayLookAway = false;
  #memory;
  #zeroAt; // the lecture's start, by this device's clock
  #step;
  #scores = [];

  constructor(memory) {
    this.#memory = memory;
  }

  read() {
    this.#closeStep();
    return this.#memory.read();
  }

  /** From the answer to `join`. */
  open({ started_at, at }) {
    this.#closeStep();
    this.#zeroAt = Date.now() / 1000 - at;
    if (this.#memory.read().startedAt === started_at) return;
    this.#memory.clear();
    const empty = { scores: {}, excused: [], lost: [], answers: [], topics: [] };
    this.#memory.update({ startedAt: started_at, ...empty });
  }

  score(score) {
    const step = Math.floor(this.#now() / STEP_S);
    if (step !== this.#step) {
      this.#closeStep();
      if (this.mayLookAway) this.#change("excused", (steps) => [...steps, step]);
    }
    this.#step = step;
    this.#scores.push(score);
  }

  lost(isOn) {
    this.#change("lost", (times) => (isOn ? [...times, this.#now()] : times.slice(0, -1)));
  }

  answer(at, answer) {
    this.#change("answers", (answers) => [...answers, [at, answer]]);
  }

  topic(name) {
    const isNew = (topics) => (topics.at(-1)?.[1] ?? null) !== name;
    this.#change("topics", (topics) => (isNew(topics) ? [...topics, [this.#now(), name]] : topics));
  }

  forget() {
    this.#memory.clear();
  }

  #closeStep() {
    const scores = this.#scores.splice(0);
    const mean = Math.round(scores.reduce((sum, score) => sum + score, 0) / scores.length);
    if (scores.length) this.#change("scores", (steps) => ({ ...steps, [this.#step]: mean }));
  }

  #change(key, change) {
    const held = this.#memory.read()[key];
    if (held) this.#memory.update({ [key]: change(held) });
  }

  #now() {
    return Math.max(Math.floor(Date.now() / 1000 - this.#zeroAt), 0);
  }
}
