// A box that narrows a long list to the items with the typed words. What is ticked stays ticked while it is hidden.
import { element } from "./elements.js";

const FEWEST_ITEMS = 10;
const LONGEST_IN_COLUMNS = 50;

export function narrow(items, typed, textOf = (item) => item.textContent) {
  const words = typed.toLowerCase().split(/\s+/);
  for (const item of items) {
    const text = textOf(item).toLowerCase();
    item.hidden = !words.every((word) => text.includes(word));
  }
}

export function filterBox(label, itemsOf, report = () => {}) {
  const box = element("input", { type: "search", placeholder: label, ariaLabel: label });
  box.addEventListener("input", (event) => {
    // The form around it has not changed.
    event.stopPropagation();
    const items = [...itemsOf()];
    narrow(items, box.value);
    report(items.filter((item) => !item.hidden).length, items.length);
  });
  box.addEventListener("change", (event) => event.stopPropagation());
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
  return box;
}

export function enhanceLongLists() {
  for (const list of document.querySelectorAll('.picker > ul, fieldset.field > div:has([type="checkbox"])')) {
    if (list.children.length < FEWEST_ITEMS || list.parentElement.querySelector(".narrowing")) continue;
    const box = filterBox(gettext("Narrow the list"), () => list.children);
    box.className = "narrowing";
    list.before(box);
    const areShort = [...list.children].every((item) => item.textContent.trim().length <= LONGEST_IN_COLUMNS);
    list.classList.toggle("short-labels", areShort);
  }
}
