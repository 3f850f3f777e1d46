// What this browser remembers for one course. Every tab shares it, and so is the same learner.

export class Memory {
  #key;
  #held = {};

  constructor(code) {
    this.#key = `readroom ${code}`;
  }

  read() {
    try {
      return JSON.parse(localStorage.getItem(this.#key)) ?? this.#held;
    } catch {
      return this.#held; // storage is blocked, so it lasts as long as the page
    }
  }

  update(changes) {
    this.#held = { ...this.read(), ...changes };
    try {
      localStorage.setItem(this.#key, JSON.stringify(this.#held));
    } catch {}
  }
}
