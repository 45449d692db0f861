// @ts-check

/**
 * A button that copies an element's text, and the place where it says how that went.
 * @param {string} label
 * @param {HTMLElement} source It may be hidden, and is then shown only to be copied by hand.
 */
function copyControl(label, source) {
  const button = el("button", { type: "button", class: "copy" }, label), said = el("output", {}), hidden = source.hidden;
  button.addEventListener("click", async () => {
    said.textContent = "";
    const copied = await copy(source);
    source.hidden = hidden && copied;
    said.textContent = copied ? "Copied" : "Could not copy. The text is selected: copy it yourself.";
  });
  button.addEventListener("blur", () => said.textContent === "Copied" && said.replaceChildren());
  return [button, said];
}

/** @param {HTMLElement} source */
async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    return true;
  } catch {
    // A page that is served over plain HTTP has no navigator.clipboard.
    source.hidden = false;
    getSelection()?.selectAllChildren(source);
    return document.execCommand("copy");
  }
}

/**
 * Completes a labelled command, as commandLine in markup.go writes it.
 * @param {Element} line
 */
function withCopyButton(line) {
  const code = line.querySelector("code");
  if (!code) return line;
  // Focus selects it, so that the usual keys copy it too.
  code.addEventListener("focus", () => getSelection()?.selectAllChildren(code));
  const [button, said] = copyControl("Copy", code);
  button.setAttribute("aria-label", `Copy: ${line.firstChild?.textContent}`);
  line.append(button, said);
  return line;
}

document.querySelectorAll(".rerun").forEach(withCopyButton);
