// Sorting and filtering. The pages are complete without it.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

function keyOf(cell, numeric) {
  const text = cell.dataset.key ?? cell.textContent.trim();
  return numeric ? parseFloat(text.replace("−", "-")) : text;
}

// Cells without a number go last in either direction.
function compare(a, b, sign) {
  if (typeof a === "string") return sign * collator.compare(a, b);
  return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : sign * (a - b);
}

function sortBy(head) {
  const now = head.getAttribute("aria-sort");
  const descending = now ? now === "ascending" : head.dataset.sort === "most";
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const body = head.closest("table").tBodies[0];
  const numeric = head.dataset.sort !== "text";
  const rows = [...body.rows].map((row) => ({ row, key: keyOf(row.cells[head.cellIndex], numeric) }));
  rows.sort((a, b) => compare(a.key, b.key, descending ? -1 : 1));
  body.replaceChildren();
  for (const { row } of rows) body.append(row);
}

// Hides the rows that lack one of the words, and lights up the others' marks in the plots.
function filterBy(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const found = new Set();
  for (const item of document.querySelectorAll("[data-find]")) {
    const about = `${item.dataset.who} ${item.dataset.find}`.toLowerCase();
    if (words.every((word) => about.includes(word))) found.add(item.dataset.who);
  }
  for (const item of document.querySelectorAll("[data-who]")) {
    item.classList.toggle("found", words.length > 0 && found.has(item.dataset.who));
    item.classList.toggle("other", words.length > 0 && !found.has(item.dataset.who));
  }
  document.querySelector("#found").value = words.length ? `${found.size} found` : "";
}

for (const head of document.querySelectorAll("th[data-sort]")) {
  const button = document.createElement("button");
  button.append(...head.childNodes);
  head.append(button);
  head.addEventListener("click", () => sortBy(head));
}

const filter = document.querySelector("#filter");
filter.parentNode.hidden = false;
filter.addEventListener("input", () => filterBy(filter.value));
