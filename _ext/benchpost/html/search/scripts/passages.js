/* Find the passage of a page that answers best, and the words to mark in it. */
const QUOTE_LENGTH = 220;
const PHRASE_GAP = 4; // The most characters between two words of a phrase.

/* Where the names of a query are in a text, as { start, end, name }, in order. */
function hitsIn(text, found) {
  const hits = [];
  const starts = new Set(found.flatMap(({ terms }) => [...terms].map((term) => term[0])));
  const note = (word, start, end) => {
    if (!starts.has(word[0])) return false;
    const name = found.findIndex(({ terms }) => terms.has(word) || terms.has(stem(word)));
    return name >= 0 && hits.push({ start, end, name });
  };
  for (const { 0: written, index: at } of text.matchAll(NAME)) {
    if (note(fold(written).replaceAll("-", ""), at, at + written.length)) continue;
    const parts = [...written.matchAll(PART)];
    parts.forEach(({ 0: part, index }, i) => {
      const pair = CJK_RUN.test(part) && part + (parts[i + 1]?.[0] ?? "");
      if (pair && note(pair, at + index, at + index + pair.length)) return;
      note(fold(part), at + index, at + index + part.length);
    });
  }
  return hits;
}

/* The stretch with the most of the query: its `start`, `cover` and `phrase`, each share up to 1. */
function bestStretch(hits, count) {
  let best = { start: 0, cover: 0, phrase: 0 };
  hits.forEach(({ start }, i) => {
    const near = hits.slice(i, i + 30).filter(({ end }) => end - start < QUOTE_LENGTH * 0.75);
    const follows = (hit, n) => n && hit.name === near[n - 1].name + 1 && hit.start - near[n - 1].end <= PHRASE_GAP;
    const phrase = new Set(near.filter(follows).map(({ name }) => name)).size / Math.max(1, count - 1);
    const cover = new Set(near.map(({ name }) => name)).size / count;
    if (cover + phrase > best.cover + best.phrase) best = { start, cover, phrase };
  });
  return best;
}

/* The best passage, and by how much the page's words in context raise its score. */
function bestPassage(passages, found) {
  const rated = passages.map(([anchor, heading, text]) => {
    const [marks, hits] = [hitsIn(heading, found), hitsIn(text, found)];
    const [head, body] = [bestStretch(marks, found.length), bestStretch(hits, found.length)];
    // Of two headings that have the words, the one with fewer others is more to the point.
    const marked = marks.reduce((sum, { start, end }) => sum + end - start, 0);
    const fit = head.cover * Math.min(1, marked / (heading.length || 1));
    const rating =
      (anchor ? 1 : 1.5) * (head.cover ** 2 + head.phrase + fit) +
      (body.cover ** 2 + hits.length / (hits.length + 5)) / 2 +
      body.phrase;
    return { anchor, heading, text, hits, start: body.start, rating };
  });
  const best = rated.reduce((a, b) => (b.rating > a.rating ? b : a));
  // A heading that is followed at once by another has no text of its own.
  const quoted = rated.slice(rated.indexOf(best)).find(({ text }) => text) ?? best;
  return { ...quoted, anchor: best.anchor, heading: best.heading, boost: 1 + best.rating / 4 };
}

/* Text from `from` to `to`, as nodes, with its hits marked. */
function marked(text, hits, from = 0, to = text.length) {
  const nodes = [];
  for (const { start, end } of hits) {
    if (end <= from || end > to) continue;
    nodes.push(text.slice(from, Math.max(from, start)), make("mark", {}, text.slice(Math.max(from, start), end)));
    from = end;
  }
  return [...nodes, text.slice(from, to)];
}

/* A few lines that start a little before the best stretch, and end between words. */
function quote({ text, hits, start }) {
  const lead = text.slice(Math.max(0, start - 60), start);
  const boundary = start <= 60 ? 0 : (/^[^]*(?:[.!?]\s|[。！？])|^\S*\s/.exec(lead)?.[0].length ?? 0);
  const from = start - lead.length + boundary;
  const rest = text.slice(from, from + QUOTE_LENGTH);
  const isCut = from + rest.length < text.length;
  const to = from + (isCut ? rest.replace(/\s\S{0,20}$/, "") : rest).length;
  return [from ? "… " : "", ...marked(text, hits, from, to), isCut ? " …" : ""];
}
