// Choosing several of many: a box narrows the list, and the summary names what is ticked.
import { narrow } from "./narrowing.js";

function labelsOf(picker) {
  return [...picker.querySelectorAll("label")];
}

function summarise(picker) {
  const summary = picker.querySelector("[data-chosen]");
  const ticked = labelsOf(picker).filter((label) => label.control.checked);
  summary.textContent = ticked.map((label) => label.textContent.trim()).join(", ") || summary.dataset.none;
}

document.addEventListener("input", ({ target }) => {
  const picker = target.closest(".several");
  if (!picker) return;
  if ("narrow" in target.dataset) {
    narrow(labelsOf(picker), target.value, (label) => `${label.textContent} ${label.control.value}`);
  }
  summarise(picker);
});

document.addEventListener("click", ({ target }) => {
  const picker = target.closest(".several");
  if (!picker) return;
  for (const label of labelsOf(picker)) {
    if ("untick" in target.dataset) label.control.checked = false;
    if ("tickShown" in target.dataset && !label.hidden) label.control.checked = true;
  }
  summarise(picker);
});
