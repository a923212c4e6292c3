// The next stretch of provisions, held ahead so that moving on needs no request and goes on without a network.
import { announce, byId } from "../elements.js";
import { get, pageUser } from "../network.js";
import { holdPanes, showPane } from "../reader.js";
import { learnFromPane, shown, standing, tell } from "./judgment.js";
import { setVocabulary } from "./vocabulary.js";

// How many are held along each way of moving on: to the next provision, and to the next unread one.
const HELD_AHEAD = { next: 100, nextUnread: 30 };
const MOST_HELD = 400;
// Colleagues' tags, suggestions and the law itself may change, so an older pane is fetched again when there is time.
const FRESH_MS = 10 * 60_000;
const RETRY_MS = 5000;

// By provision, the longest unused first. Each is {html, editor, heldAt}; `editor` is what `shown` will be.
const held = new Map();
let isFilling = false;
let retry;

const isFresh = (pane) => pane && Date.now() - pane.heldAt < FRESH_MS;

function hold(pane) {
  held.delete(pane.editor.provision);
  held.set(pane.editor.provision, pane);
  if (held.size > MOST_HELD) held.delete(held.keys().next().value);
}

export const heldPane = (provision) => held.get(provision);
export const freshPane = (provision) => isFresh(held.get(provision));
export const forgetPane = (provision) => held.delete(provision);

export function takeIn({ panes, vocabulary }) {
  setVocabulary(vocabulary);
  for (const pane of panes) {
    learnFromPane(pane.editor);
    hold({ ...pane, heldAt: Date.now() });
  }
}

// Returns whether it arrived.
async function fetchStretch(first, query = "") {
  const stretch = await get(`${byId("tagger").dataset.unread}${first}/ahead/${query}`)
    .then((response) => response.json())
    .catch(() => null);
  // Another user's, if they have logged in on another tab.
  if (String(stretch?.user) !== pageUser) return false;
  takeIn(stretch);
  announce("judgment");
  return true;
}

// The nearest provision that is not held, as {provision, way, distance}.
function firstMissing(way) {
  let provision = shown[way];
  for (let distance = 0; provision && provision !== shown.provision && distance < HELD_AHEAD[way]; distance++) {
    if (!isFresh(held.get(provision))) return { provision, way, distance };
    provision = held.get(provision).editor[way];
  }
  return null;
}

async function fill() {
  if (isFilling) return;
  isFilling = true;
  clearTimeout(retry);
  for (;;) {
    const gaps = Object.keys(HELD_AHEAD).map(firstMissing).filter(Boolean);
    const [nearest] = gaps.sort((one, other) => one.distance - other.distance);
    byId("tagger").dataset.ahead = nearest ? "filling" : "held";
    if (!nearest) break;
    if (!(await fetchStretch(nearest.provision, nearest.way === "next" ? "" : "?unread"))) {
      retry = setTimeout(fill, RETRY_MS);
      break;
    }
  }
  isFilling = false;
}

// Fetches the pane on screen again, for its history and its colleagues' tags. The words of the law are never
// replaced under the reader's eyes: a judgment made now is recorded as resting on those that are shown.
async function refreshShown() {
  const { provision, wording } = shown;
  const before = held.get(provision)?.html;
  if (!(await fetchStretch(provision, "?count=1")) || shown.provision !== provision) return;
  const { html, editor } = held.get(provision);
  const isBusy = byId("pane").ariaBusy === "true" || !getSelection().isCollapsed || location.search;
  if (editor.wording !== wording) tell(gettext("This provision has just been amended. Reload the page to read the new text."));
  else if (html !== before && !isBusy) showPane(html);
}

// After many judgments have changed at once.
export async function renewStretch() {
  held.clear();
  await refreshShown();
  await fetchStretch(shown.provision);
  fill();
}

// The address of the next provision to read, if the held ones tell.
export function nextUnreadHeld() {
  const passed = new Set([shown.provision]);
  for (let editor = shown; ; ) {
    editor = (held.get(editor.next) ?? held.get(editor.nextUnread))?.editor;
    if (!editor || passed.has(editor.provision)) return null;
    if (editor.isToRead && standing(editor).tags === null) return editor.page;
    passed.add(editor.provision);
  }
}

export function onPaneShown() {
  const pane = held.get(shown.provision);
  // Only a pane that was fetched by itself comes with the vocabulary.
  if (shown.vocabulary && !location.search) {
    const { vocabulary, ...editor } = shown;
    // A script's text is written out as it is, so "</script>" in a note or a tag would end it.
    byId("judgment").textContent = JSON.stringify(editor).replaceAll("<", "\\u003c");
    hold({ html: byId("pane").innerHTML, editor, heldAt: Date.now() });
  } else if (pane) {
    hold(pane);
    if (!isFresh(pane)) refreshShown();
  }
  fill();
}

export function startStretch() {
  takeIn(JSON.parse(byId("stretch").textContent));
  holdPanes((url) => {
    const { pathname, search } = new URL(url, location.href);
    const pane = search ? null : [...held.values()].find(({ editor }) => editor.page === pathname);
    return pane && { html: pane.html, url: pathname };
  });
  // A save outdates that provision's history, and the tags that its chapter lists.
  document.addEventListener("lexweave:sent", ({ detail: { entry } }) => {
    const saved = [...held.values()].find(({ editor }) => editor.url === entry.url);
    for (const { provision } of saved ? [saved.editor, ...saved.editor.above] : []) {
      if (held.has(provision)) held.get(provision).heldAt = 0;
    }
  });
}
