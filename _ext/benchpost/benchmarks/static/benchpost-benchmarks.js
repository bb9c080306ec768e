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
