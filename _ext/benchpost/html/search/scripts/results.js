/* Show the results, a batch at a time. */
const BATCH = 12;
const latest = new WeakMap();

function item(page, found) {
  const { anchor = "", heading = "", place = "" } = page.passage ?? {};
  const href = new URL(page.url + (place && `#${place}`), root);
  const link = make("a", { href }, ...marked(page.title, hitsIn(page.title, found)));
  if (anchor) link.append(make("span", {}, " › ", ...marked(heading, hitsIn(heading, found))));
  const row = make("li", { lang: page.language }, link);
  if (page.passage?.text && DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY)
    row.append(make("p", { className: "context" }, ...quote(page.passage)));
  // Sphinx's own script marks these words on the next page.
  link.onclick = () => {
    const words = [...row.querySelectorAll("mark")].map((mark) => mark.textContent.toLowerCase());
    localStorage.setItem("sphinx_highlight_terms", [...new Set(words)].join(" "));
  };
  return row;
}

/* Phrases and sections need the pages' text, so they only reorder a batch. */
async function batch(pages, found) {
  const read = async (page) => {
    const passages = await load(`pages/${page.name}`).catch(() => null);
    const passage = passages && bestPassage(passages, found);
    return { ...page, passage, score: page.score * (passage?.boost ?? 1) };
  };
  const rated = await Promise.all(pages.splice(0, BATCH).map(read));
  return rated.sort((a, b) => b.score - a.score).map((page) => item(page, found));
}

function summary(count, found) {
  if (!found.length) return labels.hint;
  if (!count) return labels.nothing;
  const words = found.flatMap(({ corrected }) => corrected).join(", ");
  const lines = [labels.found.replace("{count}", count), words && labels.corrected.replace("{words}", words)];
  return lines.filter(Boolean).join(" · ");
}

BenchpostSearch.show = async (box, query) => {
  latest.set(box, query);
  if (box.dataset.query === query) return; // Drawing the list again would lose the reader's place.
  const { pages, found } = await search(query);
  if (latest.get(box) !== query) return;
  const status = summary(pages.length, found);
  const list = make("ul", { className: "search" }, ...(await batch(pages, found)));
  if (latest.get(box) !== query) return;
  const more = make("button", { hidden: !pages.length }, labels.more);
  more.onclick = async () => {
    const rows = await batch(pages, found);
    list.append(...rows);
    rows[0]?.firstChild.focus();
    more.hidden = !pages.length;
  };
  box.lastElementChild.replaceChildren(list, more);
  box.querySelector("[role=status]").textContent = status;
  box.dataset.query = query;
};
