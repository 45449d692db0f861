// @ts-check

/** Rows are drawn this many at a time, as the reader reaches them. */
const batch = 60;

const view = {
  /** The questions that pass the filters, in the order shown. @type {number[]} */
  order: [],
  /** The selected position in order, and the selected system. */
  row: 0,
  system: Math.max(data.systems.findIndex((s) => s.answers.some((a) => a?.blamed)), 0),
};

/** @param {[string, string][]} options */
function select(options) {
  return el("select", {}, options.map(([value, label]) => el("option", { value }, label)));
}

const tags = [...new Set(data.questions.flatMap((q) => q.tags ?? []))].sort();
const hasBaseline = data.systems.some((s) => s.answers.some((a) => a?.baseline));
const hasBlame = data.systems.some((s) => s.answers.some((a) => a?.blamed));
const filters = {
  failing: el("input", { type: "checkbox" }),
  changed: el("input", { type: "checkbox" }),
  tag: select([["", "All"], ...tags.map((tag, i) => /** @type {[string, string]} */ ([String(i), tag]))]),
  system: select([["", "Any"], ...data.systems.map((s, i) => /** @type {[string, string]} */ ([String(i), s.name]))]),
  metric: select(data.metrics.flatMap((metric, m) =>
    data.systems.some((s) => s.answers.some((a) => a?.scores?.[m] != null && (!metric.hidden || gain(a, m)))) ? [[String(m), metric.label]] : [])),
  sort: select([["gate", "Failed gates"], ["worst", "Worst score"], ["file", "Golden file"]]),
  search: el("input", { type: "search", placeholder: "Any text or ID" }),
};
for (const [name, control] of Object.entries(filters)) control.id = `filter-${name}`;
if (!hasBlame) filters.sort.remove(0);

const rows = el("tbody", {});
const grid = el("table", { role: "grid", "aria-label": "Scores by question and system" },
  el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Question"),
    data.systems.map((s) => el("th", { scope: "col", title: s.name }, foreign(s.name))))),
  rows);
const heatmap = el("div", { class: "heatmap" }, grid);
const detail = el("div", { id: "detail", class: "card", tabindex: "0", role: "region", "aria-label": "Selected answer" });
const shownCount = el("span", { id: "shown", role: "status" });

const missedRefusal = data.metrics.findIndex((metric) => metric.key === "missed_refusal_rate" && metric.lower_is_better);

/**
 * The metric that ranks may not apply to an unanswerable question, so the first
 * view says instead whether it was answered: 1 if so, 0 if not, or else null.
 * @param {Answer | null} answer
 */
function standIn(answer) {
  const missed = answer?.scores?.[missedRefusal];
  if (filters.metric.value !== "0" || answer?.scores?.[0] != null || missed == null) return null;
  return missed && !answer?.faults ? null : missed; // a retriever that is tested alone writes no answers
}

/**
 * How far a score is from the best possible, from 0 to 1, or null.
 * @param {Answer | null} answer
 */
function shortfall(answer) {
  const m = Number(filters.metric.value), metric = data.metrics[m], score = answer?.scores?.[m];
  if (score == null) return standIn(answer);
  return metric.lower_is_better ? score / metric.max : 1 - score / bestScores[m];
}

/** Precision and IoU are small at their best, so they are shaded against the best seen. */
const bestScores = data.metrics.map((metric, m) => !["evidence_precision", "evidence_iou"].includes(metric.key) ? metric.max :
  data.systems.reduce((best, s) => s.answers.reduce((b, a) => Math.max(b, a?.scores?.[m] ?? 0), best), 0) || 1);

function applyFilters() {
  const systems = filters.system.value ? [data.systems[Number(filters.system.value)]] : data.systems;
  const needle = filters.search.value.trim().toLowerCase();
  const badness = data.questions.map(() => 0), blame = data.questions.map(() => 0);
  view.order = data.questions.flatMap((question, q) => {
    const answers = systems.map((s) => s.answers[q]);
    if (filters.failing.checked && !answers.some((a) => a?.failing || a?.blamed)) return [];
    if (filters.changed.checked && !answers.some(changed)) return [];
    if (filters.tag.value && !question.tags?.includes(tags[Number(filters.tag.value)])) return [];
    const texts = [question.id, question.question, question.expected_answer ?? "", ...(question.accept ?? []),
      ...answers.flatMap((a) => [a?.text ?? 0, ...(a?.faults ?? [])].map((text) => data.texts[text]))];
    if (needle && !texts.some((text) => text.toLowerCase().includes(needle))) return [];
    for (const a of answers) badness[q] += a?.error ? 1.5 : shortfall(a) ?? 0;
    blame[q] = Math.min(...answers.map((a) => a?.blamed ?? Number.MAX_SAFE_INTEGER));
    return [q];
  });
  if (filters.sort.value !== "file") view.order.sort((a, b) => badness[b] - badness[a]);
  if (filters.sort.value === "gate") view.order.sort((a, b) => blame[a] - blame[b]);
  shownCount.textContent = `${view.order.length.toLocaleString("en")} of ${data.questions.length.toLocaleString("en")} shown`;
  rows.replaceChildren();
  heatmap.scrollTop = 0;
  if (view.order.length === 0) detail.replaceChildren(el("p", { class: "quiet" }, "No question matches these filters."));
  else choose(0, filters.system.value ? Number(filters.system.value) : view.system);
}

/** @param {number} count */
function drawRows(count) {
  for (let row = rows.rows.length; row < Math.min(count, view.order.length); row++) {
    const q = view.order[row], text = data.questions[q].question;
    rows.append(el("tr", {}, el("th", { scope: "row", title: text }, foreign(text)), data.systems.map((s) => cell(s.answers[q], s))));
  }
}

/**
 * What a cell shows, and how that is read aloud if differently.
 * @param {Answer | null} answer
 * @param {System} system
 */
function cellText(answer, system) {
  const m = Number(filters.metric.value), score = answer?.scores?.[m], answered = standIn(answer);
  if (answer?.error) return ["error"];
  if (score != null) return [formatScore(data.metrics[m], score)];
  if (answered !== null) return [answered ? "answered" : "declined"];
  return answer && system.measured[m] ? ["n/a", "not applicable"] : ["–", "not measured"];
}

/**
 * @param {Answer | null} answer
 * @param {System} system
 */
function cell(answer, system) {
  const m = Number(filters.metric.value), moved = gain(answer, standIn(answer) === null ? m : missedRefusal);
  const short = answer?.error ? 1 : shortfall(answer), [value, spoken = value] = cellText(answer, system);
  // A count is a price, so a large one is no fault.
  const shade = short === null ? "unscored" : `heat${data.metrics[m]?.count && !answer?.error ? 0 : Math.min(Math.floor(short * 5.5), 4)}`;
  // A metric that does not apply is not what failed. Only the first view marks every failure.
  const { failing, blamed } = (short !== null || m === 0 ? answer : null) ?? {};
  const words = [spoken, failing && "failing", blamed && "behind a failed gate", moved && (moved < 0 ? "worse" : "better")];
  return el("td", { class: `${shade}${failing ? " failing" : ""}`, tabindex: "-1", "aria-label": words.filter(Boolean).join(", ") },
    failing ? "✗ " : !!blamed && "• ", value, !!moved && el("small", {}, moved < 0 ? "▼" : "▲"));
}

/**
 * Selects a cell, shows its answer, and returns the cell.
 * @param {number} row
 * @param {number} system
 */
function choose(row, system) {
  view.row = Math.min(Math.max(row, 0), view.order.length - 1);
  view.system = Math.min(Math.max(system, 0), data.systems.length - 1);
  drawRows(view.row + batch);
  const before = rows.querySelector("[aria-selected]"), now = selectedCell();
  before?.removeAttribute("aria-selected");
  before?.setAttribute("tabindex", "-1");
  now.setAttribute("aria-selected", "true");
  now.setAttribute("tabindex", "0");
  detail.replaceChildren(el("div", {}, detailView(view.order[view.row], view.system)));
  return now;
}

function selectedCell() {
  return rows.rows[view.row].cells[view.system + 1];
}

/** Keeps the address pointing at the selection, so that it can be shared. */
function remember() {
  history.replaceState(null, "", `#q${view.order[view.row]}-s${view.system}`);
}

/**
 * Opens the answer that a link such as #q12-s0 names.
 * @param {string} hash
 */
function follow(hash) {
  const [q, s] = /^#q(\d+)-s(\d+)$/.exec(hash)?.slice(1).map(Number) ?? [];
  if (!data.questions[q] || !data.systems[s]) return;
  if (!view.order.includes(q)) {
    filters.failing.checked = filters.changed.checked = false;
    filters.tag.value = filters.search.value = "";
    applyFilters();
  }
  choose(view.order.indexOf(q), s).scrollIntoView({ block: "nearest" });
  detail.scrollTop = 0;
  detail.scrollIntoView({ block: "nearest" });
  detail.focus({ preventScroll: true });
}

grid.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("tbody td, tbody th") : null;
  if (!(target instanceof HTMLTableCellElement && target.parentElement instanceof HTMLTableRowElement)) return;
  choose(target.parentElement.sectionRowIndex, target.cellIndex > 0 ? target.cellIndex - 1 : view.system).focus();
  detail.scrollTop = 0;
  remember();
});

grid.addEventListener("keydown", (event) => {
  /** @type {Record<string, [number, number] | undefined>} */
  const moves = {
    ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
    PageUp: [-10, 0], PageDown: [10, 0], Home: [-Infinity, 0], End: [Infinity, 0],
  };
  const move = moves[event.key];
  if (event.altKey || event.metaKey || (!move && event.key !== "Enter")) return;
  event.preventDefault();
  if (!move) return detail.focus();
  choose(view.row + move[0], view.system + move[1]).focus();
  if (move[0] !== 0) detail.scrollTop = 0;
  remember();
});

detail.addEventListener("click", (event) => {
  const tab = event.target instanceof Element ? event.target.closest("button") : null;
  if (!tab) return;
  choose(view.row, Number(tab.dataset.system));
  detail.querySelectorAll("button")[view.system].focus();
  remember();
});

detail.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && view.order.length > 0) selectedCell().focus();
});

heatmap.addEventListener("scroll", () => {
  if (heatmap.scrollTop + 2 * heatmap.clientHeight > heatmap.scrollHeight) drawRows(rows.rows.length + batch);
});

addEventListener("hashchange", () => follow(location.hash));
// A link to the address we are already at fires no hashchange.
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("a")?.hash === location.hash) follow(location.hash);
});

const controls = el("div", { class: "filters" },
  el("label", { class: "check" }, filters.failing, "Failures only"),
  hasBaseline && el("label", { class: "check" }, filters.changed, "Changed only"),
  data.systems.length > 1 && el("label", {}, "In system", filters.system),
  tags.length > 0 && el("label", {}, "Tag", filters.tag),
  filters.metric.length > 0 && el("label", {}, "Metric", filters.metric),
  el("label", {}, "Order by", filters.sort),
  el("label", {}, "Search", filters.search));
controls.addEventListener("input", applyFilters);

document.getElementById("explorer")?.append(
  controls,
  el("div", { class: "panes" }, heatmap, detail),
  el("p", { class: "legend" }, shownCount, ". A stronger shade is a worse score, and ✗ marks an answer that fails on any metric. ",
    hasBlame && "• marks another that counts against a failed gate. ",
    "n/a means that the metric does not apply. ",
    hasBaseline && "▼ is worse than the baseline and ▲ better. ",
    "Arrow keys move, Enter goes to the answer, and Escape comes back."));
applyFilters();
follow(location.hash);
