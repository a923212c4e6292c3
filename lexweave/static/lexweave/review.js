// Reviewing a survey's cell. Its keys are plain `data-key` attributes; this adds what markup cannot say.
import { restoreDraft, saveDraft, startDrafts } from "./review-draft.js";
import { cardOf, readCard, setQuote, setTick } from "./review-evidence.js";

const quoted = new Map();

// The selected words become what the decision quotes from that provision.
function quoteSelection() {
  const selection = getSelection();
  const card = cardOf(selection.anchorNode);
  if (selection.isCollapsed || !card || card !== cardOf(selection.focusNode)) return;
  const range = selection.getRangeAt(0);
  if (!card.querySelector(".law").contains(range.commonAncestorContainer)) return;
  // The range has the folded paragraphs between its ends too, which the selection's own text lacks.
  setQuote(card, range.toString(), "reviewer");
  setTick(card, true);
  quoted.set(card.dataset.evidence, range.cloneRange());
  CSS.highlights.set("passage", new Highlight(...quoted.values()));
  selection.removeAllRanges();
  saveDraft();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#mark");
  if (!button) return;
  quoteSelection();
  // Or else Enter would press it again, and not confirm.
  button.blur();
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "decision") return;
  if (target.name === "cite") {
    setTick(cardOf(target), target.checked);
    cardOf(target).scrollIntoView({ block: "nearest" });
  }
  saveDraft();
});

// A search may find what is on the page already. The card that is there moves up, with its tick and its quotation.
function mergeFound(results) {
  for (const found of results.querySelectorAll("[data-evidence]")) {
    const [first, ...later] = document.querySelectorAll(`[data-evidence="${found.dataset.evidence}"]`);
    const present = later.at(-1);
    if (!present) continue;
    if ("blank" in present.dataset) {
      const { ticked, cited_by, quote, quoted_by } = readCard(present);
      setTick(first, ticked, cited_by);
      setQuote(first, quote, quoted_by);
      present.remove();
    } else {
      first.replaceWith(present);
    }
  }
  results.querySelector(":scope > :first-child [name=cite]")?.focus();
}

document.addEventListener("htmx:beforeSwap", () => document.querySelector("#other .notice")?.remove());
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "other") return mergeFound(target);
  window.scrollTo(0, 0);
  quoted.clear();
  restoreDraft();
});
startDrafts();
