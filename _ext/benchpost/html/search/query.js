/* For Sphinx's own search page: split a query as Benchpost's words.py splits pages. */
var splitQuery = (() => {
  const characters = "CJK";
  const cjkRun = new RegExp(`([${characters}]+)`, "u");

  const pairs = (run) => {
    const all = [...run];
    return all.length === 1 ? all : all.slice(1).map((next, i) => all[i] + next);
  };

  if (typeof Search !== "undefined") {
    // Sphinx takes a term of under three characters as optional, and every pair is that short.
    const search = Search.performTermsSearch;
    Search.performTermsSearch = (terms, excluded) => {
      const cjk = [...terms].filter((term) => cjkRun.test(term));
      if (!cjk.length) return search(terms, excluded);
      const others = [...terms].filter((term) => !cjkRun.test(term));
      const required = [...cjk.map((term) => [term]), ...(others.length ? [others] : [])];
      return required
        .map((group) => search(new Set(group), excluded))
        .reduce((results, next) => {
          const scores = new Map(next.map((result) => [result[0], result[4]]));
          // A page ranks by its worst part, so a title must hold the whole word to lift it.
          return results
            .filter((result) => scores.has(result[0]))
            .map((result) => result.with(4, Math.min(result[4], scores.get(result[0]))));
        });
    };

    // A page on disk may not fetch the others to quote from them.
    if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
  }

  // In many languages Sphinx has no text for the number of results, or throws on looking for it.
  const ngettext = Documentation.ngettext;
  Documentation.ngettext = (one, many, n) => ngettext(one, many, n) || (n === 1 ? one : many);

  return (query) =>
    query
      .replace(/[\uff01-\uff9f]+/g, (run) => run.normalize("NFKC"))
      .split(cjkRun)
      .flatMap((part, i) => (i % 2 ? pairs(part) : part.split(/[^\p{Letter}\p{Number}_]+/u)))
      .filter((term) => term);
})();
