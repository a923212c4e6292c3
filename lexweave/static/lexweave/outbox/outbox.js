// People's changes on their way to the server. Each is stored in the browser at once and stays there until the server
// has confirmed it, so a dead network, an expired login or a closed tab loses nothing. Any page of the site sends them.
//
// A change is {slot, method, url, body}, with a `title`, a `summary` and a `page` by which it is shown, and any `kind`
// and `context` that its own page needs. Its body is the whole new state of its slot, such as one judgment, so a later
// change can replace an earlier one that has not left yet. One that has left may have arrived even though no reply
// came. It is therefore sent again as it was, under the same key, before the next in its slot.
import { announce } from "../elements.js";
import { newKey, pageUser, sendChange } from "../network.js";
import { onOtherTabs, remove, store, storedChanges } from "./storage.js";

const RETRY_MS = 2000;

export const isRefused = (change) => Boolean(change.refusal);

class Outbox {
  // Why sending is held up: "network", "login" or null.
  obstacle = null;
  hasSent = false;
  #sending = null;
  #timer;

  entries() {
    return pageUser ? storedChanges() : [];
  }

  // The slot's latest change, with `refusal` and perhaps `conflict` if the server would not take it.
  get(slot) {
    return this.#inSlot(slot).at(-1) ?? null;
  }

  // With a `delay`, the change is sent only when no other has replaced it for that long.
  put({ slot, method, url, body, title, summary, page, kind, context }, delay = 0) {
    const replaced = this.#inSlot(slot).filter((earlier) => !earlier.attempted || isRefused(earlier));
    const now = Date.now();
    const order = Math.max(now, (this.entries().at(-1)?.order ?? 0) + 1);
    const due = delay && now + delay;
    store({ slot, method, url, body, title, summary, page, kind, context, key: newKey(), order, due });
    replaced.forEach((earlier) => remove(earlier));
    announce("outbox");
    this.#sendDue();
  }

  drop(slot) {
    this.#inSlot(slot).forEach((change) => remove(change));
    announce("outbox");
  }

  // Resolves when everything is sent, or nothing more can be.
  flush() {
    for (const change of this.entries()) {
      if (change.due) store({ ...change, due: 0 });
    }
    return this.#sendDue();
  }

  start() {
    addEventListener("online", () => this.flush());
    document.addEventListener("lexweave:online", () => this.flush());
    document.addEventListener("visibilitychange", () => this.flush());
    onOtherTabs((change) => {
      if (change?.answer) this.#confirmed(change, change.answer);
      announce("outbox");
      // That tab sends its own changes, unless it is closed first.
      this.#sendIn(RETRY_MS);
    });
    this.flush();
  }

  #inSlot(slot) {
    return this.entries().filter((change) => change.slot === slot);
  }

  #sendable() {
    return this.entries().filter((change) => !isRefused(change));
  }

  #sendDue() {
    this.#sending ??= this.#sendAll().finally(() => {
      this.#sending = null;
      const [first] = this.#sendable().toSorted((one, other) => one.due - other.due);
      if (first) this.#sendIn(this.obstacle ? RETRY_MS : Math.min(first.due - Date.now(), RETRY_MS));
      else this.obstacle = null;
    });
    return this.#sending;
  }

  #sendIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#sendDue(), delay);
  }

  async #sendAll() {
    const next = () => this.#sendable().find(({ due }) => !due || due <= Date.now());
    for (let change = next(); change; change = next()) {
      await this.#send(change);
      announce("outbox");
      if (this.obstacle) return;
    }
  }

  async #send(change) {
    if (!change.attempted) store({ ...change, attempted: true, due: 0 });
    const { answer, obstacle, refusal, details } = await sendChange(change);
    this.obstacle = obstacle ?? null;
    if (obstacle) return;
    // The person may have changed this slot again, or discarded the change, while the request was under way.
    const waiting = this.#inSlot(change.slot);
    const later = waiting.filter(({ order }) => order > change.order);
    if (answer) {
      later.forEach((following) => rebase(following, change, answer));
      remove(change, answer);
      this.#confirmed(change, answer);
    } else if (later.length) {
      remove(change);
    } else if (waiting.length) {
      store({ ...change, refusal, conflict: details.current, details });
    }
  }

  #confirmed(entry, answer) {
    this.hasSent = true;
    announce("sent", { entry, answer });
  }
}

// A change that was made on top of an unconfirmed one builds on the revision that this has now got.
function rebase(following, sent, answer) {
  if (answer.revision === undefined || following.attempted || following.body?.revision !== sent.body?.revision) return;
  store({ ...following, body: { ...following.body, revision: answer.revision } });
}

export const outbox = new Outbox();
