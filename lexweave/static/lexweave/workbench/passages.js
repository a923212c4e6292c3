// Marking the words that support a tag, by selecting them or by choosing a sentence.
import { byId, element, filled } from "../elements.js";
import { change, standing, tell } from "./judgment.js";

const dialog = byId("passage");
const quotes = byId("passage-quote");
const squeezed = (text) => text.replace(/\s+/g, " ").trim();
const paragraphs = () => [...document.querySelectorAll("#pane .law p[class^=indent]")];

export function choosePassage() {
  const { tags, passages } = standing();
  if (!tags?.length) return tell(gettext("Give a tag first; then mark the passage that supports it."));
  if (passages.length >= dialog.dataset.most) return tell(filled(gettext("A provision can have %(most)s passages."), { most: dialog.dataset.most }));
  const selection = getSelection();
  const selected = byId("pane").contains(selection.anchorNode) ? squeezed(selection.toString()) : "";
  const segmenter = new Intl.Segmenter(undefined, { granularity: "sentence" });
  const sentences = paragraphs().flatMap((paragraph) => [...segmenter.segment(paragraph.textContent)]);
  const offered = [selected, ...sentences.map(({ segment }) => squeezed(segment))].filter((text) => text.length > 1);
  if (!offered.length) return tell(gettext("This provision has no text to mark."));
  const shortened = offered.map((text) => [...text].slice(0, dialog.dataset.longest).join("").trim());
  quotes.replaceChildren(...shortened.map((text, at) => new Option(text, text, false, at === 0)));
  byId("passage-tag").replaceChildren(...tags.map((tag) => new Option(tag.name, JSON.stringify(tag), false, tag === tags.at(-1))));
  byId("passage-preview").textContent = quotes.value;
  dialog.showModal();
}

quotes.addEventListener("change", () => (byId("passage-preview").textContent = quotes.value));
dialog.addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  change({ passages: [...standing().passages, { tag: JSON.parse(byId("passage-tag").value), quote: quotes.value }] });
  dialog.close();
});

// Where a quotation stands in the text, however the paragraphs break it up.
function rangeOf(quote) {
  const nodes = paragraphs()
    .flatMap((paragraph) => [...paragraph.childNodes].map((node) => node.firstChild ?? node))
    .filter((node) => node instanceof Text);
  const pattern = quote.split(" ").map((word) => word.replace(/[^\p{L}\p{N}]/gu, (mark) => `\\u{${mark.codePointAt(0).toString(16)}}`));
  const match = new RegExp(pattern.join("\\s*"), "u").exec(nodes.map((node) => node.data).join(""));
  if (!match) return null;
  const place = (offset) => {
    for (const node of nodes) if ((offset -= node.length) <= 0) return [node, offset + node.length];
  };
  const range = new Range();
  range.setStart(...place(match.index));
  range.setEnd(...place(match.index + match[0].length));
  return range;
}

export function renderPassages() {
  const { passages } = standing();
  const ranges = passages.map(({ quote }) => rangeOf(quote));
  CSS.highlights?.set("passage", new Highlight(...ranges.filter(Boolean)));
  const items = passages.map(({ tag: { name: tag }, quote }, at) => {
    const onclick = ({ detail: clicks }) => clicks > 1 || change({ passages: passages.toSpliced(at, 1) });
    const remove = element("button", { className: "quiet", ariaLabel: filled(gettext("Unmark the passage for %(tag)s"), { tag }), onclick }, "×");
    const missing = ranges[at] ? "" : gettext("(not in this text)");
    const words = `“${quote.length > 90 ? `${quote.slice(0, 90)}…` : quote}” ${missing} `;
    return element("li", { title: quote }, element("strong", {}, `${tag}: `), words, remove);
  });
  byId("passages").replaceChildren(...items);
}
