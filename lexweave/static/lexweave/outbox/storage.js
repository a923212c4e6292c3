// Where changes wait: in localStorage, under a key of their own, so that two tabs never overwrite each other's.
import { newKey, pageUser, userSince } from "../network.js";

// A site that is set up anew at the same address numbers its users from 1 again, so the account's age counts too.
export const ofUser = (format) => `${format}/${pageUser}/${userSince}/`;
const PREFIX = ofUser("lexweave-outbox-2");

// Changes that the browser had no room for. They last only as long as this page.
const inMemory = new Map();
let cached = null;

export const hasUnstored = () => inMemory.size > 0;

const keysUnder = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix));

// The oldest first.
export function storedChanges() {
  if (cached === null) {
    const stored = keysUnder(PREFIX).map((key) => JSON.parse(localStorage.getItem(key)));
    const waiting = stored.filter((change) => change && !change.answer && !inMemory.has(change.key));
    cached = [...waiting, ...inMemory.values()].sort((first, second) => first.order - second.order);
  }
  return cached;
}

export function store(change) {
  cached = null;
  try {
    localStorage.setItem(PREFIX + change.key, JSON.stringify(change));
    inMemory.delete(change.key);
  } catch {
    inMemory.set(change.key, change);
  }
}

// With the server's `answer`, other tabs get to see that on the change's way out.
export function remove(change, answer) {
  if (answer) store({ ...change, answer });
  cached = null;
  inMemory.delete(change.key);
  localStorage.removeItem(PREFIX + change.key);
}

// `listener` gets the change that another tab wrote, or null.
export function onOtherTabs(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== null && !key.startsWith(PREFIX)) return;
    cached = null;
    listener(JSON.parse(newValue));
  });
  // A page that comes back with the Back button has missed those events.
  addEventListener("pageshow", ({ persisted }) => {
    cached = null;
    if (persisted) listener(null);
  });
}

// Version 1 held only judgments, one for each provision, under ".../project/provision". `asChange` describes one.
export function takeOverVersion1(asChange) {
  const prefix = ofUser("lexweave-outbox-1");
  for (const oldKey of keysUnder(prefix)) {
    const judgment = JSON.parse(localStorage.getItem(oldKey));
    const [project] = oldKey.slice(prefix.length).split("/");
    const change = { ...asChange(judgment, project), key: newKey(), order: 0, attempted: true };
    store(change);
    if (!inMemory.has(change.key)) localStorage.removeItem(oldKey);
  }
}
