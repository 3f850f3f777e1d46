// The alerts that hold just now. A banner stays the same element, so it is announced only once.

import { fromTemplate } from "../dom.js";

const SIGNS = { warning: "⚠ ", recovered: "✓ ", unknown: "" };
const ACTIONS = { check_in: "Check in", break: "Take a break" };

export function showBanners(region, banners, controls) {
  const wanted = new Map(banners.map((banner) => [SIGNS[banner.tone] + banner.text, banner]));
  for (const element of [...region.children]) {
    if (wanted.delete(element.firstElementChild.textContent)) continue;
    const doc = region.ownerDocument;
    if (element.contains(doc.activeElement)) doc.querySelector("[data-do]").focus();
    element.remove();
  }
  for (const [text, { tone, action, kind, source }] of wanted) {
    const element = fromTemplate("banner");
    const [words, act, dismiss] = element.children;
    element.classList.add(tone);
    words.textContent = text;
    act.textContent = ACTIONS[action] ?? "";
    act.onclick = async () => (await controls.run(action)) && controls.dismiss(kind, source);
    dismiss.onclick = () => controls.dismiss(kind, source);
    if (!ACTIONS[action]) act.remove();
    if (tone === "recovered") dismiss.remove();
    region.append(element);
  }
}
