// Filters the matrix by text, and counts the rows that are left. The style sheet filters by state.
/* global addEventListener, document, HTMLElement, HTMLInputElement */

/**
 * Leaves out the names of the columns, which every row has.
 * @param {HTMLElement} row
 */
function searchedText(row) {
  const parts = [row.parentElement?.querySelector("h3"), ...row.querySelectorAll(".requirement, dd")];
  return parts.map((part) => part?.textContent ?? "").join(" ").toLowerCase();
}

/**
 * @param {HTMLElement} matrix
 * @param {HTMLInputElement} search
 * @param {HTMLElement} shown says how many rows are left
 * @param {HTMLElement} none says that there are none
 */
function enableFilters(matrix, search, shown, none) {
  const rows = [...matrix.querySelectorAll("details")].map((element) => ({ element, text: searchedText(element) }));
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const state = matrix.querySelector("[name=state]:checked")?.getAttribute("value");
    let left = 0;
    for (const { element, text } of rows) {
      element.hidden = Boolean(state && state !== element.dataset.state) || !words.every((word) => text.includes(word));
      left += element.hidden ? 0 : 1;
    }
    shown.textContent = `${left} of ${rows.length} ${rows.length === 1 ? "row" : "rows"}`;
    none.hidden = left > 0;
  };
  search.hidden = false;
  matrix.addEventListener("input", apply);
  // Going back restores the controls without an input event.
  addEventListener("pageshow", apply);
  apply();
}

const [matrix, search, shown, none] = ["matrix", "search", "shown", "none"].map((id) => document.getElementById(id));
if (matrix instanceof HTMLElement && search instanceof HTMLInputElement && shown && none) {
  enableFilters(matrix, search, shown, none);
}
