// The student's work as a notebook file, and back.

/** @import { Chapter, Notebook, NotebookCell } from "../protocol.js" */
/** @import { Work } from "./work.js" */
import { sourceOf } from "./work.js";

const MOST_BYTES = 100 << 20;
const MOST_CHARACTERS = 1_000_000; // of one cell

/** A file that cannot be loaded. Its message is for the reader. */
export class Unloadable extends Error {}

/** @param {Chapter} chapter @param {Work[]} works @returns the release, with the work in it */
export function notebookText(chapter, works) {
  const notebook = structuredClone(chapter.notebook);
  for (const { plan, own } of works) {
    if (own !== null) notebook.cells[plan.index].source = linesOf(own);
  }
  return `${JSON.stringify(notebook, null, 1)}\n`;
}

/** @param {string} text Half of a surrogate pair is replaced, since Jupyter could not save it. */
const linesOf = (text) => text.replace(/\p{Surrogate}/gu, "\ufffd").match(/[^\n]*\n|[^\n]+/g) ?? [];

/** @param {NotebookCell} cell */
const gradeId = (cell) => cell.metadata?.nbgrader?.grade_id;

/** For comparing: no-break spaces from a web page are nobody's work. @param {string} text */
const plainly = (text) => text.replace(/[\u00a0\u202f]/g, " ");

/** @param {File} file @returns {Promise<Notebook>} */
async function read(file) {
  if (file.size > MOST_BYTES) throw new Unloadable(`It is larger than ${MOST_BYTES >> 20} MB.`);
  /** @type {Notebook} */
  let notebook;
  let longest = 0;
  try {
    notebook = JSON.parse(await file.text());
    for (const cell of notebook.cells) longest = Math.max(longest, sourceOf(cell).length);
  } catch {
    throw new Unloadable("It is cut short or damaged, or is not a notebook.");
  }
  if (longest > MOST_CHARACTERS)
    throw new Unloadable("One of its cells is over a million characters long.");
  return notebook;
}

/**
 * Returns the file's work for each cell where it has any, and its code that has no cell here.
 * @param {File} file @param {Chapter} chapter @param {Work[]} works
 */
export async function workIn(file, chapter, works) {
  const notebook = await read(file);
  const [theirs, ours] = [notebook, chapter.notebook].map(
    (each) => each.metadata?.backtrail?.chapter,
  );
  if (theirs && ours && theirs !== ours) {
    throw new Unloadable(`It is the notebook of ${theirs}, and this page is ${ours}.`);
  }
  /** @type {Map<Work, string>} */
  const found = new Map();
  const placed = new Set();
  let hasAnswerCell = false;
  for (const work of works.filter(({ plan }) => plan.editable)) {
    const [name, id] = [gradeId(work.released), work.released.id];
    // The answer to a question with points names it, and may be in a cell that was made anew.
    const call = work.plan.question && work.blank.split("\n")[0];
    const copies = notebook.cells.filter(
      (cell) =>
        (name ? gradeId(cell) === name : id && cell.id === id) ||
        (call && sourceOf(cell).includes(call)),
    );
    hasAnswerCell ||= copies.length > 0 && work.plan.role !== "lesson";
    // A pasted copy of an answer cell carries the same name, and the last one run is what counts.
    const cell = copies.findLast((each) => plainly(sourceOf(each)) !== plainly(work.blank));
    if (cell) found.set(work, sourceOf(cell));
    placed.add(cell);
  }
  if (!hasAnswerCell && !found.size)
    throw new Unloadable("It has none of this page's answer cells.");
  const textOf = (/** @type {NotebookCell} */ cell) => plainly(sourceOf(cell)).trim();
  const released = new Set(["", ...chapter.notebook.cells.map(textOf)]);
  const others = notebook.cells.filter((cell) => cell.cell_type === "code" && !placed.has(cell));
  const leftOut = others.map(textOf).filter((text) => !released.has(text));
  return { found, leftOut };
}
