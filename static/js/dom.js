/** A floating window is a document of its own, with the same ids. */
export const byId = (id, doc = document) => doc.getElementById(id);

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** Only on a change, so that a screen reader does not repeat a live region every second. */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

/** Keeps a checkbox as it was left in this browser, unless storage is blocked. */
export function remember(checkbox, key) {
  try {
    checkbox.checked = JSON.parse(localStorage.getItem(key)) ?? checkbox.checked;
    checkbox.addEventListener("change", () => localStorage.setItem(key, checkbox.checked));
  } catch {}
}
