// The judgment on screen: what it is, changing it, and undoing changes.
import { byId } from "../elements.js";
import { pageUser } from "../network.js";
import { judgmentChange, readJudgment } from "../outbox/judgments.js";
import { outbox } from "../outbox/outbox.js";
import { visit } from "../reader.js";
import { current, learnTags, setVocabulary } from "./vocabulary.js";

const undoSteps = [];
let isTypingNote = false;

// The newest state of each judgment that the server has told this tab of, by the judgment's address in the API.
export const confirmed = new Map();
// What the server sent with the pane.
export let shown;

export function learn(url, stored) {
  if (!(confirmed.get(url)?.revision > stored.revision)) confirmed.set(url, readJudgment(stored));
}

export function learnFromPane({ url, standing: stored, above }) {
  learn(url, stored);
  for (const ancestor of above) learn(ancestor.url, ancestor.standing);
}

export function readPane() {
  shown = JSON.parse(byId("judgment").textContent);
  // Someone else has logged in on another tab, and this pane has their work.
  if (String(shown.user) !== pageUser) location.reload();
  if (shown.vocabulary) setVocabulary(shown.vocabulary);
  learnFromPane(shown);
  isTypingNote = false;
  outbox.flush();
}

// The unsent change if there is one, and else what the server has.
export function standing({ url } = shown) {
  const waiting = outbox.get(url);
  const judgment = waiting ? readJudgment(waiting.body) : confirmed.get(url);
  const passages = judgment.passages.map(({ tag, quote }) => ({ tag: current(tag), quote }));
  return { ...judgment, tags: judgment.tags && judgment.tags.map(current), passages };
}

// Amended since the annotator last changed or confirmed their tags.
export const isAmended = () => shown.amended && !outbox.get(shown.url) && standing().revision === shown.standing.revision;

function put(pane, judgment, delay) {
  learnTags((judgment.tags ?? []).filter(({ id }) => !id));
  const isPrompted = pane.suggestions.length > 0 || Boolean(pane.suggestsNothing);
  const shownWith = { wording: pane.wording, suggestions_visible: isPrompted, ...pane.savedWith };
  outbox.put(judgmentChange(pane, judgment, shownWith), delay);
}

// For `tags`, null marks the provision unread, and an empty list means "read, nothing applies".
export function change(fields, delay = 0) {
  const pane = shown;
  const before = standing();
  // A note that is being typed is one step, not one for each letter.
  if (!(delay && isTypingNote)) {
    const changed = [...Object.keys(fields), ...("tags" in fields ? ["passages"] : [])];
    const restored = Object.fromEntries(changed.map((field) => [field, before[field]]));
    onUndo(() => {
      put(pane, { ...standing(pane), ...restored });
      if (shown.provision !== pane.provision) visit(pane.page);
    });
  }
  isTypingNote = delay > 0;
  put(pane, { ...before, ...fields }, delay);
}

export const onUndo = (step) => undoSteps.push(step);

export const stepsMade = () => undoSteps.length;

export function undoBackTo(count) {
  while (undoSteps.length > count) undoSteps.pop()();
}

export function undo() {
  const step = undoSteps.pop();
  isTypingNote = false;
  tell(step ? gettext("Undone.") : gettext("There is nothing to undo."));
  step?.();
}

export function tell(words) {
  byId("told").textContent = words;
}

const isOfThisProject = ({ kind, url }) => kind === "judgment" && url.startsWith(byId("tagger").dataset.api);

document.addEventListener("lexweave:sent", ({ detail: { entry, answer } }) => {
  if (!isOfThisProject(entry)) return;
  learn(entry.url, answer);
  learnTags(readJudgment(answer).tags ?? []);
});

document.addEventListener("lexweave:discarding", ({ detail: entry }) => {
  if (isOfThisProject(entry) && entry.conflict) learn(entry.url, entry.conflict);
});
