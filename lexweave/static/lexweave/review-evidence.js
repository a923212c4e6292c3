// A card of evidence on a survey's review page: its tick, its quotation, and who chose each.
import { byId } from "./elements.js";

export const cardOf = (node) => (node?.closest ? node : node?.parentElement)?.closest("[data-evidence]");
export const cards = () => [...document.querySelectorAll("[data-evidence]")];
export const fieldOf = (card, name) => card.querySelector(name === "cite" ? "[name=cite]" : `[name^=${name}-]`);

export const readCard = (card) => ({
  provision: Number.parseInt(card.dataset.evidence, 10),
  title: card.querySelector("strong").textContent,
  ticked: fieldOf(card, "cite").checked,
  quote: fieldOf(card, "quote").value,
  cited_by: fieldOf(card, "cited-by").value,
  quoted_by: fieldOf(card, "quoted-by").value,
  pinpoint: fieldOf(card, "pinpoint").value,
});

export function setTick(card, ticked, chooser = "reviewer") {
  fieldOf(card, "cite").checked = ticked;
  fieldOf(card, "cited-by").value = chooser;
  showChoosers(card);
}

export function setQuote(card, quote, chooser, pinpoint = "") {
  if (quote !== fieldOf(card, "quote").value) {
    for (const mark of card.querySelectorAll("mark")) mark.className = "unmarked";
    // It was that of the earlier words. The page shows the new one once they are saved.
    card.querySelector("[data-pinpoint]")?.remove();
    Object.assign(card.querySelector("blockquote"), { textContent: quote, hidden: !quote });
  }
  fieldOf(card, "quote").value = quote;
  fieldOf(card, "quoted-by").value = chooser;
  fieldOf(card, "pinpoint").value = pinpoint;
  showChoosers(card);
}

function showChoosers(card) {
  const { cited_by, quoted_by, quote } = readCard(card);
  for (const words of card.querySelectorAll("[data-cited-by]")) words.hidden = words.dataset.citedBy !== cited_by;
  for (const words of card.querySelectorAll("[data-quoted-by]")) {
    words.hidden = !quote || words.dataset.quotedBy !== quoted_by;
  }
}

// A provision has a card for each passage that is cited from it: "12", then "12.1", and so on.
const cardsOf = (provision) => cards().filter((card) => readCard(card).provision === provision);

function name(card, id) {
  card.dataset.evidence = fieldOf(card, "cite").value = id;
  for (const field of ["quote", "cited-by", "quoted-by", "pinpoint"]) fieldOf(card, field).name = `${field}-${id}`;
}

function freeId(provision) {
  const taken = new Set(cards().map((card) => card.dataset.evidence));
  let id = String(provision);
  for (let part = 1; taken.has(id); part += 1) id = `${provision}.${part}`;
  return id;
}

export const renumber = (card) => name(card, freeId(readCard(card).provision));

// A draft that is only in this browser may cite a provision that the page lacks. It is shown without its text, since
// the network may be what is missing.
function blankCard(provision, title) {
  const card = byId("blank-evidence").content.firstElementChild.cloneNode(true);
  name(card, freeId(provision));
  card.querySelector("strong").textContent = title;
  card.querySelector("[data-open]")?.setAttribute("href", `/provisions/${provision}/`);
  card.dataset.blank = "";
  byId("other").append(card);
  return card;
}

// `taken` has the cards that show other passages of the same draft.
export function cardFor({ provision, title }, taken) {
  return cardsOf(provision).find((card) => !taken.has(card)) ?? blankCard(provision, title);
}

// Quoting more or less of the same words corrects a card. Other words are a passage of their own.
export function cardForPassage(provision, title, words) {
  const isReplaced = (card) => {
    const { ticked, quote, quoted_by, pinpoint } = readCard(card);
    const isChosen = ticked && (quoted_by !== "program" || pinpoint);
    return !isChosen || words.includes(quote) || (words && quote.includes(words));
  };
  return cardsOf(provision).find(isReplaced) ?? blankCard(provision, title);
}
