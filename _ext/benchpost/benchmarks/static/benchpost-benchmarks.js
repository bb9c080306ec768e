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
