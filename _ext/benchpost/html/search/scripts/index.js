/* Fetch the parts of the index that a query needs, and score the pages. */
const PLACE_BONUS = [0, 2, 4]; // Text, heading, title. Frequency adds less than 2.
const SHARE = { prefix: 0.5, unaccented: 0.5, cut: 0.6, slip: 0.8, parts: 0.4, joined: 0.5 };
const received = new Map();
let requests = new Map();
let stamp = "";

BenchpostSearch.take = (name, value) => received.set(name, value);

function load(name) {
  if (!requests.has(name)) {
    const path = `_search/${name.split("/").map(encodeURIComponent).join("/")}.js${stamp}`;
    const forget = (error) => (requests.delete(name), Promise.reject(error));
    requests.set(name, run(path).then(() => received.get(name), forget));
  }
  return requests.get(name);
}

async function shardOf(word, index) {
  const hash = [...word].slice(0, 3).reduce((sum, c) => (sum * 131 + c.codePointAt(0)) % 65521, 0);
  const shard = await load(`terms/${hash % index.shards}`);
  if (shard.version !== index.version) throw new Error("The site has changed since the index was fetched");
  return (shard.map ??= new Map(Object.entries(shard.terms)));
}

const rarity = (count, index) => Math.log(1 + index.pages.length / count);

/* Add the pages of one term to `scores`: BM25, and a bonus for a heading or the title. */
function addPostings(scores, postings, share, index) {
  for (const [, page, letter] of postings.matchAll(/(\d+)(\D)/g)) {
    const weight = letter.charCodeAt(0) - 97;
    const count = 2 ** (weight % 8);
    const frequency = (2 * count) / (count + 3 * (0.5 + (0.5 * index.pages[page][3]) / index.meanLength));
    const score = share * (frequency + PLACE_BONUS[weight >> 3]);
    scores.set(+page, Math.max(score, scores.get(+page) ?? 0));
  }
}

/* The commonest terms that are one slip from a word. */
async function corrections(word) {
  const words = await load("words");
  const alphabet = new Set(words.replaceAll(" ", ""));
  const spellings = new Map();
  for (const slip of slips(word, alphabet)) {
    const term = stem(slip);
    if (!spellings.has(term)) spellings.set(term, slip);
  }
  const terms = words.split(" ").filter((term) => term !== stem(word) && spellings.has(term));
  return terms.slice(0, 2).map((term) => [term, spellings.get(term)]);
}

/* The scores of the pages that have a word, and the terms by which they have it. */
async function lookUp(word, index, { isExact, mayCorrect } = {}) {
  const own = stem(word);
  const shard = await shardOf(word, index);
  const ownPostings = (await shardOf(own, index)).get(own);
  const found = { scores: new Map(), terms: new Set(), corrected: [] };
  const add = (term, postings, share) => {
    found.terms.add(term);
    addPostings(found.scores, postings, share, index);
  };
  const plain = stem(withoutAccents(word));
  const plainPostings = plain !== own && (await shardOf(plain, index)).get(plain);
  if (plainPostings) add(plain, plainPostings, SHARE.unaccented);
  const isKnown = ownPostings || plainPostings || shard.has(word);
  const mayBeCut = !isKnown && !/[_.]/.test(word);
  if (ownPostings) add(own, ownPostings, 1);
  for (const [term, postings] of shard) {
    if (term === own) continue;
    // The browser's stemmer may be of another version than the build's.
    if (term === word) add(term, postings, 1);
    else if (isExact || word.length < 3 || /^\d+$/.test(word)) continue;
    else if (term.startsWith(word)) add(term, postings, isKnown ? SHARE.prefix : 1);
    // "optimiza" is the start of a word whose stem is shorter.
    else if (mayBeCut && word.startsWith(term) && term.length >= Math.max(5, word.length - 4))
      add(term, postings, SHARE.cut);
  }
  // A page may have made the same slip.
  const pageCount = found.scores.size;
  if (mayCorrect && /^\D{4,30}$/.test(word) && pageCount <= (isKnown && word.length > 5 ? 1 : 0)) {
    for (const [term, spelling] of await corrections(word)) {
      const postings = (await shardOf(term, index)).get(term) ?? "";
      if (postings.match(/\D/g)?.length <= 4 * pageCount) continue;
      add(term, postings, SHARE.slip);
      found.corrected.push(spelling);
    }
  }
  const weight = rarity(found.scores.size, index);
  found.scores.forEach((score, page) => found.scores.set(page, score * weight));
  return found;
}

/* A page has a name if it has the whole, or else every part. */
async function lookUpName({ parts, whole }, index) {
  const entire = whole && (await lookUp(whole, index, { isExact: !/[_.]/.test(whole) }));
  const mayCorrect = !entire?.scores?.size;
  const found = await Promise.all(parts.map((part) => lookUp(part, index, { mayCorrect })));
  const scores = new Map(entire?.scores);
  const share = scores.size ? SHARE.parts / parts.length : 1 / Math.sqrt(parts.length);
  // Parts alone do not make "zero++", "train_batch_size" or "4.7.2", where some page has the real thing.
  const needsWhole = scores.size && /[_+]|\..*\./.test(whole);
  for (const page of needsWhole ? [] : (found[0]?.scores.keys() ?? [])) {
    const sum = found.reduce((total, part) => total + part.scores.get(page), 0);
    if (sum) scores.set(page, (scores.get(page) ?? 0) + share * sum);
  }
  const terms = [...(entire?.terms ?? []), ...(needsWhole ? [] : found.flatMap((f) => [...f.terms]))];
  return { scores, terms: new Set(terms), corrected: found.flatMap((part) => part.corrected) };
}

/* That of the page being read, unless it is the site's and the browser asks for another. */
function readersLanguage(index) {
  const [here, ...asked] = [document.documentElement.lang, ...navigator.languages].map(
    (tag) => tag.toLowerCase().split(/[-_]/)[0],
  );
  const hasPages = (language) => index.pages.some((page) => page[4] === language);
  return (here === index.language && asked.find(hasPages)) || here;
}

async function rank(query) {
  const index = await load("index");
  index.meanLength ??= index.pages.reduce((sum, page) => sum + page[3], 1) / index.pages.length;
  const { names, isSentence } = parse(query);
  const found = await Promise.all(names.map((name) => lookUpName(name, index)));
  const joined = await Promise.all(
    names.slice(1).map(({ name }, i) => lookUp(names[i].name + name, index, { isExact: true })),
  );
  const language = readersLanguage(index);
  const results = index.pages.map(([name, url, title, , own], page) => {
    const scores = found.map(({ scores }) => scores.get(page) ?? 0);
    const bonus = joined.reduce((sum, { scores }) => sum + SHARE.joined * (scores.get(page) ?? 0), 0);
    const closeness = own === language ? 1 : own === index.language ? 0.7 : 0.5;
    const score = scores.reduce((sum, one) => sum + one, bonus) * closeness;
    return { name, url, title, language: own, score, missing: scores.filter((one) => !one).length };
  });
  // A question has words that its answer need not.
  const mayMiss = isSentence ? Math.floor(names.length / 3) : 0;
  const pages = results.filter(({ score, missing }) => score && missing <= mayMiss);
  pages.forEach((page) => (page.score /= 1 + page.missing));
  return { pages: pages.sort((a, b) => b.score - a.score), found };
}

/* After a new version of the site is published, the browser's cache may hold parts of the old. */
async function search(query) {
  try {
    return await rank(query);
  } catch {
    [requests, stamp] = [new Map(), `?t=${Date.now()}`];
    return rank(query);
  }
}
