import { byId, setText } from "../dom.js";

/** `figures` is the score and then the four states as percentages, or null when unknown. */
export function showStates(figures) {
  byId("states")
    .querySelectorAll("dd")
    .forEach((state, place) => {
      const percent = figures?.[place + 1];
      setText(state.firstElementChild, figures ? `${percent}%` : "–");
      state.lastElementChild.value = percent ?? 0;
    });
}

/** Lecture time, as in 12:40 or 1:02:05. */
export function clock(seconds) {
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  const minutes = hours ? `${hours}:${two(seconds / 60)}` : Math.floor(seconds / 60);
  return `${minutes}:${two(seconds)}`;
}
