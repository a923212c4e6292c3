// What a reviewer has entered for a cell goes through the outbox to the server, as their draft.
import { byId, filled } from "./elements.js";
import { outbox } from "./outbox/outbox.js";
import { cardFor, cards, readCard, setQuote, setTick } from "./review-evidence.js";
import { readSearches, readSources, showSources } from "./review-sources.js";

const TYPING_MS = 400;
const VERSION_1 = "lexweave-draft-1";
// The `kind` of a draft in the outbox. One without it has only options, a note and evidence.
const VERSION_2 = "lexweave-draft-2";

const form = () => byId("decision");
const slot = () => form()?.dataset.draftUrl;
const options = () => [...form().querySelectorAll("[name=option][data-words]")];
const typedAnswer = () => form().querySelector("[name=option]:not([data-words])");
const field = (name) => form().querySelector(`[name=${name}]`);
const lastStepIn = (version) => Number(version.split(".")[0]);
// A change that the server has confirmed is no longer in the outbox, and a page that was drawn meanwhile lacks it.
const sentWhileLoading = new Map();
// The key of the outbox's change that the form shows.
let shownKey;
let isSaving = false;

function read() {
  return {
    // The version moves on only when the reviewer ticks that they have read what changed.
    version: new FormData(form()).getAll("seen").at(-1),
    answer_ids: options()
      .filter((box) => box.checked)
      .map((box) => Number(box.value)),
    note: byId("note").value,
    evidence: cards()
      .map(readCard)
      .filter((card) => card.ticked || card.quoted_by === "reviewer"),
    typed_answer: typedAnswer()?.value ?? "",
    period: field("period").value,
    effective: field("effective").value || null,
    until: field("until").value || null,
    sources: readSources(),
    no_such_law: field("no_such_law").checked,
    searches: readSearches(),
  };
}

export function showWhatFollows() {
  byId("searched").hidden = !field("no_such_law").checked;
  const { period, until } = form().dataset;
  byId("other-law").hidden = field("until").value === until && field("period").value === period;
}

function showVersion2({ typed_answer, period, effective, until, sources, no_such_law, searches }) {
  if (typedAnswer()) typedAnswer().value = typed_answer;
  field("period").value = period;
  field("effective").value = effective ?? "";
  field("until").value = until ?? "";
  showSources(sources);
  field("no_such_law").checked = no_such_law;
  byId("searches").value = searches.join("\n");
  showWhatFollows();
}

function show(draft) {
  const { version, answer_ids, note, evidence } = draft;
  if (draft.period) showVersion2(draft);
  byId("built-on").value = version;
  byId("read-changes").checked = false;
  byId("changed").hidden = version === form().dataset.version;
  for (const box of options()) box.checked = answer_ids.includes(Number(box.value));
  byId("lost-option").hidden = options().filter((box) => box.checked).length === answer_ids.length;
  byId("note").value = note;
  for (const card of cards()) setTick(card, false);
  const taken = new Set();
  for (const drafted of evidence) {
    const card = cardFor(drafted, taken);
    taken.add(card);
    setTick(card, drafted.ticked, drafted.cited_by);
    setQuote(card, drafted.quote, drafted.quoted_by, drafted.pinpoint);
  }
  byId("draft").hidden = byId("draft-state").hidden = false;
}

function inWords({ note, evidence, typed_answer, sources }) {
  const chosen = options().filter((box) => box.checked);
  const cited = evidence.filter((card) => card.ticked);
  const noted = note && filled(gettext("with the note “%(note)s”"), { note });
  const grounds = [...cited.map((card) => card.title), ...sources.map((source) => source.citation)];
  return [...chosen.map((box) => box.dataset.words), typed_answer, ...grounds, noted].filter(Boolean).join(", ");
}

export const hasDraft = () => !byId("draft-state").hidden;

export function saveDraft() {
  const { draftUrl: url, title, revision } = form().dataset;
  const body = { ...read(), revision };
  const page = form().getAttribute("action");
  isSaving = true;
  outbox.put({ slot: url, method: "PUT", url, body, title, summary: inWords(body), page, kind: VERSION_2 }, TYPING_MS);
  isSaving = false;
  shownKey = outbox.get(url).key;
  byId("draft-state").hidden = false;
}

export function restoreDraft() {
  if (!form()) return;
  const waiting = outbox.get(slot());
  const sent = sentWhileLoading.get(slot());
  shownKey = waiting?.key;
  if (sent) form().dataset.revision = sent.revision;
  if (waiting) form().dataset.revision = waiting.body.revision;
  const draft = waiting?.body ?? sent;
  if ("refused" in form().dataset) {
    // The server has drawn what was sent, and has kept none of it.
    if (isCurrent(read().version)) saveDraft();
  } else if (draft && isCurrent(draft.version)) {
    show(draft);
  } else if (!form().dataset.revision) {
    takeOverVersion1();
  }
  showConflict();
}

// A draft ends with its author's decision.
const isCurrent = (version) => lastStepIn(version) >= Number(form().dataset.ownDecision);

// That version kept [note, options' words] for each version of a cell, and never kept the evidence.
function takeOverVersion1() {
  const prefix = `${VERSION_1} ${form().getAttribute("action")} `;
  const versions = Object.keys(sessionStorage)
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length))
    .sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  const version = versions.at(-1);
  if (version && isCurrent(version)) {
    const [note, answer] = JSON.parse(sessionStorage.getItem(prefix + version));
    // No option has the id 0, so one whose words are gone is shown as lost.
    const answer_ids = answer.map((words) => Number(options().find((box) => box.dataset.words === words)?.value ?? 0));
    const evidence = read().evidence.filter((card) => card.cited_by !== "program");
    show({ version, answer_ids, note, evidence });
    saveDraft();
  }
  for (const taken of versions) sessionStorage.removeItem(prefix + taken);
}

function showConflict() {
  const other = outbox.get(slot())?.conflict;
  byId("other-draft").hidden = !other;
  if (!other) return;
  const chosen = options().filter((box) => other.answer_ids.includes(Number(box.value)));
  const cited = (other.sources ?? []).map((source) => source.citation);
  const words = [...chosen.map((box) => box.dataset.words), other.typed_answer, ...cited, other.note];
  byId("other-draft").querySelector("q").textContent = words.filter(Boolean).join(", ");
}

function settleConflict(keepThis) {
  if (keepThis) {
    form().dataset.revision = outbox.get(slot()).conflict.revision;
    return saveDraft();
  }
  outbox.drop(slot());
  location.assign(form().getAttribute("action"));
}

export function startDrafts() {
  document.addEventListener("click", ({ target }) => target.dataset.keepDraft && settleConflict(target.dataset.keepDraft === "this"));
  document.addEventListener("click", ({ target }) => {
    // Only the draft that this page has seen may be discarded.
    if (target.name === "discard") target.value = form().dataset.revision;
  });
  document.addEventListener("lexweave:sent", ({ detail: { entry, answer } }) => {
    if (answer.version) sentWhileLoading.set(entry.slot, { ...entry.body, revision: answer.revision });
    if (entry.slot === slot()) form().dataset.revision = answer.revision;
  });
  document.addEventListener("lexweave:outbox", () => {
    if (!form() || isSaving) return;
    const waiting = outbox.get(slot());
    // Another tab of this browser has the same cell open. The two show one draft, so that neither overwrites the other.
    if (waiting && waiting.key !== shownKey && isCurrent(waiting.body.version)) show(waiting.body);
    shownKey = waiting?.key;
    showConflict();
  });
  document.addEventListener("htmx:beforeRequest", ({ detail }) => detail.boosted && sentWhileLoading.clear());
  document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig, xhr } }) => {
    // Only a decision that was stored, or a discarding, ends the draft.
    if (requestConfig.verb !== "post" || new URL(xhr.responseURL).searchParams.has("next") || xhr.status !== 200) return;
    if (requestConfig.elt !== form() || xhr.getResponseHeader("X-Lexweave-Refused")) return;
    sentWhileLoading.delete(slot());
    outbox.drop(slot());
  });
  restoreDraft();
}
