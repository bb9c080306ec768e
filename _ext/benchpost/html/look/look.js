// What the look adds where scripts run: the drawers' focus, notes in the margin, and copy labels.
(() => {
  const LONGEST_SIDENOTE = 500;

  for (const drawer of document.querySelectorAll(".bp-columns > [popover]")) {
    drawer.addEventListener("toggle", ({ newState }) => {
      const first = drawer.querySelector(".scroll-current > a");
      const links = [first, ...drawer.querySelectorAll("a")];
      if (newState === "open") links.find((link) => link?.offsetParent)?.focus();
    });
    // Sphinx's own handler cancels Escape, on which a popover would close by itself.
    document.addEventListener("keydown", ({ key }) => key === "Escape" && close(drawer));
    drawer.addEventListener("click", ({ target }) => target.closest("a") && close(drawer));
    drawer.addEventListener("focusout", ({ relatedTarget: next }) => {
      if (next && !drawer.contains(next) && next.popoverTargetElement !== drawer) close(drawer);
    });
    // On a wider screen it is a column.
    for (const width of ["63em", "76em"]) {
      matchMedia(`(width > ${width})`).addEventListener("change", () => close(drawer));
    }
  }

  function close(drawer) {
    if (drawer.matches(":popover-open")) drawer.hidePopover();
  }

  // A long sidebar opens at the current page.
  const sidebar = document.querySelector(".bp-has-sidebar .bp-sidebar");
  const current = sidebar?.querySelector(".sidebar-scroll .current-page > a");
  if (current?.offsetParent) {
    const below = current.getBoundingClientRect().bottom - sidebar.getBoundingClientRect().bottom;
    if (below > 0) sidebar.scrollTop += below + sidebar.clientHeight / 2;
  }

  // A short note gets a copy beside the running text. The original stays, for links and for print.
  const copied = new Set();
  for (const link of document.querySelectorAll(".bp-post a.footnote-reference")) {
    const note = document.getElementById(link.getAttribute("href").slice(1));
    const blocks = [...(note?.querySelectorAll(":scope > :not(span)") ?? [])];
    const isShort = blocks.length === 1 && note.textContent.length <= LONGEST_SIDENOTE;
    const isInText = link.closest("p")?.matches("section > p, section > :is(ul, ol) li > p");
    if (!isShort || !blocks[0].matches("p") || !isInText || copied.has(note)) continue;
    copied.add(note);
    const copy = Object.assign(document.createElement("span"), { className: "bp-sidenote" });
    const number = document.createElement("b");
    number.textContent = link.textContent.replace(/[[\]]/g, "");
    copy.ariaHidden = "true";
    copy.append(number, ...blocks[0].cloneNode(true).childNodes);
    for (const part of copy.querySelectorAll("[id], a, [tabindex]")) {
      part.removeAttribute("id");
      part.tabIndex = -1;
    }
    link.after(copy);
  }

  // sphinx-copybutton knows few languages, and makes its buttons from these globals after this.
  const labels = JSON.parse(document.getElementById("bp-labels")?.textContent ?? "null");
  if (labels && typeof iconCopy === "string" && locale === "en") {
    iconCopy = iconCopy.replace(messages.en.copy_to_clipboard, labels.copy);
    iconCheck = iconCheck.replace(messages.en.copy_success, labels.copied);
    const { copy, copied: copy_success, notCopied: copy_failure } = labels;
    Object.assign(messages.en, { copy, copy_success, copy_failure });
  }
})();
