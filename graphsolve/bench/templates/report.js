// A browser lays out tens of thousands of cells slowly, so a long table starts with its first lines only.
const FIRST_LINES = 500;
const table = document.getElementById("cases");
const filter = document.getElementById("filter");
const more = document.getElementById("more");
const headers = [...table.querySelectorAll("th")];
const byName = new Intl.Collator("en", { numeric: true }).compare;

const figure = (text) => ({ text, key: text === "" ? null : Number(text) });

function runCells(run) {
  if (run === null) return ["", "", ""].map(figure);
  const [status, objective, bound, seconds, details] = run;
  const text = status === "wrong" ? `wrong ${objective}` : objective || status;
  const cells = [{ ...figure(objective), text }, figure(bound), { text: seconds.toFixed(2), key: seconds }];
  return cells.map((cell) => ({ ...cell, status, details }));
}

const lines = JSON.parse(document.getElementById("data").textContent).map(([name, task, best, ...runs]) => ({
  cells: [{ text: name, key: name, details: name }, { text: task, key: task }, figure(best), ...runs.flatMap(runCells)],
  words: [name, task, ...runs.map((run) => run && `${run[0]} ${run[4]}`)].join(" ").toLowerCase(),
}));

function show(limit = FIRST_LINES) {
  const wanted = filter.value.trim().toLowerCase();
  const matching = lines.filter((line) => line.words.includes(wanted));
  const body = document.createElement("tbody");
  for (const line of matching.slice(0, limit)) {
    const row = body.appendChild(document.createElement("tr"));
    for (const { text, status = "", details = "" } of line.cells) {
      Object.assign(row.insertCell(), { textContent: text, className: status, title: details });
    }
  }
  document.getElementById("count").textContent = `Showing ${body.rows.length} of ${lines.length}. Click a heading to sort; point at a run for its details.`;
  more.hidden = matching.length <= limit;
  table.tBodies[0].replaceWith(body);
}

function sort(column) {
  const sign = headers[column].ariaSort === "ascending" ? -1 : 1;
  for (const header of headers) header.ariaSort = null;
  headers[column].ariaSort = sign > 0 ? "ascending" : "descending";
  lines.sort((first, second) => {
    const [a, b] = [first.cells[column].key, second.cells[column].key];
    // Empty cells come last in either direction.
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "string" ? byName(a, b) : a - b);
  });
  show();
}

headers.forEach((header, column) => header.addEventListener("click", () => sort(column)));
filter.addEventListener("input", () => show());
more.addEventListener("click", () => show(Infinity));
show();
