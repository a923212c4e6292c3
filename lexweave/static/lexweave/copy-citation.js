// Copies the citation of the provision in the pane, with the pinpoint of the subsection that is selected or open.
import { anchorNamed } from "./subsections.js";

// The lines of the law that the selection has words of. A triple click ends at the start of the next line.
function selectedLines(article) {
  const selection = getSelection();
  if (selection.isCollapsed) return [];
  const selected = selection.getRangeAt(0);
  return [...article.querySelectorAll(".law p")].filter((line) => {
    if (!selected.intersectsNode(line)) return false;
    const part = selected.cloneRange();
    if (!line.contains(part.startContainer)) part.setStart(line, 0);
    if (!line.contains(part.endContainer)) part.setEnd(line, line.childNodes.length);
    return part.toString().trim() !== "";
  });
}

// That of the innermost subsection which holds all the lines.
function anchorAround(lines) {
  const [first, ...others] = lines.map((line) => (line.dataset.within ?? "").split("-"));
  const differing = first.findIndex((key, level) => others.some((keys) => keys[level] !== key));
  return anchorNamed(`#${(differing < 0 ? first : first.slice(0, differing)).join("-")}`);
}

// A chapter's pane lists its sections, each under a link to itself.
function provisionOf(node, article) {
  const link = node?.closest(".law > section")?.querySelector("h2 a");
  return link ? link.pathname.match(/(\d+)\/$/)[1] : article.dataset.provision;
}

function currentCitation(holder) {
  const article = holder.closest("article");
  const lines = selectedLines(article);
  const anchor = lines.length ? anchorAround(lines) : anchorNamed(location.hash);
  const provisions = new Set((lines.length ? lines : [anchor]).map((node) => provisionOf(node, article)));
  const provision = provisions.size === 1 ? [...provisions][0] : article.dataset.provision;
  const [before, after] = JSON.parse(holder.dataset.citations)[provision];
  return before + (anchor?.title ?? "").replace("§", " §") + after;
}

// navigator.clipboard exists only with TLS. The older command works on every site.
function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

const buttonOf = (event) => event.target.closest?.("[data-citations] button");

// Pressing the button must take away neither the selection nor the focus of the tag box.
document.addEventListener("mousedown", (event) => buttonOf(event) && event.preventDefault());

document.addEventListener("click", (event) => {
  const holder = buttonOf(event)?.parentElement;
  if (!holder) return;
  const citation = currentCitation(holder);
  const shown = holder.querySelector("cite");
  shown.textContent = citation;
  // Safari copies nothing unless something is selected, and after a failure the user's own keys can copy it.
  const needsSelection = getSelection().isCollapsed;
  let isCopied = copy(citation);
  if (!isCopied && needsSelection) {
    getSelection().selectAllChildren(shown);
    isCopied = copy(citation);
  }
  holder.querySelector("[role=status]").textContent = isCopied ? gettext("Copied.") : gettext("Copy it by hand.");
});
