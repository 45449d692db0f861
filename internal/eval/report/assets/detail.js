// @ts-check

/** More systems than this get a menu in the panel, and not a button each. */
const mostTabs = 8;

const detail = el("div", { id: "detail", class: "card", tabindex: "0", role: "region", "aria-label": "Selected answer" });

/** The question in the panel, and how to show another system's answer to it. @type {{q: number, turnTo: (s: number) => void} | null} */
let panel = null;

/**
 * Shows an answer. Another system's answer to the same question leaves the
 * heading alone, and with it the focus, the scroll and an opened conversation.
 * @param {Choice} choice
 */
function showDetail({ q, s }) {
  if (panel?.q !== q) {
    panel = { q, turnTo: drawQuestion(q) };
    detail.scrollTop = 0;
  }
  for (const notice of detail.querySelectorAll(":scope > .notice")) notice.remove();
  panel.turnTo(s);
}

/**
 * Shows a message in place of an answer.
 * @param {HTMLElement} message
 */
function showInstead(message) {
  panel = null;
  detail.replaceChildren(message);
}

/** @param {number} q */
function drawQuestion(q) {
  const question = data.questions[q], body = el("div", {}), systems = systemSwitch(q), link = el("code", { hidden: "" });
  const place = question.file && question.file + (question.line ? `:${question.line}` : "");
  const copier = el("span", { class: "copy-link" });
  detail.replaceChildren(
    el("div", {},
      el("h3", {}, foreign(question.question)),
      el("p", { class: "about" }, foreign(question.id), place && foreign(place),
        (question.tags ?? []).map((tag) => el("span", { class: "chip" }, foreign(tag))), copier, link),
      conversation(question),
      data.systems.length > 1 && systems.control),
    body);
  /** @param {number} s */
  return (s) => {
    link.textContent = addressOf({ q, s });
    link.hidden = true;
    copier.replaceChildren(...copyControl("Copy link", link));
    systems.mark(s);
    body.replaceChildren(...answerView({ q, s }).flatMap((child) => child || []));
  };
}

/**
 * The control that turns to another system, and how to mark the one shown.
 * @param {number} q
 * @returns {{control: HTMLElement, mark: (s: number) => void}}
 */
function systemSwitch(q) {
  if (data.systems.length > mostTabs) {
    const menu = select(data.systems.map(({ name, answers }, s) => [String(s), answers[q]?.failing ? `${name} ✗` : name]));
    menu.addEventListener("input", () => pick({ q, s: Number(menu.value) }, "replace"));
    return { control: el("label", { class: "tabs" }, "System", menu), mark: (s) => (menu.value = String(s)) };
  }
  const tabs = data.systems.map(({ name, answers }, s) => {
    const tab = el("button", { type: "button" },
      answers[q]?.failing && el("span", { class: "bad", role: "img", "aria-label": "failing" }, "✗ "), foreign(name));
    tab.addEventListener("click", () => pick({ q, s }, "push"));
    return tab;
  });
  return {
    control: el("div", { class: "tabs", role: "group", "aria-label": "System" }, tabs),
    mark: (s) => tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", String(i === s))),
  };
}

/**
 * The earlier turns. Unless they are brief, they are folded to the user's last one.
 * @param {Question} question
 */
function conversation({ turns = [], turns_left_out: leftOut = 0 }) {
  const count = turns.length + leftOut, asked = turns.find(([role]) => data.texts[role] === "user");
  const brief = count <= 2 && turns.every(([, content]) => data.texts[content].length <= 160);
  return count > 0 && el("details", { class: "passage turns", ...(brief && { open: "" }) },
    el("summary", {}, `${count.toLocaleString("en")} earlier turn${count === 1 ? "" : "s"}`,
      asked && el("span", {}, "The last question: ", foreign(data.texts[asked[1]]))),
    leftOut > 0 && el("p", { class: "quiet" }, `The first ${leftOut.toLocaleString("en")} did not fit this page. The result file has them.`),
    el("dl", {}, [...turns].reverse().flatMap(([role, content]) =>
      [el("dt", {}, foreign(data.texts[role])), el("dd", {}, foreign(data.texts[content]))])));
}
