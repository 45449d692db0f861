// @ts-check

/** Characters of source shown on each side of the evidence. */
const sourceMargin = 160;

/**
 * Renders part of an excerpt, marking the evidence and, if a system is given,
 * its chunk boundaries and what it retrieved.
 * @param {Extent} shown
 * @param {Answer} answer
 * @param {System} [system]
 */
function markedText([x, from, to], answer, system) {
  /** @param {Extent | undefined} e */
  const inView = (e) => e !== undefined && e[0] === x && e[1] < to && e[2] > from;
  const evidence = (answer.evidence ?? []).filter(inView);
  const retrieved = (system ? answer.contexts ?? [] : []).flatMap((p, i) => {
    const at = data.passages[p].at;
    return at && inView(at) ? [{ at, rank: i + 1 }] : [];
  });
  const boundaries = new Set((system?.boundaries[x] ?? []).filter((b) => from < b && b < to));
  const edges = [...evidence, ...retrieved.map((r) => r.at)].flatMap((e) => [e[1], e[2]]);
  const points = [...new Set([from, to, ...boundaries, ...edges])].filter((p) => from <= p && p <= to).sort((a, b) => a - b);

  const out = el("p", { class: "source", dir: "auto" });
  for (let i = 0; i + 1 < points.length; i++) {
    const start = points[i];
    /** @param {Extent} e */
    const covers = (e) => e[1] <= start && start < e[2];
    if (boundaries.has(start)) out.append(boundaryMark());
    for (const { at, rank } of retrieved) if (Math.max(at[1], from) === start) out.append(rankMark(rank));
    /** @type {Node | string} */
    let piece = data.excerpts[x].text.slice(start, points[i + 1]);
    if (evidence.some(covers)) piece = el("mark", {}, piece);
    out.append(retrieved.some((r) => covers(r.at)) ? el("span", { class: "retrieved" }, piece) : piece);
  }
  return out;
}

function boundaryMark() {
  return el("span", { class: "boundary", role: "img", "aria-label": "chunk boundary" });
}

/** @param {number} rank */
function rankMark(rank) {
  return el("span", { class: "hit", role: "img", "data-rank": String(rank), "aria-label": `retrieved at rank ${rank}` });
}

/**
 * The stretches of source around the evidence, merged where they meet.
 * @param {Extent[]} evidence
 */
function surroundings(evidence) {
  /** @type {Extent[]} */
  const windows = [];
  for (const [x, start, end] of [...evidence].sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const text = data.excerpts[x].text;
    const from = wordEdge(text, Math.max(start - sourceMargin, 0), 1, start);
    const to = wordEdge(text, Math.min(end + sourceMargin, text.length), -1, end);
    const last = windows.at(-1);
    if (last && last[0] === x && from <= last[2]) last[2] = Math.max(last[2], to);
    else windows.push([x, from, to]);
  }
  return windows;
}

/**
 * Moves an offset towards limit until it splits no word, or, in a script
 * without spaces, no surrogate pair.
 * @param {string} text
 * @param {number} offset
 * @param {1 | -1} step
 * @param {number} limit
 */
function wordEdge(text, offset, step, limit) {
  if (offset === 0 || offset === text.length) return offset;
  for (let i = offset; i !== limit && Math.abs(i - offset) < 30; i += step) {
    if (/\s/.test(text[step > 0 ? i - 1 : i]) && /\S/.test(text[step > 0 ? i : i - 1])) return i;
  }
  return /[\udc00-\udfff]/.test(text[offset]) ? offset + step : offset;
}

/**
 * @param {Question} question
 * @param {Answer} answer
 * @param {System} system
 * @returns {Child[]}
 */
function sourceView(question, answer, system) {
  if (answer.omitted) {
    return [el("p", { class: "notice" }, "The source text was left out to keep this page small. Rerun this question alone to see it.")];
  }
  const quotes = answer.evidence
    ? surroundings(answer.evidence).map((shown) => passageBox([foreign(data.excerpts[shown[0]].doc)], markedText(shown, answer, system)))
    : (question.evidence ?? []).map((quote) =>
        passageBox([foreign(quote.doc ?? "")], el("p", { class: "source", dir: "auto" }, el("mark", {}, quote.text))));
  const key = answer.evidence && el("p", { class: "key" },
    el("mark", {}, "evidence"),
    el("span", { class: "retrieved" }, rankMark(1), "retrieved, with its rank"),
    Object.keys(system.boundaries).length > 0 && el("span", {}, boundaryMark(), " chunk boundary"));
  const contexts = (answer.contexts ?? []).map((p, i) => retrievedBox(data.passages[p], i + 1, answer));
  return [
    quotes.length > 0 && el("h4", {}, "Evidence in the source"), key, ...quotes,
    el("h4", {}, "Retrieved"), ...contexts,
    contexts.length === 0 && el("p", { class: "quiet" }, "Nothing was retrieved."),
  ];
}

/**
 * @param {Passage} passage
 * @param {number} rank
 * @param {Answer} answer
 */
function retrievedBox({ doc, at, text }, rank, answer) {
  const holdsEvidence = at && answer.evidence?.some((e) => e[0] === at[0] && e[1] < at[2] && at[1] < e[2]);
  const source = data.texts[answer.sources?.[rank - 1] ?? 0];
  return passageBox(
    [rankMark(rank), foreign(source || (doc ?? "")), source && el("span", { class: "chip relevant" }, "relevant source"),
      holdsEvidence && el("span", { class: "chip" }, "has evidence")],
    at && !text ? markedText(at, answer) : el("p", { class: "source", dir: "auto" }, data.texts[text ?? 0]));
}

/**
 * @param {Child[]} heading
 * @param {HTMLElement} body
 */
function passageBox(heading, body) {
  return el("div", { class: "passage" }, el("p", { class: "origin" }, heading), body);
}
