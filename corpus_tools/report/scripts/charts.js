// Saving each chart as a drawing, a picture or a table.

const PICTURE_WIDTH = 2400; // Pixels: a page's width at 300 dpi.

const drawingOf = (chart) => new XMLSerializer().serializeToString(chart.querySelector("svg"));

async function pictureOf(chart) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(drawingOf(chart))}` });
  await image.decode();
  const height = Math.round((PICTURE_WIDTH * image.height) / image.width);
  const canvas = element("canvas", { width: PICTURE_WIDTH, height });
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, PICTURE_WIDTH, height);
  context.drawImage(image, 0, 0, PICTURE_WIDTH, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

const tableOf = (chart) =>
  [...chart.querySelectorAll("tr")].map((row) => [...row.cells].map((cell) => cell.textContent));

const chartSavers = {
  svg: (chart) => download(`${chart.id}.svg`, new Blob([drawingOf(chart)], { type: "image/svg+xml" })),
  png: async (chart) => download(`${chart.id}.png`, await pictureOf(chart)),
  csv: (chart) => downloadSheet(chart.id, tableOf(chart)),
};

for (const button of document.querySelectorAll("[data-save]")) {
  button.addEventListener("click", () => chartSavers[button.dataset.save](button.closest(".chart")));
}
