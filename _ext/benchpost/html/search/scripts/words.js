/* Split text into words as words.py does. These scripts are joined, and share one scope. */
const { root, labels, make, run } = BenchpostSearch;
const cjk = "CJK";
const CJK_RUN = new RegExp(`[${cjk}]+`, "u");
const LETTER = `(?:(?![${cjk}])[\\p{L}\\p{N}\\u0300-\\u036f])`;
const VERSION = `[vV]?\\d+(?:\\.\\d+)+(?!${LETTER}|_)`;
const NAME = new RegExp(`[${cjk}]+|${VERSION}|(?:${LETTER}|_)+(?:-(?:${LETTER}|_)+)*(?:\\+\\+)?`, "gu");
const PART = new RegExp(`[${cjk}]|${LETTER}+`, "gu");

const stemmer = window.Stemmer && new Stemmer();
const stems = new Map();
function stem(word) {
  if (!stems.has(word)) stems.set(word, stemmer?.stemWord(word) ?? word);
  return stems.get(word);
}

const fold = (text) =>
  text
    .replace(/[\uff01-\uff9f]+/g, (wide) => wide.normalize("NFKC"))
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\u00ad\u2060\ufeff\u0300-\u036f]|\bv(?=\d+\.\d)/g, "");

const plainLetters = "PLAIN_LETTERS";
const withoutAccents = (word) =>
  word.replace(/[^\0-\x7f]/gu, (letter) => {
    const base = letter.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
    return plainLetters[base] ?? base;
  });

const isIndexed = (word) => !stopwords.has(word) && !/^\d{5}\d*$/.test(word);

/* The names in a query. One such as "zero-3" has a `whole` as well as its `parts`. */
function parse(query) {
  const names = (fold(query).match(NAME) ?? []).slice(0, 16).map((name) => {
    const all = name.match(PART) ?? [];
    if (CJK_RUN.test(name)) {
      const pairs = all.slice(1).map((next, i) => all[i] + next);
      return { name, parts: pairs.length ? pairs : all };
    }
    return { name, parts: all.filter(isIndexed), whole: all[0] !== name && name.replaceAll("-", "") };
  });
  const wanted = names.filter(({ parts, whole }) => parts.length || whole);
  return { names: wanted, isSentence: wanted.length < names.length };
}

/* Every word that differs by one letter, or by the order of two. */
function* slips(word, alphabet) {
  for (let i = 0; i <= word.length; i++) {
    const [before, after] = [word.slice(0, i), word.slice(i)];
    yield before + after.slice(1);
    yield before + after.slice(1, 2) + after.slice(0, 1) + after.slice(2);
    for (const letter of alphabet) yield* [before + letter + after, before + letter + after.slice(1)];
  }
}
