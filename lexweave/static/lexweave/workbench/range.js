// Giving the tags on screen to a range or a subtree.
import { announce, byId, filled } from "../elements.js";
import { newKey, sendChange } from "../network.js";
import { outbox } from "../outbox/outbox.js";
import { reloadTree } from "../reader.js";
import { onUndo, shown, standing, tell } from "./judgment.js";
import { renewStretch } from "./stretch.js";

const dialog = byId("range");
const ends = [byId("range-first"), byId("range-last")];

function indent(item) {
  const above = item.parentElement.closest("li");
  return above ? `\u2003${indent(above)}` : "";
}

export function chooseRange(through = shown.provision) {
  const { tags } = standing();
  if (tags === null) return tell(gettext("Tag this provision first; then give its tags to a range."));
  byId("range-tags").textContent = tags.length
    ? filled(gettext("Adds %(tags)s to each provision, beside any tags that it has."), { tags: tags.map(({ name }) => name).join("; ") })
    : gettext("Marks each unread provision as “nothing applies”.");
  const links = [...document.querySelectorAll("#tree a[data-provision]")].filter((link) => link.closest("[aria-expanded=false] ~ ul") === null);
  ends.forEach((select, at) => {
    select.replaceChildren(...links.map((link) => new Option(indent(link.closest("li")) + link.textContent, link.dataset.provision)));
    select.value = [shown.provision, through][at];
  });
  byId("range-problem").hidden = true;
  dialog.showModal();
  ends[1].focus();
}

// The request that got no answer. Trying it again sends the same key, so it is done once and its undo is not lost.
let unanswered = null;
let isSending = false;

// Unlike a single judgment this is not kept for later, so it must not overtake one that is.
async function post(path, makeBody) {
  const { api } = byId("tagger").dataset;
  await outbox.flush();
  if (outbox.entries().some(({ url }) => url.startsWith(api))) throw new Error(gettext("Your last change is not saved yet."));
  const body = makeBody();
  const content = JSON.stringify([path, body]);
  if (unanswered?.content !== content) unanswered = { content, key: newKey() };
  const { answer, obstacle, refusal } = await sendChange({ method: "POST", url: api + path, body, key: unanswered.key });
  if (obstacle === "login") throw new Error(gettext("You are no longer logged in."));
  if (obstacle) throw new Error(gettext("The server has not confirmed this. Try again; it will not count twice."));
  unanswered = null;
  if (refusal) throw new Error(refusal);
  announce("range");
  await Promise.all([reloadTree(), renewStretch()]);
  return answer;
}

async function takeBack(tagged) {
  try {
    const { stale } = await post("judgments/", () => tagged);
    const partly = gettext("The range is undone, but for %(count)s that you changed since.");
    tell(stale.length ? filled(partly, { count: stale.length }) : gettext("The range is undone."));
  } catch (error) {
    onUndo(() => takeBack(tagged));
    tell(filled(gettext("Not undone. %(cause)s"), { cause: error.message }));
  }
}

dialog.addEventListener("submit", async (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  const pane = shown;
  const [first, last] = ends.map(({ value }) => value);
  try {
    // Read after the outbox is empty, when new tags have their ids.
    const tagged = await post("judgments/range/", () => ({ first, last, tags: standing(pane).tags }));
    onUndo(() => takeBack(tagged));
    dialog.close();
    tell(filled(gettext("Provisions changed: %(count)s."), { count: tagged.judgments.length }));
  } catch (error) {
    Object.assign(byId("range-problem"), { hidden: false, textContent: error.message });
    // The dialog may have been closed meanwhile.
    tell(error.message);
  } finally {
    isSending = false;
  }
});
