// @ts-check

// The Questions section: this file keeps the filters, the heat map, the panel and the address in step.

/** The system that is shown first. */
const firstSystem = Math.max(data.systems.findIndex((s) => s.answers.some((a) => a?.blamed)), 0);

const view = {
  /** The answer in the panel. @type {Choice | null} */
  shown: null,
  /** The system of the latest answer shown. */
  system: firstSystem,
  /** Whether the reader chose that answer, and not the page. */
  chosen: false,
  /** The timer of a change to the address that waits for a held key. */
  pending: 0,
};

const shownCount = el("span", { id: "shown", role: "status" });

/**
 * Shows an answer that has a row, or else a message.
 * @param {Choice | null} choice
 * @param {HTMLElement} [message]
 */
function show(choice, message = el("p", { class: "quiet" }, "No question matches these filters.")) {
  clearTimeout(view.pending);
  view.shown = choice;
  view.system = choice?.s ?? view.system;
  markCell(choice);
  if (choice) showDetail(choice);
  else showInstead(message);
}

/**
 * Shows an answer that the reader chose, and names it in the address.
 * @param {Choice} choice
 * @param {"push" | "replace" | "later"} how Browsers ignore a page that changes its address as fast as a key repeats.
 */
function pick(choice, how) {
  show(choice);
  view.chosen = true;
  revealColumn(choice.s);
  if (how === "later") view.pending = setTimeout(() => writeAddress(choice, "replace"), 150);
  else writeAddress(choice, how);
}

/**
 * The answer to show in a question's row: one that passes the filters, and the current system's if it does.
 * Until the reader has chosen, a failing one comes first.
 * @param {number | undefined} q
 * @returns {Choice | null}
 */
function choiceIn(q) {
  if (q === undefined) return null;
  const passing = systemsInView().filter(filterFor(q));
  const failing = view.chosen ? [] : passing.filter((s) => data.systems[s].answers[q]?.failing || data.systems[s].answers[q]?.blamed);
  const among = failing.length > 0 ? failing : passing;
  return { q, s: among.includes(view.system) ? view.system : among[0] };
}

/**
 * @param {number[]} questions
 * @param {number} [staying] The question that keeps its place on the screen.
 */
function listQuestions(questions, staying) {
  redraw(questions, staying);
  shownCount.textContent = `${order.length.toLocaleString("en")} of ${data.questions.length.toLocaleString("en")} shown`;
}

controls.addEventListener("input", ({ target }) => {
  const before = view.shown, sameAnswers = target === filters.metric;
  // A new order is read from its top. So is a filter's, until the reader has chosen an answer.
  const keeps = before && (sameAnswers || target === filters.system || (view.chosen && target !== filters.sort));
  const questions = filteredQuestions(), kept = keeps && questions.includes(before.q);
  listQuestions(questions, kept && (view.chosen || heatmap.scrollTop > 0) ? questionInSight(before.q) : undefined);
  if (!kept || !sameAnswers) {
    view.chosen &&= Boolean(kept);
    show(choiceIn(kept ? before.q : order[0]));
    if (view.shown) revealColumn(view.shown.s);
  }
  writeAddress(view.shown, "replace");
});

/** @param {Choice} choice */
function focusCell(choice) {
  const target = revealCell(choice);
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
}

grid.addEventListener("click", (event) => {
  const choice = choiceAt(event.target, view.system);
  if (!choice) return;
  pick(choice, "push");
  focusCell(choice);
});

/** Rows and columns to move by. @type {Record<string, [number, number] | undefined>} */
const moves = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-10, 0], PageDown: [10, 0], Home: [-Infinity, 0], End: [Infinity, 0], Enter: [0, 0],
};

grid.addEventListener("keydown", (event) => {
  const move = moves[event.key], from = view.shown ?? choiceAt(event.target, view.system);
  if (event.altKey || event.metaKey || !move || !from) return;
  event.preventDefault();
  /** @type {(i: number, length: number) => number} */
  const within = (i, length) => Math.min(Math.max(i, 0), length - 1);
  const to = { q: order[within(order.indexOf(from.q) + move[0], order.length)], s: within(from.s + move[1], data.systems.length) };
  pick(to, event.repeat ? "later" : "replace");
  if (event.key === "Enter") detail.focus();
  else focusCell(to);
});

detail.addEventListener("keydown", (event) => {
  const choice = view.shown ?? choiceIn(order[0]);
  if (event.key === "Escape" && choice) focusCell(choice);
});

/**
 * Shows what the address names.
 * @param {boolean} arriving False on a return by Back or Forward, when the browser restores the scroll.
 */
function follow(arriving) {
  const { choice, notice } = readLink(location.hash, view.system);
  if (!choice && !notice) {
    if (location.hash !== "" && view.shown) return;
    view.system = firstSystem;
    view.chosen = false;
    show(choiceIn(order[0]));
    if (view.shown) revealCell(view.shown);
    return;
  }
  const message = notice && el("p", { class: "notice", role: "alert" }, notice);
  if (choice) {
    if (!order.includes(choice.q)) {
      clearFilters();
      listQuestions(filteredQuestions());
    }
    pick(choice, "replace");
    revealCell(choice);
    if (message) detail.prepend(message);
  } else {
    show(null, message);
    // A run that could not start has no Questions section.
    if (!detail.isConnected) document.querySelector("main")?.append(el("section", {}, detail));
  }
  if (!arriving) return;
  detail.scrollTop = 0;
  for (const pane of [heatmap, detail]) pane.scrollIntoView({ block: "nearest" });
  detail.focus({ preventScroll: true });
}

addEventListener("hashchange", () => follow(!history.state));
// A link to the address we are already at fires no hashchange.
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("a")?.href === location.href) follow(true);
});

document.getElementById("explorer")?.append(
  controls,
  el("div", { class: "panes" }, heatmap, detail),
  el("p", { class: "legend" }, shownCount, ". A stronger shade is a worse score, and ✗ marks an answer that fails on any metric. ",
    hasBlame && "• marks another that counts against a failed gate. ",
    "n/a means that the metric does not apply. ",
    hasBaseline && "▼ is worse than the baseline and ▲ better. ",
    data.questions.some((q) => q.turns) && "↳ follows earlier turns. ",
    "Arrow keys move, Enter goes to the answer, and Escape comes back."));
listQuestions(filteredQuestions());
follow(true);
