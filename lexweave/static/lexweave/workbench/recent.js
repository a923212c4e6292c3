// The recent tags and their digits. A tag keeps its digit until it is the one that has gone unused the longest, over
// page loads and in every tab, so that fingers can learn them.
import { byId } from "../elements.js";
import { isSameTag } from "../outbox/judgments.js";
import { ofUser } from "../outbox/storage.js";
import { current, isOffered } from "./vocabulary.js";

export const RECENT_KEYS = 6;
const KEY = ofUser("lexweave-digits-1") + byId("tagger").dataset.project;

export const remembered = JSON.parse(byId("recent").textContent);

// Each is {id, name, used}, where a higher `used` is more recent. A browser that has none starts from the server's.
let slots = remembered.tags.slice(0, RECENT_KEYS).map((tag, index) => ({ ...tag, used: -index }));

function load() {
  slots = JSON.parse(localStorage.getItem(KEY)) ?? slots;
}

export function saveDigits() {
  slots = slots.map((slot) => ({ ...slot, ...current(slot) }));
  try {
    localStorage.setItem(KEY, JSON.stringify(slots));
  } catch {
    // With the browser's storage full, the digits last as long as this page.
  }
}

// By digit, from 1. A tag that is gone leaves a gap, so that the others keep their digits.
export const recentTags = () => slots.map((slot) => (isOffered(slot) ? current(slot) : null));

export function use(tag) {
  const uses = slots.map(({ used }) => used);
  let index = slots.findIndex((slot) => isSameTag(current(slot), tag));
  if (index < 0 && slots.length < RECENT_KEYS) index = slots.length;
  if (index < 0) index = recentTags().indexOf(null);
  if (index < 0) index = uses.indexOf(Math.min(...uses));
  slots[index] = { ...tag, used: Math.max(0, ...uses) + 1 };
  saveDigits();
}

load();
addEventListener("storage", ({ key }) => key === KEY && load());
