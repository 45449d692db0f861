// @ts-check

/**
 * The page's address with a link to an answer, as answerAddress in markup.go writes it, or with none.
 * @param {Choice | null} choice
 */
function addressOf(choice) {
  const address = new URL(location.href);
  address.hash = choice ? String(new URLSearchParams({ question: data.questions[choice.q].id, system: data.systems[choice.s].name })) : "";
  return address.href;
}

/**
 * Makes the address name an answer, or nothing. The entry of the history gets
 * a state, which tells a return to it from a link that is followed.
 * @param {Choice | null} choice
 * @param {"push" | "replace"} how
 */
function writeAddress(choice, how) {
  const address = addressOf(choice);
  if (address === location.href && history.state) return;
  history[how === "push" && address !== location.href ? "pushState" : "replaceState"]("visited", "", address);
}

/**
 * Reads the end of an address. It gives the answer that it names, a notice for
 * the reader, or both. It gives neither for a place in the page.
 * @param {string} hash
 * @param {number} usualSystem For a link that names none.
 * @returns {{choice?: Choice, notice?: Child[]}}
 */
function readLink(hash, usualSystem) {
  const params = new URLSearchParams(hash.slice(1)), id = params.get("question"), name = params.get("system");
  if (id === null) return readPlace(hash.slice(1));
  const q = data.questions.findIndex((question) => question.id === id);
  const s = name === null ? usualSystem : data.systems.findIndex((system) => system.name === name);
  if (q < 0) return matchesNothing("there is no question “", foreign(id), "”. It may have been renamed or removed, or left out of this run.");
  if (data.systems[s]) return { choice: { q, s } };
  return matchesNothing("there is no system “", foreign(name ?? ""), "”. ",
    data.systems[usualSystem] && el("a", { href: addressOf({ q, s: usualSystem }) },
      "Open “", foreign(id), "” in ", foreign(data.systems[usualSystem].name)));
}

/**
 * Reads an anchor, or the positions that the links of earlier reports hold, as in #q12-s0.
 * @param {string} place
 * @returns {{choice?: Choice, notice?: Child[]}}
 */
function readPlace(place) {
  if (place === "" || place === "top" || document.getElementById(place)) return {};
  const [, q, s] = /^q(\d+)-s(\d+)$/.exec(place)?.map(Number) ?? [];
  if (q === undefined) return matchesNothing("there is no “", foreign(place), "”.");
  if (!data.questions[q] || !data.systems[s]) return matchesNothing("there is no answer at the position “", place, "”.");
  return { choice: { q, s }, notice: ["This link held a position. If it was made from another run, it may have meant another answer."] };
}

/** @param {...Child} cause */
function matchesNothing(...cause) {
  return { notice: ["This link matches nothing in this report: ", ...cause] };
}
