// The list of matches, a page at a time, and the sentence that is chosen in it.

const SENTENCES_IN_A_PAGE_OF_NOTES = 1000; // Many more would be slow to draw.
const notesPerPage = Math.ceil((SENTENCES_IN_A_PAGE_OF_NOTES * notes.length) / sentences.length) || 1;
const PAGE_SIZES = { sentences: 100, notes: Math.min(notesPerPage, 50) };

let matches = null; // From findMatches.
let current = null; // The chosen sentence.

const list = byId("list");
const listsNotes = () => state.view === "notes";
const listed = () => (listsNotes() ? matches.notes : matches.sentences);
const cardOf = (item) => (listsNotes() ? noteCard(item) : sentenceCard(item));
const pageSize = () => PAGE_SIZES[state.view];
const pageCount = () => Math.ceil(listed().length / pageSize());
const spanOf = (sentence) => sentence && list.querySelector(`[data-number="${sentence.number}"]`);
const sentenceOf = (span) => sentences[span.dataset.number];

/** Negative if the list does not hold the sentence. */
const pageOf = (sentence) => Math.floor(listed().indexOf(listsNotes() ? sentence.note : sentence) / pageSize());

function countInWords() {
  const found = matches.sentences.length;
  if (showsExcerpts)
    return `${matches.isFiltered ? `${formatted(found)} of ` : ""}${counted(sentences.length, "sentence")}`;
  const part = matches.isFiltered ? `${formatted(matches.notes.length)} of ` : "";
  return `${counted(found, "sentence")} in ${part}${counted(notes.length, "note")}`;
}

function showPages() {
  const count = pageCount();
  byId("pages").hidden = count < 2;
  const options = Array.from({ length: count }, (_, page) => new Option(`${page + 1} of ${count}`, page));
  byId("page").replaceChildren(...options);
  byId("page").value = state.page;
  byId("previous-page").disabled = state.page === 0;
  byId("next-page").disabled = state.page === count - 1;
}

function showResults() {
  if (state.view === "overview") return;
  parkInspector();
  state.page = Math.max(0, Math.min(state.page, pageCount() - 1));
  const cards = listed()
    .slice(state.page * pageSize(), (state.page + 1) * pageSize())
    .map(cardOf);
  list.replaceChildren(
    ...(cards.length ? cards : [element("p", { class: "nothing" }, "Nothing matches the filters.")]),
  );
  byId("count").textContent = countInWords();
  showPages();
  setCurrent(spanOf(current) ? current : null);
}

/** The list is one stop for Tab: the chosen sentence, or else the first match. */
function setCurrent(sentence) {
  const earlier = current;
  current = sentence;
  const tabStop = spanOf(current ?? earlier) ?? list.querySelector(".match");
  list.querySelector('.ss-sentence[tabindex="0"]')?.setAttribute("tabindex", -1);
  tabStop?.setAttribute("tabindex", 0);
  for (const changed of [earlier, current]) {
    const span = spanOf(changed);
    if (!span) continue;
    paintSentence(span, changed);
    span.ariaCurrent = changed === current ? "true" : null;
    if (changed === current) span.setAttribute("aria-describedby", "reasons");
    else span.removeAttribute("aria-describedby");
  }
  showInspector();
}

/** Brings the sentence and its reasons into view. From a button that may be pressed again, focus stays there. */
function choose(sentence, { takesFocus = true } = {}) {
  if (!spanOf(sentence)) {
    state.page = pageOf(sentence);
    showResults();
  }
  setCurrent(sentence);
  const span = spanOf(sentence);
  if (list.contains(inspector)) inspector.scrollIntoView({ block: "nearest" });
  span.scrollIntoView({ block: "nearest" });
  if (takesFocus) span.focus({ preventScroll: true });
  else byId("announcement").textContent = `${span.innerText} ${byId("reasons").innerText}`;
  rememberState();
}

/** The match one step on or back, also from a sentence that is no match itself. */
function matchBeside(step) {
  const all = matches.sentences;
  if (!current) return sentenceOf(list.querySelector('.ss-sentence[tabindex="0"]'));
  if (matches.members.has(current)) return all[all.indexOf(current) + step];
  const inNote = current.note.sentences.filter((sentence) => matches.members.has(sentence));
  if (step < 0) inNote.reverse();
  return inNote.find((match) => (match.number - current.number) * step > 0) ?? all[all.indexOf(inNote.at(-1)) + step];
}

function moveToMatch(step, options) {
  if (!list.querySelector(".match")) return;
  const match = matchBeside(step);
  if (match) choose(match, options);
  else byId("announcement").textContent = step > 0 ? "That was the last match." : "That was the first match.";
}

function scrollToFirstMatch() {
  const top = byId("results").getBoundingClientRect().top;
  if (top < 0) scrollBy(0, top);
  // In a long note the match may lie far down. In one column, going there would take the filters out of sight.
  if (isWide.matches) list.querySelector(".match")?.scrollIntoView({ block: "nearest" });
}

function turnToPage(page) {
  state.page = page;
  showResults();
  scrollToFirstMatch();
  list.querySelector(".match")?.focus({ preventScroll: true });
  rememberState();
}

list.addEventListener("click", (event) => {
  const span = event.target.closest(".ss-sentence");
  const isSelectingText = !getSelection().isCollapsed && event.detail > 0;
  if (span && !isSelectingText) choose(sentenceOf(span));
});
onClick("next", () => moveToMatch(1, { takesFocus: false }));
onClick("previous", () => moveToMatch(-1, { takesFocus: false }));
onClick("next-page", () => turnToPage(state.page + 1));
onClick("previous-page", () => turnToPage(state.page - 1));
byId("page").addEventListener("change", (event) => turnToPage(Number(event.target.value)));
