// @ts-check

/** Rows are drawn this many at a time, as the reader nears them from either side. A batch fills the screen. */
const batch = Math.max(40, Math.ceil(screen.height / 24));

/** The question of each row, drawn or not. @type {number[]} */
let order = [];
/** The position in order of the first row that is drawn. */
let firstDrawn = 0;
/** The selected cell, drawn or not. @type {Choice | null} */
let marked = null;

const corner = el("th", { scope: "col" }, "Question");
const rows = el("tbody", {});
const grid = el("table", { role: "grid", "aria-label": "Scores by question and system" },
  el("thead", {}, el("tr", {}, corner, data.systems.map((s) => el("th", { scope: "col", title: s.name }, foreign(s.name))))),
  rows);
const heatmap = el("div", { class: data.systems.length > mostTabs ? "heatmap wide" : "heatmap" }, grid);

/**
 * @param {number} from
 * @param {number} to
 */
function makeRows(from, to) {
  return order.slice(from, to).map((q, i) => {
    const { question, turns, turns_left_out: leftOut } = data.questions[q];
    return el("tr", { "aria-rowindex": String(from + i + 2) },
      el("th", { scope: "row", title: question, ...((turns || leftOut) && { class: "follow-up" }) }, foreign(question)),
      data.systems.map((s) => cell(s.answers[q], s)));
  });
}

/**
 * Draws the batches around a position in order. Rows that are far from it make way.
 * @param {number} position
 */
function drawAround(position) {
  const own = position - position % batch, from = Math.max(own - batch, 0), to = own + 2 * batch;
  if (rows.childElementCount === 0 || to < firstDrawn || from > firstDrawn + rows.childElementCount) {
    rows.replaceChildren();
    firstDrawn = from;
  }
  rows.append(...makeRows(firstDrawn + rows.childElementCount, to));
  if (from < firstDrawn) {
    const top = rows.rows[0], height = heightOf(top);
    rows.prepend(...makeRows(from, firstDrawn));
    firstDrawn = from;
    heatmap.scrollBy(0, heightOf(top) - height);
  }
  markCell(marked);
}

/**
 * @param {number} q
 * @returns {HTMLTableRowElement | undefined} Its row, if that is drawn.
 */
function rowOf(q) {
  return rows.rows[order.indexOf(q) - firstDrawn];
}

/**
 * Draws other rows. A question that is to stay in place keeps its height on the screen.
 * @param {number[]} questions
 * @param {number} [staying] Without it, or if it goes, the map starts at the top.
 */
function redraw(questions, staying = -1) {
  const before = rowOf(staying), height = before && heightOf(before), left = heatmap.scrollLeft;
  order = questions;
  grid.ariaRowCount = String(order.length + 1);
  rows.replaceChildren();
  drawAround(Math.max(order.indexOf(staying), 0));
  const now = rowOf(staying);
  heatmap.scrollTo(left, now && height !== undefined ? heightOf(now) - height + heatmap.scrollTop : 0);
}

/** How far a row is below the heading. @param {Element} row */
function heightOf(row) {
  return row.getBoundingClientRect().top - corner.getBoundingClientRect().bottom;
}

/**
 * The question that the reader is looking at: the given one if it is in sight, or else the first that is.
 * @param {number} q
 */
function questionInSight(q) {
  const room = heatmap.clientHeight - corner.offsetHeight;
  /** @param {HTMLElement | undefined} row */
  const inSight = (row) => row && heightOf(row) > -row.offsetHeight && heightOf(row) < room;
  return inSight(rowOf(q)) ? q : order[firstDrawn + [...rows.rows].findIndex(inSight)];
}

/**
 * Draws a cell if need be, and scrolls the map to it.
 * @param {Choice} choice
 */
function revealCell({ q, s }) {
  const position = order.indexOf(q);
  drawAround(position);
  const target = rows.rows[position - firstDrawn].cells[s + 1];
  scrollToCell(target);
  return target;
}

/** @param {number} s */
function revealColumn(s) {
  scrollToCell(grid.rows[0].cells[s + 1]);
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
  return { q: order[firstDrawn + found.parentElement.sectionRowIndex], s: found.cellIndex > 0 ? found.cellIndex - 1 : s };
}

/**
 * Marks the selected cell. Tab leads to it, or to the first if it is not drawn.
 * @param {Choice | null} choice
 */
function markCell(choice) {
  marked = choice;
  const selected = choice && rowOf(choice.q)?.cells[choice.s + 1];
  const before = rows.querySelector('[tabindex="0"]'), stop = selected ?? rows.querySelector("td");
  if (before !== stop) before?.setAttribute("tabindex", "-1");
  if (before !== selected) before?.removeAttribute("aria-selected");
  stop?.setAttribute("tabindex", "0");
  selected?.setAttribute("aria-selected", "true");
}

/**
 * Scrolls the map until a cell is clear of the headings that stay in place.
 * @param {Element} target
 */
function scrollToCell(target) {
  const box = target.getBoundingClientRect(), fixed = corner.getBoundingClientRect(), frame = heatmap.getBoundingClientRect();
  const right = frame.left + heatmap.clientLeft + heatmap.clientWidth, bottom = frame.top + heatmap.clientTop + heatmap.clientHeight;
  heatmap.scrollBy(Math.min(box.left - fixed.right, Math.max(box.right - right, 0)),
    rows.contains(target) ? Math.min(box.top - fixed.bottom, Math.max(box.bottom - bottom, 0)) : 0);
}

heatmap.addEventListener("scroll", () => {
  const { scrollTop, clientHeight, scrollHeight } = heatmap;
  if (scrollTop + 2 * clientHeight > scrollHeight) drawAround(Math.max(firstDrawn + rows.childElementCount - 1, 0));
  if (scrollTop < clientHeight) drawAround(firstDrawn);
});

grid.addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches(":focus-visible")) scrollToCell(target);
});
