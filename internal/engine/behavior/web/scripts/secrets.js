// Reads what may be secret in a page. It changes nothing, and is told no secret.
/* global document, getComputedStyle, innerHeight, innerWidth, Node, window */
import { markupNames, namesOf } from "./names.js";
import { asInput, childrenOf, elements, generated, inWindow, isElement, textBoxes } from "./see.js";

/** @typedef {{text: string, boxes: import("./see.js").Box[], names?: string[]}} Piece */

/** The names and values in the page's storage and in its password fields. */
export function stored() {
  const entries = elements().filter((e) => e.matches("input[type=password]")).map((e) => ["password", asInput(e).value]);
  for (const storage of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    try {
      entries.push(...Object.entries(window[storage]));
    } catch {
      // An error page has no storage.
    }
  }
  return entries;
}

/** The text in the window and where it is drawn, in runs that read as one, since markup may split a secret. */
export function drawn() {
  /** @type {Piece[][]} */
  const runs = [[]];
  /** @param {Element} owner @param {Iterable<DOMRect>} boxes */
  const visible = (owner, boxes) =>
    [...boxes].map((box) => inWindow(owner, box)).filter((b) => b.width && b.x < innerWidth && b.y < innerHeight && b.x + b.width > 0 && b.y + b.height > 0);
  /** @type {Piece[][]} */
  const whole = [];
  /** @param {Element} element */
  const visit = (element) => {
    const { display } = getComputedStyle(element);
    if (display === "none") return;
    const isBlock = !display.startsWith("inline") && display !== "contents";
    const own = [generated(element, "::before"), generated(element, "::after"), element.getAttribute("placeholder"), element.getAttribute("alt")];
    if (element.localName === "select") own.push(.../** @type {HTMLElement} */ (element).innerText.split("\n"));
    for (const text of own) if (text) whole.push([{ text, boxes: visible(element, element.getClientRects()) }]);
    if (element.matches("input:not([type=checkbox],[type=radio],[type=submit],[type=button]),textarea")) {
      const { value, type } = asInput(element);
      whole.push([{ text: value, boxes: visible(element, element.getClientRects()), names: [type, ...namesOf(element), ...markupNames(element)] }]);
    } else if (element.localName === "input") {
      whole.push([{ text: asInput(element).value, boxes: visible(element, element.getClientRects()) }]);
    }
    if (isBlock) runs.push([]);
    for (const child of childrenOf(element)) {
      if (isElement(child)) visit(child);
      else if (child.nodeType === Node.TEXT_NODE) runs[runs.length - 1].push({ text: child.nodeValue ?? "", boxes: visible(element, textBoxes(child)) });
    }
    if (isBlock) runs.push([]);
  };
  visit(document.documentElement);
  return [...runs, ...whole].filter((run) => run.some((piece) => piece.boxes.length));
}
