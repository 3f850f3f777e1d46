// What any page may use: local times, copy buttons, confirmations, small windows and folds.

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

for (const time of document.querySelectorAll("time[data-unix]")) {
  const date = new Date(1000 * time.dataset.unix);
  time.dateTime = date.toISOString();
  time.textContent = when.format(date);
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard; // plain HTTP has none
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
  });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  if ("window" in form.dataset) open("", form.target, "width=440,height=680");
});

// Folded away before sharing the screen, names must stay folded on the next page too.
for (const fold of document.querySelectorAll("details[data-remember]")) {
  const key = `readroom folded ${fold.dataset.remember}`;
  fold.open = !localStorage.getItem(key);
  fold.addEventListener("toggle", () => localStorage.setItem(key, fold.open ? "" : "yes"));
}
