// Saving files from the page.

// What a spreadsheet would run as a formula. formats/delimited.py takes the guarding apostrophe off again.
const FORMULA = /^'*(?![+-][\d.]+$)[=+\-@\t\r]/;
const BYTE_ORDER_MARK = "\ufeff"; // Excel needs one to read UTF-8.

function csvCell(value) {
  const text = String(value ?? "").replaceAll("\0", ""); // A CSV that holds a NUL is refused.
  const guarded = FORMULA.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** The file is named after the page, as in "report-corrections.csv". */
function download(ending, blob) {
  const page = decodeURIComponent(location.pathname.split("/").at(-1)).replace(/\.html?$/i, "");
  element("a", { href: URL.createObjectURL(blob), download: `${page || "report"}-${ending}` }).click();
}

function downloadSheet(name, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  download(`${name}.csv`, new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv" }));
}
