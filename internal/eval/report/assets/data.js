// @ts-check

/**
 * The types of page_data.go. A TextIndex points into Data.texts, and an Extent
 * is an excerpt's index, then a start and an end in it.
 * @typedef {number} TextIndex
 * @typedef {[number, number, number]} Extent
 * @typedef {{key: string, label: string, max: number, lower_is_better?: boolean, warning?: number,
 *   count?: boolean, hidden?: boolean, seconds?: boolean}} Metric
 * @typedef {{id: string, question: string, expected_answer?: string, evidence?: {doc?: string, text: string}[],
 *   tags?: string[], file?: string, line?: number, rerun?: string, accept?: string[], unanswerable?: boolean,
 *   turns?: [TextIndex, TextIndex][], turns_left_out?: number, sources?: Record<string, number>,
 *   must_contain?: string[], must_not_contain?: string[]}} Question
 * @typedef {{text: TextIndex, error?: TextIndex, diagnosis?: TextIndex, reasons?: TextIndex[],
 *   scores?: (number | null)[], baseline?: (number | null)[], failing?: boolean, blamed?: number,
 *   faults?: TextIndex[], latency?: number, contexts?: number[], sources?: TextIndex[], evidence?: Extent[],
 *   omitted?: boolean, docs?: TextIndex[], declined?: boolean, citations?: Citation[],
 *   missing?: string[], forbidden?: string[], compared?: TextIndex}} Answer
 * @typedef {{text: string, status: "found" | "not_found" | "unchecked", start: number, end: number}} Citation
 * @typedef {{name: string, measured: boolean[], answers: (Answer | null)[],
 *   boundaries: Record<number, number[] | undefined>}} System
 * @typedef {{doc?: string, at?: Extent, text?: TextIndex}} Passage
 * @typedef {{metrics: Metric[], questions: Question[], systems: System[], passages: Passage[],
 *   excerpts: {doc: string, text: string}[], texts: string[]}} Data
 * @typedef {{q: number, s: number}} Choice The indexes of a question and a system.
 * @typedef {Node | string | false | null | undefined} Child
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");

// Latency is no score, but is shown and sorted as a count is.
if (someAnswer((a) => a.latency)) {
  const answers = data.systems.flatMap((s) => s.answers), max = answers.reduce((most, a) => Math.max(most, a?.latency ?? 0), 0);
  const m = data.metrics.push({ key: "", label: "Latency", max, lower_is_better: true, count: true, seconds: true }) - 1;
  for (const answer of answers) if (answer?.latency) (answer.scores ??= [])[m] = answer.latency;
}

// A judge's own score of the same name is not lower_is_better.
const [missedRefusal, hallucination] = ["missed_refusal_rate", "hallucination_rate"]
  .map((key) => data.metrics.findIndex((metric) => metric.key === key && metric.lower_is_better));

/** @param {(answer: Answer) => unknown} test */
function someAnswer(test) {
  return data.systems.some((s) => s.answers.some((a) => a && test(a)));
}

/**
 * Makes an element. Strings become text nodes: the page never parses HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Child | Child[])} children
 */
function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {string[][]} options Each one's value and label. */
function select(options) {
  return el("select", {}, options.map(([value, label]) => el("option", { value }, label)));
}

/**
 * Isolates text that we did not write, so that it cannot reorder ours.
 * @param {string} text
 */
function foreign(text) {
  return el("bdi", {}, text);
}

/**
 * @param {Metric} metric
 * @param {number} score
 * @param {number} [extraDigits]
 */
function formatScore(metric, score, extraDigits = 0) {
  if (metric.seconds) return score < 0.001 ? "<1ms" : score < 0.9995 ? `${Math.round(score * 1000)}ms` : `${score.toFixed(1 + extraDigits)}s`;
  if (metric.count) return Math.round(score).toLocaleString("en");
  return score.toFixed((metric.max > 1 ? 1 : 2) + extraDigits);
}

/**
 * How much better than its baseline an answer is on a metric, or null.
 * @param {Answer | null} answer
 * @param {number} m
 */
function gain(answer, m) {
  const now = answer?.scores?.[m], before = answer?.baseline?.[m];
  if (now == null || before == null || data.metrics[m].count) return null;
  return data.metrics[m].lower_is_better ? before - now : now - before;
}

/** @param {Answer} answer */
function hallucinated(answer) {
  return (answer.scores?.[hallucination] ?? 0) > 0;
}

byId("theme").hidden = false;
byId("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
});
