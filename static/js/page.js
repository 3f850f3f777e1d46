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

// So that the server can group by day and month as the viewer does. Learners get no such cookie.
if ("signedIn" in document.body.dataset) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `readroom-zone=${zone}; path=/; max-age=31536000; samesite=lax`;
}

// A file that is picked or dropped is sent at once, unless the server would refuse its size.
for (const input of document.querySelectorAll("input[data-most-mb]")) {
  input.addEventListener("change", () => {
    const { mostMb } = input.dataset;
    const isTooLarge = input.files[0]?.size > mostMb * 2 ** 20;
    input.setCustomValidity(isTooLarge ? `This file is over ${mostMb} MB.` : "");
    if (input.files.length) input.form.requestSubmit();
  });
}
