// The notes, as page_data.py wrote them, with the links and offsets that it left out.

const { task, labels, columns, notes, sheetColumns } = JSON.parse(byId("data").textContent);
const pageId = byId("data").dataset.page;
const isBlind = task === "sample" || task === "questions";
// On these pages a "note" is one sentence amid the text around it.
const showsExcerpts = task === "review" || task === "questions";

const sentences = [];
for (const note of notes) {
  note.text = "";
  note.sentences.forEach((sentence, numberInNote) => {
    note.text += sentence.before ?? "";
    sentence.note = note;
    sentence.number = sentences.length;
    sentence.numberInNote = numberInNote;
    sentence.start = note.text.length;
    sentence.findings ??= [];
    note.text += sentence.text;
    sentences.push(sentence);
  });
}

const isGiven = (finding) => finding.outcome !== "missed" && finding.outcome !== "near";
const modelLabels = (sentence) => sentence.findings.filter(isGiven).map((finding) => finding.label);
const labelNames = (numbers) => numbers.map((number) => labels[number].name).join(", ");
const neighbour = (sentence, step) => sentence.note.sentences[sentence.numberInNote + step];

/** `column` is a column's number, or "id". */
function valueOf(sentence, column) {
  return column === "id" ? sentence.note.name : (sentence.details?.[column] ?? sentence.note.details[column] ?? "");
}
