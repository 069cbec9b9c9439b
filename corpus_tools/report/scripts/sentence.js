// One sentence as elements: its text with the words marked, and its tags.

const LONGEST_OPEN_DETAILS = 1000;
const SENTENCES_IN_A_BLOCK = 200; // A browser lays a whole block out again whenever any of it changes.
const TAG_PREFIXES = { wrong: "not in gold: ", missed: "missed: ", near: "nearly: " };

const colourStyle = (label) => `--colour:${labels[label].colour}`;

function scoredWordStretches(sentence) {
  return (sentence.scoredWords ?? []).map(([start, end, score, seed]) => {
    const attributes = {
      class: `ss-word ${score > 0 ? "ss-positive" : "ss-negative"}`,
      style: `--strength:${Math.abs(score)}`,
      title: `${score.toFixed(2)}, from ${seed}`,
    };
    return { start, end, wrap: (inner) => element("span", attributes, inner) };
  });
}

function evidenceStretches(findings) {
  return findings.flatMap((finding) => {
    const wrap = (inner) => element("mark", { class: "ss-evidence", style: colourStyle(finding.label) }, inner);
    return (finding.marks ?? []).map(([start, end]) => ({ start, end, wrap }));
  });
}

function searchStretches(sentence) {
  const wrap = (inner) => element("mark", { class: "found" }, inner);
  const hits = matches.pattern ? [...sentence.text.matchAll(matches.pattern)] : [];
  return hits.map((hit) => ({ start: hit.index, end: hit.index + hit[0].length, wrap }));
}

/** The text, cut wherever a stretch starts or ends. Each layer wraps a part in at most one element. */
function markedText(text, layers) {
  const edges = [...new Set([0, text.length, ...layers.flat().flatMap(({ start, end }) => [start, end])])];
  const stretchAt = layers.map((stretches) => {
    const owners = new Array(stretches.length && text.length);
    for (const stretch of stretches) owners.fill(stretch, stretch.start, stretch.end);
    return owners;
  });
  edges.sort((a, b) => a - b);
  return edges.slice(1).map((end, number) => {
    const start = edges[number];
    return stretchAt.reduce((inner, owners) => owners[start]?.wrap(inner) ?? inner, text.slice(start, end));
  });
}

const tag = (kind, text, style) => element("span", { class: `ss-tag ss-${kind}`, dir: "ltr", style }, text);

function findingTag(finding) {
  const showsScore = finding.score != null && state.view === "sentences";
  const name = `${TAG_PREFIXES[finding.outcome] ?? ""}${labels[finding.label].name}`;
  return tag(finding.outcome, showsScore ? `${name} ${finding.score.toFixed(2)}` : name, colourStyle(finding.label));
}

function answerInWords(answer) {
  if (task === "questions") return answer.length ? "yes" : "no";
  return labelNames(answer) || "no label";
}

/** A sentence that does not match stays plain until it is chosen, so that what stands out is what was counted. */
function paintSentence(span, sentence) {
  const isMatch = matches.members.has(sentence);
  const standsOut = isMatch || sentence === current;
  const isTagged = (finding) => finding.outcome !== "near" || matches.isWanted(finding);
  const findings = standsOut ? sentence.findings.filter(isTagged) : [];
  const wanted = findings.filter(matches.isWanted);
  const leading = wanted.length ? wanted : findings.filter(isGiven);
  const layers = [searchStretches(sentence), evidenceStretches(leading), scoredWordStretches(sentence)];
  const answer = answerFor(sentence);
  const parts = [
    element("span", { class: "ss-text" }, markedText(sentence.text, layers)),
    ...findings.map(findingTag),
    sentence.notEnglish && tag("remark", "not English"),
    answer && tag("answer", `✓ you: ${answerInWords(answer)}`),
    !answer && task === "sample" && tag("remark", "?"),
  ];
  span.replaceChildren(...parts.filter(Boolean));
  span.classList.toggle("match", isMatch);
  span.classList.toggle("asked", showsExcerpts);
  span.style.cssText = leading.length ? colourStyle(leading[0].label) : "";
  return span;
}

function sentenceElement(sentence) {
  const attributes = { class: "ss-sentence", role: "button", tabindex: -1, "data-number": sentence.number };
  return paintSentence(element("span", attributes), sentence);
}

const detailValue = (value) => element("bdi", { class: matches.isFoundDetail(value) && "found" }, value);

function detailsLine(details) {
  const parts = Object.entries(details).flatMap(([column, value]) => [
    element("span", {}, element("bdi", {}, columns[column]), ": ", detailValue(value)),
    " ",
  ]);
  return element("p", { class: "ss-details" }, " ", parts);
}

/** Very long details would drown a lone sentence, so above one they wait to be opened. */
function sentenceDetails(sentence) {
  const line = detailsLine({ ...sentence.note.details, ...sentence.details });
  if (line.textContent.length <= LONGEST_OPEN_DETAILS) return line;
  return element("details", {}, element("summary", {}, "Details"), line);
}

function card(note, details, prose, place) {
  const heading = element("h2", {}, detailValue(note.name), place && element("span", { class: "hint" }, place));
  const text = element("div", { class: "ss-prose", dir: "auto" }, prose);
  return element("article", { class: "ss-note" }, heading, details, text);
}

const context = (text) => text && element("span", { class: "context" }, text);

function noteCard(note) {
  const blocks = [element("div", { dir: "auto" })];
  for (const sentence of note.sentences) {
    if (sentence.before) blocks.at(-1).append(context(sentence.before));
    if (sentence.numberInNote && sentence.numberInNote % SENTENCES_IN_A_BLOCK === 0) {
      blocks.push(element("div", { dir: "auto" }));
    }
    blocks.at(-1).append(sentenceElement(sentence));
  }
  if (!note.sentences.length) blocks[0].append(element("span", { class: "hint" }, "This note has no text."));
  if (note.after) blocks.at(-1).append(context(note.after));
  return card(note, detailsLine(note.details), blocks);
}

function sentenceCard(sentence) {
  const [previous, next] = state.filters.neighbours ? [neighbour(sentence, -1), neighbour(sentence, 1)] : [];
  const prose = [
    previous && context(previous.text + (sentence.before ?? "")),
    sentenceElement(sentence),
    next && context((next.before ?? "") + next.text),
  ];
  const place = `, sentence ${formatted(sentence.numberInNote + 1)}`;
  const made = card(sentence.note, sentenceDetails(sentence), prose, place);
  made.classList.add("lone");
  return made;
}
