// @ts-check

/** Rows are drawn this many at a time, as the reader reaches them. */
const batch = 60;

/** The question of each row, drawn or not. @type {number[]} */
let order = [];

const corner = el("th", { scope: "col" }, "Question");
const rows = el("tbody", {});
const grid = el("table", { role: "grid", "aria-label": "Scores by question and system" },
  el("thead", {}, el("tr", {}, corner, data.systems.map((s) => el("th", { scope: "col", title: s.name }, foreign(s.name))))),
  rows);
const heatmap = el("div", { class: data.systems.length > mostTabs ? "heatmap wide" : "heatmap" }, grid);

/** @param {number} count */
function drawRows(count) {
  for (let row = rows.childElementCount; row < Math.min(count, order.length); row++) {
    const q = order[row], { question, turns, turns_left_out: leftOut } = data.questions[q];
    rows.append(el("tr", {}, el("th", { scope: "row", title: question, ...((turns || leftOut) && { class: "follow-up" }) }, foreign(question)),
      data.systems.map((s) => cell(s.answers[q], s))));
  }
}

/**
 * Draws other rows. A question that is to stay in place keeps its height on the screen.
 * @param {number[]} questions
 * @param {number} [staying] A question that is drawn now. Without it, the map starts at the top.
 */
function redraw(questions, staying = -1) {
  const from = order.indexOf(staying), to = questions.indexOf(staying), left = heatmap.scrollLeft;
  const stays = from >= 0 && to >= 0, height = stays ? heightOf(from) : 0;
  order = questions;
  rows.replaceChildren();
  drawRows(Math.max(to, 0) + batch);
  heatmap.scrollTo(left, stays ? heatmap.scrollTop + heightOf(to) - height : 0);
}

/** How far a row is below the heading. @param {number} row */
function heightOf(row) {
  return rows.rows[row].getBoundingClientRect().top - corner.getBoundingClientRect().bottom;
}

/**
 * The question that the reader is looking at: the given one if it is in sight, or else the first that is.
 * @param {number} q
 */
function questionInSight(q) {
  const room = heatmap.clientHeight - corner.offsetHeight, drawn = order.slice(0, rows.childElementCount);
  /** @param {number} row */
  const inSight = (row) => row >= 0 && heightOf(row) > -rows.rows[row].offsetHeight && heightOf(row) < room;
  return inSight(drawn.indexOf(q)) ? q : drawn.find((_, row) => inSight(row));
}

/** @param {Choice} choice */
function cellOf({ q, s }) {
  const row = order.indexOf(q);
  drawRows(row + batch);
  return rows.rows[row].cells[s + 1];
}

/**
 * The answer that a cell stands for. A row's heading stands for the given system's.
 * @param {EventTarget | null} target
 * @param {number} s
 * @returns {Choice | null}
 */
function choiceAt(target, s) {
  const found = target instanceof Element ? target.closest("tbody td, tbody th") : null;
  if (!(found instanceof HTMLTableCellElement && found.parentElement instanceof HTMLTableRowElement)) return null;
  return { q: order[found.parentElement.sectionRowIndex], s: found.cellIndex > 0 ? found.cellIndex - 1 : s };
}

/**
 * Marks the selected cell. Tab leads to it, or to the first if there is none.
 * @param {Choice | null} choice
 */
function markCell(choice) {
  const before = rows.querySelector('[tabindex="0"]'), now = choice ? cellOf(choice) : rows.querySelector("td");
  before?.removeAttribute("aria-selected");
  before?.setAttribute("tabindex", "-1");
  now?.setAttribute("tabindex", "0");
  if (choice) now?.setAttribute("aria-selected", "true");
}

/**
 * Scrolls the map until a cell is clear of the headings that stay in place.
 * @param {Element} target
 * @param {"both ways" | "sideways"} [way]
 */
function scrollToCell(target, way = "both ways") {
  const box = target.getBoundingClientRect(), fixed = corner.getBoundingClientRect(), frame = heatmap.getBoundingClientRect();
  const right = frame.left + heatmap.clientLeft + heatmap.clientWidth, bottom = frame.top + heatmap.clientTop + heatmap.clientHeight;
  heatmap.scrollBy(Math.min(box.left - fixed.right, Math.max(box.right - right, 0)),
    way === "sideways" ? 0 : Math.min(box.top - fixed.bottom, Math.max(box.bottom - bottom, 0)));
}

heatmap.addEventListener("scroll", () => {
  if (heatmap.scrollTop + 2 * heatmap.clientHeight > heatmap.scrollHeight) drawRows(rows.childElementCount + batch);
});

grid.addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches(":focus-visible")) scrollToCell(target);
});
