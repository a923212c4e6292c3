// The tags on the provision, and the quick ways to them: recent tags, suggestions, and the previous provision's.
import { byId, element, filled } from "../elements.js";
import { isSameTag } from "../outbox/judgments.js";
import { change, shown, standing, tell } from "./judgment.js";
import { RECENT_KEYS, recentTags, remembered, use } from "./recent.js";
import { current, definitionOf, isOffered } from "./vocabulary.js";

let previous = remembered.previous;
// What keys have taken off the provision on screen. Pressing the same key again brings it back.
let takenOff = { tags: null, passages: [] };

const isAmong = (tags, tag) => Boolean(tags?.some((other) => isSameTag(other, tag)));
const has = (tag) => isAmong(standing().tags, tag);

// A passage goes and comes with its tag.
function setTags(tags) {
  const passages = [...standing().passages, ...takenOff.passages];
  takenOff = { tags: standing().tags, passages: passages.filter(({ tag }) => !isAmong(tags, tag)) };
  const kept = passages.filter(({ tag }) => isAmong(tags, tag));
  const isFirst = ({ tag, quote }, index) => kept.findIndex((other) => other.quote === quote && isSameTag(other.tag, tag)) === index;
  change({ tags, passages: kept.filter(isFirst) });
}

export function addTags(...wanted) {
  const tags = wanted.filter(isOffered).map(current);
  const missing = tags.filter((tag) => !has(tag));
  tags.forEach(use);
  if (missing.length) setTags([...(standing().tags ?? []), ...missing]);
}

export function removeTag(tag) {
  const rest = standing().tags.filter((other) => !isSameTag(other, tag));
  // Taking back the last tag is not a finding that nothing applies.
  setTags(rest.length ? rest : null);
}

const toggle = (tag) => (has(tag) ? removeTag(tag) : addTags(tag));

export const tagOnDigit = (digit) => (digit <= RECENT_KEYS ? recentTags()[digit - 1] : shown.suggestions[digit - RECENT_KEYS - 1]);

export function pressDigit(digit) {
  if (tagOnDigit(digit)) toggle(tagOnDigit(digit));
}

export const acceptSuggestions = () => addTags(...shown.suggestions);

export function nothingApplies() {
  const { tags } = standing();
  if (tags?.length === 0) return setTags(takenOff.tags?.length ? takenOff.tags : null);
  setTags([]);
  if (tags) tell(gettext("Your tags are taken off. Press 0 again to bring them back."));
}

export function sameAsPrevious() {
  if (previous === null) tell(gettext("You have finished no provision yet."));
  else if (previous.length) addTags(...previous);
  else if (standing().tags === null) setTags([]);
}

export function leaveProvision() {
  previous = standing().tags ?? previous;
  takenOff = { tags: null, passages: [] };
}

// The second click of a double click would undo the first, or meet the next chip.
const once = (action) => (event) => event.detail > 1 || action();

function offer(tag, digit, ...more) {
  const properties = { className: "offer", ariaPressed: String(has(tag)), title: definitionOf(tag), tabIndex: -1 };
  const button = element("button", properties, element("kbd", {}, String(digit)), ` ${current(tag).name}`, ...more);
  button.onclick = once(() => toggle(tag));
  return element("li", {}, button);
}

function chip(tag) {
  const ariaLabel = filled(gettext("Remove %(name)s"), tag);
  return element("li", { className: "chip" }, tag.name, element("button", { ariaLabel, onclick: once(() => removeTag(tag)) }, "×"));
}

function inheritedFrom(ancestor) {
  const chips = (standing(ancestor).tags ?? []).flatMap(({ name }) => [" ", element("span", { className: "chip inherited" }, name)]);
  const source = element("span", { className: "hint" }, filled(gettext("From %(title)s:"), ancestor));
  return chips.length ? [element("p", {}, source, ...chips)] : [];
}

function fillSection(id, items) {
  byId(id).hidden = !items.length;
  byId(id).querySelector("ul, div").replaceChildren(...items);
}

export function renderTags() {
  const { tags } = standing();
  const blank = element("li", { className: "hint" }, tags ? gettext("Read; nothing applies.") : gettext("Unread."));
  byId("chips").replaceChildren(...(tags?.length ? tags.map(chip) : [blank]));
  byId("nothing-applies").ariaPressed = String(tags?.length === 0);
  const score = (suggestion) => element("span", { className: "hint" }, ` ${suggestion.score.toFixed(2)}`);
  fillSection("recent-tags", recentTags().flatMap((tag, index) => (tag ? [offer(tag, index + 1)] : [])));
  fillSection("suggestions", shown.suggestions.map((tag, index) => offer(tag, RECENT_KEYS + index + 1, score(tag))));
  byId("suggests-nothing").hidden = !shown.suggestsNothing;
  fillSection("inherited", shown.above.flatMap(inheritedFrom));
}
