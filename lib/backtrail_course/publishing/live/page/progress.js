// How far each exercise has got, on its own page and on the map of the chapters.

import { make } from "./dom.js";
import { onChangeElsewhere, Store } from "./storage.js";

/** @typedef {"blank" | "edited" | "waiting" | "failed" | "doubted" | "passed" | "answered"} Standing */

/** @type {Record<Standing, string>} */
export const STANDINGS = {
  blank: "Not started",
  edited: "Not checked yet",
  waiting: "Waiting for",
  failed: "Not right yet",
  doubted: "Check again",
  passed: "Passed",
  answered: "Answered",
};

/**
 * What a check found. It counts only while the cells that it ran are as they were.
 * @typedef {object} Result
 * @property {boolean} passed
 * @property {boolean} [isAnswered] for a question with points, which gets no verdict
 * @property {string[]} uses the keys of those cells
 * @property {Record<string, number>} edits a checksum of each cell that had been edited
 * @property {number} [failedOn] the visible case that it got wrong, on which Watch opens
 * @property {string} [waitsFor] an unwritten function that it called, so that it got no verdict
 */

/** @param {Store} store @returns {Result["edits"]} */
export function editsIn(store) {
  return Object.fromEntries(
    store.keys("work").map((key) => [key, checksum(store.read("work", key) ?? "")]),
  );
}

/** @param {string} text @returns its FNV-1a hash */
function checksum(text) {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x1000193);
  return sum;
}

/** @param {Store} store @param {string} key @param {Result} result */
export function saveResult(store, key, result) {
  store.write("result", key, JSON.stringify({ ...result, uses: [...new Set(result.uses)] }));
}

/** @param {Store} store @param {string} key @returns {Result | null} */
export function resultOf(store, key) {
  const text = store.read("result", key);
  return text?.startsWith("{") ? JSON.parse(text) : null;
}

/**
 * Opens a chapter's store. Earlier books kept a result as a word and the text that was checked.
 * @param {string} chapter
 */
export function openStore(chapter) {
  const store = new Store(chapter);
  const edits = editsIn(store);
  for (const key of store.keys("result")) {
    const [, word, text] = store.read("result", key)?.match(/^(passed|failed) (.*)$/s) ?? [];
    if (text !== (store.read("work", key) ?? "")) continue;
    saveResult(store, key, { passed: word === "passed", uses: [key, ...Object.keys(edits)], edits });
  }
  return store;
}

/** @param {Store} store @param {string} key @returns {Standing} */
export function standingOf(store, key) {
  const result = resultOf(store, key);
  const isUnchanged = (/** @type {string} */ cell) => {
    const work = store.read("work", cell);
    return result?.edits[cell] === (work === null ? undefined : checksum(work));
  };
  const holds = result?.uses.every(isUnchanged);
  if (result?.passed && isUnchanged(key)) return holds ? "passed" : "doubted";
  if (store.read("work", key) === null) return "blank";
  if (holds && result?.isAnswered) return "answered";
  if (holds && result?.waitsFor) return "waiting";
  return holds ? "failed" : "edited";
}

/** @param {Store} store @param {string[]} keys of a chapter's exercises @param {string[]} questions */
export function progressOf(store, keys, questions) {
  const standings = [...keys, ...questions].map((key) => standingOf(store, key));
  const passed = standings.filter((standing) => standing === "passed").length;
  const parts = standings.map((standing) => make("i", { className: `live-${standing}` }));
  const meter = make("span", { className: "live-meter", ariaHidden: "true" }, ...parts);
  const doubted = standings.filter((standing) => standing === "doubted").length;
  const rest = doubted ? `, ${doubted} to check again` : "";
  const answered = standings.filter((standing) => standing === "answered").length;
  const counts = [
    keys.length && `${passed} of ${keys.length} passed${rest}`,
    questions.length && `${answered} of ${questions.length} answered`,
  ];
  return [meter, counts.filter(Boolean).join(", ")];
}

/** @param {HTMLElement} place on a card of the map, naming a chapter and its exercises */
export function showProgress(place) {
  const store = openStore(place.dataset.chapter ?? "");
  const keys = JSON.parse(place.dataset.exercises ?? "[]");
  const questions = JSON.parse(place.dataset.questions ?? "[]");
  const draw = () => place.replaceChildren(...progressOf(store, keys, questions));
  draw();
  onChangeElsewhere(draw);
}
