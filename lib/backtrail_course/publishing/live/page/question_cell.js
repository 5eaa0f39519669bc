// The answer cell of a question with points. It is the `place` of the kit's player/exam/form.js.

/** @import { Ask, Runner } from "./runner.js" */
/** @import { Store } from "./storage.js" */
/** @import { Work } from "./work.js" */
/** @import { AnswerForm } from "../protocol.js" */
import { CodeCell } from "./code_cell.js";
import { editsIn, saveResult } from "./progress.js";

const TAG = "backtrail-exam";

export class QuestionCell extends CodeCell {
  /** @type {QuestionCell[]} */
  static #all = [];
  #store;
  #summary = "";
  #place = Object.assign(new EventTarget(), {
    status: "This fills in the answer cell below. To hand it in, download your notebook.",
    waiting: "Reading your answer… This waits for Python to start, and for any cell that is running.",
    sources: () => [this.work.text],
    neighbours: () => QuestionCell.#all.map((cell) => cell.work.text),
    write: (/** @type {unknown} */ _, /** @type {string} */ text) => this.work.replace(text),
    ask: this.#read.bind(this),
  });

  /** @param {Work} work @param {Runner} runner @param {Store} store */
  constructor(work, runner, store) {
    super(work, runner);
    this.#store = store;
    QuestionCell.#all.push(this);
  }

  /** @param {Element} element */
  mount(element) {
    super.mount(element);
    const form = document.createElement(TAG);
    form.dataset.link = this.plan.key;
    form.addEventListener("focusin", () => this.runner.warmUp());
    document.querySelector(`.tag_live-${this.plan.question?.index}`)?.remove();
    element.before(form);
    customElements
      .whenDefined(TAG)
      .then((kind) => Reflect.get(kind, "offer").call(kind, this.plan.key, this.#place));
  }

  /** @param {{sources: string[], id: string}} asked @param {(form: AnswerForm) => void} reply */
  #read({ sources: [source], id }, reply) {
    const { key, question } = this.plan;
    const edits = editsIn(this.#store);
    /** @param {AnswerForm} form */
    const take = (form) => {
      const isAnswered = form.summary.startsWith("answered");
      this.#summary = form.summary;
      saveResult(this.#store, key, { passed: false, isAnswered, uses: [key], edits });
      reply(form);
    };
    // So that a page with no work on it starts no Python.
    if (question && !id && source === this.work.blank) return queueMicrotask(() => take(question.blank));
    const request = { ...this.runner.request("read", this, []), id };
    /** @param {Ask} ask */
    const work = (ask) => ask(request, (output) => output.kind === "form" && take(output.form));
    this.runner.add({ cell: this, outputs: this.outputs, work });
  }

  /** It is read after every move, which is no reason to say "Running…". */
  setBusy() {}

  /** Nor to stop Python, if the last reading is still under way. */
  forget() {
    this.outputs.clear();
  }

  /** @returns {[string, string]} */
  standing() {
    return [this.#summary.replace(/^./, (first) => first.toUpperCase()), ""];
  }

  refresh() {
    super.refresh();
    for (const cell of QuestionCell.#all) cell.#place.dispatchEvent(new Event("change"));
  }
}
