// What a person would call an element.
import { asInput, BUTTON_INPUTS, EDITORS, elements, generated, isShown, lineage, textOf, tidy } from "./see.js";

export const BOXES = "input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch],[role=menuitemcheckbox]";
export const BUTTONS = `button,[role=button],input[type=image],${BUTTON_INPUTS}`;
export const FIELDS = `input:not(${BOXES},${BUTTONS},[type=hidden]),textarea,select,[role=textbox],[role=combobox],[role=listbox],${EDITORS}`;
export const CONTROLS = `${BOXES},${BUTTONS},${FIELDS},a,summary,[onclick],[role=link],[role=tab],[role=menuitem],[role=option]`;
export const ROWS = "li,tr,article,[role=row],[role=listitem]";

/** @param {string} text */
const plain = (text) => tidy(text).toLowerCase().replace(/^[^\p{L}\p{N}]+(?=[\p{L}\p{N}])|(?<=[\p{L}\p{N}])[^\p{L}\p{N}]+$/gu, "");

/** @param {string} text */
const words = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

export const PARTIAL = 2;

/** How well a name fits: 0 exactly, 1 but for case and signs around it, PARTIAL as whole words. @param {string} name @param {string} wanted */
export function fit(name, wanted) {
  if (!name) return Infinity;
  if (name === wanted) return 0;
  if (plain(name) === plain(wanted)) return 1;
  return (words(wanted).trim() ? words(name).includes(words(wanted)) : name.includes(wanted)) ? PARTIAL : Infinity;
}

/** @param {Element} element */
export const labelsOf = (element) => [...(asInput(element).labels ?? [])];

/** The names that the page gives a control. @param {Element} element */
export function namesOf(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const labelledBy = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/).map((id) => root.getElementById(id)?.textContent ?? "");
  const names = [
    labelledBy.join(" "),
    ...labelsOf(element).map((label) => tidy(textOf(label)) || label.textContent),
    ...["aria-label", "placeholder", "aria-placeholder", "title", "alt"].map((name) => element.getAttribute(name)),
  ];
  if (!element.matches(FIELDS)) {
    const pictures = [...element.querySelectorAll("img[alt],[aria-label],svg title")];
    names.push(tidy(textOf(element)) || tidy(element.textContent) || generated(element, "::before") + generated(element, "::after"));
    names.push(...pictures.map((picture) => picture.getAttribute("alt") ?? picture.getAttribute("aria-label") ?? picture.textContent));
  }
  return names.map(tidy).filter(Boolean);
}

/** The text beside a box or a field that has no label. @param {Element} element @param {string} kind */
export function namesBeside(element, kind) {
  const sibling = kind === BOXES ? element.nextSibling : element.previousSibling;
  const neighbour = kind === BOXES ? element.nextElementSibling : element.previousElementSibling;
  const names = [sibling?.nodeValue, neighbour && textOf(neighbour)];
  for (const holder of lineage(element).slice(1, 5)) {
    const inside = elements(holder);
    if (inside.filter((other) => other.matches(kind)).length > 1 || holder.matches("body")) break;
    if (tidy(textOf(holder))) {
      names.push(textOf(holder), ...inside.filter((other) => !other.matches(BUTTONS) && !other.childElementCount).map((other) => textOf(other)));
      break;
    }
  }
  return names.map(tidy).filter(Boolean);
}

/** The last resort for an icon or a bare field: what its markup calls it. @param {Element} element */
export const markupNames = (element) => ["name", "id", "class"].map((name) => tidy(element.getAttribute(name))).filter(Boolean);

/** What to point at: a box that is styled away is reached through its label. @param {Element} element */
export const faceOf = (element) => (isShown(element) ? element : element.matches(BOXES) ? labelsOf(element).find(isShown) : undefined);

/** The innermost elements that show a text. @param {Element[]} all @param {string} wanted */
export function showing(all, wanted) {
  const fitting = all.map((element) => ({ element, rank: fit(tidy(textOf(element)), wanted) })).filter(({ rank }) => rank <= PARTIAL);
  const holders = new Set(fitting.flatMap(({ element }) => lineage(element).slice(1)));
  return fitting.filter(({ element }) => !holders.has(element) && !lineage(element).some((holder) => holder.matches(EDITORS)));
}

/** The names that are most like one that was not found. @param {string[]} names @param {string} wanted */
export function nearest(names, wanted) {
  const pairs = [...wanted.toLowerCase()].map((letter, i, letters) => letter + (letters[i + 1] ?? ""));
  /** @param {string} name */
  const likeness = (name) => pairs.filter((pair) => name.toLowerCase().includes(pair)).length / (name.length + wanted.length);
  return [...new Set(names)].sort((a, b) => likeness(b) - likeness(a)).slice(0, 5);
}
