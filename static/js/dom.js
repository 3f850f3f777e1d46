export const byId = (id) => document.getElementById(id);

/** Only on a change, so that a screen reader does not repeat a live region every second. */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}
