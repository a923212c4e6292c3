// Behaviour that every page has. The content security policy allows no inline script, so markup opts in by attribute.
import "./copy-citation.js";
import { startKeys } from "./keys.js";
import { enhanceLongLists } from "./narrowing.js";
import { TIMEOUT_MS, ledToLogin, pageUser } from "./network.js";
import { hideOffline, showOffline } from "./notices.js";
import { startOutbox } from "./outbox/status.js";
import "./reader.js";
import "./several.js";
import { enhanceTables } from "./tables.js";

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const name = event.target.dataset.tickAll;
  if (name) for (const box of document.getElementsByName(name)) box.checked ||= !box.closest("li[hidden], tr[hidden]");
  if ("print" in event.target.dataset) print();
});

// A picker can show one subtree twice: among those chosen earlier, and in its place in the tree.
document.addEventListener("change", ({ target }) => {
  if (target.name !== "subtrees") return;
  for (const twin of document.getElementsByName("subtrees")) {
    if (twin.value === target.value) twin.checked = target.checked;
  }
});

htmx.config.timeout = TIMEOUT_MS;

for (const failure of ["sendError", "timeout", "responseError"]) document.addEventListener(`htmx:${failure}`, showOffline);

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { status, responseURL } = detail.xhr;
  if (status < 500) hideOffline();
  if (ledToLogin(responseURL)) {
    // An expired login answers with its own page, which lacks the part that was asked for.
    detail.shouldSwap = false;
    location.reload();
  } else if (status === 404 && "reloadIfGone" in detail.requestConfig.elt.dataset) {
    // Someone has deleted what the page waits for, which is no fault of the network.
    detail.isError = false;
    location.reload();
  } else if (detail.boosted && status >= 400 && status < 500) {
    // A refusal is a page that gives its reason.
    detail.shouldSwap = true;
    detail.isError = false;
  }
});

if (pageUser) {
  startKeys();
  startOutbox();
  for (const enhance of [enhanceTables, enhanceLongLists]) {
    enhance();
    document.addEventListener("htmx:afterSettle", enhance);
  }
}
