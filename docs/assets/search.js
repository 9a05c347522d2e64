// Answers the theme's search box, in a worker, from the entries of docs/_build/search_index.py.
// The theme's own takes each word for a prefix and any one word for a match, so it cannot tell Loto 6 from Loto 7.

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3]; // the theme's messages
const FIELDS = { title: 10, also: 10, answer: 10, figures: 8, subtitle: 7, under: 4, text: 2, code: 1 };
const NAMES = ["title", "also", "answer"];
// An example is a section with a result in view.
const KINDS = { working: 1.4, example: 1.4, page: 1.4, table: 1.1, section: 1, api: 1, reference: 0.5 };
const LIKENESS = { same: 1, stem: 0.8, start: 0.4, misspelt: 0.4 };
const EXCERPT = 200;
// A fraction or a decimal is one word, and royal_flush is two.
const WORD = /(?:[\p{L}\p{N}]|(?<=\d)[./](?=\d)|(?<=\d),(?=\d{3}(?!\d))|(?<=\p{L})['’&](?=\p{L}))+/gu;
const SLIGHT = new Set(
  `a an and are at by calculate calculator can chance do does find for formula from get how i in is it my odds of on or
  probability problem the to what with`.split(/\s+/),
);

const plain = (word) => word.toLowerCase().normalize("NFD").replace(/['’]s$|[,'’\p{M}]/gu, "");
const wordsOf = (text) => (text.match(WORD) ?? []).map(plain);
const escaped = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// Enough that marks meets marking, lotteries meets lottery, and colour meets color.
function stem(word) {
  if (/\d/.test(word)) return word;
  const singular = word.replace(/(?<=..)ies$/, "y").replace(/(?<=..[^s])s$/, "");
  return singular.replace(/(?<=...)(ing|ed|e)$/, "").replace(/(?<=..)our/, "or").replace(/(?<=...)iz/, "is");
}

// One letter is missing, extra, wrong or out of turn.
function isMisspelt(asked, word) {
  const shortened = (text) => [text, ...[...text].map((_, place) => text.slice(0, place) + text.slice(place + 1))];
  return asked[0] === word[0] && shortened(asked).some((text) => shortened(word).includes(text));
}

let entries = [];
let stems = new Map(); // of every word in the manual

function prepare(docs) {
  entries = docs.map((entry) => {
    const lines = Object.keys(FIELDS).map((field) => [field, [entry[field] ?? []].flat().map(wordsOf)]);
    const words = new Set(lines.flatMap(([, words]) => words.flat()));
    return { ...entry, page: entry.location.split("#")[0], lines, words };
  });
  stems = new Map([...new Set(entries.flatMap(({ words }) => [...words]))].map((word) => [word, stem(word)]));
}

// A word of the query, with how like it each word of the manual is.
function term(asked) {
  const [likes, root] = [new Map(), stem(asked)];
  for (const [word, its] of stems) {
    if (its === root) likes.set(word, word === asked ? LIKENESS.same : LIKENESS.stem);
    else if (asked.length > 2 && word.startsWith(asked)) likes.set(word, LIKENESS.start);
  }
  if (!likes.size && /^\p{L}{5,30}$/u.test(asked)) {
    for (const word of stems.keys()) if (isMisspelt(asked, word)) likes.set(word, LIKENESS.misspelt);
  }
  return { asked, likes };
}

// Words count most in a name, side by side as they were typed, and where they are most of that name.
function judge(entry, terms, needed) {
  const best = new Map(terms.map((term) => [term, 0]));
  let [phrase, share, mentions] = [0, 0, 0];
  for (const [field, lines] of entry.lines) {
    for (const words of lines) {
      const like = (term, place) => term.likes.get(words[place]) ?? 0;
      let matched = 0;
      words.forEach((word, place) => {
        for (const term of terms) best.set(term, Math.max(best.get(term), FIELDS[field] * like(term, place)));
        const together = Math.min(...terms.map((term, offset) => like(term, place + offset)));
        phrase = Math.max(phrase, FIELDS[field] * together);
        mentions += together;
        if (!SLIGHT.has(word)) matched += Math.max(...terms.map((term) => like(term, place)));
      });
      const length = field === "answer" ? terms.length : words.filter((word) => !SLIGHT.has(word)).length;
      if (NAMES.includes(field)) share = Math.max(share, Math.min(1, matched / (length || 1)));
    }
  }
  const found = needed.filter((term) => best.get(term));
  const each = found.reduce((sum, term) => sum + best.get(term), 0) / needed.length;
  const score = KINDS[entry.kind] * (each + phrase + FIELDS.title * share + Math.min(mentions, 5) / 5);
  return { entry, found, score };
}

function marked(text, terms) {
  const isHit = (word) => terms.some((term) => term.likes.has(plain(word)));
  const parts = text.split(new RegExp(`(${WORD.source})`, "u"));
  return parts.map((part, place) => (place % 2 && isHit(part) ? `<mark>${escaped(part)}</mark>` : escaped(part))).join("");
}

// The line that has most of the words, cut between words near the first of them.
function excerpt(entry, terms) {
  const hits = (line) => terms.filter((term) => wordsOf(line).some((word) => term.likes.has(word))).length;
  const prose = [entry.subtitle ?? [], entry.text].flat();
  const isTold = hits(`${entry.title} ${entry.also} ${entry.answer ?? ""} ${entry.under}`) === terms.length;
  const lines = isTold && prose.length ? prose : [...prose, ...entry.code];
  const line = lines.reduce((best, line) => (hits(line) > hits(best) ? line : best), lines[0] ?? "");
  const pieces = line.split(" ");
  const start = line.length > EXCERPT ? Math.max(0, pieces.findIndex(hits) - 8) : 0;
  let end = start;
  while (end < pieces.length && pieces.slice(start, end).join(" ").length < EXCERPT) end += 1;
  const text = marked((start ? "… " : "") + pieces.slice(start, end).join(" ") + (end < pieces.length ? " …" : ""), terms);
  const answer = entry.answer ? `<p>Answer: ${marked(entry.answer, terms)}</p>` : "";
  return (prose.includes(line) || !line ? `<p>${text}</p>` : `<p><code>${text}</code></p>`) + answer;
}

// The theme lists a page's name and then its hits. The name leads to the best of them, not to the top of the page.
function listing(hits, needed) {
  const items = hits.map(({ entry, found, rank }) => ({
    location: entry.location,
    title: marked(entry.title, needed),
    text: excerpt(entry, needed),
    score: rank,
    terms: Object.fromEntries(needed.map((term) => [term.asked, found.includes(term)])),
  }));
  const { page, location } = hits[0].entry;
  const sections = items.filter((item) => item.location !== page);
  if (location === page) return [items[0], ...sections];
  const { title } = entries.find((entry) => entry.location === page);
  return [...sections, { location, title: marked(title, needed), text: "", score: 0, terms: {} }];
}

function search(query) {
  const terms = wordsOf(query).slice(0, 12).map(term);
  const telling = terms.filter(({ asked }) => !SLIGHT.has(asked));
  const needed = telling.length ? telling : terms;
  if (!needed.length) return [];
  const sought = needed.flatMap(({ likes }) => [...likes.keys()]);
  const likely = entries.filter(({ words }) => sought.some((word) => words.has(word)));
  const judged = likely.map((entry) => judge(entry, terms, needed));
  const most = Math.max(1, ...judged.map(({ found }) => found.length));
  const isApi = ({ entry }) => entry.kind === "api";
  const hits = judged.filter(({ found }) => found.length === most);
  hits.sort((one, other) => isApi(one) - isApi(other) || other.score - one.score);
  const pages = new Map();
  hits.forEach((hit, place) => {
    const group = `${isApi(hit)} ${hit.entry.page}`;
    pages.set(group, [...(pages.get(group) ?? []), { ...hit, rank: hits.length - place }]);
  });
  return [...pages.values()].map((hits) => listing(hits, needed));
}

addEventListener("message", ({ data: { type, data } }) => {
  if (type === SETUP) {
    prepare(data.docs);
    postMessage({ type: READY });
  } else if (type === QUERY) {
    postMessage({ type: RESULT, data: { items: search(data) } });
  }
});
