// A judgment as a change in the outbox. Pages hold its tags as {id, name}, and a tag that is new has no id yet.
import { choice, element, filled } from "../elements.js";
import { outbox } from "./outbox.js";

export const tagKey = (name) => name.trim().replace(/\s+/g, " ").toLowerCase();

export const isSameTag = (one, other) => (one.id && other.id ? one.id === other.id : tagKey(one.name) === tagKey(other.name));

const asTag = (sent) => (typeof sent === "string" ? { name: sent } : sent);
const asSent = ({ id, name }) => (id ? { id, name } : name);

// From the body of a change, or from what the server answers.
export function readJudgment({ tags: sent, tag_ids: ids, passages = [], flagged = false, note = "", revision }) {
  const tags = sent && sent.map((tag, index) => ({ id: ids?.[index], ...asTag(tag) }));
  const withId = (tag) => tags?.find((given) => isSameTag(given, tag)) ?? tag;
  return { tags, passages: passages.map(({ tag, quote }) => ({ tag: withId(asTag(tag)), quote })), flagged, note, revision };
}

// `subject` is {url, title, page}. `shownWith` is what the server should know of the screen on which it was made.
export function judgmentChange({ url, title, page }, judgment, shownWith) {
  const { tags, flagged, note, revision } = judgment;
  const passages = judgment.passages
    .filter(({ tag }) => tags?.some((given) => isSameTag(given, tag)))
    .map(({ tag, quote }) => ({ tag: asSent(tag), quote }));
  const body = { ...shownWith, tags: tags && tags.map(asSent), passages, flagged, note, revision };
  return { kind: "judgment", slot: url, method: "PUT", url, body, title, summary: inWords(judgment), page };
}

export function fromVersion1(stored, project) {
  const subject = { ...stored, page: `/projects/${project}/tag/${stored.provision}/` };
  return judgmentChange(subject, readJudgment(stored), { suggestions_visible: stored.suggestions_visible });
}

function inWords({ tags, flagged, note }) {
  const listed = tags === null ? gettext("unread") : tags.map(({ name }) => name).join("; ") || gettext("nothing applies");
  const noted = note && filled(gettext("with the note “%(note)s”"), { note });
  return [listed, flagged && gettext("flagged"), noted].filter(Boolean).join(", ");
}

// Both states side by side, and the ways to settle between them. `onDiscard` drops the change.
export function conflictChoices(change, onDiscard) {
  const there = readJudgment(change.conflict);
  const typed = readJudgment(change.body);
  const deleted = change.details.deleted_tags ?? [];
  const remaining = typed.tags?.filter(({ id }) => !deleted.includes(id));
  // Losing its only tag does not make a judgment say that nothing applies.
  const here = { ...typed, tags: typed.tags?.length && !remaining.length ? null : (remaining ?? null) };
  const resend = (judgment) => outbox.put(judgmentChange(change, { ...judgment, revision: there.revision }, change.body));
  const cause = deleted.length
    ? `${change.title}: ${change.refusal}`
    : filled(gettext("%(title)s was changed on another device, by an import or by a change to a tag."), change);
  return [
    element("div", {}, cause),
    element("div", {}, filled(gettext("Here: %(tags)s."), { tags: inWords(here) })),
    element("div", {}, filled(gettext("There: %(tags)s."), { tags: inWords(there) })),
    choice(gettext("Keep both"), () => resend(joined(there, here))),
    choice(gettext("Keep what is here"), () => resend(here)),
    choice(gettext("Take what is there"), onDiscard),
  ];
}

function joined(there, here) {
  const union = (field, isSame) => {
    const all = [...(there[field] ?? []), ...(here[field] ?? [])];
    return all.filter((item, index) => all.findIndex((other) => isSame(item, other)) === index);
  };
  return {
    tags: there.tags === null && here.tags === null ? null : union("tags", isSameTag),
    passages: union("passages", (one, other) => one.quote === other.quote && isSameTag(one.tag, other.tag)),
    flagged: there.flagged || here.flagged,
    note: here.note.includes(there.note) ? here.note : [there.note, here.note].filter(Boolean).join("\n"),
  };
}
