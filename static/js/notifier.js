// Getting the notice of someone whose tab is hidden: a browser notification, and a soft chime.

import { byId, remember, setText } from "./dom.js";

const CHIME_HZ = [660, 880];
const NOTE_S = 0.18;
const BLOCKED = "This browser is not allowing notifications. Its site settings can change that.";

export class Notifier {
  #audio;
  #shown;

  /** The page has the checkboxes "notify" and "sound". */
  constructor(role) {
    const [notify, sound] = [byId("notify"), byId("sound")];
    remember(notify, `readroom ${role} notify`);
    remember(sound, `readroom ${role} sound`);
    notify.checked &&= window.Notification?.permission === "granted";
    notify.addEventListener("change", async () => {
      const isRefused =
        notify.checked && (await window.Notification?.requestPermission()) !== "granted";
      if (isRefused) notify.checked = false;
      setText(byId("notify-trouble"), isRefused ? BLOCKED : "");
    });
    sound.addEventListener("change", () => this.chime());
    // A browser lets sound start only from a click or a key.
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => this.#wake());
  }

  notify(text) {
    this.chime();
    if (!byId("notify").checked) return;
    this.withdraw();
    try {
      this.#shown = new Notification("readroom", { body: text, silent: true });
      this.#shown.onclick = () => focus();
    } catch {
      setText(byId("notify-trouble"), BLOCKED); // Android grants them, and then throws
    }
  }

  withdraw() {
    this.#shown?.close();
  }

  chime() {
    const audio = this.#wake();
    for (const [place, frequency] of audio ? CHIME_HZ.entries() : []) {
      const start = audio.currentTime + place * NOTE_S;
      const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
      volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.5);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 0.5);
    }
  }

  #wake() {
    if (!byId("sound").checked || !navigator.userActivation?.hasBeenActive) return null;
    this.#audio ??= new AudioContext();
    this.#audio.resume();
    return this.#audio;
  }
}
