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

  changed(status = this.status) {
    this.status = status;
    this.dispatchEvent(new Event("change"));
  }
}

export class NotebookPlace extends WidgetPlace {
  status = "What you do here is written in the answer cell below.";

  // `context` is JupyterLab's, of the open notebook.
  constructor(model, context) {
    super(model);
    this.context = context;
    this.notebook = context.model.sharedModel;
    // Not at once, since the change is still being made.
    context.model.contentChanged.connect(() => queueMicrotask(() => this.changed()));
  }

  #holding(word) {
    const name = this.model.get("name").toLowerCase();
    return this.notebook.cells.filter((cell) => {
      const text = cell.getSource().toLowerCase();
      return new RegExp(`${word}\\s*\\([^a-z0-9]*${name}`).test(text);
    });
  }

  sources() {
    return this.#holding("answer").map((cell) => cell.getSource());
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
      this.notebook.insertCell(at + 1, { cell_type: "code", source });
    }
    clearTimeout(this.saving);
    if (this.cannotSave) return;
    this.saving = setTimeout(() => this.#save(), SAVE_AFTER);
    this.changed("Written in the answer cell below. Saving…");
  }

  async #save() {
    const timer = this.saving;
    try {
      await this.context.save();
      if (timer === this.saving) this.changed(`Written in the answer cell, and saved in ${this.context.localPath}.`);
    } catch {
      this.cannotSave = true; // JupyterLab would put up its dialog after every move
      this.changed("Written in the answer cell, but saving failed. Save the notebook yourself.");
    }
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
    return h("label", { class: "bt-player bt-paste" }, h("b", {}, words), box);
  }
}
