// The box in which an annotator picks a tag or makes a new one: an ARIA combobox.
import { element, filled } from "../elements.js";
import { tagKey } from "../outbox/judgments.js";
import { isForInputMethod } from "./input-method.js";

const MAX_OPTIONS = 30;

// `tags` gives the {id, name, definition, examples, under, inCodebook} that can be picked. `onPick` gets an {id, name},
// whose id is undefined for a new tag.
export function typeahead(input, list, { tags, onPick, onEmptyEnter }) {
  let options = [];
  let marked = -1;

  function open() {
    const typed = tagKey(input.value);
    const matches = tags().filter((tag) => tagKey(tag.name).includes(typed));
    const exact = matches.filter((tag) => tagKey(tag.name) === typed);
    const opens = (tag) => tag.inCodebook && tagKey(tag.name).includes(` ${typed}`);
    const starting = matches.filter((tag) => tagKey(tag.name).startsWith(typed) && !exact.includes(tag));
    starting.push(...matches.filter((tag) => !tagKey(tag.name).startsWith(typed) && opens(tag)));
    const within = matches.filter((tag) => !exact.includes(tag) && !starting.includes(tag));
    const fresh = typed && !exact.length ? [{ name: input.value.trim().replace(/\s+/g, " "), isNew: true }] : [];
    // "support" means the codebook's "child support", but beside a free tag of that name it is meant as a new one.
    options = [...exact, ...starting.slice(0, MAX_OPTIONS), ...fresh, ...within.slice(0, MAX_OPTIONS)];
    show(typed ? 0 : -1);
  }

  function close() {
    options = [];
    show(-1);
  }

  function show(index) {
    marked = index;
    list.replaceChildren(
      ...options.map((option, at) =>
        element(
          "li",
          { id: `tag-option-${at}`, role: "option", ariaSelected: String(at === marked), onclick: () => pick(option) },
          element("span", { className: "hint" }, (option.under ?? []).map((name) => `${name} › `).join("")),
          option.isNew ? filled(gettext("New tag “%(name)s”"), { name: option.name }) : option.name,
          element("div", { className: "hint" }, option.definition ?? "", element("i", {}, at === marked ? ` ${option.examples ?? ""}` : "")),
        ),
      ),
    );
    list.hidden = !options.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", list.children[marked]?.id ?? "");
    list.children[marked]?.scrollIntoView({ block: "nearest" });
  }

  function pick(option) {
    input.value = "";
    close();
    onPick({ id: option.id, name: option.name });
  }

  input.addEventListener("input", () => (input.value ? open() : close()));
  input.addEventListener("click", open);
  input.addEventListener("blur", close);
  // Keeps the focus in the box, so that the list is still there for the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    // Enter also confirms the characters of a Chinese input method.
    if (isForInputMethod(event)) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (!options.length) open();
      const next = event.key === "ArrowDown" ? marked + 1 : Math.max(marked, 0) - 1;
      if (options.length) show((next + options.length) % options.length);
    } else if (event.key === "Enter") {
      if (event.repeat) return;
      if (marked >= 0) pick(options[marked]);
      else if (input.value.trim()) open();
      else onEmptyEnter();
    } else if (event.key === "Escape") {
      close();
    }
  });
  return close;
}
