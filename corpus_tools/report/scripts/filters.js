// The form of filters, read and written as plain data.

const NO_FILTERS = {
  search: "",
  label: "",
  outcome: "given",
  lowest: "",
  highest: "",
  order: "",
  answered: "",
  neighbours: false,
  conditions: [{ column: "", test: "is", value: null }],
};
const MOST_CHOICES = 60; // A column with more values than this gets a box to type in.

const isWide = matchMedia("(min-width: 68rem)"); // As in reader.css.
const filterForm = byId("filters");
const filterFields = Object.keys(NO_FILTERS).flatMap((name) => filterForm.elements[name] ?? []);
const valueProperty = (field) => (field.type === "checkbox" ? "checked" : "value");
const partOf = (row, name) => row.querySelector(`[name="${name}"]`);

/** An option's value is JSON, which tells a blank cell from no choice at all. */
function choicesFor(column) {
  const values = new Set(sentences.map((sentence) => valueOf(sentence, column)));
  if (values.size > MOST_CHOICES) return [];
  const options = [...values].sort(naturalOrder).map((value) => new Option(value || "(blank)", JSON.stringify(value)));
  return [new Option("anything", "null"), ...options];
}

function showValueField(row) {
  const hasColumn = partOf(row, "column").value !== "";
  const isChoice = partOf(row, "choice").length > 0 && ["is", "isNot"].includes(partOf(row, "test").value);
  partOf(row, "test").hidden = !hasColumn;
  partOf(row, "choice").hidden = !hasColumn || !isChoice;
  partOf(row, "typed").hidden = !hasColumn || isChoice;
}

function setCondition(row, { column, test, value }) {
  partOf(row, "column").value = column;
  partOf(row, "test").value = test;
  partOf(row, "choice").replaceChildren(...(column ? choicesFor(column) : []));
  showValueField(row);
  if (partOf(row, "choice").hidden) partOf(row, "typed").value = value ?? "";
  else partOf(row, "choice").value = JSON.stringify(value);
}

function conditionRow(condition) {
  const row = byId("condition").content.firstElementChild.cloneNode(true);
  const column = partOf(row, "column");
  column.append(new Option("id", "id"), ...columns.map((name, number) => new Option(name, number)));
  column.addEventListener("input", () => setCondition(row, { column: column.value, test: "is", value: null }));
  partOf(row, "test").addEventListener("input", () => showValueField(row));
  setCondition(row, condition);
  return row;
}

function readCondition(row) {
  const choice = partOf(row, "choice");
  const value = choice.hidden ? partOf(row, "typed").value.trim() || null : JSON.parse(choice.value);
  return { column: partOf(row, "column").value, test: partOf(row, "test").value, value };
}

function readFilters() {
  const values = Object.fromEntries(filterFields.map((field) => [field.name, field[valueProperty(field)]]));
  return { ...NO_FILTERS, ...values, conditions: [...byId("conditions").children].map(readCondition) };
}

function writeFilters(filters) {
  for (const field of filterFields) field[valueProperty(field)] = filters[field.name];
  byId("conditions").replaceChildren(...filters.conditions.map(conditionRow));
  nameFirstOutcome(filters);
  openFilters();
}

/** Names the first outcome for what it would do beside the other filters. A blind page has no outcomes. */
function nameFirstOutcome(filters) {
  const option = filterForm.elements.outcome?.options[0];
  if (option) option.text = asksForAFinding({ ...filters, outcome: "given" }) ? "Given by the model" : "Any";
}

/** Where there is room, or where a filter that is on would otherwise be out of sight. */
function openFilters() {
  const others = { ...readFilters(), search: "", label: "" };
  byId("more-filters").open = (isWide.matches && !isBlind) || JSON.stringify(others) !== JSON.stringify(NO_FILTERS);
}

onClick("add-condition", () => {
  const row = conditionRow(NO_FILTERS.conditions[0]);
  byId("conditions").append(row);
  partOf(row, "column").focus();
});
