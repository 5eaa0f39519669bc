// Searches the sections that sections.py wrote. Sphinx's own search finds only whole pages, drops
// the 3 of "AC-3", and fetches each page, which a book opened from disk may not do.
"use strict";
{
  /**
   * @typedef {object} Section
   * @property {string} url
   * @property {string} page
   * @property {string} heading
   * @property {string} text
   * @property {string[]} bold
   * @property {Record<string, {url: string, text: string}>} explains each term's own paragraph
   */
  /** @type {{SECTIONS: Section[], Stemmer: new () => {stemWord(word: string): string}}} */
  const { SECTIONS, Stemmer } = /** @type {any} */ (globalThis);
  const WORD = /\p{L}+|\p{N}+/gu; // so "ac3" is "AC-3", and "solve_nonogram" has "nonogram"
  const MOST_RESULTS = 40;
  const stemmer = new Stemmer();

  /**
   * Return one form for a word's American and British spellings. It need not be either.
   * The stemmer sees to "labelled" and "labeled".
   * @param {string} word
   */
  const respelt = (word) =>
    word
      .toLowerCase()
      .replace(/([iy])z/, "$1s") // memoize, analyze
      .replace(/(..)our/, "$1or") // colour, but not four
      .replace(/(..[bt])re([sd]?)$/, (_, start, end) => `${start}er${end === "d" ? "ed" : end}`) // centre
      .replace(/(..(?:en|ti))s(e[sd]?|ing)$/, "$1c$2") // defense, practise
      .replace(/ogue(s?)$/, "og$1")
      .replace(/^gray/, "grey");

  /** @type {<T>(work: (text: string) => T) => (text: string) => T} */
  const remembered = (work, known = new Map()) =>
    (text) => known.get(text) ?? known.set(text, work(text)).get(text);
  // Stemming is slow, and words repeat.
  const stem = remembered((word) => stemmer.stemWord(respelt(word)));
  const stems = remembered((text) => (text.match(WORD) ?? []).map(stem));
  /** @param {string} text */
  const spelling = (text) => (text.match(WORD) ?? []).map(respelt).join();

  /**
   * Return how many times the text has the wanted stems in a row.
   * @param {string} text @param {string[]} wanted
   */
  const phrasesIn = (text, wanted) =>
    stems(text).filter((_, at, all) => wanted.every((word, n) => all[at + n] === word)).length;

  /**
   * Return 2 if the query is the term, 1 if it has the same stems, as "complete" and "completion"
   * have, and else 0.
   * @param {string} term @param {string} query
   */
  const likeness = (term, query) =>
    stems(term).join() === stems(query).join() ? 1 + Number(spelling(term) === spelling(query)) : 0;

  /**
   * Return the section with its points: 0 if it lacks a word, and most if it defines the query.
   * It then stands for the paragraph that does so.
   * @param {Section} section @param {string} query
   */
  const scored = (section, query) => {
    const { url, heading, text, bold, explains } = section;
    const [term] = Object.keys(explains).sort((a, b) => likeness(b, query) - likeness(a, query));
    const closeness = term ? likeness(term, query) : 0;
    if (closeness) return { ...section, ...explains[term], points: 1000 + closeness };
    const [wanted, words] = [stems(query), [...stems(heading), ...stems(text)]];
    /** @param {string} word */
    const has = (word) => words.some((w) => w === word || (word.length > 2 && w.startsWith(word)));
    if (!wanted.every(has)) return { ...section, points: 0 };
    const inHeading = phrasesIn(heading, wanted);
    const inBold = Number(bold.some((name) => phrasesIn(name, wanted)));
    const points = url.startsWith("glossary.html")
      ? 300 * likeness(heading, query) + inHeading
      : 50 * inHeading + 20 * inBold + Math.min(15, phrasesIn(text, wanted));
    return { ...section, points: 1 + points };
  };

  /** @param {string} query @returns what matches it, best first */
  const search = (query) =>
    (stems(query).length ? SECTIONS : [])
      .map((section) => scored(section, query))
      .filter(({ points }) => points)
      .sort((a, b) => b.points - a.points);
  Object.assign(globalThis, { searchBook: search });

  const query = new URLSearchParams(location.search).get("q") ?? "";

  /**
   * Return the words around the query, or around the first of its words.
   * @param {string} text
   */
  const excerpt = (text) => {
    const [words, stemmed, wanted] = [[...text.matchAll(WORD)], stems(text), stems(query)];
    const whole = stemmed.findIndex((_, at) => wanted.every((w, n) => stemmed[at + n] === w));
    const at = whole >= 0 ? whole : stemmed.findIndex((word) => word.startsWith(wanted[0]));
    const [from, to] = [at > 10 ? words[at - 10].index : 0, words[at + 26]?.index];
    return `${from ? "… " : ""}${text.slice(from, to)}${to ? "…" : ""}`;
  };

  /** @param {Section} section */
  const result = ({ url, page, heading, text }) => {
    const item = document.createElement("li");
    item.append(
      Object.assign(document.createElement("a"), { href: url, textContent: heading }),
      Object.assign(document.createElement("p"), { className: "page-name", textContent: page }),
      Object.assign(document.createElement("p"), { textContent: excerpt(text) }),
    );
    return item;
  };

  const found = search(query);
  const shown = found.slice(0, MOST_RESULTS).map(result);
  const total = `${found.length || "No"} ${found.length === 1 ? "result" : "results"}`;
  const cut = found.length > shown.length ? ` These are the best ${shown.length}.` : "";
  document.querySelector("#search-results ul")?.append(...shown);
  document
    .querySelector("#search-results [role=status]")
    ?.append(query ? `${total} for “${query}”.${cut}` : "Type a word in the search box.");
  document.querySelector("input[name=q]")?.setAttribute("value", query);
}
