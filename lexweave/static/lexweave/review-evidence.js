// A card of evidence on a survey's review page: its tick, its quotation, and who chose each.
import { byId } from "./elements.js";

export const cardOf = (node) => (node?.closest ? node : node?.parentElement)?.closest("[data-evidence]");
export const cards = () => [...document.querySelectorAll("[data-evidence]")];
export const fieldOf = (card, name) => card.querySelector(name === "cite" ? "[name=cite]" : `[name^=${name}-]`);

export const readCard = (card) => ({
  provision: Number(card.dataset.evidence),
  title: card.querySelector("strong").textContent,
  ticked: fieldOf(card, "cite").checked,
  quote: fieldOf(card, "quote").value,
  cited_by: fieldOf(card, "cited-by").value,
  quoted_by: fieldOf(card, "quoted-by").value,
});

export function setTick(card, ticked, chooser = "reviewer") {
  fieldOf(card, "cite").checked = ticked;
  fieldOf(card, "cited-by").value = chooser;
  showChoosers(card);
}

export function setQuote(card, quote, chooser) {
  if (quote !== fieldOf(card, "quote").value) {
    for (const mark of card.querySelectorAll("mark")) mark.className = "unmarked";
    // It was that of the earlier words. The page shows the new one once they are saved.
    card.querySelector("[data-pinpoint]")?.remove();
    Object.assign(card.querySelector("blockquote"), { textContent: quote, hidden: !quote });
  }
  fieldOf(card, "quote").value = quote;
  fieldOf(card, "quoted-by").value = chooser;
  showChoosers(card);
}

function showChoosers(card) {
  const { cited_by, quoted_by, quote } = readCard(card);
  for (const words of card.querySelectorAll("[data-cited-by]")) words.hidden = words.dataset.citedBy !== cited_by;
  for (const words of card.querySelectorAll("[data-quoted-by]")) {
    words.hidden = !quote || words.dataset.quotedBy !== quoted_by;
  }
}

// A draft that is only in this browser may cite a provision that the page lacks. It is shown without its text, since
// the network may be what is missing.
export function cardFor({ provision, title }) {
  const present = document.querySelector(`[data-evidence="${provision}"]`);
  if (present) return present;
  const card = byId("blank-evidence").content.firstElementChild.cloneNode(true);
  card.dataset.evidence = fieldOf(card, "cite").value = provision;
  for (const name of ["quote", "cited-by", "quoted-by"]) fieldOf(card, name).name = `${name}-${provision}`;
  card.querySelector("strong").textContent = title;
  card.querySelector("a").href = `/provisions/${provision}/`;
  card.dataset.blank = "";
  byId("other").append(card);
  return card;
}
