/* Find the passage of a page that answers best, and the words to mark in it. */
const QUOTE_LENGTH = 220;
const PHRASE_GAP = 4; // The most characters between two words of a phrase.
const CODE_SHARE = 0.3; // Code that uses a word says less about it than prose does.
const DEFINITION_SHARE = 0.9; // A heading wins over a definition of the same words.
const FIRST_SCREEN = 400; // The characters below a heading that a reader sees without scrolling.

/* Where the names of a query are in a text, as { start, end, name }, in order. */
function hitsIn(text, found) {
  const hits = [];
  const starts = new Set(found.flatMap(({ terms }) => [...terms].map((term) => term[0])));
  const note = (word, start, end) => {
    const spellings = [word, withoutAccents(word)].filter((one) => starts.has(one[0]));
    const name = found.findIndex(({ terms }) => spellings.some((one) => terms.has(one) || terms.has(stem(one))));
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

/* How well a heading or a defined term names the query. One with fewer other words is better. */
function rateName(name, found) {
  const hits = hitsIn(name, found);
  const { cover, phrase } = bestStretch(hits, found.length);
  const covered = hits.reduce((sum, { start, end }) => sum + end - start, 0);
  return cover ** 2 + phrase + cover * Math.min(1, covered / (name.length || 1));
}

/* Prose or code as a quote: its `hits`, where to `start`, and a `rating`. */
function rateText(text, found, share = 1) {
  const hits = hitsIn(text, found);
  const { start, cover, phrase } = bestStretch(hits, found.length);
  return { text, hits, start, rating: share * ((cover ** 2 + hits.length / (hits.length + 5)) / 2 + phrase) };
}

const best = (candidates) => candidates.reduce((a, b) => (b.rating > a.rating ? b : a));

/* Where the first line that starts with a whole term is. */
function startOfDefinition(text, term) {
  let start = 0;
  for (const line of text.split("\n")) {
    if (line.startsWith(term) && !/\w/.test(line[term.length] ?? "")) return start;
    start += line.length + 1;
  }
  return 0;
}

function ratePassage([anchor, heading, text, code = "", defined = []], found) {
  const [prose, sample] = [rateText(text, found), rateText(code, found, CODE_SHARE)];
  const named = best([
    { rating: (anchor ? 1 : 1.5) * rateName(heading, found) },
    ...defined.map((term) => ({ term, rating: DEFINITION_SHARE * rateName(term, found) })),
  ]);
  const quoted = named.rating && text ? prose : best([prose, sample]);
  const start = named.term ? startOfDefinition(text, named.term) : quoted.start;
  const isDefinition = Boolean(named.term);
  // A heading that has the words is the place to start reading.
  const isAtHeading = !isDefinition && (named.rating > 1 || quoted === sample || start < FIRST_SCREEN);
  const rating = named.rating + Math.max(prose.rating, sample.rating);
  return { ...quoted, anchor, heading, prose, start, isDefinition, isAtHeading, rating };
}

/* A text fragment, by which a browser opens a page at the passage's quoted line, or "". */
function textFragment(passages, number, { text, start }) {
  const from = text.lastIndexOf("\n", start) + 1;
  const [words] = /^[^]{20,}?(?=[\s,.，。])|^[^]*/.exec(text.slice(from));
  // The browser goes to the first place in the page that has these words.
  const above = [...passages.slice(0, number).flat(2), passages[number][3], text.slice(0, from)];
  if (above.join("\n").toLowerCase().includes(words.toLowerCase())) return "";
  const [line, next] = words.split("\n").map((part) => encodeURIComponent(part).replaceAll("-", "%2D"));
  return `:~:text=${line}${next ? `,-${next}` : ""}`;
}

/* Prose from further down, if a heading has no text of its own or a title has only a line. */
function betterQuote({ anchor, text, isDefinition }, rest) {
  const texts = rest.map(({ prose }) => prose);
  const full = texts.filter((one) => one.hits.length && one.text.length >= QUOTE_LENGTH);
  if (!anchor && !isDefinition && text.length < QUOTE_LENGTH / 2 && full.length) return best(full);
  return text ? {} : texts.find((one) => one.text);
}

/* The best passage, and by how much the page's words in context raise its score. */
function bestPassage(passages, found) {
  const rated = passages.map((passage) => ratePassage(passage, found));
  const chosen = best(rated);
  const number = rated.indexOf(chosen);
  const place = chosen.anchor + (chosen.isAtHeading ? "" : textFragment(passages, number, chosen));
  return { ...chosen, ...betterQuote(chosen, rated.slice(number)), place, boost: 1 + chosen.rating / 4 };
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
function quote({ text, hits, start, isDefinition }) {
  const lead = isDefinition ? "" : text.slice(Math.max(0, start - 60), start);
  const boundary = start <= 60 ? 0 : (/^[^]*(?:[.!?]\s|[。！？])|^\S*\s/.exec(lead)?.[0].length ?? 0);
  const from = start - lead.length + boundary;
  const rest = text.slice(from, from + QUOTE_LENGTH);
  const isCut = from + rest.length < text.length;
  const to = from + (isCut ? rest.replace(/\s\S{0,20}$/, "") : rest).length;
  return [from ? "… " : "", ...marked(text, hits, from, to), isCut ? " …" : ""];
}
