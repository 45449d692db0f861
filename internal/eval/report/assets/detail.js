// @ts-check

/**
 * Everything about one system's answer to one question.
 * @param {number} q
 * @param {number} s
 * @returns {Child[]}
 */
function detailView(q, s) {
  const question = data.questions[q], system = data.systems[s], answer = system.answers[q];
  const place = question.file && question.file + (question.line ? `:${question.line}` : "");
  const heading = [
    el("h3", {}, foreign(question.question)),
    el("p", { class: "about" }, foreign(question.id), place && foreign(place),
      (question.tags ?? []).map((tag) => el("span", { class: "chip" }, foreign(tag)))),
    data.systems.length > 1 && el("div", { class: "tabs", role: "group", "aria-label": "System" },
      data.systems.map((other, i) =>
        el("button", { type: "button", "data-system": String(i), "aria-pressed": String(i === s) },
          other.answers[q]?.failing && el("span", { class: "bad", role: "img", "aria-label": "failing" }, "✗ "), foreign(other.name)))),
  ];
  if (!answer) return [...heading, el("p", { class: "quiet" }, "This system was not asked this question.")];

  /** @type {(label: string, text: string | undefined) => Child[]} */
  const field = (label, text) => (text ? [el("dt", {}, label), el("dd", {}, foreign(text))] : []);
  const reasons = answer.reasons ?? [];
  return [
    ...heading,
    scoreList(answer),
    el("dl", {},
      field("Expected", question.expected_answer),
      field("Answer", data.texts[answer.text] || (answer.error ? "" : "(empty)")),
      field("Error", data.texts[answer.error ?? 0]),
      reasons.flatMap((reason, i) => field(reasons.length > 1 ? `Judge ${i + 1}` : "Judge", data.texts[reason])),
      field("Diagnosis", data.texts[answer.diagnosis ?? 0])),
    ...sourceView(question, answer, system),
    question.rerun && el("p", { class: "rerun" }, el("span", {}, "Rerun"), el("code", {}, question.rerun)),
  ];
}

/** @param {Answer} answer */
function scoreList(answer) {
  return el("ul", { class: "scores" }, data.metrics.map((metric, m) => {
    const score = answer.scores?.[m], before = answer.baseline?.[m], moved = gain(answer, m);
    if (score == null) return null;
    const warning = metric.warning !== undefined && (metric.lower_is_better ? score > metric.warning : score < metric.warning);
    return el("li", {},
      el("span", { class: "quiet" }, foreign(metric.label)),
      el("strong", { class: warning ? "bad" : "" }, warning && "✗ ", formatScore(metric, score, 1)),
      !!moved && before != null &&
        el("span", { class: moved < 0 ? "bad" : "good" }, `${moved < 0 ? "worse" : "better"}, was ${formatScore(metric, before, 1)}`));
  }));
}
