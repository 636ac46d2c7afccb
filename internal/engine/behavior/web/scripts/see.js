// What a person sees of a page: through open shadow roots and frames of the same origin.
/* global document, getComputedStyle, Node */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {string | null | undefined} text */
export const tidy = (text) => (text ?? "").replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim();

/** @param {Node} node @returns {node is HTMLElement} */
export const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;

/** @param {Element} element */
export const asInput = (element) => /** @type {HTMLInputElement} */ (element);

export const BUTTON_INPUTS = "input[type=submit],input[type=button],input[type=reset]";
export const EDITORS = "[contenteditable]:not([contenteditable=false])";

/** The nodes that are drawn inside an element. @param {Element} element @returns {Node[]} */
export function childrenOf(element) {
  if (element.matches("iframe,frame")) {
    const root = /** @type {HTMLIFrameElement} */ (element).contentDocument?.documentElement;
    return root ? [root] : [];
  }
  if (element.matches("details:not([open])")) return [...element.querySelectorAll(":scope > summary")];
  if (element.matches("select,textarea,noscript")) return [];
  const assigned = element.localName === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  return assigned.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

/** @param {Element} element @returns {Element | null} */
export function parentOf(element) {
  const host = /** @type {ShadowRoot | null} */ (element.parentNode)?.host;
  return element.assignedSlot ?? element.parentElement ?? host ?? element.ownerDocument.defaultView?.frameElement ?? null;
}

/** An element and all that holds it, from the inside out. @param {Element | null} element */
export function lineage(element) {
  const found = [];
  for (; element; element = parentOf(element)) found.push(element);
  return found;
}

/** Every element that is laid out. @param {Element} root @param {Element[]} found */
export function elements(root = document.documentElement, found = []) {
  if (!root) return found; // A document that has only just begun has no root.
  if (getComputedStyle(root).display === "none") return found;
  found.push(root);
  for (const child of childrenOf(root)) if (isElement(child)) elements(child, found);
  return found;
}

/** Moves a box from an element's frame to the window. @param {Element} element @param {Box} box @returns {Box} */
export function inWindow(element, { x, y, width, height }) {
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame) return { x, y, width, height };
  const outer = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  x += outer.x + frame.clientLeft + parseFloat(style.paddingLeft);
  y += outer.y + frame.clientTop + parseFloat(style.paddingTop);
  return inWindow(frame, { x, y, width, height });
}

/** @param {Node} node */
export function textBoxes(node) {
  const range = (node.ownerDocument ?? document).createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

/** Whether a box has a size and was not pushed off the page. @param {DOMRect} box @param {Element} owner */
function isOnPage(box, owner) {
  if (box.width <= 1 || box.height <= 1) return false;
  if (box.right > 0 && box.bottom > 0) return true;
  const holders = lineage(owner);
  return box.right + holders.reduce((sum, e) => sum + e.scrollLeft, 0) > 0 && box.bottom + holders.reduce((sum, e) => sum + e.scrollTop, 0) > 0;
}

/** @param {Element} element */
export const isShown = (element) => element.checkVisibility({ visibilityProperty: true }) && isOnPage(element.getBoundingClientRect(), element);

/** Whether nothing inside an element can be seen. @param {Element} element @param {CSSStyleDeclaration} style */
function hidesAll(element, style) {
  if (style.display === "none" || style.opacity === "0" || style.contentVisibility === "hidden") return true;
  if (style.overflow === "visible" || element.matches("html,body") || ["contents", "inline"].includes(style.display)) return false;
  const box = element.getBoundingClientRect();
  return box.width <= 1 || box.height <= 1;
}

/** The text that a style sheet puts before or after an element. @param {Element} element @param {string} side */
export const generated = (element, side) => /^"(.*)"$/s.exec(getComputedStyle(element, side).content)?.[1] ?? "";

/** @param {string} text @param {string} transform */
function inCase(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase()) : text;
}

/**
 * The text that an element shows. What is typed into a field is no part of it.
 * @param {Element} element
 * @param {boolean} styled whether to give letters the case in which they are drawn
 * @returns {string}
 */
export function textOf(element, styled = false) {
  const style = getComputedStyle(element);
  if (hidesAll(element, style) || element.matches(EDITORS)) return "";
  const visible = style.visibility === "visible";
  let text = visible && element.matches(BUTTON_INPUTS) ? asInput(element).value : "";
  for (const child of childrenOf(element)) {
    if (isElement(child)) text += textOf(child, styled);
    else if (child.nodeType !== Node.TEXT_NODE || !visible) continue;
    else if (!child.nodeValue?.trim()) text += child.nodeValue ? " " : "";
    else if (textBoxes(child).some((box) => isOnPage(box, element))) text += inCase(child.nodeValue, styled ? style.textTransform : "");
  }
  return ["inline", "contents"].includes(style.display) && element.localName !== "br" ? text : `\n${text}\n`;
}

/** What the page shows, and whether it says that more is coming. */
export function view() {
  if (!document.documentElement) return { loading: true };
  const all = elements();
  const text = tidy(textOf(document.documentElement));
  return {
    text,
    styled: tidy(textOf(document.documentElement, true)),
    title: document.title,
    url: document.URL,
    loading: document.readyState === "loading",
    busy: all.some((element) => element.matches("[aria-busy=true]")),
    blank: !text && !all.some((element) => element.matches("input,textarea,select,button,img,svg,canvas") && isShown(element)),
  };
}
