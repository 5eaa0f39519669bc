// An exercise: a cell of code with Check, Watch and a standing.

/** @import { Ask, Runner } from "./runner.js" */
/** @import { Store } from "./storage.js" */
/** @import { Work } from "./work.js" */
import { CodeCell } from "./code_cell.js";
import { button } from "./dom.js";
import { Outputs } from "./outputs.js";
import { editsIn, resultOf, saveResult, standingOf, STANDINGS } from "./progress.js";

export class AnswerCell extends CodeCell {
  /** @type {CodeCell[]} */
  tests = [];
  #watched = new Outputs(() => this.#watch());
  /** @type {string | null} the source that was last watched */
  #played = null;
  #unseen = new Outputs(() => {});
  #store;

  /** @param {Work} work @param {Runner} runner @param {Store} store */
  constructor(work, runner, store) {
    super(work, runner);
    this.#store = store;
  }

  get #standing() {
    return standingOf(this.#store, this.plan.key);
  }

  /** An edit to another cell puts a pass in doubt, but leaves the answer as it was. */
  get isDone() {
    return this.#standing === "passed" || this.isDoubted;
  }

  get isDoubted() {
    return this.#standing === "doubted";
  }

  get waitsFor() {
    return this.#standing === "waiting" ? resultOf(this.#store, this.plan.key)?.waitsFor : undefined;
  }

  /** @param {Element} element */
  mount(element) {
    super.mount(element);
    element.classList.add("live-answer");
    this.outputs.element.ariaLive = "polite";
    // Under a long report it would be off the screen, and Watch would seem to do nothing.
    this.outputs.element.before(this.#watched.element);
  }

  buttons() {
    const check = Object.assign(
      button("Check", () => this.run(), "live-main"),
      { title: "Shift+Enter" },
    );
    const canWatch = this.tests.some((test) => test.plan.isCheck);
    return canWatch ? [check, button("Watch", () => this.#watch())] : [check];
  }

  /** @param {Ask} ask */
  async carryOut(ask) {
    this.runner.unmark();
    this.#watched.clear();
    const ok = await this.#check(ask, this.outputs);
    if (ok) this.runner.renewAll();
    return ok;
  }

  forget() {
    super.forget();
    this.runner.unmark();
    this.#watched.clear();
    this.#played = null;
  }

  /**
   * Checks, out of sight, an answer that passed before another cell was edited.
   * @param {boolean} isThorough whether also to check one that has not been checked yet
   */
  renew(isThorough = false) {
    const isDue = () => this.isDoubted || (isThorough && this.#standing === "edited");
    /** @param {Ask} ask */
    const work = async (ask) => {
      const hadPassed = this.isDoubted;
      if (!isDue()) return true;
      const ok = await this.#check(ask, this.#unseen);
      const verdict = hadPassed
        ? "It passed before another cell was edited, but fails now."
        : "It does not pass yet.";
      if (!ok || !hadPassed) this.outputs.clear();
      const text = this.waitsFor
        ? `It calls ${this.waitsFor}, which you have yet to write.`
        : `${verdict} Check shows why.`;
      if (!ok) this.outputs.show({ kind: "notice", text });
      return ok;
    };
    if (isDue()) this.runner.add({ cell: this, outputs: this.#unseen, work, isUnasked: true });
  }

  /**
   * Runs the answer and then its tests, as far as the first that fails.
   * @param {Ask} ask @param {Outputs} outputs
   */
  async #check(ask, outputs) {
    const edits = editsIn(this.#store);
    const requests = [this, ...this.tests].map((cell) =>
      this.runner.request(cell === this ? "run" : "test", cell, this.outputs.picks),
    );
    // Any cell that is run may change the verdict. A hand-made test runs none below it.
    const uses = requests.flatMap(({ earlier, cell, later }, at) =>
      [...earlier, cell, ...(this.tests[at - 1]?.plan.isCheck ? later : [])].map(({ key }) => key),
    );
    let ok = true;
    let reports = 0;
    /** @type {string | undefined} */
    let waitsFor;
    let failedOn = resultOf(this.#store, this.plan.key)?.failedOn;
    for (const request of requests) {
      const ran = await ask(request, (output) => {
        if (output.kind === "checked" && request !== requests[0]) failedOn = output.failedOn ?? undefined;
        if (output.kind !== "report") return;
        reports += 1;
        waitsFor ??= output.waitsFor;
        // An optional exercise fails without raising an error.
        if (request !== requests[0]) ok &&= output.status === "passed";
      });
      ok &&= ran;
      if (!ok) break;
    }
    if (ok && !reports) outputs.show({ kind: "notice", text: "✓ Its tests raised no error." });
    saveResult(this.#store, this.plan.key, { passed: ok, uses, edits, failedOn, waitsFor });
    return ok;
  }

  #watch() {
    /** @param {Ask} ask */
    const work = async (ask) => {
      const { failedOn } = resultOf(this.#store, this.plan.key) ?? {};
      const request = { ...this.runner.request("watch", this, this.#watched.picks), failedOn };
      const { source } = request.cell;
      // A changed answer is run in the open first, so that its errors show.
      const isDefined =
        source === this.#played || (await ask({ ...request, action: "run", picks: [] }));
      this.#played = isDefined ? source : null;
      return isDefined && ask(request);
    };
    this.runner.add({ cell: this, outputs: this.#watched, work });
  }

  /** @returns {[string, string]} */
  standing() {
    const standing = this.#standing;
    if (this.waitsFor) return [`${STANDINGS[standing]} ${this.waitsFor}`, "live-edited"];
    return [STANDINGS[standing], `live-${standing}`];
  }
}
