// The tags that this annotator is offered, as the server last listed them.
import { TIMEOUT_MS } from "../network.js";
import { isSameTag } from "../outbox/judgments.js";

let listed = [];
// Tags made in this tab, which a list from before they were saved lacks.
let made = [];

export const vocabulary = () => [...listed, ...made];

export function setVocabulary(tags) {
  listed = tags;
  // A list that arrives now may have been asked for as long ago as a request may take.
  const mayBeNewer = ({ id, savedAt }) => !id || performance.now() - savedAt < TIMEOUT_MS;
  made = made.filter((tag) => mayBeNewer(tag) && !listed.some((known) => isSameTag(known, tag)));
}

const find = (tag) => vocabulary().find((known) => isSameTag(known, tag));

// A tag that was deleted or merged away is not offered.
export const isOffered = (tag) => !tag.id || Boolean(find(tag));

// With its present name and, once it has one, its id.
export function current(tag) {
  const known = find(tag) ?? tag;
  return { id: known.id ?? tag.id, name: known.name };
}

export const definitionOf = (tag) => find(tag)?.definition ?? "";

// From a judgment, whose tags may be new, or have got their ids or other names.
export function learnTags(tags) {
  for (const tag of tags) {
    const known = find(tag);
    const savedAt = performance.now();
    if (!known) made.push({ ...tag, savedAt });
    else if (tag.id) Object.assign(known, tag, { savedAt });
  }
}
