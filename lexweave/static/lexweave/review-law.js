// A jurisdiction's law beside its questions. It stays where it is while the questions are answered.
import { byId } from "./elements.js";
import { get, ledToLogin } from "./network.js";
import { hideOffline, showOffline, showRefusal } from "./notices.js";
import { saveDraft } from "./review-draft.js";
import { cardForPassage, cardOf, cards, readCard, setQuote, setTick } from "./review-evidence.js";
import { focusForm, noteSearch } from "./review.js";

// Enough to find a quotation, and short enough for an address.
const QUOTED_IN_ADDRESS = 200;

const pane = byId("law");
const lawDay = () => byId("decision")?.dataset.lawDay ?? "";
const isRefusal = ({ status }) => status >= 400 && status < 500;
let shown = { query: "", day: null };
let requests = 0;

async function openLaw(query, takesFocus = true) {
  const request = ++requests;
  const day = lawDay();
  let response, html;
  try {
    response = await get(`${byId("law-search").action}?${new URLSearchParams(query)}&day=${day}`);
    html = await response.text();
  } catch {
    return showOffline();
  }
  if (request !== requests) return;
  if (ledToLogin(response.url) || isRefusal(response)) return location.reload();
  if (!response.ok) return showOffline();
  pane.innerHTML = html;
  shown = { query, day };
  pane.scrollTop = 0;
  pane.querySelector("mark")?.scrollIntoView({ block: "center" });
  if (takesFocus) (pane.querySelector("article") ? focusLaw : focusFirstLink)();
}

const focusFirstLink = () => (pane.querySelector(":scope > :not(nav) [data-law]") ?? pane).focus();

function focusLaw(paragraph = pane.querySelector(".law p:has(mark)") ?? pane.querySelector(".law p")) {
  if (!paragraph) return focusFirstLink();
  paragraph.tabIndex = -1;
  paragraph.focus();
}

function readEvidence(card, takesFocus) {
  const { provision, quote } = readCard(card);
  openLaw({ provision, quote: [...quote].slice(0, QUOTED_IN_ADDRESS).join("") }, takesFocus);
}

function cite(quote, quotedBy, pinpoint) {
  if (!byId("decision")) return;
  const { provision, title } = pane.querySelector("article").dataset;
  const card = cardForPassage(Number(provision), title, quote);
  setQuote(card, quote, quotedBy, pinpoint);
  setTick(card, true);
  card.scrollIntoView({ block: "nearest" });
  showRefusal();
  saveDraft();
  focusForm();
}

// The selected words, or else the paragraph that the keyboard is on.
function quoteSelection() {
  const selection = getSelection();
  const text = pane.querySelector(".law");
  const range = selection.isCollapsed ? null : selection.getRangeAt(0).cloneRange();
  let words = document.activeElement.matches("#law .law p") ? document.activeElement.textContent : "";
  if (range && text && range.intersectsNode(text)) {
    // A triple click on the last paragraph reaches beyond the text.
    if (!text.contains(range.startContainer)) range.setStart(text, 0);
    if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
    words = range.toString();
  }
  if (!words.trim()) return showRefusal(gettext("Select words within the text of one provision first."));
  selection.removeAllRanges();
  cite(words.trim(), "reviewer", "");
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-law], [data-read], #read, #cite, #mark");
  if (!control) return;
  event.preventDefault();
  if (control.id === "mark") quoteSelection();
  else if (control.id === "read") focusLaw();
  else if (control.id === "cite") cite(control.dataset.quote, "program", control.dataset.pinpoint);
  else if ("read" in control.dataset) readEvidence(cardOf(control), true);
  else openLaw(control.search);
});

document.addEventListener("input", ({ target }) => target.name === "cite" && target.checked && readEvidence(cardOf(target), false));

byId("law-search").addEventListener("submit", (event) => {
  event.preventDefault();
  if (byId("decision")) noteSearch(byId("q").value);
  openLaw({ q: byId("q").value });
});

pane.addEventListener("keydown", (event) => {
  if (!event.target.matches(".law p") || event.shiftKey) return;
  const paragraph = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
  if (!paragraph) return;
  event.preventDefault();
  focusLaw(paragraph);
});

function showCurrentQuestion() {
  byId("current")?.scrollIntoView({ block: "start" });
  if (byId("decision")) focusForm();
}

// A refusal is a whole page, without a list of questions. Its reason is shown, and what was typed stays.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isRefusal(detail.xhr)) Object.assign(detail, { shouldSwap: false, isError: true });
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (!isRefusal(xhr)) return;
  hideOffline();
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  showRefusal((page.querySelector("main p") ?? page.body).textContent.trim());
});

document.addEventListener("htmx:afterSwap", () => {
  showCurrentQuestion();
  if (shown.day === lawDay()) return;
  // The law of another period must not stay in view while this one's is on its way.
  pane.replaceChildren();
  openLaw(shown.query, false);
});

showCurrentQuestion();
if (cards().length) readEvidence(cards()[0], false);
else openLaw("", false);
