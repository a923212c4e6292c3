// Linking two jurisdictions' provisions. The server sends the links that it had; changes go through the outbox, and
// are drawn on top of those at once.
import { byId, element, filled } from "./elements.js";
import { isRefused, outbox } from "./outbox/outbox.js";
import { scrollTreeTo } from "./reader.js";

const KIND = "link";
// {url, left, right, links}. Each side is {provision, title, jurisdiction, name}.
let pair;
// Confirmed since the page on screen was asked for, and so perhaps not in it.
let confirmed = [];
let confirmedBeforeRequest = 0;

// A link has no direction. Without a `counterpart` it says that the provision has none in `other`.
const endsOf = ({ provision, counterpart }) => [provision, counterpart].filter(Boolean).sort((one, other) => one - other);
const identity = (link) => `${endsOf(link).join("-")} ${link.counterpart ? "" : link.other}`;
const joining = (side, opposite) => ({ provision: side.provision, counterpart: opposite.provision });
const denying = (side, opposite) => ({ provision: side.provision, other: opposite.jurisdiction });

// Each is {provision, counterpart or other, ends}, where `ends` describes the provisions as a side does.
function currentLinks() {
  const links = new Map(pair.links.map((link) => [identity(link), link]));
  const waiting = outbox.entries().filter((change) => change.url === pair.url && !isRefused(change));
  for (const { body, context: ends } of [...confirmed, ...waiting]) {
    if (!body.linked) links.delete(identity(body));
    else links.set(identity(body), { ...body, ends });
    if (body.linked && body.counterpart) {
      links.delete(identity(denying(ends[0], ends[1])));
      links.delete(identity(denying(ends[1], ends[0])));
    }
  }
  return [...links.values()];
}

// Jurisdictions travel by key, and people see their names.
const nameOf = (key) => [pair.left, pair.right].find((side) => side.jurisdiction === key)?.name ?? key;
const cited = ({ jurisdiction, title }) => `${nameOf(jurisdiction)} ${title}`;

function send({ provision, counterpart, other, ends }, linked) {
  const link = counterpart ? { provision, counterpart } : { provision, other };
  const finding = counterpart
    ? filled(gettext("linked to %(provision)s"), { provision: cited(ends[1]) })
    : filled(gettext("No counterpart in %(jurisdiction)s"), { jurisdiction: nameOf(other) });
  outbox.put({
    kind: KIND,
    slot: `${pair.url} ${identity(link)}`,
    method: "PUT",
    url: pair.url,
    body: { ...link, linked },
    context: ends,
    title: cited(ends[0]),
    summary: linked ? finding : filled(gettext("taken back: %(finding)s"), { finding }),
    page: location.pathname + location.search,
  });
}

function decidingButton(properties, label, key) {
  const button = element("button", { type: "button", ...properties }, label);
  Object.assign(button.dataset, { decides: "" }, key && { key });
  return button;
}

function chip(link, side, oppositeName) {
  const onclick = () => send(link, false);
  if (!link.counterpart) {
    const words = filled(gettext("No counterpart in %(jurisdiction)s"), { jurisdiction: nameOf(link.other) });
    return element("span", { className: "chip" }, words, decidingButton({ onclick, ariaLabel: gettext("Remove “no counterpart”") }, "×"));
  }
  const end = link.ends.find(({ provision }) => provision !== side.provision);
  const address = new URL(location.href);
  address.searchParams.set("left", pair.left.provision);
  address.searchParams.set("right", pair.right.provision);
  address.searchParams.set(oppositeName, end.provision);
  const remove = decidingButton({ onclick, ariaLabel: filled(gettext("Remove the link to %(title)s"), end) }, "×");
  return element("span", { className: "chip" }, element("a", { href: address }, `⇄ ${end.title}`), remove);
}

function renderSide(name, oppositeName, key, links) {
  const [side, opposite] = [pair[name], pair[oppositeName]];
  const reaches = ({ counterpart, other, ends }) =>
    counterpart ? ends.some(({ jurisdiction }) => jurisdiction === opposite.jurisdiction) : other === opposite.jurisdiction;
  const touching = links.filter((link) => endsOf(link).includes(side.provision) && reaches(link));
  const deny = decidingButton(
    { className: "secondary", onclick: () => send({ ...denying(side, opposite), ends: [side] }, true) },
    filled(gettext("No counterpart in %(jurisdiction)s"), { jurisdiction: opposite.name }),
    key,
  );
  const holder = byId(name).querySelector(".links");
  holder.replaceChildren(...(touching.length ? touching.map((link) => chip(link, side, oppositeName)) : [deny]));
  htmx.process(holder);
  byId(name).querySelector(".tree [aria-current]")?.classList.toggle("done", touching.length > 0);
}

function render() {
  if (!pair) return;
  const links = currentLinks();
  const link = { ...joining(pair.left, pair.right), ends: [pair.left, pair.right] };
  const isJoined = links.some((other) => identity(other) === identity(link));
  Object.assign(byId("join"), {
    textContent: isJoined ? gettext("Unlink these two") : gettext("Link these two"),
    className: isJoined ? "secondary" : "",
    onclick: () => send(link, !isJoined),
  });
  renderSide("left", "right", "d", links);
  renderSide("right", "left", "j", links);
}

function showPage() {
  // A refusal has taken the place of the two sides.
  pair = byId("pair") && JSON.parse(byId("pair").textContent);
  confirmed = confirmed.slice(confirmedBeforeRequest);
  confirmedBeforeRequest = 0;
  document.querySelectorAll(".linking .tree [aria-current]").forEach(scrollTreeTo);
  render();
}

document.addEventListener("lexweave:sent", ({ detail: { entry } }) => entry.url === pair?.url && confirmed.push(entry));
document.addEventListener("lexweave:outbox", render);
document.addEventListener("htmx:beforeRequest", () => (confirmedBeforeRequest = confirmed.length));
document.addEventListener("htmx:afterSwap", showPage);
showPage();
