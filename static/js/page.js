// What any page may use: local times, copy buttons, confirmations and the demo's small window.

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
