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
  /** @type {(label: string, items: Child[]) => Child[]} */
  const list = (label, items) => (items.length > 0 ? [el("dt", {}, label), el("dd", {}, el("ul", {}, items.map((item) => el("li", {}, item))))] : []);
  /** @param {string[]} [phrases] */
  const exact = (phrases = []) => phrases.map((phrase) => el("code", {}, foreign(phrase)));
  const reasons = answer.reasons ?? [];
  const [expected, ...others] = [...new Set([question.expected_answer, ...(question.accept ?? [])])].flatMap((text) => text || []);
  return [
    ...heading,
    answer.faults && el("ul", { class: "cause" }, answer.faults.map((fault) => el("li", {}, "✗ ", foreign(data.texts[fault])))),
    conversation(question),
    scoreList(answer),
    el("dl", {},
      field("Compared with", data.texts[answer.compared ?? 0]),
      field("Expected", question.unanswerable ? "a refusal" + (expected ? `, such as: ${expected}` : "") : expected),
      list("Also right", others.map(foreign)),
      list("Must contain", exact(question.must_contain)),
      list("Must not contain", exact(question.must_not_contain)),
      field("Answer", data.texts[answer.text] || (answer.error ? "" : "(empty)")),
      field("Error", data.texts[answer.error ?? 0]),
      reasons.flatMap((reason, i) => field(reasons.length > 1 ? `Judge ${i + 1}` : "Judge", data.texts[reason])),
      field("Diagnosis", data.texts[answer.diagnosis ?? 0]),
      list("Sources", sourceList(question, answer)),
      field("Latency", answer.latency)),
    ...sourceView(question, answer, system),
    question.rerun && el("p", { class: "rerun" }, el("span", {}, "Rerun"), el("code", {}, question.rerun)),
  ];
}

/**
 * The earlier turns, folded to the user's last one, since replies are often long.
 * @param {Question} question
 */
function conversation({ turns = [], turns_left_out: leftOut = 0 }) {
  const count = turns.length + leftOut, asked = turns.find(([role]) => data.texts[role] === "user");
  return count > 0 && el("details", { class: "passage turns" },
    el("summary", {}, `${count.toLocaleString("en")} earlier turn${count === 1 ? "" : "s"}`,
      asked && el("span", {}, "The last question: ", foreign(data.texts[asked[1]]))),
    leftOut > 0 && el("p", { class: "quiet" }, `The first ${leftOut.toLocaleString("en")} did not fit this page. The result file has them.`),
    el("dl", {}, [...turns].reverse().flatMap(([role, content]) =>
      [el("dt", {}, foreign(data.texts[role])), el("dd", {}, foreign(data.texts[content]))])));
}

/** The most sources that are listed. A public set may have hundreds. */
const mostSources = 12;

/**
 * The relevant documents: first those that were retrieved, then by grade.
 * @param {Question} question
 * @param {Answer} answer
 * @returns {Child[]}
 */
function sourceList(question, answer) {
  const retrieved = (answer.sources ?? []).map((doc) => data.texts[doc]);
  const sources = Object.entries(question.sources ?? {}).filter(([, grade]) => grade > 0)
    .map(([doc, grade]) => ({ doc, grade, rank: retrieved.indexOf(doc) + 1 }))
    .sort((a, b) => (a.rank || retrieved.length + 1) - (b.rank || retrieved.length + 1) || b.grade - a.grade);
  const graded = sources.some((s) => s.grade !== 1);
  return [
    ...sources.slice(0, mostSources).map(({ doc, grade, rank }) => el("span", {}, foreign(doc), el("span", { class: "quiet" },
      graded && ` · grade ${grade}`, answer.sources && (rank ? ` · retrieved at rank ${rank}` : " · not retrieved")))),
    ...(sources.length > mostSources ? [`and ${sources.length - mostSources} more`] : []),
  ];
}

/** @param {Answer} answer */
function scoreList(answer) {
  return answer.scores && el("ul", { class: "scores" }, data.metrics.map((metric, m) => {
    const score = answer.scores?.[m], before = answer.baseline?.[m], moved = gain(answer, m);
    if (score == null || (metric.hidden && !moved)) return null;
    const warning = metric.warning !== undefined && (metric.lower_is_better ? score > metric.warning : score < metric.warning);
    return el("li", {},
      el("span", { class: "quiet" }, foreign(metric.label)),
      el("strong", { class: warning ? "bad" : "" }, warning && "✗ ", formatScore(metric, score, 1)),
      !!moved && before != null &&
        el("span", { class: moved < 0 ? "bad" : "good" }, `${moved < 0 ? "worse" : "better"}, was ${formatScore(metric, before, 1)}`));
  }));
}
