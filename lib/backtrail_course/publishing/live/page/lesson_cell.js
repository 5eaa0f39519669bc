// A cell of the lesson. It shows the book's result until the reader's own can take its place.

/** @import { Needs, Output } from "../protocol.js" */
/** @import { Ask, Runner } from "./runner.js" */
/** @import { Work } from "./work.js" */
import { CodeCell } from "./code_cell.js";
import { make } from "./dom.js";
import { FrozenSettings, whenNear } from "./frozen.js";
import { Outputs } from "./outputs.js";
import { bookCaption, ownCaption } from "./whose.js";

export class LessonCell extends CodeCell {
  /** @type {HTMLElement | null} what the build showed under it */
  #built = null;
  /** @type {FrozenSettings[]} */
  #frozen = [];
  #captions = { own: caption(), book: caption(), said: "" };
  /**
   * The reader's run that is on the page. It `isResult` unless it gave an error or a remark.
   * @type {{isResult: boolean, isError: boolean, hadPassed: boolean, code: string} | null}
   */
  #own = null;
  /** The code that was last run, asked or not, so that a failure is not tried over and over. */
  #tried = "";
  #isRunning = false;
  #isInView = false;
  #isCompared = false;
  #needs;
  #above;
  #needed;

  /** @param {Work} work @param {Runner} runner @param {Needs} needs @param {CodeCell[]} above */
  constructor(work, runner, needs, above) {
    super(work, runner);
    this.#needs = needs;
    this.#above = [...above];
    this.#needed = above.filter(({ plan }) => needs.cells.includes(plan.index));
  }

  get #answers() {
    return this.#needed
      .filter(({ plan }) => plan.index in this.#needs.answers)
      .map((cell) => ({ cell, names: this.#needs.answers[cell.plan.index] }));
  }

  get #isDone() {
    return this.#answers.every(({ cell }) => cell.isDone);
  }

  get #hasPassed() {
    return this.#answers.every(({ cell }) => cell.isDone && !cell.isDoubted);
  }

  get #isAttempted() {
    return this.#answers.every(({ cell }) => cell.isEdited || cell.isDone);
  }

  /** An error, or what starters gave at the build, is no better than any run of the reader's. */
  get #isWorthKeeping() {
    if (this.#built?.querySelector(".traceback")) return false;
    return this.#needs.is_solved || !this.#answers.length;
  }

  /** @returns {boolean} whether the lesson's own code is edited, here or where this relies on it */
  get #isAltered() {
    return [this, ...this.#needed].some((cell) => cell.plan.role === "lesson" && cell.isEdited);
  }

  /** @returns {string} all that is run for it, since a reader's answer may call any of that */
  get #code() {
    return JSON.stringify([this, ...this.#above].map((cell) => cell.work.text));
  }

  /** @param {Element} element */
  mount(element) {
    this.#built = element.querySelector(".cell_output");
    this.#built?.prepend(this.#captions.book);
    for (const each of element.querySelectorAll(".book-setting")) {
      if (each instanceof HTMLElement) this.#frozen.push(new FrozenSettings(each, draw));
    }
    this.#startAfresh();
    super.mount(element);
    this.outputs.element.lastElementChild?.before(this.#captions.own);
    this.outputs.element.addEventListener("input", () => this.#steer()); // while a slider moves
    const follow = (/** @type {boolean} */ isNear) => {
      this.#isInView = isNear;
      this.renew();
    };
    if (this.#frozen.length) whenNear(element, follow, "0px");
  }

  async pick() {
    const isOwn = this.#isDone && (this.#answers.length > 0 || this.#isAltered);
    const isSteered = this.#steer();
    if (isOwn || this.#own?.isResult || this.#isRunning || !this.#isWorthKeeping) return this.run();
    this.#own = null;
    this.outputs.clear(true);
    this.refresh();
    if (!(await isSteered) && (this.#isAltered || this.#isAttempted)) this.run();
  }

  run() {
    super.run();
    for (const { cell } of this.#answers) cell.renew();
  }

  /** Once its answers have passed, controls that come into view show the reader's own result. */
  renew() {
    const isDue = this.#isInView && this.#isDone && this.#tried !== this.#code;
    // What the reader has written in the lesson has passed no check, so it waits to be asked.
    if (!this.#answers.length || this.#isAltered || !isDue) return;
    for (const { cell } of this.#answers) cell.renew();
    const work = async (/** @type {Ask} */ ask) => this.#hasPassed && this.runInTheOpen(ask);
    this.runner.add({ cell: this, outputs: this.outputs, work, isUnasked: true });
  }

  /** @param {Ask} ask */
  async runInTheOpen(ask) {
    const own = { isResult: false, isError: false, hadPassed: this.#hasPassed, code: this.#code };
    const kinds = new Set();
    this.#tried = own.code;
    this.#isRunning = true;
    try {
      const ok = await super.runInTheOpen(ask, kinds);
      own.isResult = ok && !kinds.has("remark") && (this.#isAltered || this.#isAttempted);
      own.isError = kinds.has("error");
      return ok;
    } finally {
      this.#own = own;
      this.#isRunning = false;
    }
  }

  forget() {
    super.forget();
    this.#startAfresh();
  }

  refresh() {
    super.refresh();
    const isCurrent = this.#own !== null && this.#own.code === this.#code;
    // Under controls, a result of code that is no longer there would seem to be current.
    if (this.#own && !isCurrent && !this.isEdited && this.#frozen.length) this.#startAfresh();
    const own = this.#own;
    const isVouchedFor = own?.hadPassed || (isCurrent && this.#hasPassed);
    const isWorthKeeping = this.#isWorthKeeping;
    const isReplaced = Boolean(own && (!isWorthKeeping || (own.isResult && isVouchedFor)));
    if (this.#built) this.#built.hidden = isReplaced && !(this.#isCompared && isWorthKeeping);
    this.#steer();
    const answers = this.#answers.map(({ cell, names }) => this.#toDo(cell, names));
    // With nothing of the reader's in it, a plot would only repeat the book's.
    const isUnwritten = answers.length > 0 && answers.every(({ isBlank }) => isBlank);
    const isRepeat = isUnwritten && isCurrent && !isReplaced && !this.#isAltered;
    this.outputs.element.classList.toggle("live-no-plot", isRepeat && Boolean(this.#built));
    this.#say({
      answers: answers.filter(({ names }, at) => answers.findIndex((a) => a.names === names) === at),
      isSolved: this.#needs.is_solved,
      isAltered: this.#isAltered,
      own: own && { isResult: own.isResult, isError: own.isError, isCurrent },
      canCompare: isReplaced && this.#needs.is_solved && Boolean(this.#built),
      isCompared: this.#isCompared,
      compare: () => {
        this.#isCompared = !this.#isCompared;
        this.refresh();
        [...this.#captions.own.querySelectorAll("button")].at(-1)?.focus();
      },
    });
  }

  /**
   * @param {CodeCell} cell @param {string[]} names
   * @returns {import("./whose.js").Needed} that answer, or the unwritten one that it waits for
   */
  #toDo(cell, names) {
    const { waitsFor } = cell;
    const helper = waitsFor && this.#above.find(({ work }) => work.text.includes(`def ${waitsFor}(`));
    return {
      names: waitsFor ?? (names.join(", ") || cell.plan.key),
      isDone: cell.isDone,
      isBlank: Boolean(waitsFor) || (!cell.isEdited && !cell.isDone),
      goTo: () => (helper || cell).editor?.goTo(),
    };
  }

  /** @param {import("./whose.js").Standing} standing */
  #say(standing) {
    const said = JSON.stringify(standing);
    if (said === this.#captions.said) return; // or a button would lose the focus
    this.#captions.said = said;
    this.#captions.own.replaceChildren(...ownCaption(standing));
    this.#captions.book.replaceChildren(...bookCaption(standing));
  }

  /** Has the book's result follow the controls, and resolves to whether it could. */
  async #steer() {
    const frozen = this.#built?.hidden ? [] : this.#frozen;
    const shown = frozen.map((each, at) => each.show(this.outputs.pickedIn(each.choices, at)));
    return shown.length > 0 && (await Promise.all(shown)).every(Boolean);
  }

  /** Goes back to the book's controls, with no run of the reader's. */
  #startAfresh() {
    this.#own = null;
    this.#tried = "";
    this.outputs.begin();
    for (const { choices } of this.#frozen) {
      this.outputs.show({ kind: "choices", ...structuredClone(choices) });
    }
    this.outputs.finish(false);
  }
}

const caption = () => make("p", { className: "live-whose" });

/** @param {Output[]} outputs */
function draw(outputs) {
  const place = new Outputs(() => {});
  outputs.forEach((each) => place.show(each));
  return place.element;
}
