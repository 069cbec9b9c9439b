// The panel for the chosen sentence: why it has its labels, and the controls that correct them.

const OUTCOMES_IN_WORDS = {
  right: "also in gold",
  wrong: "given, but not in gold",
  missed: "in gold, but not given",
  near: "nearly given",
};

const inspector = byId("inspector");
const choices = [...inspector.querySelectorAll("#choices input")];
const typedLabel = byId("typed-label"); // A page of questions has none.

function gauge({ score, threshold }) {
  if (score == null) return null;
  const tick = threshold && element("span", { style: `--threshold:${threshold}` });
  return element("div", { class: "gauge", style: `--score:${Number(score)}` }, tick);
}

function findingBlock(finding) {
  const { name, definition } = labels[finding.label];
  const outcome = OUTCOMES_IN_WORDS[finding.outcome];
  const reasons = (finding.reasons ?? []).map((reason) => element("li", {}, reason));
  return element(
    "div",
    { class: "finding", style: colourStyle(finding.label) },
    element("p", {}, element("strong", {}, name), outcome && element("span", { class: "hint" }, ` ${outcome}`)),
    definition && element("p", { class: "hint" }, definition),
    element("p", {}, finding.standing),
    gauge(finding),
    reasons.length > 0 && element("ul", {}, reasons),
  );
}

function reasonBlocks(sentence) {
  if (isBlind) return [];
  const remark = (text) => element("p", {}, text);
  const isAsked = matches.isWanted;
  const findings = [...sentence.findings.filter(isAsked), ...sentence.findings.filter((one) => !isAsked(one))];
  return [
    sentence.problem && remark(`Listed as: ${sentence.problem}.`),
    sentence.notEnglish && remark("This does not look like English, so the model gave no label."),
    !sentence.notEnglish && !findings.some(isGiven) && remark("The model gave no label."),
    ...findings.map(findingBlock),
    sentence.details && listsNotes() && element("div", {}, detailsLine(sentence.details)),
  ].filter(Boolean);
}

/** Takes the panel out of the list, which is about to be replaced. */
function parkInspector() {
  if (list.contains(inspector)) byId("side").append(inspector);
}

function showInspector() {
  inspector.hidden = !current;
  byId("invitation").hidden = Boolean(current);
  if (!current || isWide.matches) parkInspector();
  if (!current) return;
  if (!isWide.matches && spanOf(current).nextSibling !== inspector) spanOf(current).after(inspector);
  byId("reasons").replaceChildren(...reasonBlocks(current));
  byId("side").scrollTop = 0;
  const position = matches.sentences.indexOf(current) + 1;
  byId("match-number").textContent = position ? `${formatted(position)} of ${formatted(matches.sentences.length)}` : "";
  byId("open-note").hidden = listsNotes();
  showAnswer();
  if (typedLabel) typeLabel("");
}

function showAnswer() {
  const ticked = tickedLabels(current);
  choices.forEach((choice, number) => (choice.checked = ticked.includes(number)));
  byId("undo").ariaDisabled = String(!answerFor(current));
}

function answerWith(numbers) {
  setAnswer(current, numbers);
  paintSentence(spanOf(current), current);
  showAnswer();
}

function answerAndGoOn(numbers) {
  answerWith(numbers);
  spanOf(current).focus({ preventScroll: true });
  moveToMatch(1);
}

const accept = () => answerAndGoOn(task === "questions" ? [0] : tickedLabels(current));
const reject = () => answerAndGoOn([]);
const undo = () => answerWith(undefined);

function closeInspector() {
  spanOf(current).focus();
  setCurrent(null);
  rememberState();
}

/** The number of the label with this code, or else of the first whose name starts so or holds it; or -1. */
function labelMeantBy(typed) {
  const wanted = folded(typed);
  const tests = [
    (label) => label.code === wanted || label.name === wanted,
    (label) => label.name.startsWith(wanted),
    (label) => label.name.includes(wanted),
  ];
  return wanted ? (tests.map((test) => labels.findIndex(test)).find((number) => number >= 0) ?? -1) : -1;
}

function typeLabel(typed) {
  const meant = labelMeantBy(typed);
  const label = labels[meant];
  if (typedLabel.value !== typed) typedLabel.value = typed;
  choices.forEach((choice, number) => choice.parentElement.classList.toggle("candidate", number === meant));
  byId("typed-meaning").textContent = label ? `${label.name}: ${label.definition}` : typed.trim() && "No such label.";
}

typedLabel?.addEventListener("input", () => typeLabel(typedLabel.value));
typedLabel?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.repeat) return;
  if (!typedLabel.value.trim()) return accept();
  const choice = choices[labelMeantBy(typedLabel.value)];
  if (!choice) return;
  choice.click();
  typeLabel("");
  byId("typed-meaning").textContent = `Now: ${answerInWords(answerFor(current))}. Enter again goes on.`;
});
byId("choices")?.addEventListener("change", () => {
  answerWith(choices.filter((choice) => choice.checked).map((choice) => Number(choice.value)));
});
onClick("accept", accept);
onClick("reject", reject);
onClick("undo", undo);
onClick("close", closeInspector);
isWide.addEventListener("change", () => {
  openFilters();
  if (state.view !== "overview") showInspector();
});
