// A screening's order: the server's ranking says what comes next, and the panes of its top are held ahead.
// A new ranking changes only what is still to come. Without a network, the last one goes on.
import { byId, element } from "../elements.js";
import { get, pageUser } from "../network.js";
import { outbox } from "../outbox/outbox.js";
import { visit } from "../reader.js";
import { change, isAmended, shown, standing, tell } from "./judgment.js";
import { endRun } from "./numbers.js";
import { forgetPane, freshPane, heldPane, takeIn } from "./stretch.js";
import { nothingApplies } from "./tags.js";

// A second press this soon after the next provision has appeared is a bounce. Nobody has read it.
const GLANCE_MS = 400;
const WHILE_RANKING_MS = 400;
const RETRY_MS = 5000;
// Asking also keeps the queue from going to a colleague, and brings in what their judgments have taught.
const IDLE_MS = 60_000;
const ABSENT_AFTER_MS = 20 * 60_000;
const MOST_LISTED = 100;

// Each is {provision, page, draw, wording, suggestions}.
let order = [];
// What earlier rankings had to come. It is read only while no pane of the latest one has arrived.
let reserve = [];
let ranking;
// The editors of the panes that have been on screen, by provision, in the order of their first showing.
const trail = new Map();
let shownAt = 0;
// When a key last led on, perhaps to a provision that was shown before, or took the tags off one.
let actedAt = 0;
let isAsking = false;
let mustAskAgain = false;
let timer;
let askingAt = Infinity;

const isFinished = (editor) => standing(editor).tags !== null;
const awaitsJudgment = (editor) => editor.savedWith.served && !isFinished(editor);
const unseen = (entries) => entries.filter(({ provision }) => !trail.has(provision));
const toCome = () => unseen([...order, ...reserve]);
const listed = (provisions) => provisions.slice(-MOST_LISTED).join("-");

// What the server must know, so that it offers nothing twice and gives none of it to a colleague.
function report() {
  const unsent = outbox.entries().filter(({ url }) => url.startsWith(`${byId("tagger").dataset.api}screening/`));
  const left = [...trail.values()].filter(({ provision }) => provision !== shown.provision);
  // One that was amended is still offered until its tags are confirmed.
  const unconfirmed = left.filter(({ amended }) => amended).map(({ provision }) => provision);
  return new URLSearchParams({
    jurisdiction: byId("queue-state").dataset.jurisdiction,
    queued: listed(toCome().map(({ provision }) => provision)),
    taken: listed([...unconfirmed, ...unsent.map(({ url }) => url.split("/").at(-2)), shown.provision]),
    passed: listed(left.filter(awaitsJudgment).map(({ provision }) => provision)),
  });
}

function describe() {
  const [next] = toCome();
  const sentences = [
    next?.draw === "ranked" && gettext("The likeliest provisions come first."),
    next?.draw === "random" && gettext("No ranking is ready, so provisions come in random order."),
    next?.draw === "sample" && gettext("A random sample comes first, to check what is missed."),
    next?.draw === null && gettext("Provisions that were amended since you read them come first."),
    ranking === "no-worker" && gettext("No worker is running, so the order does not learn for now."),
    ranking === "failed" && gettext("The last ranking failed."),
  ];
  byId("queue-state").textContent = sentences.filter(Boolean).join(" ");
  byId("queue-state").dataset.ranking = ranking;
}

function takeQueue(queue) {
  takeIn(queue);
  const isDropped = ({ provision }) => heldPane(provision) && !queue.order.some((entry) => entry.provision === provision);
  const dropped = toCome().filter(isDropped);
  ({ order, ranking } = queue);
  for (const { provision, wording } of unseen(order)) {
    if (heldPane(provision)?.editor.wording !== wording) forgetPane(provision);
  }
  const isHeld = unseen(order).every(({ provision }) => freshPane(provision));
  reserve = isHeld ? [] : dropped.slice(0, order.length);
  describe();
  byId("queue-state").dataset.ahead = isHeld ? "held" : "filling";
  if (!isHeld) askIn(0);
  else askIn(ranking === "under-way" ? WHILE_RANKING_MS : IDLE_MS);
}

// It never puts off an earlier request, or a fast reader would run out of panes.
function askIn(delay) {
  const now = performance.now();
  // A tab that is left open must not keep the likeliest provisions from everyone else.
  if (now + delay >= askingAt || now - shownAt > ABSENT_AFTER_MS) return;
  clearTimeout(timer);
  askingAt = now + delay;
  timer = setTimeout(ask, delay);
}

async function ask() {
  askingAt = Infinity;
  mustAskAgain = isAsking;
  if (isAsking) return;
  isAsking = true;
  const query = report();
  query.set("held", listed([...reserve, ...order].map(({ provision }) => provision).filter(freshPane)));
  const queue = await get(`${shown.page}queue/?${query}`)
    .then((response) => response.json())
    .catch(() => null);
  isAsking = false;
  // Another user's, if they have logged in on another tab.
  if (String(queue?.user) !== pageUser) return askIn(RETRY_MS);
  takeQueue(queue);
  if (mustAskAgain) askIn(0);
}

const indexOnTrail = () => [...trail.keys()].indexOf(shown.provision);

function stepAlongTrail(by) {
  const editor = [...trail.values()][indexOnTrail() + by];
  if (editor) visit(editor.page);
  return Boolean(editor);
}

function goOn() {
  endRun();
  // After a step back or an undo, it is the one that was being read.
  const interrupted = [...trail.values()].slice(indexOnTrail() + 1).find(awaitsJudgment);
  // A less likely one that is held is better than waiting for the likeliest.
  const next = interrupted ?? toCome().find(({ provision }) => heldPane(provision));
  actedAt = performance.now();
  visit(next?.page ?? `${byId("tagger").dataset.unread}?${report()}`);
}

function notRelevant() {
  if (performance.now() - Math.max(shownAt, actedAt) < GLANCE_MS) return tell(gettext("The repeated press decided nothing."));
  const { tags } = standing();
  if (tags?.length !== 0) nothingApplies();
  else if (isAmended()) change({});
  if (!tags?.length) return goOn();
  actedAt = performance.now();
  tell(gettext("Your tags are taken off. Undo brings them back."));
}

const goForward = () => stepAlongTrail(1) || goOn();

export const QUEUE_COMMANDS = {
  0: notRelevant,
  Enter: goForward,
  ArrowRight: goForward,
  ArrowLeft: () => stepAlongTrail(-1),
  ".": goOn,
  ";": goOn,
  "*": () => tell(gettext("A screening judges one provision at a time.")),
};

// Call it when a pane has been read in, before it is drawn.
export function onQueuePane() {
  const earlier = trail.get(shown.provision);
  // The latest ranking's at first sight. They then stay, so that no key changes its meaning under a finger.
  const { suggestions } = earlier ?? toCome().find(({ provision }) => provision === shown.provision) ?? shown;
  shown.suggestions = suggestions;
  trail.set(shown.provision, shown);
  if (!earlier) {
    shownAt = performance.now();
    const link = element("a", { href: shown.page, className: isFinished(shown) ? "done" : "" }, shown.shortTitle);
    Object.assign(link.dataset, { pane: "", provision: shown.provision });
    byId("tree").querySelector("ul").prepend(element("li", {}, link));
  }
  describe();
  askIn(WHILE_RANKING_MS);
}

export function startQueue() {
  takeQueue(JSON.parse(byId("queue").textContent));
  document.addEventListener("lexweave:sent", () => askIn(WHILE_RANKING_MS));
  document.addEventListener("lexweave:online", () => askIn(0));
}
