// The lines under a lesson's cell that say whose result it shows: the book's, or the reader's.

import { make } from "./dom.js";

/**
 * @typedef {{names: string, isDone: boolean, isBlank: boolean, goTo: () => void}} Needed
 * @typedef {{isResult: boolean, isError: boolean, isCurrent: boolean}} Run
 * @typedef {object} Standing
 * @property {Needed[]} answers those that the cell needs
 * @property {boolean} isSolved whether the book's result comes from finished answers
 * @property {boolean} isAltered whether the reader has changed the lesson's code
 * @property {Run | null} own
 * @property {boolean} canCompare
 * @property {boolean} isCompared
 * @property {() => void} compare
 */

/** @param {Standing} standing @returns {(Node | string)[]} */
export function bookCaption({ answers, isSolved, isAltered, own }) {
  const title = make("b", {}, "The book's result");
  if (answers.length ? !isSolved : !(own || isAltered)) return [];
  if (isAltered) return [title, ", from before your edit to the lesson's code."];
  if (!isSolved) return [title];
  const opening = [title, `, from its own finished answer${answers.length > 1 ? "s" : ""}.`];
  const missing = answers.filter(({ isDone }) => !isDone);
  if (own?.isResult || (own && !missing.length)) return opening;
  if (!missing.length) return [...opening, " Press Run to see yours."];
  return [...opening, " To see yours, get ", ...listed(missing), " to pass."];
}

/** @param {Standing} standing @returns {(Node | string)[]} */
export function ownCaption(standing) {
  const { answers, own, canCompare, isCompared, compare } = standing;
  if (!own || !answers.length) return [];
  const title = make("b", {}, own.isResult && own.isCurrent ? "Your result" : "Your run");
  const toggle = link(compare, isCompared ? "Hide the book's" : "Compare with the book's");
  return [title, ...origin(standing, own), ...(canCompare ? [" ", toggle] : [])];
}

/** @param {Standing} standing @param {Run} own @returns {(Node | string)[]} */
function origin({ answers, isAltered }, { isCurrent, isError }) {
  if (!isCurrent) return [", from before your last edit."];
  // The edited code may use other functions than those that the build found.
  if (isAltered) return [", with your edit to the lesson's code."];
  const blank = answers.filter(({ isBlank }) => isBlank);
  // The kit names a starter that is reached. An error, such as a NameError, may not.
  if (blank.length) return isError ? [". You have yet to write ", ...listed(blank), "."] : [];
  const missing = answers.filter(({ isDone }) => !isDone);
  if (!missing.length) return [", from your ", ...listed(answers), "."];
  const verb = missing.length > 1 ? "have" : "has";
  return [", from your ", ...listed(missing), `, which ${verb} not passed yet.`];
}

/** @param {Needed[]} answers @returns their names, each of which leads to its exercise */
function listed(answers) {
  return answers.flatMap(({ names, goTo }, at) => [
    at === 0 ? "" : at < answers.length - 1 ? ", " : " and ",
    link(goTo, make("code", {}, names)),
  ]);
}

/** @param {() => void} onclick @param {Node | string} label */
const link = (onclick, label) => make("button", { type: "button", onclick }, label);
