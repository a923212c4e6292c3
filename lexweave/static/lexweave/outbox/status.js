// Whether the server has everything, and what to do if it has not. Every page shows this.
import { announce, byId, choice, element, filled } from "../elements.js";
import { conflictChoices, fromVersion1 } from "./judgments.js";
import { isRefused, outbox } from "./outbox.js";
import { hasUnstored, takeOverVersion1 } from "./storage.js";

// A change that has waited this long is mentioned, although its request has not failed yet.
const SLOW_MS = 3000;
const MOST_LISTED = 50;

// By reason, the words for what was typed on this page and is no change yet. While there are any, nothing says "Saved".
const unentered = new Map();
let problemsShown, slowTimer, isLeavingForOurPage;

export function setUnentered(reason, words) {
  if (words) unentered.set(reason, words);
  else unentered.delete(reason);
  renderSaveState();
}

export function renderSaveState() {
  const label = byId("save-state");
  if (!label) return;
  const [state, words] = saveState(label.dataset.stored === "true");
  label.dataset.state = state;
  // A screen reader would read the same words again.
  if (label.textContent !== words) label.textContent = words;
}

function saveState(isStored) {
  const waiting = outbox.entries();
  if (waiting.some(isRefused) || (waiting.length && outbox.obstacle)) return ["failed", gettext("Not saved")];
  if (waiting.length) return ["saving", gettext("Saving…")];
  if (unentered.size) return ["saving", [...unentered.values()][0]];
  return isStored || outbox.hasSent ? ["saved", gettext("Saved")] : ["", ""];
}

const notice = (kind, ...children) => element("div", { className: `notice ${kind}` }, ...children);
const described = ({ page, title, summary }) => [element("a", { href: page }, title), summary ? `: ${summary}` : ""];

function render() {
  renderSaveState();
  const latest = [...new Map(outbox.entries().map((change) => [change.slot, change])).values()];
  const refused = latest.filter(isRefused);
  const waiting = latest.filter((change) => !isRefused(change));
  const oldest = outbox.entries().find((change) => !isRefused(change));
  const untilSlow = oldest ? oldest.order + SLOW_MS - Date.now() : Infinity;
  clearTimeout(slowTimer);
  if (oldest && untilSlow > 0) slowTimer = setTimeout(render, untilSlow);
  const listed = outbox.obstacle || untilSlow <= 0 || hasUnstored() ? waiting : [];
  // Redrawing on every retry would take a button away from under the pointer.
  const problems = JSON.stringify([outbox.obstacle, [...refused, ...listed].map(({ key }) => key), refused.length]);
  if (problems === problemsShown) return;
  problemsShown = problems;
  byId("unsaved").replaceChildren(...refused.slice(0, MOST_LISTED).map(refusedNotice), listed.length ? waitingNotice(listed) : "");
}

function waitingNotice(waiting) {
  const count = waiting.length;
  const kept = hasUnstored()
    ? gettext("This browser has no room to keep your changes, so leave this page open.")
    : filled(ngettext("Your change is kept in this browser.", "%(count)s changes are kept in this browser.", count), { count });
  const items = waiting.slice(-MOST_LISTED).map((change) => element("li", {}, ...described(change)));
  const list = element("details", { open: byId("unsaved").querySelector("details")?.open });
  list.append(element("summary", {}, gettext("What is waiting")), element("ul", { className: "plain" }, ...items));
  if (outbox.obstacle === "login") {
    const href = `${byId("unsaved").dataset.login}?next=${encodeURIComponent(location.pathname + location.search)}`;
    return notice("bad", gettext("You are no longer logged in."), ` ${kept} `, element("a", { href }, gettext("Log in to save")), list);
  }
  if (outbox.obstacle) return notice("bad", gettext("The server is not answering. Saving goes on when it is back."), ` ${kept}`, list);
  return notice("", gettext("The server has not confirmed everything yet."), ` ${kept}`, list);
}

function refusedNotice(change) {
  const discard = () => {
    announce("discarding", change);
    outbox.drop(change.slot);
  };
  if (change.conflict && change.kind === "judgment") return notice("bad", ...conflictChoices(change, discard));
  return notice(
    "bad",
    element("div", {}, ...described(change)),
    element("div", {}, filled(gettext("This was not saved: %(refusal)s"), change)),
    change.conflict ? "" : choice(gettext("Try again"), () => outbox.put(change)),
    choice(gettext("Discard"), discard),
  );
}

const hasUnsent = () => outbox.entries().some((change) => !isRefused(change));

// The next page of the site goes on sending, so only leaving the site needs a warning.
function warnOfLeaving() {
  const leaveForOurPage = () => {
    isLeavingForOurPage = true;
    setTimeout(() => (isLeavingForOurPage = false), 500);
  };
  document.addEventListener("click", ({ target }) => target.closest("a")?.origin === location.origin && leaveForOurPage());
  document.addEventListener("submit", (event) => {
    const question = gettext("Some changes are not saved yet. They stay in this browser until you log in here again. Log out?");
    if (event.target.id === "log-out" && outbox.entries().length && !confirm(question)) event.preventDefault();
    else leaveForOurPage();
  });
  addEventListener("beforeunload", (event) => {
    if (hasUnstored() || (hasUnsent() && !isLeavingForOurPage)) event.preventDefault();
  });
}

export function startOutbox() {
  takeOverVersion1(fromVersion1);
  document.addEventListener("lexweave:outbox", render);
  // A boosted page has replaced the elements.
  document.addEventListener("htmx:afterSettle", () => {
    problemsShown = null;
    render();
  });
  // The keys go on working where they did.
  document.addEventListener("mousedown", (event) => event.target.closest(".notices :is(button, summary)") && event.preventDefault());
  warnOfLeaving();
  outbox.start();
  render();
}
