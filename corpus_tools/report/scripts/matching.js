// Which sentences match the filters, and in what order. Nothing here touches the page.

const OUTCOME_TESTS = {
  given: isGiven,
  near: (finding) => finding.isNear,
  error: (finding) => finding.outcome === "wrong" || finding.outcome === "missed",
  wrong: (finding) => finding.outcome === "wrong",
  missed: (finding) => finding.outcome === "missed",
  right: (finding) => finding.outcome === "right",
};

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
const folded = (text) => text.trim().toLowerCase();

/** As numbers if both are. Otherwise only as far as the limit goes, so that "2020-03" takes in all of March. */
function comparedWith(value, limit) {
  if (!Number.isFinite(+limit)) return naturalOrder(value.slice(0, limit.length), limit);
  return (Number.isFinite(+value) ? value : parseFloat(value)) - limit;
}

const COLUMN_TESTS = {
  is: (value, wanted) => value === wanted,
  isNot: (value, wanted) => value !== wanted,
  contains: (value, wanted) => value.includes(wanted),
  atLeast: (value, wanted) => value !== "" && comparedWith(value, wanted) >= 0,
  atMost: (value, wanted) => value !== "" && comparedWith(value, wanted) <= 0,
};

/** In any case, spacing or style of quote. A number is found only whole, so "user-1" does not find "user-12". */
function searchSource(search) {
  return search
    .trim()
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/\s+/g, "\\s+")
    .replace(/^\d/, "(?<!\\d)$&")
    .replace(/\d$/, "$&(?!\\d)");
}

const searchPattern = (search) => (search.trim() ? new RegExp(searchSource(search), "gi") : null);

/** In an id or another detail only a whole name or word counts, so "wren" finds neither "wrens" nor "wren-2". */
function detailTest(search) {
  const [letter, joiner] = ["[\\p{L}\\p{N}]", "[-_.@/]"];
  const whole = new RegExp(`(?<!${letter}${joiner}?)${searchSource(search)}(?!${joiner}?${letter})`, "iu");
  return (value) => whole.test(value);
}

/** Text matches in part, and also across sentences. */
function searchTest(search) {
  const pattern = searchPattern(search);
  const isWanted = detailTest(search);
  let note, noteMatches, hit;
  // Sentences come in order, so one pass through a note's text serves them all.
  return (sentence) => {
    const isNewNote = sentence.note !== note;
    note = sentence.note;
    if (isNewNote) noteMatches = isWanted(note.name) || Object.values(note.details).some(isWanted);
    if (isNewNote || (hit && hit.index + hit[0].length <= sentence.start)) {
      pattern.lastIndex = sentence.start;
      hit = pattern.exec(note.text);
    }
    if (noteMatches || (hit && hit.index < sentence.start + sentence.text.length)) return true;
    return Boolean(sentence.details) && Object.values(sentence.details).some(isWanted);
  };
}

const isOneLabel = (label) => /^\d+$/.test(label);

/** The test for a sentence's findings. It is also what decides which score orders the sentence. */
function findingTest({ label, outcome, lowest, highest }) {
  const hasOutcome = OUTCOME_TESTS[outcome];
  const number = isOneLabel(label) ? Number(label) : null;
  return (finding) =>
    (number === null || finding.label === number) &&
    hasOutcome(finding) &&
    (lowest === "" || (finding.score ?? NaN) >= Number(lowest)) &&
    (highest === "" || (finding.score ?? NaN) <= Number(highest));
}

/** The first outcome, "given", only narrows a label or a range of scores. By itself it leaves every sentence in. */
const asksForAFinding = ({ label, outcome, lowest, highest }) =>
  isOneLabel(label) || outcome !== "given" || lowest !== "" || highest !== "";

function sentenceTests(filters) {
  const { search, label, answered, conditions } = filters;
  const isWanted = findingTest(filters);
  const tests = [];
  if (search.trim()) tests.push(searchTest(search));
  if (label === "none") tests.push((sentence) => !sentence.notEnglish && !sentence.findings.some(isGiven));
  if (label === "foreign") tests.push((sentence) => sentence.notEnglish);
  if (label === "any") tests.push((sentence) => sentence.findings.some(isGiven));
  if (asksForAFinding(filters)) tests.push((sentence) => sentence.findings.some(isWanted));
  if (answered) tests.push((sentence) => Boolean(answerFor(sentence)) === (answered === "yes"));
  for (const { column, test, value } of conditions) {
    if (!column || value === null) continue;
    const wanted = folded(value);
    tests.push((sentence) => COLUMN_TESTS[test](folded(valueOf(sentence, column)), wanted));
  }
  return tests;
}

/** The highest score among the findings that the filters ask for. */
function scoreOf(sentence, isWanted) {
  const scores = sentence.findings.filter((finding) => finding.score != null && isWanted(finding));
  return scores.length ? Math.max(...scores.map((finding) => finding.score)) : null;
}

/** Sentences without a score come last. */
function inOrder(found, order, isWanted) {
  if (!order) return found;
  const sign = order === "highest" ? -1 : 1;
  const ranked = found.map((sentence) => {
    const score = scoreOf(sentence, isWanted);
    return { sentence, rank: score === null ? Number.MAX_VALUE : sign * score };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ sentence }) => sentence);
}

/** `sentences` are in the order of the view, and `notes` in that of their first match. */
function findMatches(filters, view) {
  const tests = sentenceTests(filters);
  const passes = (sentence) => tests.every((test) => test(sentence));
  const isWanted = findingTest(filters);
  const found = inOrder(sentences.filter(passes), filters.order, isWanted);
  const foundNotes = new Set(found.map((sentence) => sentence.note));
  // A note without text has no sentence to match, but its details still can.
  for (const note of filters.label || filters.answered ? [] : notes) {
    if (!note.sentences.length && passes({ note, start: 0, text: "", findings: [] })) foundNotes.add(note);
  }
  const members = new Set(found);
  const shownNotes = filters.order ? [...foundNotes] : notes.filter((note) => foundNotes.has(note));
  const byNote = () => shownNotes.flatMap((note) => note.sentences.filter((sentence) => members.has(sentence)));
  return {
    sentences: view === "notes" && filters.order ? byNote() : found,
    notes: shownNotes,
    members,
    isWanted,
    isFiltered: tests.length > 0,
    pattern: searchPattern(filters.search),
    isFoundDetail: filters.search.trim() ? detailTest(filters.search) : () => false,
  };
}
