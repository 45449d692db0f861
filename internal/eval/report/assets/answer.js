// @ts-check

/**
 * One system's answer to a question, beside what was expected.
 * @param {Choice} choice
 * @returns {Child[]}
 */
function answerView({ q, s }) {
  const question = data.questions[q], system = data.systems[s], answer = system.answers[q];
  if (!answer) return [el("p", { class: "quiet" }, "This system was not asked this question.")];

  /** @type {(label: string, ...content: Child[]) => Child[]} */
  const entry = (label, ...content) => [el("dt", {}, label), el("dd", {}, content)];
  /** @type {(label: string, text: string | undefined) => Child[]} */
  const field = (label, text) => (text ? entry(label, foreign(text)) : []);
  /** @type {(label: string, items: Child[]) => Child[]} */
  const list = (label, items) => (items.length > 0 ? entry(label, el("ul", {}, items.map((item) => el("li", {}, item)))) : []);
  /** @type {(phrases: string[] | undefined, broken: string[] | undefined, kept: string, fault: string) => Child[]} */
  const phraseList = (phrases = [], broken = [], kept, fault) => phrases.map((phrase) => el("span", {}, el("code", {}, foreign(phrase)),
    !answer.error && (broken.includes(phrase) ? outcome("bad", `✗ ${fault}`) : outcome("good", `✓ ${kept}`))));
  const reasons = answer.reasons ?? [];
  const [expected, ...others] = [...new Set([question.expected_answer, ...(question.accept ?? [])])].flatMap((text) => text || []);
  return [
    answer.faults && el("ul", { class: "cause" }, answer.faults.map((fault) => el("li", {}, "✗ ", foreign(data.texts[fault])))),
    scoreList(answer),
    el("dl", {},
      field("Compared with", data.texts[answer.compared ?? 0]),
      field("Expected", question.unanswerable ? "a refusal" + (expected ? `, such as: ${expected}` : "") : expected),
      list("Also right", others.map(foreign)),
      list("Must contain", phraseList(question.must_contain, answer.missing, "present", "missing")),
      list("Must not contain", phraseList(question.must_not_contain, answer.forbidden, "absent", "present")),
      answer.error && !answer.text ? [] : entry("Answer", answer.text ? citedText(answer) : "(empty)",
        answer.declined && el("span", { class: "chip" }, "declined"),
        hallucinated(answer) && el("span", { class: "chip bad" }, "hallucinated")),
      list("Citations", citationList(answer)),
      field("Error", data.texts[answer.error ?? 0]),
      reasons.flatMap((reason, i) => field(reasons.length > 1 ? `Judge ${i + 1}` : "Judge", data.texts[reason])),
      field("Diagnosis", data.texts[answer.diagnosis ?? 0]),
      list("Sources", sourceList(question, answer))),
    ...sourceView(question, answer, system),
    question.rerun && withCopyButton(el("p", { class: "rerun" }, el("span", {}, "Rerun"), el("code", { tabindex: "0" }, question.rerun))),
  ];
}

/**
 * @param {string} tone
 * @param {string} words
 */
function outcome(tone, words) {
  return el("span", { class: `outcome ${tone}` }, " ", words);
}

/** How each status of a citation is shown, the worst first. */
const citationLooks = {
  not_found: { tone: "bad", sign: "✗", words: "not retrieved" },
  unchecked: { tone: "quiet", sign: "?", words: "could not be checked" },
  found: { tone: "good", sign: "✓", words: "retrieved" },
};

/**
 * The answer with its citations marked. A list such as [1, 7] gets the mark of its worst.
 * @param {Answer} answer
 */
function citedText({ text, citations = [] }) {
  const whole = data.texts[text], out = el("bdi", {}), worstFirst = Object.keys(citationLooks);
  const ordered = [...citations].sort((a, b) => a.start - b.start || worstFirst.indexOf(a.status) - worstFirst.indexOf(b.status));
  let done = 0;
  for (const { start, end, status } of ordered) {
    if (start < done || end === 0) continue;
    const { tone, sign, words } = citationLooks[status];
    out.append(whole.slice(done, start), el("span", { class: `citation ${tone}`, "data-sign": sign, title: words }, whole.slice(start, end)));
    done = end;
  }
  out.append(whole.slice(done));
  return out;
}

/**
 * Each citation once, the worst first.
 * @param {Answer} answer
 */
function citationList({ citations = [] }) {
  return Object.entries(citationLooks).flatMap(([status, { tone, sign, words }]) => {
    const texts = [...new Set(citations.filter((c) => c.status === status).map((c) => c.text))];
    return texts.length > 0 ? [el("span", {}, texts.flatMap((text, i) => [i > 0 && " · ", foreign(text)]), outcome(tone, `${sign} ${words}`))] : [];
  });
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
