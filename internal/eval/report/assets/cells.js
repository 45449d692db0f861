// @ts-check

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
