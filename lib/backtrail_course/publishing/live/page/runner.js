// Runs cells one at a time, in the order in which they were asked for.

/** @import { Output, Request } from "../protocol.js" */
/** @import { CodeCell } from "./code_cell.js" */
/** @import { Outputs } from "./outputs.js" */
/** @import { Python } from "./python.js" */
import { button, make } from "./dom.js";
import { Interrupted } from "./python.js";

/**
 * @typedef {object} Job
 * @property {CodeCell} cell whose button was pressed
 * @property {Outputs} outputs
 * @property {(ask: Ask) => Promise<boolean>} work resolves to whether all went well
 * @property {boolean} [isUnasked] whether it gives way to what the reader asks for
 */
/** @typedef {(request: Request, see?: (output: Output) => void) => Promise<boolean>} Ask */

export class Runner {
  /** @type {Job[]} the first is under way */
  #jobs = [];
  #python;
  #cells;

  /** @param {Python} python @param {CodeCell[]} cells all of the page's, in order */
  constructor(python, cells) {
    this.#python = python;
    this.#cells = cells;
  }

  warmUp() {
    this.#python.start();
  }

  /**
   * @param {Request["action"]} action @param {CodeCell} cell @param {number[][]} picks
   * @returns {Request} with the page's code as it stands now
   */
  request(action, cell, picks) {
    const code = (/** @type {CodeCell[]} */ cells) =>
      cells.filter((each) => each.plan.role !== "test").map((each) => each.code);
    const at = this.#cells.indexOf(cell);
    const [earlier, later] = [code(this.#cells.slice(0, at)), code(this.#cells.slice(at + 1))];
    return { action, earlier, cell: cell.code, later, picks };
  }

  /** @param {Job} job It takes the place of one that is still waiting to fill the same outputs. */
  add(job) {
    this.#jobs = this.#jobs.filter((each, at) => at === 0 || each.outputs !== job.outputs);
    const unasked = this.#jobs.findIndex((each, at) => at > 0 && each.isUnasked);
    this.#jobs.splice(unasked < 0 || job.isUnasked ? this.#jobs.length : unasked, 0, job);
    if (this.#jobs.length === 1) this.#workThrough();
    else if (this.#jobs[0].cell !== job.cell) job.cell.setBusy("Waiting for another cell…");
  }

  renewAll(isThorough = false) {
    for (const cell of this.#cells) cell.renew(isThorough);
  }

  /** @param {CodeCell} cell whose code has been replaced, so that a run under way is of no use */
  abandon(cell) {
    if (this.#jobs[0]?.cell === cell) this.#python.stop();
  }

  stop() {
    for (const job of this.#jobs.splice(1)) job.cell.setBusy("");
    this.#python.stop();
  }

  async #workThrough() {
    while (this.#jobs.length) {
      const [job] = this.#jobs;
      try {
        await this.#carryOut(job);
      } finally {
        this.#jobs.shift();
        job.cell.setBusy("");
      }
    }
  }

  /** @param {Job} job */
  async #carryOut({ cell, outputs, work }) {
    /** @type {{at?: CodeCell}} the earlier cell that is being run, if any */
    const progress = {};
    const told = new Set();
    /** @param {Output} output @param {Request} request */
    const show = (output, request) => {
      if (output.kind === "at") {
        progress.at = this.#find(output.key);
        cell.setBusy(progress.at ? "Running the other cells…" : "Running…");
      } else if (output.kind === "trouble") {
        const above = this.#find(output.key);
        if (!above?.isEdited || told.has(above)) return;
        told.add(above);
        outputs.add(pointer(above, `In ${above.name}, ${output.text}.`));
      } else if (output.kind === "scored") {
        this.renewAll(true); // so that the meter agrees with the table
      } else if (output.kind !== "checked") {
        outputs.show(output);
        if ("mark" in output && output.mark) this.#mark(output.mark, request, cell, outputs);
      }
    };
    cell.setBusy(this.#python.isReady ? "Running…" : "Starting Python…");
    outputs.begin();
    try {
      const ok = await work((request, see) =>
        this.#python.ask(request, (output) => (show(output, request), see?.(output))),
      );
      outputs.finish(!ok);
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      outputs.show({ kind: "notice", text: error.message });
      if (progress.at) outputs.add(pointer(progress.at, `It was running ${progress.at.name}.`));
      outputs.finish(true);
    }
  }

  /** Takes away the marks that earlier runs left. */
  unmark() {
    for (const cell of this.#cells) cell.editor?.mark(null);
  }

  /** @param {[string, number]} mark @param {Request} request @param {CodeCell} asking @param {Outputs} outputs */
  #mark([key, line], request, asking, outputs) {
    const cell = this.#find(key);
    const run = [...request.earlier, request.cell, ...request.later].find((c) => c.key === key);
    if (!cell?.editor || run?.source !== cell.editor.text) return; // it has been edited since
    cell.editor.mark(line);
    if (cell !== asking) outputs.add(pointer(cell, `That is line ${line} of ${cell.name}.`, line));
  }

  /** @param {string} key */
  #find(key) {
    return this.#cells.find((cell) => cell.plan.key === key);
  }
}

/** @param {CodeCell} cell @param {string} text @param {number} [line] */
function pointer(cell, text, line) {
  const go = button("Go there", () => cell.editor?.goTo(line), "live-quiet");
  return make("p", { className: "live-pointer" }, text, go);
}
