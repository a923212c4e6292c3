// Highlights the subsection that the address names: "#p-8-b" is (8)(b).
import { byId } from "./elements.js";

// A pinpoint may go deeper than the text's own lines do; then the nearest subsection around it stands in.
export function anchorNamed(hash) {
  const parts = hash.slice(1).split("-");
  if (!/^p\d*$/.test(parts[0])) return null;
  for (; parts.length > 1; parts.pop()) {
    const anchor = byId(parts.join("-"));
    if (anchor) return anchor.closest("a");
  }
  return null;
}

export function showSubsection() {
  for (const line of document.querySelectorAll(".pinpointed")) line.classList.remove("pinpointed");
  const anchor = anchorNamed(location.hash);
  if (!anchor) return;
  const lines = document.querySelectorAll(`[data-within="${anchor.id}"], [data-within^="${anchor.id}-"]`);
  for (const line of lines) line.classList.add("pinpointed");
  anchor.scrollIntoView();
}
