// Making elements. Text only ever goes in as text nodes, so nothing in a note is taken for markup.

const byId = (id) => document.getElementById(id);

/** Attributes and children that are null, undefined or false are left out. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  const isPresent = (value) => value != null && value !== false;
  for (const [name, value] of Object.entries(attributes)) if (isPresent(value)) made.setAttribute(name, value);
  for (const child of children.flat()) if (isPresent(child)) made.append(child);
  return made;
}

/** Does nothing where this kind of page lacks the button. */
function onClick(id, action) {
  byId(id)?.addEventListener("click", () => action());
}

const formatted = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${formatted(number)} ${noun}${number === 1 ? "" : "s"}`;
