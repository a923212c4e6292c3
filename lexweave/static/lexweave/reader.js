// The tree and the reading pane: branches load on demand, and moving between provisions replaces only the pane.
import { announce, byId } from "./elements.js";
import { get, ledToLogin } from "./network.js";
import { hideOffline, showOffline } from "./notices.js";
import { showSubsection } from "./subsections.js";

const PANE_ONLY = { "HX-Target": "pane" };
const address = () => location.pathname + location.search;

let latestVisit = 0;
let addressShown = address();
let heldPane = () => null;

// `lookUp` gives {html, url} for an address whose pane needs no request.
export function holdPanes(lookUp) {
  heldPane = lookUp;
}

// Null if the server did not answer. A page that is gone or closed to this user is `{refused: true}`.
async function fetchPage(url, headers = {}) {
  try {
    const response = await get(url, headers);
    if (response.status >= 500 || response.status === 429) return null;
    if (!response.ok || ledToLogin(response.url)) return { refused: true };
    return { html: await response.text(), url: response.url };
  } catch {
    return null;
  }
}

// Returns whether the branch could be loaded.
async function toggle(twisty) {
  const opening = twisty.ariaExpanded === "false";
  if (opening && twisty.dataset.children) {
    const page = await fetchPage(twisty.dataset.children);
    if (!page?.html) return false;
    // Another request may have filled the branch meanwhile.
    if (!twisty.dataset.children) return true;
    twisty.parentElement.querySelector("ul").innerHTML = page.html;
    delete twisty.dataset.children;
    announce("tree");
  }
  twisty.ariaExpanded = String(opening);
  return true;
}

// A pane that is held is shown before this returns. For any other, "loading" is announced, and then "pane", "failed"
// or, where there is nothing to go to, "stayed".
export async function visit(url, { isFromHistory = false } = {}) {
  const thisVisit = ++latestVisit;
  announce("leaving");
  let page = heldPane(url);
  if (!page) {
    byId("pane").ariaBusy = "true";
    announce("loading", url);
    page = await fetchPage(url, PANE_ONLY);
    // A slow answer must not replace the pane of a later one.
    if (thisVisit !== latestVisit) return;
    if (page) hideOffline();
  }
  byId("pane").ariaBusy = "false";
  if (!page) {
    showOffline();
    return announce("failed");
  }
  // The whole page says why, or asks for the login.
  if (page.refused) return location.assign(url);
  if (!page.html) return announce("stayed", "nothing");
  if (!isFromHistory) history.pushState(null, "", page.url);
  addressShown = address();
  scrollTo(0, 0);
  showPane(page.html);
}

// Gives up the visit that is under way.
export function stay() {
  latestVisit++;
  byId("pane").ariaBusy = "false";
  history.replaceState(null, "", addressShown);
  announce("stayed");
}

export function showPane(html) {
  const hadFocus = byId("pane").contains(document.activeElement);
  byId("pane").innerHTML = html;
  const article = byId("pane").querySelector("article");
  // Panels under the text load their parts with htmx.
  htmx.process(article);
  document.title = article.dataset.title;
  if (hadFocus) article.querySelector("h1").focus({ preventScroll: true });
  showSubsection();
  announce("pane");
  if (!markInTree(article.dataset.provision)) openTreeDownTo(article);
}

// The tree follows when it can; reading never waits for it.
async function openTreeDownTo(article) {
  byId("tree").querySelector("[aria-current]")?.removeAttribute("aria-current");
  for (const { pathname, search } of article.querySelectorAll(".crumbs a[data-pane]")) {
    const twisty = byId("tree").querySelector(`.twisty[data-children="${pathname}children/${search}"]`);
    if (twisty && !(await toggle(twisty))) return;
  }
  // Another jurisdiction has another tree.
  if (article.isConnected && !markInTree(article.dataset.provision)) await reloadTree();
}

export async function reloadTree() {
  const page = await fetchPage(location.href);
  if (!page?.html) return;
  byId("tree").replaceWith(new DOMParser().parseFromString(page.html, "text/html").getElementById("tree"));
  announce("tree");
  markInTree(byId("pane").querySelector("article").dataset.provision);
}

function markInTree(provision) {
  const tree = byId("tree");
  const link = tree.querySelector(`a[data-provision="${provision}"]`);
  if (!link) return false;
  tree.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link.ariaCurrent = "page";
  for (let item = link.closest("ul").closest("li"); item; item = item.parentElement.closest("li")) {
    item.querySelector(".twisty").ariaExpanded = "true";
  }
  scrollTreeTo(link);
  return true;
}

export function scrollTreeTo(link) {
  const tree = link.closest(".tree");
  // scrollIntoView would move the whole page too.
  const offset = link.getBoundingClientRect().top - tree.getBoundingClientRect().top;
  if (offset < 0 || offset > tree.clientHeight * 0.8) tree.scrollTop += offset - tree.clientHeight / 3;
}

export function step(direction) {
  document.querySelector(`a[rel="${direction}"]`)?.click();
}

export const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

document.addEventListener("click", (event) => {
  const twisty = event.target.closest(".twisty");
  if (twisty) toggle(twisty).then((hasLoaded) => hasLoaded || showOffline());
  const link = event.target.closest("a[data-pane]");
  if (link && !hasModifier(event)) {
    event.preventDefault();
    visit(link.href);
  }
});

document.addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  const editing = event.target.matches("select, textarea, input:not([role=combobox])") || event.target.value;
  if (!direction || editing || hasModifier(event) || event.isComposing || event.target.closest("dialog")) return;
  step(direction);
});

if (byId("pane")) {
  showSubsection();
  addEventListener("hashchange", showSubsection);
  addEventListener("popstate", () => {
    if (addressShown === address()) return;
    if (heldPane(location.href)) visit(location.href, { isFromHistory: true });
    else location.reload();
  });
  markInTree(byId("pane").querySelector("article")?.dataset.provision);
}
