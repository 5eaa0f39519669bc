// Where a widget keeps an answer: in the notebook, or else in a box to copy from. form.js uses these.

import { h } from "../dom.js";

const SAVE_AFTER = 1500; // milliseconds with no move

class WidgetPlace extends EventTarget {
  #replies = new Map();
  waiting =
    "Reading your answer… If this stays, the kernel is busy or has stopped: " +
    "run the notebook's first code cell, and then this one.";

  constructor(model) {
    super();
    this.model = model;
    model.on("msg:custom", (data) => {
      this.#replies.get(data.ticket)?.(data);
      this.#replies.delete(data.ticket);
    });
  }

  ask(request, reply) {
    const ticket = Math.random(); // other pages may share the kernel
    this.#replies.set(ticket, reply);
    try {
      this.model.send({ ...request, cells: this.cellIds(), ticket });
    } catch {
      // The kernel has gone. Moves are written all the same, and `waiting` says what to do.
    }
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export class NotebookPlace extends WidgetPlace {
  // `context` is JupyterLab's, of the open notebook.
  constructor(model, context) {
    super(model);
    this.context = context;
    this.notebook = context.model.sharedModel;
    // Not at once, since the change is still being made.
    const changed = () => queueMicrotask(() => this.changed());
    context.model.contentChanged.connect(changed);
    context.model.stateChanged.connect(changed);
  }

  get status() {
    const { localPath, model } = this.context;
    const saved = model.dirty ? "has changes that are not yet saved" : "is saved";
    return `This fills in the answer cell below. ${localPath} ${saved}.`;
  }

  #holding(word) {
    const call = new RegExp(`${word}\\s*\\(\\W*${this.model.get("name")}`, "i");
    return this.notebook.cells.filter((cell) => call.test(cell.getSource()));
  }

  sources() {
    return this.#holding("answer").map((cell) => cell.getSource());
  }

  neighbours() {
    return this.notebook.cells.map((cell) => cell.getSource()).filter((text) => text.includes("answer("));
  }

  cellIds() {
    return this.#holding("answer").map((cell) => cell.getId());
  }

  write(index, source) {
    const cell = this.#holding("answer")[index];
    if (cell) {
      cell.setSource(source);
      cell.setOutputs?.([]); // they told of the earlier text
    } else {
      const above = [...this.#holding("answer"), ...this.#holding("question")];
      const at = Math.max(-1, ...above.map((each) => this.notebook.cells.indexOf(each)));
      this.notebook.insertCell(at + 1, { cell_type: "code", source, metadata: { trusted: true } });
    }
    clearTimeout(this.saving);
    // After a failure, JupyterLab would put up its dialog at every move.
    const save = () => this.context.save().catch(() => (this.cannotSave = true));
    if (!this.cannotSave) this.saving = setTimeout(save, SAVE_AFTER);
  }
}

export class PastingPlace extends WidgetPlace {
  status = "This page cannot write in your notebook: see the box below.";

  constructor(model) {
    super(model);
    this.text = model.get("text");
  }

  sources() {
    return [this.text];
  }

  cellIds() {
    return null;
  }

  write(_, source) {
    this.text = source;
    this.changed();
  }

  footer() {
    const box = h("textarea", { readonly: "", rows: 5, focus: () => box.select() }, this.text);
    this.addEventListener("change", () => (box.value = this.text));
    const words =
      "What you do here is not saved, and will not be marked, until you copy all of this text " +
      "and paste it in place of what the answer cell below holds.";
    const resume = "To go on from what that cell holds, run it, and then run this one again.";
    return h("label", { class: "bt-player bt-paste" }, h("b", {}, words), box, resume);
  }
}
