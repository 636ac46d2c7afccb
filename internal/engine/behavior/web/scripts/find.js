// Finds the element that a step names, and makes it ready for input.
/* global document, Event, getComputedStyle */
import { BOXES, BUTTONS, CONTROLS, faceOf, FIELDS, fit, labelsOf, markupNames, namesBeside, namesOf, nearest, PARTIAL, ROWS, showing } from "./names.js";
import { asInput, elements, inWindow, isShown, lineage, tidy } from "./see.js";

/**
 * @typedef {object} Query
 * @property {"click" | "point" | "field" | "box"} kind
 * @property {string} name
 * @property {string} place text of the row or part that it is in, or ""
 * @property {boolean} near whether it may lie outside that row
 * @property {"read" | "point" | "fill" | "select"} purpose
 * @property {string} value what to fill in or select
 */
/** @typedef {{element: Element, rank: number}} Match */

/** @param {Match[]} matches */
function best(matches) {
  const rank = matches.reduce((least, match) => Math.min(least, match.rank), Infinity);
  return matches.filter((match) => match.rank === rank).map((match) => match.element);
}

/** @param {Query} query */
const selectorOf = ({ kind }) => ({ click: CONTROLS, point: CONTROLS, field: FIELDS, box: BOXES })[kind];

/** A whole name comes before a part of one; then a control's own name, the text beside it, plain text, and markup. @param {Element[]} all @param {Query} query */
function matchesOf(all, query) {
  /** @type {Match[]} */
  const matches = [];
  /** @param {Element} element @param {number} quality @param {number} source */
  const add = (element, quality, source) => quality <= PARTIAL && matches.push({ element, rank: (quality === PARTIAL ? 100 : quality) + source * 10 });
  /** @param {string[]} names */
  const fitOf = (names) => Math.min(...names.map((name) => fit(name, query.name)));
  for (const element of all.filter((e) => e.matches(selectorOf(query)) && faceOf(e))) {
    const names = namesOf(element);
    add(element, fitOf(names), element.matches(BUTTONS) ? 0 : 0.05);
    const isUnnamed = !names.some((name) => /[\p{L}\p{N}]{2}/u.test(name));
    const kind = [BOXES, FIELDS].find((selector) => element.matches(selector));
    const takesNeighbour = kind === BOXES ? query.kind === "box" || (query.kind === "click" && isUnnamed) : query.kind === "field" && !labelsOf(element).length;
    if (kind && takesNeighbour) add(element, fitOf(namesBeside(element, kind)), 1);
    if (isUnnamed) add(element, fitOf(markupNames(element)), 20);
  }
  if (query.kind === "click" || query.kind === "point") {
    for (const { element, rank } of showing(all, query.name)) if (isShown(element)) add(element, rank, 2);
    for (const element of all.filter((e) => e.matches("[aria-label],[title],img[alt]") && isShown(e))) add(element, fitOf(namesOf(element)), 3);
  }
  return matches;
}

/** Whether an element is one of a list of its like. @param {Element} element */
function isRow(element) {
  /** @param {Element | null} e */
  const shape = (e) => e && [e.localName, e.classList[0], e.firstElementChild?.localName].join();
  const hasTwin = [element.previousElementSibling, element.nextElementSibling].map(shape).includes(shape(element));
  return element.matches(ROWS) || (hasTwin && element.childElementCount > 1 && element.querySelector(CONTROLS) !== null);
}

/** The best matches in the smallest part of the page that also shows the place's text. @param {Match[]} matches @param {Element[]} anchors @param {boolean} near */
function placed(matches, anchors, near) {
  const holdersOf = new Map(matches.map(({ element }) => [element, lineage(element)]));
  return best(anchors.flatMap((anchor) => {
    for (const [distance, holder] of lineage(anchor).entries()) {
      const inside = best(matches.filter(({ element }) => holdersOf.get(element)?.includes(holder)));
      if (inside.length) return inside.map((element) => ({ element, rank: distance }));
      if (!near && isRow(holder)) break;
    }
    return [];
  }));
}

/** Scrolls to an element, and gives a point at which a click would reach it. @param {Element} element */
function reach(element) {
  const faces = [faceOf(element) ?? element, ...labelsOf(element).filter(isShown)];
  for (const block of /** @type {const} */ (["nearest", "center"])) {
    for (const face of faces) {
      face.scrollIntoView({ block, inline: block, behavior: "instant" });
      for (const box of face.getClientRects()) {
        for (const part of [0.5, 0.1, 0.9]) {
          const point = { x: box.x + box.width * part, y: box.y + box.height / 2, width: 0, height: 0 };
          const hit = /** @type {Document} */ (face.getRootNode()).elementFromPoint(point.x, point.y);
          const hitsHost = hit !== null && hit === /** @type {ShadowRoot} */ (face.getRootNode()).host;
          const passesThrough = !face.matches(CONTROLS) && getComputedStyle(face).pointerEvents === "none" && hit === face.parentElement;
          if (hitsHost || passesThrough || lineage(hit).some((holder) => faces.includes(holder))) return inWindow(face, point);
        }
      }
    }
  }
  return undefined;
}

/** Of equal matches, keeps those that are not covered, and then those in the form that is being filled in. @param {Element[]} found @param {Query} query */
function narrow(found, query) {
  const form = document.activeElement?.closest("form,dialog,[role=dialog]");
  /** @type {((element: Element) => unknown)[]} */
  const preferences = [(element) => query.purpose === "read" || reach(element), (element) => form?.contains(element) && !element.closest(ROWS)];
  for (const prefers of preferences) if (found.length > 1 && found.some(prefers)) found = found.filter(prefers);
  return found;
}

/** @param {Element} element @param {string} value */
function setValue(element, value) {
  asInput(element).focus();
  asInput(element).value = value;
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return { done: true };
}

/** A list's menu is drawn outside the page, where no input event reaches. @param {HTMLSelectElement} list @param {string} wanted */
function choose(list, wanted) {
  const options = [...list.options].filter((option) => !option.disabled);
  const ranked = options.map((element) => ({ element, rank: Math.min(fit(tidy(element.label), wanted), element.value === wanted ? 1.5 : Infinity) }));
  const [option] = best(ranked.filter(({ rank }) => rank <= PARTIAL));
  return option ? setValue(list, asInput(option).value) : { problem: "has no such option", nearest: nearest(options.map(({ label }) => label), wanted) };
}

/** Selects what a field holds, so that typing replaces it. @param {Element} element @param {string} value */
function prepare(element, value) {
  const field = asInput(element);
  if (field.readOnly) return { problem: "is read-only" };
  if (["date", "time", "datetime-local", "month", "week", "color", "range"].includes(field.type)) return setValue(element, value);
  field.focus();
  if (field.select) field.select();
  else element.ownerDocument.getSelection()?.selectAllChildren(element);
  return {};
}

/** @param {Element} element */
function stateOf(element) {
  const field = asInput(element);
  const chosen = /** @type {HTMLSelectElement} */ (element).selectedOptions;
  return {
    value: chosen ? [...chosen].map(({ label }) => label).join(", ") : String(field.value ?? field.innerText ?? ""),
    checked: field.checked ?? element.getAttribute("aria-checked") === "true",
    password: field.type === "password",
  };
}

/** @param {Query} query */
export function find(query) {
  const laidOut = elements();
  const all = [...new Set([...laidOut, ...laidOut.flatMap((e) => /** @type {HTMLLabelElement} */ (e).control ?? [])])];
  const matches = matchesOf(all, query);
  const anchors = query.place ? best(showing(all, query.place)) : [];
  const found = narrow([...new Set(query.place ? placed(matches, anchors, query.near) : best(matches))], query);
  const [element] = found;
  if (!element) {
    const controls = all.filter((e) => e.matches(selectorOf(query)) && faceOf(e));
    const names = controls.flatMap((e) => [...namesOf(e), ...(e.matches(BOXES) ? namesBeside(e, BOXES) : [])].slice(0, 1));
    // A row may show its buttons only under the pointer.
    return { missing: true, nearest: nearest(names, query.name), point: anchors[0] && query.purpose !== "read" ? reach(anchors[0]) : undefined };
  }
  const rows = new Set(found.map((e) => lineage(e).find(isRow)).filter(Boolean));
  const sameLink = found.every((e) => e.matches("a[href]:not([href='#'])") && e.getAttribute("href") === element.getAttribute("href"));
  if (rows.size > 1 && !sameLink) return { rows: rows.size };
  const state = stateOf(element);
  if (query.purpose === "read") return state;
  if (query.kind !== "point" && lineage(element).some((e) => e.matches(":disabled:not(fieldset),[aria-disabled=true]"))) return { problem: "is disabled" };
  const point = reach(element);
  if (!point) return { problem: "is covered by something else" };
  if (query.purpose !== "point" && element.localName === "select") return choose(/** @type {HTMLSelectElement} */ (element), query.value);
  return { ...state, point, ...(query.purpose === "fill" ? prepare(element, query.value) : {}) };
}
