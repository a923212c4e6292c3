// What was typed into the tag box and not entered. It is no tag yet, and it must not become the next provision's.
// It is kept with its provision, also over a closed tab, and until it is entered or discarded nothing says "Saved".
import { byId, choice, element, filled } from "../elements.js";
import { setUnentered } from "../outbox/status.js";
import { ofUser } from "../outbox/storage.js";
import { shown } from "./judgment.js";

const KEY = ofUser("lexweave-unentered-1") + byId("tagger").dataset.project;
const input = byId("tag-input");

// By provision: {letters, title, page}.
const read = () => JSON.parse(localStorage.getItem(KEY)) ?? {};

function keep(provision, letters) {
  const kept = read();
  if (letters.trim()) kept[provision] = { letters, title: shown.designation, page: shown.page };
  else delete kept[provision];
  try {
    if (Object.keys(kept).length) localStorage.setItem(KEY, JSON.stringify(kept));
    else localStorage.removeItem(KEY);
  } catch {
    // With the browser's storage full, the letters are still in the box.
  }
  render();
}

export const keepUnentered = () => keep(shown.provision, input.value);

export function restoreUnentered() {
  input.value = read()[shown.provision]?.letters ?? "";
  render();
}

function render() {
  const elsewhere = Object.entries(read()).filter(([provision]) => Number(provision) !== shown.provision);
  setUnentered("tag", (input.value.trim() || elsewhere.length) && gettext("Typed, not added"));
  const notices = elsewhere.map(([provision, { letters, title, page }]) => {
    const link = element("a", { href: page }, filled(gettext("“%(letters)s” was not added to %(title)s."), { letters, title }));
    link.dataset.pane = "";
    return element("p", { className: "notice" }, link, " ", choice(gettext("Discard"), () => keep(provision, "")));
  });
  byId("unentered").replaceChildren(...notices);
}

input.addEventListener("input", keepUnentered);
