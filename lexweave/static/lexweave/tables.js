// A long table keeps its header and first column in view, sorts by any column, and filters its rows.
import { element } from "./elements.js";
import { filterBox } from "./narrowing.js";

const FEWEST_ROWS = 12;
const NEXT_ORDER = { none: "ascending", ascending: "descending", descending: "none" };
const NUMBER = /^[−-]?[\d,]*\.?\d+(?=%?(\s|$))/;
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

// A cell's value is its time or the number that it starts with, and otherwise its text.
function valueOf(cell) {
  const text = cell.textContent.trim();
  const time = cell.querySelector("time[datetime]");
  if (time) return Date.parse(time.dateTime);
  const number = text.match(NUMBER);
  return number ? Number(number[0].replaceAll(",", "").replace("−", "-")) : text;
}

function compare(first, second) {
  if (typeof first !== typeof second) return typeof first === "number" ? -1 : 1;
  return typeof first === "number" ? first - second : collator.compare(first, second);
}

function sortBy(header, rowsAsServed) {
  const order = NEXT_ORDER[header.ariaSort ?? "none"];
  for (const other of header.parentElement.cells) other.ariaSort = null;
  const rows = rowsAsServed.filter((row) => row.isConnected);
  if (order !== "none") {
    header.ariaSort = order;
    const sign = order === "ascending" ? 1 : -1;
    const values = new Map(rows.map((row) => [row, valueOf(row.cells[header.cellIndex])]));
    rows.sort((first, second) => sign * compare(values.get(first), values.get(second)));
  }
  header.closest("table").tBodies[0].append(...rows);
}

function addSorting(table) {
  const rowsAsServed = [...table.tBodies[0].rows];
  for (const header of table.tHead.rows[0].cells) {
    if (!header.textContent.trim() || header.querySelector("input")) continue;
    const button = element("button", { type: "button", className: "sort" });
    button.ariaLabel = interpolate(gettext("Sort this page by %s"), [header.textContent.trim()]);
    button.addEventListener("click", () => sortBy(header, rowsAsServed));
    header.append(button);
  }
}

function addFilter(table) {
  const count = element("output", { className: "hint" });
  const box = filterBox(gettext("Filter this page’s rows"), () => table.tBodies[0].rows, (shown, all) => {
    count.value = shown < all ? interpolate(gettext("%s of %s rows"), [shown, all]) : "";
  });
  table.createCaption().append(element("div", { className: "row-filter" }, box, count));
}

// Rows can be moved and hidden only if each stands alone and is not replaced every few seconds.
function hasPlainRows(table) {
  const columns = table.tHead.rows[0].cells.length;
  return (
    table.tHead.rows.length === 1 &&
    table.tBodies.length === 1 &&
    [...table.tBodies[0].rows].every((row) => row.cells.length === columns) &&
    !table.closest('[hx-trigger*="every"]')
  );
}

export function enhanceTables() {
  for (const table of document.querySelectorAll(".sheet table:not(.long)")) {
    if (!table.tHead || table.rows.length <= FEWEST_ROWS) continue;
    table.classList.add("long");
    if (!hasPlainRows(table)) continue;
    addSorting(table);
    addFilter(table);
  }
}
