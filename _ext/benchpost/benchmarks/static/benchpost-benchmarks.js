// A quote's link leads to one cell. On the same page, point out all that it comes from.
document.addEventListener("click", (event) => {
  const link = event.target.closest?.(".bp-quote-link");
  if (!link) return;
  for (const cell of document.querySelectorAll(".bp-quoted")) cell.classList.remove("bp-quoted");
  if (link.pathname !== location.pathname) return;
  for (const id of link.dataset.cells.split(" ")) {
    document.getElementById(id)?.classList.add("bp-quoted");
  }
});

// Escape hides what a quote says of itself, until the pointer or the focus comes to it again.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const link of document.querySelectorAll(".bp-quote-link:is(:hover, :focus)")) {
    link.classList.add("bp-dismissed");
    for (const type of ["pointerenter", "focus"]) {
      link.addEventListener(type, () => link.classList.remove("bp-dismissed"), { once: true });
    }
  }
});

// A chart shows a mark's values under the pointer, at a tap, or by the arrow keys.
for (const svg of document.querySelectorAll(".bp-chart > svg")) {
  const REACH = 24; // In pixels: how far a finger may miss.
  const tip = Object.assign(document.createElement("div"), { className: "bp-chart-tip" });
  tip.setAttribute("role", "status");
  svg.after(tip);
  svg.tabIndex = 0;
  // Without its <title>, the browser adds no tooltip of its own.
  const marks = [...svg.querySelectorAll("title")].map((title) => {
    const mark = title.parentNode;
    mark.dataset.tip = title.textContent;
    title.remove();
    return mark;
  });
  let current;

  const show = (mark) => {
    if (mark === current) return;
    current?.classList.remove("bp-current");
    current = mark;
    tip.textContent = mark?.dataset.tip ?? "";
    if (!mark) return;
    mark.classList.add("bp-current");
    const box = mark.getBoundingClientRect();
    const frame = svg.parentNode.getBoundingClientRect();
    const left = box.left + box.width / 2 - frame.left - tip.offsetWidth / 2;
    tip.style.left = `${Math.max(0, Math.min(left, frame.width - tip.offsetWidth))}px`;
    tip.style.top = `${box.top - frame.top - tip.offsetHeight - 6}px`;
  };

  const nearest = ({ clientX: x, clientY: y }) => {
    const distances = marks.map((mark) => {
      const { left, top, right, bottom } = mark.getBoundingClientRect();
      return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    });
    return marks[distances.lastIndexOf(Math.min(REACH, ...distances))];
  };

  svg.addEventListener("click", (event) => show(nearest(event)));
  svg.addEventListener("pointerover", ({ pointerType, target }) => {
    if (pointerType !== "touch") show(target.dataset.tip ? target : undefined);
  });
  svg.addEventListener("mouseleave", () => show());
  svg.parentNode.addEventListener("focusin", () => svg.matches(":focus-visible") && show(marks[0]));
  svg.parentNode.addEventListener("focusout", () => show());
  svg.addEventListener("keydown", (event) => {
    const at = marks.indexOf(current);
    const last = marks.length - 1;
    const [back, on] = [Math.max(at - 1, 0), Math.min(at + 1, last)];
    const steps = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on };
    const next = { ...steps, Home: 0, End: last, Escape: -1 }[event.key];
    if (next === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation(); // Sphinx may turn the page on an arrow key.
    show(marks[next]);
    if (current) tip.scrollIntoView({ block: "nearest" });
  });
}

// A header sorts its table: best first, then worst first, then back to the author's order.
for (const table of document.querySelectorAll("table:has([data-ranks])")) {
  const body = table.tBodies[0];
  const rows = [...body.querySelectorAll(":scope > :not(.bp-summary)")];
  for (const header of table.querySelectorAll("[data-ranks]")) {
    const { ranks, first, sort } = header.dataset;
    const button = Object.assign(document.createElement("button"), { className: "bp-sort" });
    button.setAttribute("aria-label", `${sort}: ${header.textContent.trim()}`);
    header.append(button);
    button.addEventListener("click", () => {
      const orders = [null, first, first === "ascending" ? "descending" : "ascending"];
      const order = orders[orders.indexOf(header.getAttribute("aria-sort")) + 1];
      table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
      const ranked = ranks.split(" ").map((rank, index) => ({ rank: +rank, row: rows[index] }));
      if (order) {
        header.setAttribute("aria-sort", order);
        const sign = order === "ascending" ? 1 : -1;
        ranked.sort((a, b) => !a.rank - !b.rank || sign * (a.rank - b.rank)); // Gaps go last.
      }
      body.prepend(...ranked.map(({ row }) => row));
    });
  }
}

// While a table scrolls, its columns of names stay in view: if not all fit, the most telling.
for (const table of document.querySelectorAll(".table-wrapper > .bp-benchmark-table:has(thead)")) {
  const MOST = 0.6; // Of the visible width.
  const box = table.parentNode;
  const rows = [...table.tBodies[0].rows].map((row) => [...row.querySelectorAll(".bp-label")]);
  const columns = rows[0].map((_, index) => [table.tHead.rows[0].cells[index]]);
  // A row's first names may stand in a row above. A summary's name spans them all.
  for (const cells of rows) {
    let index = columns.length;
    for (const cell of cells.reverse()) columns[(index -= cell.colSpan)].push(cell);
  }
  const variety = (cells) => new Set(cells.map((cell) => cell.textContent)).size;
  const width = ([header]) => header.getBoundingClientRect().width;

  const pin = () => {
    let room = box.scrollWidth > box.clientWidth ? box.clientWidth * MOST : 0;
    if (!room && !table.querySelector(".bp-pinned")) return;
    const chosen = new Map();
    for (const column of [...columns].sort((a, b) => variety(b) - variety(a))) {
      if (width(column) > room) continue;
      chosen.set(column, width(column));
      room -= width(column);
    }
    const last = columns.findLast((column) => chosen.has(column));
    let offset = 0;
    for (const column of columns) {
      for (const cell of column) {
        const isPinned = cell.colSpan > 1 ? chosen.size === columns.length : chosen.has(column);
        cell.classList.toggle("bp-pinned", isPinned);
        cell.classList.toggle("bp-pinned-last", isPinned && (column === last || cell.colSpan > 1));
        cell.style.insetInlineStart = isPinned ? `${offset}px` : "";
      }
      offset += chosen.get(column) ?? 0;
    }
    box.style.scrollPaddingInlineStart = `${offset}px`;
  };

  const observer = new ResizeObserver(pin);
  for (const element of [box, table]) observer.observe(element);
  box.addEventListener("scroll", () => box.classList.toggle("bp-scrolled", box.scrollLeft !== 0));
}
