// The evidence for an answer that is not loaded law: outside sources, and the searches that found nothing.
import { byId } from "./elements.js";

const PARTS = ["citation", "url", "quote"];
const partOf = (source, name) => source.querySelector(`[name=source-${name}]`);

export const readSources = () =>
  [...document.querySelectorAll("[data-source]")]
    .map((source) => Object.fromEntries(PARTS.map((name) => [name, partOf(source, name).value])))
    .filter((source) => Object.values(source).some((text) => text.trim()));

export function addSource(values = {}) {
  const source = byId("blank-source").content.firstElementChild.cloneNode(true);
  for (const name of PARTS) partOf(source, name).value = values[name] ?? "";
  byId("sources").append(source);
  return source;
}

export function showSources(sources) {
  byId("sources").replaceChildren();
  for (const source of sources) addSource(source);
}

export const readSearches = () =>
  byId("searches")
    .value.split("\n")
    .filter((line) => line.trim());

export function addSearch(typed) {
  byId("searches").value = [...new Set([...readSearches(), typed.trim()])].join("\n");
}
