// Paper cannot be unfolded, so folds that belong on it open for printing.

let opened = [];

addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("details[data-print]:not([open])")];
  for (const fold of opened) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of opened) fold.open = false;
});
document.querySelector("[data-print-page]")?.addEventListener("click", () => print());
