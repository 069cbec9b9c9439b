// The reader's own labels. The browser keeps them as numbers of sentences and labels, and never any text.

const STORAGE_KEY = `suicide-sent:${pageId}`;

let answers = storedAnswers();
let answersAreKept = true;

function storedAnswers() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
  } catch {
    return {}; // Storage is switched off, which the first answer will bring to light.
  }
}

function keepAnswers() {
  try {
    if (answerCount()) localStorage.setItem(STORAGE_KEY, JSON.stringify(answers));
    else localStorage.removeItem(STORAGE_KEY);
    answersAreKept = true;
  } catch {
    answersAreKept = false;
  }
  showProgress();
}

const answerCount = () => Object.keys(answers).length;

/** Numbers of labels, or undefined if there is no answer yet. */
const answerFor = (sentence) => answers[sentence.number];

/** What is ticked: the answer, or else the gold, with the model's labels where the gold is silent. */
function tickedLabels(sentence) {
  const unjudged = sentence.findings.filter((finding) => finding.outcome === "given").map((finding) => finding.label);
  return answerFor(sentence) ?? [...(sentence.gold ?? []), ...unjudged];
}

/** Undefined takes the answer back. */
function setAnswer(sentence, numbers) {
  if (numbers) answers[sentence.number] = [...numbers].sort((a, b) => a - b);
  else delete answers[sentence.number];
  keepAnswers();
}

function showProgress() {
  const done = answerCount();
  byId("saving").hidden = task === "report" && !done;
  byId("progress").textContent =
    task === "report"
      ? `${counted(done, "sentence")} checked`
      : `${formatted(done)} of ${formatted(sentences.length)} answered`;
  byId("unsaved").hidden = answersAreKept || !done;
}

onClick("forget", () => {
  if (!confirm(`Forget your labels for ${counted(answerCount(), "sentence")}? Downloaded files are not touched.`))
    return;
  answers = {};
  keepAnswers();
  showResults();
});

// The same page is open in another tab.
addEventListener("storage", (event) => {
  if (event.key !== STORAGE_KEY) return;
  answers = storedAnswers();
  showProgress();
  showResults();
});

addEventListener("beforeunload", (event) => {
  if (!answersAreKept && answerCount()) event.preventDefault();
});
