// A browser lays out tens of thousands of cells slowly, so a long table starts with its first rows only.
const FIRST_ROWS = 500;
const element = (id) => document.getElementById(id);
const { labels, failures, cases } = JSON.parse(element("data").textContent);
const headers = [...element("cases").querySelectorAll("th")];
const byName = new Intl.Collator("en", { numeric: true }).compare;
const figure = (text) => ({ text, key: text === "" ? null : Number(text) });

function runOf(fields, configuration) {
  if (fields === null) return null;
  const [status, outcome, seconds, objective, bound, reason, work] = fields;
  return { configuration, status, outcome, seconds, objective, bound, reason, work };
}

function runCells(run) {
  if (run === null) return ["", "", ""].map(figure);
  const { status, objective, seconds } = run;
  const text = status === "wrong" ? `wrong ${objective}` : objective || status;
  const cells = [{ ...figure(objective), text }, figure(run.bound), { text: seconds.toFixed(2), key: seconds }];
  return cells.map((cell) => ({ ...cell, status }));
}

const instances = cases.map(([name, task, best, ...stored]) => {
  const runs = stored.map(runOf);
  const cells = [{ text: name, key: name }, { text: task ?? "", key: task }, figure(best), ...runs.flatMap(runCells)];
  return { name, cells, runs: runs.filter(Boolean), words: `${name} ${task ?? ""}`.toLowerCase() };
});

const isChosen = (configuration) => ["", String(configuration)].includes(element("configuration").value);
// The first three columns describe the instance, and each configuration has three more.
const isShown = (column) => column < 3 || isChosen(Math.floor(column / 3) - 1);

// The instances that pass the filters, each with the runs that do.
function matches() {
  const words = element("filter").value.trim().toLowerCase();
  const outcomes = element("outcome").value.split(",").filter(Boolean);
  const passes = (run) => isChosen(run.configuration) && (!outcomes.length || outcomes.includes(run.outcome));
  return instances
    .filter((instance) => instance.words.includes(words))
    .map((instance) => ({ instance, runs: instance.runs.filter(passes) }))
    .filter(({ runs }) => runs.length);
}

function fill(id, entries, addRow, noun, limit = FIRST_ROWS) {
  const body = document.createElement("tbody");
  for (const entry of entries.slice(0, limit)) addRow(body.appendChild(document.createElement("tr")), entry);
  element(id).tBodies[0].replaceWith(body);
  const count = `${entries.length} ${noun}${entries.length === 1 ? "" : "s"}`;
  element(`${id}-count`).textContent = entries.length > limit ? `The first ${limit} of ${count}` : count;
  element(`${id}-more`).hidden = entries.length <= limit;
  element(`${id}-more`).onclick = () => fill(id, entries, addRow, noun, Infinity);
}

function toggleDetails(button, instance) {
  const row = button.closest("tr");
  button.ariaExpanded = button.ariaExpanded !== "true";
  if (button.ariaExpanded === "false") return row.nextSibling.remove();
  const details = Object.assign(document.createElement("tr"), { className: "details" });
  const cell = Object.assign(details.insertCell(), { colSpan: row.cells.length });
  for (const run of instance.runs.filter((each) => isChosen(each.configuration))) {
    const words = [run.outcome, run.reason, run.work].filter(Boolean).join("; ");
    cell.appendChild(document.createElement("p")).textContent = `${labels[run.configuration]}: ${words}`;
  }
  row.after(details);
}

function addInstance(row, { instance }) {
  const button = row.insertCell().appendChild(document.createElement("button"));
  Object.assign(button, { textContent: instance.name, ariaExpanded: false });
  button.onclick = () => toggleDetails(button, instance);
  instance.cells.forEach(({ text, status = "" }, column) => {
    if (column && isShown(column)) Object.assign(row.insertCell(), { textContent: text, className: status });
  });
}

function addFailure(row, { instance, run }) {
  for (const text of [instance.name, labels[run.configuration], run.outcome, run.reason]) row.insertCell().textContent = text;
}

function show() {
  headers.forEach((header, column) => (header.hidden = !isShown(column)));
  document.querySelectorAll(".group").forEach((group, configuration) => (group.hidden = !isChosen(configuration)));
  const matching = matches();
  const failed = matching.flatMap(({ instance, runs }) =>
    runs.filter((run) => failures.includes(run.outcome)).map((run) => ({ instance, run })),
  );
  fill("cases", matching, addInstance, "instance");
  fill("failures", failed, addFailure, "failure");
}

function sort(column) {
  const sign = headers[column].ariaSort === "ascending" ? -1 : 1;
  for (const header of headers) header.ariaSort = null;
  headers[column].ariaSort = sign > 0 ? "ascending" : "descending";
  instances.sort((first, second) => {
    const [a, b] = [first.cells[column].key, second.cells[column].key];
    // Empty cells come last in either direction.
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "string" ? byName(a, b) : a - b);
  });
  show();
}

headers.forEach((header, column) => header.addEventListener("click", () => sort(column)));
for (const id of ["configuration", "outcome", "filter"]) element(id).addEventListener("input", show);
for (const link of document.querySelectorAll("a[data-configuration]")) {
  link.addEventListener("click", () => {
    element("configuration").value = link.dataset.configuration;
    element("any-failure").selected = true;
    element("filter").value = "";
    show();
  });
}
show();
