// While the provision that the annotator asked for is not on screen, nothing can be tagged. Whatever they type then is
// meant for that provision, so it must not land on this one, and they have not read that one yet.
import { byId, choice, filled } from "../elements.js";
import { showRefusal } from "../notices.js";
import { setUnentered } from "../outbox/status.js";
import { stay, visit } from "../reader.js";
import { shown } from "./judgment.js";

// If the provision arrives in the middle of a word, the rest of that word is refused too.
const PAUSE_MS = 700;
const NOTICE_AFTER_MS = 1000;

// The address that is loading, or that failed to load.
let awaited = null;
let hasFailed = false;
let typed = "";
let pauseTimer = null;
let noticeTimer;

export const isWaiting = () => awaited !== null || pauseTimer !== null;

function lock() {
  byId("tagger").ariaBusy = String(isWaiting());
  for (const id of ["tag-input", "note"]) byId(id).readOnly = isWaiting();
  setUnentered("waiting", isWaiting() && (typed ? gettext("Not taken") : gettext("Waiting for the page…")));
}

function explain() {
  const refused = typed && filled(gettext("These keys came before the page had loaded, and did nothing: %(keys)s"), { keys: typed });
  if (!awaited) return refused ? showRefusal(refused) : showRefusal();
  const staying = choice(filled(gettext("Stay on %(title)s (Esc)"), { title: shown.designation }), stay);
  showRefusal(gettext("Tagging waits until the provision that you asked for has loaded."), " ", refused, " ", staying);
}

function unlockAfterPause() {
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(() => {
    pauseTimer = null;
    lock();
  }, PAUSE_MS);
}

export function refuseKey(event) {
  const { key } = event;
  const isOnControl = event.target.closest("a, button, summary, select") && (key === "Enter" || key === " ");
  if (event.ctrlKey || event.metaKey || isOnControl || !/^(.|Enter|Escape|Delete|Arrow(Left|Right))$/u.test(key)) return;
  event.preventDefault();
  event.stopPropagation();
  if (awaited && (key === "Escape" || key === "ArrowLeft")) return stay();
  if ([...key].length === 1) typed += key;
  else if (key === "Enter" && typed) typed += "⏎";
  if (!typed) return;
  unlockAfterPause();
  lock();
  explain();
}

function arrive() {
  clearTimeout(noticeTimer);
  if (awaited === null) return;
  awaited = null;
  lock();
  explain();
}

document.addEventListener("lexweave:loading", ({ detail: url }) => {
  if (url !== awaited) typed = "";
  awaited = url;
  hasFailed = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(explain, NOTICE_AFTER_MS);
  lock();
});
document.addEventListener("lexweave:failed", () => {
  hasFailed = true;
  explain();
});
document.addEventListener("lexweave:online", () => awaited && hasFailed && visit(awaited));
document.addEventListener("lexweave:pane", arrive);
document.addEventListener("lexweave:stayed", arrive);
