// Sorting, the filter and the reader's place. All three are kept in the address, as in
// ?q=late&sort=overall.2.descending&at=page.0.400+overall.0.1200, so that Back and a bookmark bring
// them back. The pages are complete without this.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const collator = new Intl.Collator(undefined, { numeric: true });
const filter = document.querySelector("#filter");
const setting = (name) => new URLSearchParams(location.search).get(name) ?? "";

// A list of [id, first, second], as "id.first.second id.first.second".
const triples = (name) => setting(name).split(" ").filter(Boolean).map((triple) => triple.split("."));

function remember(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState({ visited: true }, "", address);
}

function keyOf(cell, numeric) {
  const text = cell?.dataset.key ?? [...(cell?.childNodes ?? [])].map((node) => node.textContent).join(" ").trim();
  return numeric ? parseFloat(text.replace("−", "-")) : text;
}

// Cells without a number go last in either direction.
function compare(a, b, sign) {
  if (typeof a === "string") return sign * collator.compare(a, b);
  return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : sign * (a - b);
}

// Each as it was written, since an order must not depend on the orders before it.
const tables = all("table[id]:has(th[data-sort])").map((table) => {
  const head = table.querySelector("th[aria-sort]");
  const heads = [...table.tHead.rows[0].cells];
  return { table, heads, head, direction: head?.ariaSort, rows: [...table.tBodies[0].rows], order: "" };
});

function sortTable(written) {
  const { table, heads } = written;
  const [, column, way] = triples("sort").find(([id]) => id === table.id) ?? [];
  const head = heads[column]?.dataset?.sort ? heads[column] : null;
  const direction = way === "descending" ? way : "ascending";
  const order = head ? column + direction : "";
  if (order === written.order) return;
  written.order = order;

  for (const other of heads) other.ariaSort = null;
  if (head) head.ariaSort = direction;
  else if (written.head) written.head.ariaSort = written.direction;
  const numeric = head?.dataset.sort !== "text";
  const rows = written.rows.map((row) => ({ row, key: head ? keyOf(row.cells[column], numeric) : 0 }));
  rows.sort((a, b) => compare(a.key, b.key, direction === "descending" ? -1 : 1));
  table.tBodies[0].replaceChildren();
  for (const { row } of rows) table.tBodies[0].append(row);
}

function sortBy(written, head) {
  const descending = head.ariaSort ? head.ariaSort === "ascending" : head.dataset.sort === "most";
  const others = triples("sort").filter(([id]) => id !== written.table.id);
  const own = [written.table.id, head.cellIndex, descending ? "descending" : "ascending"];
  remember("sort", [...others, own].map((triple) => triple.join(".")).join(" "));
  sortTable(written);
}

// An item is known by its heading, its tags, the classes that are words, and its data-who and data-find.
const findable = all("tr[data-who], [data-find], .people tbody tr:has(th)");
let descriptions;

function describe(item) {
  const parts = [...item.querySelectorAll("th, h3, .tag, .wordy td")].map((part) => part.textContent);
  const states = item.matches("tr") ? [...item.classList].filter((name) => !/\d/.test(name)) : [];
  const text = [item.dataset.who, item.dataset.find, ...states, ...parts];
  return text.filter(Boolean).join(" ").toLowerCase();
}

// Keeps what has all the words between two commas, and lights up its marks in the plots.
function filterBy(text) {
  const choices = text.toLowerCase().split(",").map((choice) => choice.split(/\s+/).filter(Boolean))
    .filter((words) => words.length);
  if (!choices.length && !descriptions) return;
  descriptions ??= findable.map(describe);

  // A page that grew shorter would scroll.
  const main = document.querySelector("main");
  main.style.minHeight = `${Math.max(0, innerHeight - main.getBoundingClientRect().top)}px`;

  const found = findable.filter((item, index) => {
    const fits = choices.some((words) => words.every((word) => descriptions[index].includes(word)));
    item.classList.toggle("other", choices.length > 0 && !fits);
    return fits;
  });
  const names = new Set(found.filter((item) => item.offsetParent).map((item) => item.dataset.who ?? item));
  for (const mark of all("svg [data-who]")) {
    mark.classList.toggle("found", names.has(mark.dataset.who));
    mark.classList.toggle("other", choices.length > 0 && !names.has(mark.dataset.who));
  }
  document.querySelector("#found").value = choices.length ? `${names.size} found` : "";
}

const scrollers = new Map([["page", document.scrollingElement],
  ...all(".sheet > table[id]").map((table) => [table.id, table.parentNode])]);
let placeTimer;

function rememberPlace() {
  clearTimeout(placeTimer);
  const moved = [...scrollers].filter(([id, { scrollLeft, scrollTop }]) =>
    scrollLeft || scrollTop || (id === "page" && location.hash));
  remember("at", moved.map(([id, box]) => `${id}.${Math.round(box.scrollLeft)}.${Math.round(box.scrollTop)}`).join(" "));
}

function restore(withPlace) {
  clearTimeout(placeTimer);
  tables.forEach(sortTable);
  if (filter) filterBy((filter.value = setting("q")));
  if (!withPlace) return;
  for (const [id, left, top] of triples("at")) scrollers.get(id)?.scrollTo(left, top);
}

for (const written of tables)
  for (const head of written.heads.filter((cell) => cell.dataset.sort)) {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    head.addEventListener("click", () => sortBy(written, head));
  }

if (filter) {
  filter.parentNode.hidden = !findable.length;
  filter.addEventListener("input", () => {
    filterBy(filter.value);
    remember("q", filter.value);
  });
}

// Browsers limit how often the address may change, so it follows a pause or a click on a link.
addEventListener("scroll", () => {
  clearTimeout(placeTimer);
  placeTimer = setTimeout(rememberPlace, 150);
}, { capture: true, passive: true });
addEventListener("click", (event) => event.target.closest("a") && rememberPlace());

// A link within the page makes an entry without a state, and goes where it points. The rows
// that a fragment hides come and go only after this event.
addEventListener("popstate", ({ state }) => setTimeout(restore, 0, Boolean(state)));
addEventListener("pageshow", () => restore(true));
restore(false);
