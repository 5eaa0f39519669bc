// The data that passes between the build, the page and the worker. This file holds only types.

/**
 * What page_data.py puts on a page.
 * @typedef {object} Chapter
 * @property {string} id the same in every build of the site
 * @property {string} file the name under which the notebook is downloaded
 * @property {Notebook} notebook the release
 * @property {CellPlan[]} cells those that can be run or written in
 * @property {string} worker the address of the worker's script
 * @property {Runtime} runtime
 */

/**
 * @typedef {object} Runtime
 * @property {string} pyodide the address of its folder
 * @property {string} kit the address of a zip for site-packages
 * @property {string} files that of a zip of the assignment's other files, or ""
 */

/**
 * @typedef {object} CellPlan
 * @property {number} index its place in the notebook
 * @property {string} key the same in every build of the site
 * @property {"lesson" | "answer" | "test" | "writing"} role
 * @property {boolean} editable
 * @property {string} [label] what stands for its source on the page
 * @property {{index: number, blank: AnswerForm}} [question] with points: the cell that asks it
 * @property {string} [tests] the key of the answer that it tests
 * @property {boolean} [isCheck] whether it is just a call of `check`, and so not on the page
 * @property {Needs | null} needs those of a lesson's cell
 */

/**
 * What cell_needs.py has found. Cells go by their index.
 * @typedef {object} Needs
 * @property {number[]} cells all that it relies on
 * @property {Record<number, string[]>} answers the exercises among them, with the names it uses
 * @property {boolean} is_solved whether the build ran it with a solution for each
 */

/**
 * @typedef {object} NotebookCell
 * @property {string} cell_type
 * @property {string | string[]} source
 * @property {string} [id]
 * @property {{nbgrader?: {grade_id?: string, solution?: boolean}}} [metadata]
 */

/** @typedef {{cells: NotebookCell[], metadata?: {backtrail?: {chapter?: string}}}} Notebook */
/** @typedef {{key: string, source: string}} Code */
/** @typedef {{summary: string}} AnswerForm and the rest of what the kit's `form_data` gives */
/** @typedef {{name: string, labels: string[], slides: boolean}} Control */
/** @typedef {{controls: Control[], picked: number[]}} Choices */
/** @typedef {Choices & {frozen?: string}} BuiltChoices with the address of what they show */

/**
 * A plot, as the kit's `Chart.data` gives it.
 * @typedef {object} Chart
 * @property {"lines" | "bars"} kind
 * @property {string} title
 * @property {string} x what that axis shows
 * @property {string} y
 * @property {boolean} log whether y has a log scale
 * @property {string[]} names each x, as text
 * @property {number[] | null} places each x, in rising order; null if they are evenly spaced
 * @property {Series[]} series
 * @property {string} description for a reader who cannot see it
 */

/** @typedef {{label: string, ys: (number | null)[], figures: string[]}} Series one y for each x */

/**
 * Run a cell, run it as a test, play the answer in it, or read it as a question's answer.
 * @typedef {object} Request
 * @property {"run" | "test" | "watch" | "read"} action
 * @property {Code[]} earlier the page's code above it, less the tests
 * @property {Code} cell
 * @property {Code[]} later the code below it, on which a checked answer may rely
 * @property {string} [id] for "read": a student's id, to put in the answer
 * @property {number[][]} picks for each set of dropdowns and sliders; none for the defaults
 * @property {number} [failedOn] for "watch": the visible case that the last check got wrong
 */

/**
 * What session/outputs.py sends during a request.
 * @typedef {{kind: "printed" | "value" | "remark" | "notice", text: string}
 *   | {kind: "html", html: string}
 *   | {kind: "chart", chart: Chart}
 *   | {kind: "report", html: string, status: string, mark: [string, number] | null, waitsFor?: string}
 *   | {kind: "error", text: string, lines: string[], mark: [string, number] | null}
 *   | {kind: "player", show: object, invitation?: string}
 *   | {kind: "choices"} & Choices
 *   | {kind: "checked", failedOn: number | null}
 *   | {kind: "scored"}
 *   | {kind: "form", form: AnswerForm}
 *   | {kind: "trouble", key: string, text: string}
 *   | {kind: "at", key: string}} Output
 */

/**
 * @typedef {Output
 *   | {kind: "done", ok: boolean}
 *   | {kind: "failed", cause: "start" | "eval" | "overflow" | "other", text: string}} Reply
 */

export {};
