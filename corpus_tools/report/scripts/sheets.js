// The sheets that the page hands out: the reader's answers, and the sentences that are shown.

const labelsCell = (numbers) => (numbers ? labelNames(numbers) || "none" : "");

/** Every row of the sheet that `sample` would have written. What has no answer keeps its "?". */
function sampleSheet() {
  const labelsColumn = sheetColumns.indexOf("labels");
  const rowOf = (sentence) =>
    sentence.row.map((cell, column) => (column === labelsColumn && labelsCell(answerFor(sentence))) || cell);
  return [sheetColumns, ...sentences.map(rowOf)];
}

/** `cells` gives each column's cell for a sentence. Our readers take guards off a sheet with `sentence_number`. */
function sheetOf(rows, cells) {
  const all = [
    ["id", (sentence) => sentence.note.name],
    ["sentence_number", (sentence) => (showsExcerpts ? "" : sentence.numberInNote + 1)],
    ["sentence", (sentence) => sentence.text],
    ...cells,
  ];
  return [all.map(([name]) => name), ...rows.map((sentence) => all.map(([, cell]) => cell(sentence)))];
}

/** For `review --apply`, which training/corrections.py reads. */
function correctionsSheet() {
  const cells =
    task === "questions"
      ? { labels: (sentence) => answerInWords(answerFor(sentence)), asked: () => labels[0].name }
      : {
          labels: (sentence) => labelsCell(answerFor(sentence)),
          suggested: (sentence) => labelsCell(modelLabels(sentence)),
          choices: () => labelNames([...labels.keys()]),
        };
  return sheetOf(sentences.filter(answerFor), Object.entries({ ...cells, key: (sentence) => sentence.key }));
}

function reasonsCell(sentence) {
  const inWords = ({ label, standing, reasons = [] }) => [`${labels[label].name}: ${standing}.`, ...reasons].join(" ");
  return sentence.findings.map(inWords).join(" | ");
}

/** No column is named "labels", so that the model's labels are never read back as gold. */
function shownSheet() {
  const cells = {
    model_labels: (sentence) => labelsCell(modelLabels(sentence)),
    score: (sentence) => scoreOf(sentence, matches.isWanted),
    ...(sentences.some((sentence) => sentence.gold) && { gold_labels: (sentence) => labelsCell(sentence.gold) }),
    your_labels: (sentence) => labelsCell(answerFor(sentence)),
    reasons: reasonsCell,
    ...(state.filters.neighbours && {
      before: (sentence) => neighbour(sentence, -1)?.text,
      after: (sentence) => neighbour(sentence, 1)?.text,
    }),
  };
  const taken = ["id", "sentence_number", "sentence", "labels", ...Object.keys(cells)];
  const details = columns.map((name, column) => [
    taken.includes(name.toLowerCase()) ? `source_${name}` : name,
    (sentence) => valueOf(sentence, column),
  ]);
  return sheetOf(matches.sentences, [...Object.entries(cells), ...details]);
}

onClick("export", () => downloadSheet("sentences", shownSheet()));
onClick("download", () => {
  downloadSheet(task === "report" ? "corrections" : "answers", task === "sample" ? sampleSheet() : correctionsSheet());
});
