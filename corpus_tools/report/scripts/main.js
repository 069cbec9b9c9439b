// The views, and the state that Back and a reload return to. It stays out of the address, which history would list.

const FIRST_STATE = { view: task === "report" ? "overview" : "notes", filters: NO_FILTERS, page: 0, chosen: null };

let state = FIRST_STATE;

/** The state on show. It bears the page's id, because the file may be written anew before a reload. */
const savedState = () => ({ ...state, chosen: current?.number ?? null, pageId });
const rememberState = () => history.replaceState(savedState(), "");

function show(wanted) {
  state = { ...wanted };
  current = sentences[state.chosen] ?? null;
  for (const tab of document.querySelectorAll("[data-view]")) tab.ariaCurrent = String(tab.dataset.view === state.view);
  byId("overview")?.classList.toggle("away", state.view !== "overview");
  byId("reader").hidden = state.view === "overview";
  byId("neighbours").hidden = state.view !== "sentences";
  writeFilters(state.filters);
  matches = findMatches(state.filters, state.view);
  showResults();
}

/** A step that Back undoes. The chosen sentence stays chosen if the new view lists it. */
function goTo(changes) {
  const kept = changes.filters ? null : current;
  rememberState();
  history.pushState(null, "");
  show({ ...state, page: 0, chosen: null, ...changes });
  scrollTo(0, 0);
  if (kept && state.view !== "overview" && pageOf(kept) >= 0) choose(kept);
  rememberState();
}

function applyFilters() {
  state = { ...state, filters: readFilters(), page: 0 };
  current = null;
  nameFirstOutcome(state.filters);
  matches = findMatches(state.filters, state.view);
  showResults();
  scrollToFirstMatch();
  rememberState();
}

/** The same sentences match, so the reader keeps their place. */
function toggleNeighbours() {
  state.filters = readFilters();
  showResults();
  spanOf(current)?.scrollIntoView({ block: "nearest" });
  rememberState();
}

const restoredState = () => (history.state?.pageId === pageId ? history.state : FIRST_STATE);

for (const tab of document.querySelectorAll("[data-view]")) {
  tab.addEventListener("click", () => tab.dataset.view !== state.view && goTo({ view: tab.dataset.view }));
}
for (const count of document.querySelectorAll("#overview [data-label]")) {
  const label = String(labels.findIndex(({ name }) => name === count.dataset.label));
  count.addEventListener("click", () => {
    goTo({ view: "sentences", filters: { ...NO_FILTERS, label, outcome: count.dataset.outcome } });
    list.querySelector(".match")?.focus({ preventScroll: true });
  });
}
onClick("open-note", () => goTo({ view: "notes" }));
onClick("clear-filters", () => {
  writeFilters(NO_FILTERS);
  applyFilters();
  if (!byId("more-filters").open) filterForm.elements.search.focus(); // The button has been folded away.
});
filterForm.addEventListener("input", (event) =>
  event.target.name === "neighbours" ? toggleNeighbours() : applyFilters(),
);
filterForm.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", () => show(restoredState()));

if (!isWide.matches) byId("meanings")?.removeAttribute("open");
showProgress();
show(restoredState());
// A page for labelling opens where its reader left off.
const firstUnanswered = task !== "report" && !current && matches.sentences.find((sentence) => !answerFor(sentence));
if (firstUnanswered) choose(firstUnanswered);
