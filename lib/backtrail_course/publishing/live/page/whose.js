// The lines under a lesson's cell that say whose result it shows: the book's, or the reader's.

import { make } from "./dom.js";

/**
 * @typedef {{names: string, isDone: boolean, isBlank: boolean, goTo: () => void}} Needed
 * @typedef {object} Standing
 * @property {Needed[]} answers those that the cell needs
 * @property {boolean} isSolved whether the book's result comes from finished answers
 * @property {boolean} isAltered whether the reader has changed the lesson's code
 * @property {{isResult: boolean, isCurrent: boolean, isVouchedFor: boolean} | null} own their run
 * @property {boolean} canCompare
 * @property {boolean} isCompared
 * @property {() => void} compare
 */

/** @param {Standing} standing @returns {(Node | string)[]} */
export function bookCaption({ answers, isSolved, isAltered, own }) {
  const unaltered = isAltered ? " It is for the lesson's code as it was before your edit." : "";
  if (!isSolved) {
    return !answers.length && (own || isAltered) ? [make("b", {}, "The book's result."), unaltered] : [];
  }
  const opening = [make("b", {}, "The book's result,"), ` from its own finished ${answers.length > 1 ? "answers" : "answer"}.${unaltered}`];
  const missing = answers.filter(({ isDone }) => !isDone);
  if (own) return opening;
  if (!missing.length) return [...opening, " Press Run to see yours."];
  return [...opening, " To see yours, get ", ...listed(missing), " to pass."];
}

/** @param {Standing} standing @returns {(Node | string)[]} */
export function ownCaption({ answers, own, canCompare, isCompared, compare }) {
  if (!own || !answers.length) return [];
  const blank = answers.filter(({ isBlank }) => isBlank);
  if (blank.length && own.isCurrent) {
    return ["This cell uses ", ...listed(blank), ", which you have yet to write."];
  }
  const missing = answers.filter(({ isDone }) => !isDone);
  const words = [make("b", {}, own.isResult ? "Your result," : "Your run,")];
  const rest = !own.isCurrent
    ? [" from before your last edit."]
    : own.isVouchedFor && !missing.length
      ? [" from your ", ...listed(answers), "."]
      : [" from your ", ...listed(missing), `, which ${missing.length > 1 ? "have" : "has"} not passed yet.`];
  const toggle = link(compare, isCompared ? "Hide the book's" : "Compare with the book's");
  return [...words, ...rest, ...(canCompare ? [" ", toggle] : [])];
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
