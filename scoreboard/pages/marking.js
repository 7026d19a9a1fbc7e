
// What makes marking quick: sums as one ticks, a comment by a click on its line, and keys. The
// forms are complete without this.

function showSum(criterion) {
  const { start, most } = criterion.dataset;
  const ticked = [...criterion.querySelectorAll(":checked")];
  const sum = ticked.reduce((points, item) => points + Number(item.dataset.points), Number(start));
  const typed = criterion.querySelector(".points input").value.trim();
  criterion.querySelector("output").value =
    typed || (ticked.length ? Number(Math.min(Math.max(sum, 0), most).toFixed(6)) : "–");
}

// The item "none" and the others exclude each other.
function onRubricInput({ target, currentTarget: criterion }) {
  for (const other of criterion.querySelectorAll(":checked"))
    if (target.checked && (other.value === "none") !== (target.value === "none")) other.checked = false;
  showSum(criterion);
}

function commentOn(line) {
  if (!line.nextElementSibling?.matches("textarea")) {
    const passage = line.parentNode;
    const number = Number(passage.dataset.first) + [...passage.querySelectorAll(":scope > span")].indexOf(line);
    const label = `Comment on line ${number}`;
    line.after(element("textarea", {
      name: `line:${number}:${line.closest(".file").dataset.path}`,
      rows: 2, maxLength: 4000, placeholder: label, ariaLabel: label,
    }));
  }
  line.nextElementSibling.focus();
}

function offerMarking(form) {
  form.classList.add("clickable");
  form.querySelector("#hint").hidden = false;
  for (const criterion of all(".rubric fieldset")) criterion.addEventListener("input", onRubricInput);
  all(".item input").slice(0, 9).forEach((item, index) => {
    item.after(element("kbd", { textContent: index + 1, ariaHidden: true }));
  });
  form.addEventListener("click", ({ target }) => target.matches(".source i") && commentOn(target.parentNode));

  let isUnsaved = Boolean(document.querySelector("[role=alert]"));
  if (isUnsaved) all(".rubric fieldset").forEach(showSum);
  form.addEventListener("input", () => {
    isUnsaved = true;
    document.querySelector("#decided").hidden = true;
  });
  form.addEventListener("submit", () => (isUnsaved = false));
  addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
}

function onKey(event) {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping && event.key === "Escape" && event.target.closest("#marking")) event.target.blur();
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const button = { n: "#next", s: "#save" }[key];
  (button ? document.querySelector(button) : /^[1-9]$/.test(key) ? all(".item input")[key - 1] : null)?.click();
}

all("#marking").forEach(offerMarking);
addEventListener("keydown", onKey);
