// Keys that press a control which has `data-key`, and the rule that only a deliberate act is a decision.
import { filled } from "./elements.js";
import { showRefusal } from "./notices.js";
import { setUnentered } from "./outbox/status.js";

const TEXT_FIELDS = "input:not([type=checkbox], [type=radio]), select, textarea";
const DECIDING = "form[method=post] button[data-key]:not([type=button]), [data-decides]";
// After a decision, a press this soon on what follows is a bounce, a double click or impatience. Nobody has read it.
const GLANCE_MS = 400;
// It tells the next page that a decision led to it.
const DECIDED = "lexweave-decided";

const controlFor = (key) => [...document.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === key);

let isLoading = false;
// A step to another item has failed, so the next decision may be meant for that one.
let isStranded = false;
// Keys pressed while a boosted page loads are meant for the page that comes.
let keysAhead = [];
let tooSoonUntil = 0;

function guardAfterDecision() {
  if (sessionStorage.getItem(DECIDED)) tooSoonUntil = performance.now() + GLANCE_MS;
  sessionStorage.removeItem(DECIDED);
}

function reasonToRefuse() {
  if (isLoading) return gettext("That key decided nothing, because the page was still loading.");
  if (isStranded) return gettext("That key decided nothing, because the step before it failed. Press Esc to decide here.");
  if (performance.now() < tooSoonUntil) return gettext("The repeated press decided nothing.");
  return null;
}

// A key, a click and Enter in a field all arrive as a click on the button.
function gate(event) {
  const control = event.target.closest(DECIDING);
  // Whoever uses the pointer has looked at the page.
  if (event.detail === 1) isStranded = false;
  if (!control) {
    if (event.detail === 1) tooSoonUntil = 0;
    return;
  }
  const refusal = event.detail > 1 ? gettext("The repeated press decided nothing.") : reasonToRefuse();
  tooSoonUntil = performance.now() + GLANCE_MS;
  if (refusal) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return showRefusal(refusal);
  }
  showRefusal();
  if (control.form) sessionStorage.setItem(DECIDED, "true");
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = target.matches(TEXT_FIELDS);
  if (key === "Escape") {
    isStranded = false;
    showRefusal();
    if (isTyping && target.closest("[data-keyboard]")) target.blur();
  }
  const control = controlFor(key);
  const activates = key === "Enter" && target.matches("a, button, summary, input:not([type=checkbox], [type=radio])");
  if (event.repeat && (activates || (control && !isTyping))) {
    // Holding a key may walk on through the items, but it never decides, ticks or waits for the next page.
    if (activates || isLoading || !control.matches("a")) return event.preventDefault();
  }
  if (isTyping || activates) return;
  if (isLoading && document.querySelector("[data-key]") && (key.length === 1 || key === "Enter" || key === "Escape")) {
    event.preventDefault();
    if (!event.repeat) keysAhead.push(key);
    setUnentered("keys", gettext("Waiting for the page…"));
  } else if (control) {
    event.preventDefault();
    if (!control.matches(DECIDING)) tooSoonUntil = 0;
    control.click();
  }
}

// Nothing is decided on a page that the person had not seen when they pressed the key.
function pressKeysAhead() {
  while (!isLoading && keysAhead.length) {
    const key = keysAhead.shift();
    const field = document.activeElement;
    // An earlier key may have led into a text field, and what follows it is then text.
    if (field.matches(TEXT_FIELDS)) typeInto(field, key);
    else if (controlFor(key)?.matches(DECIDING)) dropKeysAhead(key);
    else controlFor(key)?.click();
  }
  if (!keysAhead.length) setUnentered("keys", "");
}

function typeInto(field, key) {
  if (key === "Escape") return field.blur();
  if (key === "Enter" && !field.matches("textarea")) return;
  field.value += key === "Enter" ? "\n" : key;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function dropKeysAhead(...first) {
  const keys = [...first, ...keysAhead].map((key) => ({ Enter: "⏎", Escape: "" })[key] ?? key).join("");
  if (keys) showRefusal(filled(gettext("These keys came before the page had loaded, and did nothing: %(keys)s"), { keys }));
  keysAhead = [];
  setUnentered("keys", "");
}

function onFailure({ requestConfig }) {
  isLoading = false;
  sessionStorage.removeItem(DECIDED);
  dropKeysAhead();
  if (requestConfig.verb === "get") isStranded = true;
  else showRefusal(gettext("The server has not confirmed your decision. Send it again; it will not count twice."));
}

export function startKeys() {
  document.addEventListener("click", gate, { capture: true });
  document.addEventListener("keydown", onKey);
  document.addEventListener("htmx:beforeRequest", ({ detail }) => (isLoading ||= Boolean(detail.boosted)));
  for (const failure of ["sendError", "timeout", "responseError"]) {
    document.addEventListener(`htmx:${failure}`, ({ detail }) => detail.boosted && onFailure(detail));
  }
  document.addEventListener("htmx:afterSettle", ({ detail }) => {
    if (!detail.boosted) return;
    isLoading = false;
    isStranded = false;
    guardAfterDecision();
    if (document.querySelector("form [role=alert]:not([hidden])")) dropKeysAhead();
    pressKeysAhead();
  });
  guardAfterDecision();
}
