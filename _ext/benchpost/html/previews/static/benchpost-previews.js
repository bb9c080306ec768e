// Show a footnote, citation, figure or table beside the link to it that is pointed at or focused.
(() => {
  const SUBJECTS = "aside.footnote, .citation, figure, table, div.math, .literal-block-wrapper";
  const DELAY = 200; // Long enough to cross the gap between a link and its preview.
  const GAP = 8;
  const box = Object.assign(document.createElement("div"), { id: "bp-preview", role: "tooltip" });
  let owner = null;
  let timer = 0;

  function subjectOf(link) {
    if (!link?.closest("[role=main], main") || box.contains(link)) return null;
    const id = link.hash.slice(1);
    const target = document.getElementById(id) ?? document.getElementById(decoded(id));
    // A link back from a note leads to a link, which may stand in a table or a caption.
    const subject = target?.matches("a[href]") ? null : target?.closest(SUBJECTS);
    return subject && !subject.contains(link) ? subject : null;
  }

  function decoded(id) {
    try {
      return decodeURIComponent(id);
    } catch {
      return id;
    }
  }

  function copyOf(subject) {
    const copy = subject.cloneNode(true);
    const unwanted = ".headerlink, .backrefs, .copybtn, iframe, input, script, video";
    for (const part of copy.querySelectorAll(unwanted)) part.remove();
    for (const part of [copy, ...copy.querySelectorAll(":not(svg *)")]) {
      part.removeAttribute("id");
      if (part.matches("a, [tabindex]")) part.tabIndex = -1;
    }
    return copy;
  }

  function hide() {
    clearTimeout(timer);
    owner?.removeAttribute("aria-describedby");
    owner = null;
    box.remove();
  }

  function show(link, subject) {
    hide();
    owner = link;
    link.setAttribute("aria-describedby", box.id);
    box.replaceChildren(copyOf(subject));
    link.closest("[role=main] [dir], [role=main], main").append(box);
    place();
  }

  // On the side of the link that has more room, so that a picture can grow as it loads.
  function place() {
    const { top, bottom, left } = owner.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    const isAbove = top > innerHeight - bottom;
    box.style.cssText = isAbove
      ? `bottom: ${innerHeight - top + GAP}px; max-height: ${top - 2 * GAP}px`
      : `top: ${bottom + GAP}px; max-height: ${innerHeight - bottom - 2 * GAP}px`;
    const width = box.offsetWidth;
    box.style.left = `${Math.max(GAP, Math.min(left - width / 3, clientWidth - width - GAP))}px`;
  }

  // A quoted number says for itself what it compares.
  const linkAt = (event) => event.target.closest?.('a[href^="#"]:not(.bp-quote-link)');

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    clearTimeout(timer);
    const link = linkAt(event);
    if (box.contains(event.target) || (link && link === owner)) return;
    const subject = subjectOf(link);
    timer = setTimeout(subject ? () => show(link, subject) : hide, DELAY);
  });
  document.addEventListener("focusin", (event) => {
    const link = linkAt(event);
    const subject = link?.matches(":focus-visible") && subjectOf(link);
    if (subject) show(link, subject);
    else if (!box.contains(event.target)) hide();
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
  document.addEventListener("click", (event) => box.contains(event.target) || hide());
  addEventListener("scroll", () => owner && place(), { passive: true });
})();
