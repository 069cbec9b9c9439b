// What goes on paper. The browser's Print gives the overview, and the matches too while a filter is on.
// The page's own button gives the list alone. Either way the list is whole, and not only the page of it on screen.

const MOST_PRINTED = 1000;

const printsListOnly = () => document.body.classList.contains("prints-list-only");

function filtersInWords() {
  const shown = (field) => field.selectedOptions?.[0].text ?? field.value;
  const named = filterFields
    .filter((field) => field.type !== "checkbox" && field.value !== NO_FILTERS[field.name])
    .map((field) => `${field.labels[0].firstChild.textContent.trim()}: ${shown(field)}`);
  const conditions = [...byId("conditions").children]
    .filter((row) => readCondition(row).value !== null)
    .map((row) => [...row.querySelectorAll("[name]:not([hidden])")].map(shown).join(" "));
  return [...named, ...conditions].join("; ");
}

addEventListener("beforeprint", () => {
  const wantsList = state.view !== "overview" && (printsListOnly() || matches.isFiltered || task !== "report");
  if (!wantsList) return;
  const isCut = listed().length > MOST_PRINTED;
  byId("printed").replaceChildren(
    element("h2", {}, countInWords()),
    element("p", { class: "hint" }, filtersInWords(), isCut && ` (the first ${counted(MOST_PRINTED, "result")} only)`),
    ...listed().slice(0, MOST_PRINTED).map(cardOf),
  );
});

addEventListener("afterprint", () => {
  byId("printed").replaceChildren();
  document.body.classList.remove("prints-list-only");
});

onClick("print", () => {
  document.body.classList.add("prints-list-only");
  print();
});
