// Answering a survey's cell. Its keys are plain `data-key` attributes; this adds what markup cannot say.
import { byId } from "./elements.js";
import { showRefusal } from "./notices.js";
import { hasDraft, restoreDraft, saveDraft, showWhatFollows, startDrafts } from "./review-draft.js";
import { cardOf, cards, fieldOf, readCard, renumber, setQuote, setTick } from "./review-evidence.js";
import { addSearch, addSource } from "./review-sources.js";

const quoted = new Map();

// Enter confirms from there. On a button or a link it would press that instead.
export const focusForm = () => byId("decision").focus({ preventScroll: true });

// The selected words become what the decision quotes from that provision.
function quoteSelection() {
  const selection = getSelection();
  const card = cardOf(selection.anchorNode);
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  if (!range || !card?.querySelector(".law").contains(range.commonAncestorContainer)) {
    return showRefusal(gettext("Select words within the text of one provision first."));
  }
  showRefusal();
  // The range has the folded paragraphs between its ends too, which the selection's own text lacks.
  setQuote(card, range.toString(), "reviewer");
  setTick(card, true);
  quoted.set(card.dataset.evidence, range.cloneRange());
  CSS.highlights.set("passage", new Highlight(...quoted.values()));
  selection.removeAllRanges();
  saveDraft();
}

// A search alone begins no draft, but one that is begun keeps it.
export function noteSearch(typed) {
  addSearch(typed);
  if (hasDraft()) saveDraft();
}

// Pressing the button must not take the selection away.
document.addEventListener("mousedown", (event) => event.target.closest("#mark") && event.preventDefault());

document.addEventListener("click", ({ target }) => {
  if (target.closest(".review #mark")) {
    quoteSelection();
    focusForm();
  } else if (target.closest("#add-source")) {
    addSource().querySelector("input").focus();
  } else if (target.closest("[data-remove-source]")) {
    target.closest("[data-source]").remove();
    saveDraft();
    focusForm();
  }
});

document.addEventListener("keydown", (event) => {
  // Whoever has typed a source's citation has yet to give its link and its words.
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("[data-source] input")) return;
  event.preventDefault();
  event.target.closest("label").nextElementSibling.control.focus();
});

function keepOptionsExclusive(chosen) {
  for (const other of chosen.form.querySelectorAll("[name=option]:checked")) {
    if (other !== chosen && ("exclusive" in chosen.dataset || "exclusive" in other.dataset)) other.checked = false;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "decision") return;
  if (target.name === "option" && target.checked) keepOptionsExclusive(target);
  const noSuchLaw = target.form.elements.no_such_law;
  // The program said so for its own answer. Whoever gives another must say it themselves.
  if (target.name === "option" && "proposed" in noSuchLaw.dataset) noSuchLaw.checked = false;
  if (target.name === "option" || target === noSuchLaw) delete noSuchLaw.dataset.proposed;
  if (target.name === "cite") {
    setTick(cardOf(target), target.checked);
    cardOf(target).scrollIntoView({ block: "nearest" });
  }
  showWhatFollows();
  saveDraft();
});

// A search may find what is on the page already. The card that is there moves up, with its tick and its quotation.
function mergeFound(results) {
  for (const found of results.querySelectorAll("[data-evidence]")) {
    const [first, ...later] = cards().filter((card) => card.dataset.evidence === found.dataset.evidence);
    const present = later.at(-1);
    if (!present) continue;
    const { ticked, cited_by, quote, quoted_by, pinpoint } = readCard(present);
    const typed = fieldOf(first, "pinpoint").value;
    if (typed && typed !== pinpoint) {
      // Another subsection was asked for. What was cited or quoted before stays beside it.
      if (ticked || quoted_by === "reviewer") renumber(first);
      else present.remove();
    } else if ("blank" in present.dataset) {
      setTick(first, ticked, cited_by);
      setQuote(first, quote, quoted_by, pinpoint);
      present.remove();
    } else {
      first.replaceWith(present);
    }
  }
  results.querySelector(":scope > .evidence [name=cite]")?.focus();
}

document.addEventListener("htmx:beforeSwap", () => document.querySelector("#other > .notice")?.remove());
document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (target.id === "other") {
    mergeFound(target);
    return noteSearch(detail.requestConfig.parameters.q);
  }
  window.scrollTo(0, 0);
  quoted.clear();
  restoreDraft();
});
startDrafts();
