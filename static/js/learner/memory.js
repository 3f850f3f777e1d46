// What this browser remembers for one course. Every tab shares it, and so is the same learner.

const HANDED_OVER = ["ticket", "choice", "identity", "name"];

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

  /** Who they are, as text for a link's fragment, so that their phone is not a second learner. */
  forPhone() {
    const held = this.read();
    const keys = held.choice === "name" ? HANDED_OVER : HANDED_OVER.slice(0, 2);
    return new URLSearchParams(keys.map((key) => [key, held[key] ?? ""])).toString();
  }

  /** The phone still asks before it turns its camera on. */
  takeOver(fragment) {
    const given = [...new URLSearchParams(fragment)].filter(([key]) => HANDED_OVER.includes(key));
    if (given.length) this.update({ ...Object.fromEntries(given), present: false });
  }

  clear() {
    this.#held = {};
    try {
      localStorage.removeItem(this.#key);
    } catch {}
  }

  update(changes) {
    this.#held = { ...this.read(), ...changes };
    try {
      localStorage.setItem(this.#key, JSON.stringify(this.#held));
    } catch {}
  }
}
