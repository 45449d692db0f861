// @ts-check

const tags = [...new Set(data.questions.flatMap((q) => q.tags ?? []))].sort();
const hasBaseline = someAnswer((a) => a.baseline);
const hasBlame = someAnswer((a) => a.blamed);

/** The kinds of answer that a tick narrows the heat map to. @type {{id: string, label: string, offered: boolean, test: (a: Answer) => unknown}[]} */
const kinds = [
  { id: "failing", label: someAnswer((a) => a.blamed && !a.failing) ? "Failing or behind a failed gate" : "Failing", offered: true, test: (a) => a.failing || a.blamed },
  { id: "worse", label: "Worse", offered: hasBaseline, test: (a) => data.metrics.some((_, m) => (gain(a, m) ?? 0) < 0) },
  { id: "changed", label: "Changed", offered: hasBaseline, test: (a) => data.metrics.some((_, m) => gain(a, m)) },
  { id: "hallucinated", label: "Hallucinated", offered: hallucination >= 0, test: hallucinated },
  { id: "declined", label: "Declined", offered: someAnswer((a) => a.declined), test: (a) => a.declined },
];
const ticks = kinds.filter((kind) => kind.offered).map((kind) => ({ ...kind, box: el("input", { type: "checkbox", id: `filter-${kind.id}` }) }));

const filters = {
  tag: select([["", "All"], ...tags.map((tag, i) => [String(i), tag])]),
  system: select([["", "Any"], ...data.systems.map((s, i) => [String(i), s.name])]),
  metric: select(data.metrics.flatMap((metric, m) =>
    someAnswer((a) => a.scores?.[m] != null && (!metric.hidden || gain(a, m))) ? [[String(m), metric.label]] : [])),
  sort: select([["gate", "Failed gates"], ["worst", "Worst score"], ["file", "Golden file"]]),
  search: el("input", { type: "search", placeholder: "Text, ID or document" }),
};
for (const [name, control] of Object.entries(filters)) control.id = `filter-${name}`;
if (!hasBlame) filters.sort.remove(0);

const controls = el("div", { class: "filters" },
  el("span", { class: "ticks", role: "group", "aria-label": "Show only" }, el("span", { class: "quiet" }, "Show only"),
    ticks.map(({ box, label }) => el("label", { class: "check" }, box, label))),
  data.systems.length > 1 && el("label", {}, "In system", filters.system),
  tags.length > 0 && el("label", {}, "Tag", filters.tag),
  filters.metric.length > 0 && el("label", {}, "Metric", filters.metric),
  el("label", {}, "Order by", filters.sort),
  el("label", {}, "Search", filters.search));

/** Lets every question through. */
function clearFilters() {
  for (const { box } of ticks) box.checked = false;
  filters.tag.value = filters.system.value = filters.search.value = "";
}

/** The searched texts, without differences of case, spacing or Unicode form. @type {Map<string, string>} */
const foldedTexts = new Map();

/** @param {string} text */
function fold(text) {
  // A lower-case sigma depends on its place in the word.
  return text.normalize("NFKC").toLowerCase().replaceAll("ς", "σ").replace(/\s+/g, " ");
}

/**
 * @param {(string | TextIndex | undefined)[]} texts
 * @param {string} needle
 */
function holds(texts, needle) {
  return texts.some((entry) => {
    const text = typeof entry === "number" ? data.texts[entry] : entry;
    if (!text) return false;
    if (!foldedTexts.has(text)) foldedTexts.set(text, fold(text));
    return foldedTexts.get(text)?.includes(needle);
  });
}

/** @param {Question} q */
function textsOfQuestion(q) {
  const relevant = Object.entries(q.sources ?? {}).flatMap(([doc, grade]) => (grade > 0 ? [doc] : []));
  return [q.id, q.question, q.expected_answer, q.accept, q.tags, q.must_contain, q.must_not_contain, relevant,
    q.evidence?.flatMap((quote) => [quote.doc, quote.text]), q.turns?.map(([, content]) => content)].flat();
}

/** Retrieved text is left out, since it would match too much. @param {Answer} a */
function textsOfAnswer(a) {
  return [a.text, a.error, a.diagnosis, a.reasons, a.faults, a.sources, a.docs,
    a.contexts?.map((p) => data.passages[p].doc), a.evidence?.map(([x]) => data.excerpts[x].doc)].flat();
}

/** The indexes of the systems that the filters look at. */
function systemsInView() {
  return filters.system.value ? [Number(filters.system.value)] : [...data.systems.keys()];
}

/**
 * Returns a test of whether one answer to the question passes every filter.
 * @param {number} q
 * @returns {(s: number) => boolean}
 */
function filterFor(q) {
  const question = data.questions[q], needle = fold(filters.search.value).trim(), ticked = ticks.filter(({ box }) => box.checked);
  if (filters.tag.value && !question.tags?.includes(tags[Number(filters.tag.value)])) return () => false;
  const found = !needle || holds(textsOfQuestion(question), needle);
  return (s) => {
    const answer = data.systems[s].answers[q];
    if (!answer) return found && ticked.length === 0;
    return ticked.every(({ test }) => test(answer)) && (found || holds(textsOfAnswer(answer), needle));
  };
}

/** The questions that pass the filters, in the order asked for. */
function filteredQuestions() {
  const systems = systemsInView();
  const passing = [...data.questions.keys()].filter((q) => systems.some(filterFor(q))).map((q) => {
    const answers = systems.map((s) => data.systems[s].answers[q]);
    return {
      q,
      badness: answers.reduce((sum, a) => sum + (a?.error ? 1.5 : shortfall(a) ?? 0), 0),
      blame: Math.min(...answers.map((a) => a?.blamed ?? Number.MAX_SAFE_INTEGER)),
    };
  });
  if (filters.sort.value !== "file") passing.sort((a, b) => b.badness - a.badness);
  if (filters.sort.value === "gate") passing.sort((a, b) => a.blame - b.blame);
  return passing.map(({ q }) => q);
}
