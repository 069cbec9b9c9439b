// The keys. help.html lists them for the reader.

function moveAlongNote(from, step) {
  const beside = listsNotes() && neighbour(from, step);
  if (beside) choose(beside);
}

function startCorrecting(sentence) {
  choose(sentence);
  (typedLabel ?? byId("accept")).focus();
}

function focusSearch() {
  filterForm.elements.search.focus();
  filterForm.elements.search.select();
}

const KEYS_ON_A_SENTENCE = {
  ArrowDown: () => moveToMatch(1),
  ArrowUp: () => moveToMatch(-1),
  ArrowRight: (sentence) => moveAlongNote(sentence, 1),
  ArrowLeft: (sentence) => moveAlongNote(sentence, -1),
  Enter: startCorrecting,
  " ": choose,
};
const KEYS_THAT_MOVE = { j: () => moveToMatch(1), k: () => moveToMatch(-1), "/": focusSearch };
const KEYS_THAT_ANSWER = { y: accept, n: reject, u: undo };

function actionFor({ key, target, repeat, shiftKey }) {
  const isOnSentence = target.matches(".ss-sentence");
  if (key === "Escape" && current && !filterForm.contains(target)) {
    return inspector.contains(target) ? () => spanOf(current).focus() : closeInspector;
  }
  if (target.matches('select, input:not([type="checkbox"])')) return null;
  if (isOnSentence && !shiftKey && key in KEYS_ON_A_SENTENCE && !(repeat && key === "Enter")) {
    return () => KEYS_ON_A_SENTENCE[key](sentenceOf(target));
  }
  // A key that is held down must not answer for sentences that nobody has read.
  const mayAnswer = current && !repeat && !filterForm.contains(target);
  return KEYS_THAT_MOVE[key] ?? (mayAnswer ? KEYS_THAT_ANSWER[key] : null);
}

/** The browser's own Find sees one page of results, so the first Ctrl+F goes to Search, and a second to Find. */
function isFindInPart({ key, target, ctrlKey, metaKey }) {
  const seesAll = state.view !== "overview" && pageCount() < 2;
  return key === "f" && (ctrlKey || metaKey) && target !== filterForm.elements.search && !seesAll;
}

addEventListener("keydown", (event) => {
  if (isFindInPart(event)) {
    event.preventDefault();
    if (state.view === "overview") goTo({ view: "sentences" });
    focusSearch();
  }
  if (state.view === "overview" || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

filterForm.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input, select")) return;
  event.preventDefault();
  if (matches.sentences.length) choose(matches.sentences[0]);
});
