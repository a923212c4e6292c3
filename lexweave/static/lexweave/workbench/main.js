// The tagging screen: its keys and buttons, and drawing it.
import { byId } from "../elements.js";
import { showRefusal } from "../notices.js";
import { outbox } from "../outbox/outbox.js";
import { renderSaveState } from "../outbox/status.js";
import { step, visit } from "../reader.js";
import { onWideMark } from "./input-method.js";
import { change, confirmed, isAmended, readPane, shown, standing, tell, undo } from "./judgment.js";
import { continuesNumber, endRun } from "./numbers.js";
import { choosePassage, renderPassages } from "./passages.js";
import { onQueuePane, QUEUE_COMMANDS, startQueue } from "./queue.js";
import { chooseRange } from "./range.js";
import { saveDigits } from "./recent.js";
import { nextUnreadHeld, onPaneShown, startStretch } from "./stretch.js";
import * as tags from "./tags.js";
import { typeahead } from "./typeahead.js";
import { keepUnentered, restoreUnentered } from "./unentered.js";
import { vocabulary } from "./vocabulary.js";
import { isWaiting, refuseKey } from "./waiting.js";

const NOTE_PAUSE_MS = 1500;
const [panel, input, note] = ["tagger", "tag-input", "note"].map(byId);
const isScreening = Boolean(byId("queue"));

const askServer = (order = "") => `${panel.dataset.unread}?after=${shown.provision}${order}`;
const COMMANDS = {
  Enter: goToNext,
  ArrowRight: goToNext,
  ArrowLeft: () => step("prev"),
  ".": () => visit(nextUnreadHeld() ?? askServer()),
  ",": () => byId("least-certain") && visit(askServer("&least-certain")),
  ";": () => visit(askServer("&amended")),
  "=": tags.sameAsPrevious,
  "+": tags.acceptSuggestions,
  0: tags.nothingApplies,
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, () => tags.pressDigit(digit)])),
  Delete: () => standing().tags?.length && tags.removeTag(standing().tags.at(-1)),
  "!": () => change({ flagged: !standing().flagged }),
  "#": () => note.focus(),
  '"': choosePassage,
  "*": () => chooseRange(),
  "?": () => byId("help").showModal(),
  confirm: () => change({}),
  undo,
  ...(isScreening && QUEUE_COMMANDS),
};

function goToNext() {
  if (shown.next) step("next");
  else tell(gettext("This is the project's last provision."));
}

function run(command) {
  tell("");
  showRefusal();
  COMMANDS[command]();
}

function render() {
  const now = standing();
  tags.renderTags();
  renderPassages();
  byId("save-state").dataset.stored = String(now.revision > 0);
  renderSaveState();
  byId("flag").ariaPressed = String(now.flagged);
  byId("amended").hidden = !isAmended() || now.tags === null;
  if (note.value.trim() !== now.note.trim()) note.value = now.note;
}

// A branch of the tree may have been asked for before these judgments arrived.
const savedHere = new Set();

function markInTree(url) {
  const provision = url.split("/").at(-2);
  const link = document.querySelector(`#tree a[data-provision="${provision}"]`);
  if (!link) return;
  const { tags: given, flagged } = confirmed.get(url);
  link.classList.toggle("flagged", flagged);
  if (link.classList.contains("done") === (given !== null)) return;
  const by = link.classList.toggle("done") ? 1 : -1;
  for (let item = link.closest("ul").closest("li"); item; item = item.parentElement.closest("li")) {
    const count = item.querySelector(".count span");
    count.textContent = Number(count.textContent) + by;
  }
}

const closeOptions = typeahead(input, byId("tag-options"), {
  tags: vocabulary,
  onPick: (tag) => {
    tags.addTags(tag);
    keepUnentered();
  },
  onEmptyEnter: () => run("Enter"),
});

onWideMark(input, (mark) => {
  if (!Object.hasOwn(COMMANDS, mark)) return;
  input.value = "";
  closeOptions();
  keepUnentered();
  run(mark);
});

function showPane() {
  const before = shown?.provision;
  readPane();
  if (isScreening) onQueuePane();
  byId("context").replaceChildren(byId("judgment-context").content.cloneNode(true));
  // The same provision may be drawn again while its note is being typed.
  if (shown.provision !== before) {
    restoreUnentered();
    input.focus({ preventScroll: true });
  }
  render();
  onPaneShown();
}

const isForAField = ({ target, isComposing }) => isComposing || target.closest("dialog, textarea, select") || (target === input && input.value);

function commandFor(event) {
  const { key, target } = event;
  // AltGr, which some keyboards need for these marks, arrives as Ctrl and Alt together.
  if (event.metaKey || event.ctrlKey !== event.altKey) return key === "z" && !event.altKey ? "undo" : null;
  if (!event.repeat && continuesNumber(event)) return null;
  if (key === "Enter" && target.closest("a, button, summary, input")) return null;
  return Object.hasOwn(COMMANDS, key) ? key : null;
}

function onKey(event) {
  if (isWaiting()) return refuseKey(event);
  const command = isForAField(event) ? null : commandFor(event);
  if (command) {
    event.preventDefault();
    event.stopPropagation();
    // A held arrow may leaf through the code. Any other key acts once for each press.
    if (!event.repeat || command.startsWith("Arrow")) run(command);
  } else if (event.key === "Enter" && event.target.matches("dialog select")) {
    event.preventDefault();
    if (!event.repeat) event.target.form.requestSubmit();
  } else if (event.target === note ? event.key === "Escape" : isStrayLetter(event)) {
    input.focus({ preventScroll: true });
  }
}

const isStrayLetter = ({ key, ctrlKey, metaKey, target }) =>
  /^\p{L}$/u.test(key) && !ctrlKey && !metaKey && !target.closest("dialog, select");

function onClick(event) {
  const link = event.shiftKey && !isScreening && event.target.closest("#tree a[data-provision]");
  const button = event.target.closest("[data-command]");
  endRun();
  if (isWaiting() && (link || event.target.closest("#tagger button"))) {
    event.preventDefault();
    event.stopPropagation();
  } else if (link) {
    event.preventDefault();
    chooseRange(link.dataset.provision);
  } else if (button && (event.detail < 2 || button.dataset.command === "undo")) {
    run(button.dataset.command);
  }
}

document.addEventListener("keydown", onKey, { capture: true });
document.addEventListener("click", onClick, { capture: true });
// Buttons leave the focus in the tag box and the selection in the text.
panel.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
note.addEventListener("input", () => change({ note: note.value }, NOTE_PAUSE_MS));
note.addEventListener("blur", () => outbox.flush());

document.addEventListener("lexweave:judgment", render);
document.addEventListener("lexweave:outbox", render);
document.addEventListener("lexweave:pane", showPane);
document.addEventListener("lexweave:sent", ({ detail: { entry } }) => {
  if (!confirmed.has(entry.url)) return;
  savedHere.add(entry.url);
  markInTree(entry.url);
  saveDigits();
});
document.addEventListener("lexweave:tree", () => savedHere.forEach(markInTree));
document.addEventListener("lexweave:range", () => savedHere.clear());
document.addEventListener("lexweave:leaving", () => {
  tags.leaveProvision();
  closeOptions();
  // Back and Forward work under a dialog, and what it offers belongs to this provision.
  document.querySelector("dialog[open]")?.close();
});
document.addEventListener("lexweave:stayed", ({ detail }) => {
  if (detail === "nothing") tell(gettext("Nothing else of your share is left for that."));
});
startStretch();
if (isScreening) startQueue();
showPane();
saveDigits();
