const PAGE = 100;
const form = document.querySelector("form");
const more = document.querySelector("#more");
const squeezed = (text) => text.toLowerCase().replace(/[‘’]/g, "'").replace(/\s+/g, " ");
const notes = [...document.querySelectorAll(".ss-note")].map((element) => ({
  element,
  words: squeezed([...element.querySelectorAll("h3, .ss-text")].map((part) => part.textContent).join(" ")),
  sentences: [...element.querySelectorAll(".ss-sentence")],
}));
let limit = PAGE;

function filter() {
  const label = form.elements.label.value;
  const errors = form.elements.errors?.checked;
  const query = squeezed(form.elements.search.value).trim();
  const wanted = (tag) => (!label || tag.dataset.label === label) && !(errors && tag.matches(".ss-given"));
  let found = 0;
  for (const { element, words, sentences } of notes) {
    const matches = label || errors ? sentences.filter((s) => [...s.querySelectorAll(".ss-tag")].some(wanted)) : [];
    const passes = words.includes(query) && (matches.length > 0 || !(label || errors));
    element.hidden = !passes || ++found > limit;
    if (element.hidden) continue;
    for (const sentence of sentences) sentence.classList.toggle("ss-match", matches.includes(sentence));
    for (const text of element.querySelectorAll(".ss-text")) {
      text.classList.toggle("ss-match", query !== "" && squeezed(text.textContent).includes(query));
    }
  }
  form.elements.count.value = `${found.toLocaleString("en")} of ${notes.length.toLocaleString("en")} notes match`;
  more.hidden = found <= limit;
}

function showUpTo(count) {
  limit = count;
  filter();
}

form.addEventListener("input", () => showUpTo(PAGE));
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  const next = document.querySelectorAll(".ss-note:not([hidden])").length;
  showUpTo(limit + PAGE);
  const first = document.querySelectorAll(".ss-note:not([hidden])")[next];
  first.tabIndex = -1;
  first.focus();
});
addEventListener("beforeprint", () => showUpTo(Infinity));
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const open of document.querySelectorAll(".ss-sentence:is(:hover, :focus)")) open.classList.add("ss-dismissed");
});
for (const leaving of ["focusout", "mouseout"]) {
  addEventListener(leaving, (event) => {
    event.target.closest?.(".ss-sentence:not(:focus)")?.classList.remove("ss-dismissed");
  });
}
filter();
