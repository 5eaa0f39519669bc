// A cell of code on the page: its editor, its buttons and its outputs.

/** @import { Ask, Runner } from "./runner.js" */
/** @import { Work } from "./work.js" */
import { ask, button, make } from "./dom.js";
import { Editor } from "./editor.js";
import { Outputs } from "./outputs.js";

export class CodeCell {
  /** @type {Editor | null} a call of `check` has none */
  editor = null;
  outputs = new Outputs(() => this.pick());
  status = make("span", { className: "live-status", role: "status" });
  bar = make("div", { className: "live-bar" });
  #stop = button("Stop", () => this.runner.stop(), "live-stop");
  #reset = button("Reset", () => this.#startOver(), "live-quiet");
  #busy = "";

  /** @param {Work} work @param {Runner} runner */
  constructor(work, runner) {
    this.work = work;
    this.plan = work.plan;
    this.runner = runner;
  }

  get code() {
    return { key: this.plan.key, source: this.work.text };
  }

  get name() {
    return this.work.name;
  }

  get isEdited() {
    return this.work.own !== null;
  }

  /** Whether it stands as a finished answer. One with no tests does, once it is written in. */
  get isDone() {
    return this.isEdited;
  }

  /** Whether it passed before another cell was edited, and has not been checked since. */
  get isDoubted() {
    return false;
  }

  /** @returns {string | undefined} the unwritten function that keeps it from being checked */
  get waitsFor() {
    return undefined;
  }

  /** @param {Element} element the cell as the build made it */
  mount(element) {
    const { editable, label } = this.plan;
    const editor = new Editor({
      text: label ?? this.work.text,
      label: `Code of ${this.name}`,
      editable,
      ontype: (text) => {
        this.work.save(text);
        this.runner.warmUp();
        this.refresh();
      },
      onrun: () => this.run(),
    });
    this.editor = editor;
    this.work.onreplace = () => {
      const text = label ?? this.work.text;
      if (text !== editor.text) this.forget();
      editor.text = text;
      this.refresh();
    };
    const indents = /** @type {const} */ ([
      ["⇤", -1, "Outdent"],
      ["⇥", 1, "Indent"],
    ]).map(([sign, by, name]) =>
      Object.assign(
        button(sign, () => editor.indent(by), "live-quiet live-touch"),
        { ariaLabel: name },
      ),
    );
    const tools = make(
      "span",
      { className: "live-tools" },
      ...(editable ? indents : []),
      this.#reset,
    );
    this.bar.append(...this.buttons(), this.#stop, this.status, tools);
    const input = element.querySelector(".cell_input");
    input?.replaceChildren(editor.element, this.bar);
    input?.after(this.outputs.element);
    this.refresh();
  }

  buttons() {
    return [
      Object.assign(
        button("Run", () => this.run()),
        { title: "Shift+Enter" },
      ),
    ];
  }

  run() {
    this.runner.add({ cell: this, outputs: this.outputs, work: (ask) => this.carryOut(ask) });
  }

  /** Called when one of its dropdowns or sliders is changed. */
  pick() {
    this.run();
  }

  /** @param {Ask} ask */
  async carryOut(ask) {
    this.runner.unmark();
    return this.runInTheOpen(ask);
  }

  /** @param {Ask} ask @param {Set<string>} kinds gains those of its outputs */
  async runInTheOpen(ask, kinds = new Set()) {
    const request = this.runner.request("run", this, this.outputs.picks);
    const ok = await ask(request, ({ kind }) => kind !== "at" && kinds.add(kind));
    if (!kinds.size) this.outputs.show({ kind: "notice", text: "✓ It ran, and showed nothing." });
    return ok;
  }

  /** @type {(isThorough?: boolean) => void} Called when an answer on the page has passed. */
  renew() {}

  /** Takes away what was said of code that Reset, Load or another tab has replaced. */
  forget() {
    this.runner.abandon(this);
    this.outputs.clear(true);
  }

  /** @param {string} doing what to say while it is at work, or "" once it is not */
  setBusy(doing) {
    const hadFocus = document.activeElement === this.#stop;
    this.#busy = doing;
    this.refresh();
    if (hadFocus && !doing) this.bar.querySelector("button")?.focus();
  }

  /** @returns {[string, string]} what to say of it at rest, and the class to say it in */
  standing() {
    return ["", ""];
  }

  refresh() {
    const [text, look] = this.#busy ? [this.#busy, "live-busy"] : this.standing();
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.className = `live-status ${look}`;
    this.#stop.hidden = !this.#busy;
    this.#reset.hidden = !this.isEdited;
  }

  async #startOver() {
    const say = ["What you wrote in it will be replaced by the book's own code."];
    if ((await ask("Reset this cell?", say, ["Reset it", "Keep my code"])) !== 0) return;
    this.work.replace(this.work.blank);
    this.editor?.goTo();
  }
}
