// A question with points: the id and the board, or a button for each choice.
// The answer cell is the only record. Python reads it (answer_state.py), and this writes it.
//
// A `place` is where that cell is: an EventTarget that fires "change" when it may have changed, with
//   sources()           the text of each cell that may hold the answer
//   write(cell, text)   `cell` is an index into those, or null for a new one
//   ask(request, reply) has Python read {sources, id}; there may be no reply
//   status, waiting     what to say of saving, and while Python has not replied
//   neighbours()        the text of the cells that may hold other questions' answers
//   footer()            anything else to show

import { mountPaper } from "../by_hand/paper.js";
import { spelt } from "../by_hand/sheet.js";
import { h, put } from "../dom.js";
import { withCode } from "../panels.js";

const ID_LINE = /^id: *([^\s;#][^\n;#]*)/im;

const letter = (index) => String.fromCharCode(65 + index);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// A notebook takes plain keys as commands to edit it.
const keepKey = (event) => event.ctrlKey || event.metaKey || event.stopPropagation();

export class Form {
  constructor(place) {
    this.place = place;
    const look = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
    this.field = h("input", { ...look, type: "text", maxlength: 100, required: "" });
    const submit = (event) => (event.preventDefault(), this.read(this.field.value));
    this.idRow = h(
      "form",
      { hidden: "", submit },
      h("label", {}, "Your student id", this.field),
      h("button", { type: "submit" }, "Get my puzzle"),
    );
    this.keys = h("div", { class: "bt-letters", role: "group", "aria-label": "Your choice" });
    this.notes = h("div", { class: "bt-cautions", role: "alert" });
    this.board = h("div");
    this.status = h("div", { class: "bt-kept" });
    const card = { class: "bt-player", keydown: keepKey, "data-lm-suppress-shortcuts": "true" };
    this.element = h(
      "div",
      { class: "bt-exam mathjax_ignore tex2jax_ignore" },
      h("div", card, this.idRow, this.keys, this.notes, this.status),
      this.board,
      place.footer?.(),
    );
    this.changed = () => {
      this.offerId();
      return same(place.sources(), this.known) ? this.sayStatus() : this.read();
    };
  }

  // It is only put in the box, and never over what the student has typed there.
  offerId() {
    if (this.data?.id !== "" || this.field.value !== (this.offered ?? "")) return;
    const ids = this.place.neighbours?.().map((text) => ID_LINE.exec(text)?.[1].trim());
    this.field.value = this.offered = ids?.find(Boolean) ?? "";
  }

  open() {
    this.place.addEventListener("change", this.changed);
    this.changed();
  }

  close() {
    this.place.removeEventListener("change", this.changed);
  }

  // Until the reply, a move could overwrite what the student has typed, so none can be made.
  read(id = "", isOwnText = false) {
    const sources = (this.known = this.place.sources());
    const request = (this.request = { sources, id });
    this.pause(!isOwnText);
    this.place.ask(request, (data) => {
      if (request !== this.request) return;
      if (!same(sources, this.place.sources())) return this.read(id);
      this.said = id ? data.cautions : isOwnText ? this.said : [];
      this.show(data);
      if (data.source) this.write(data.source);
    });
  }

  write(text) {
    // Another view, or the cell's editor, may have got in first.
    if (!same(this.known, this.place.sources())) return this.read();
    this.known = this.known.toSpliced(this.data.cell ?? this.known.length, 1, text);
    this.place.write(this.data.cell, text);
    this.data.cell ??= this.known.length - 1;
    this.read("", true);
  }

  writeLines(lines) {
    const [above, below] = this.data.frame;
    this.said = [];
    this.write(above + lines.map((line) => `${line}\n`).join("") + below);
  }

  pause(isPaused) {
    this.isPaused = isPaused;
    this.keys.inert = isPaused;
    this.board.inert = isPaused || this.data?.unread.length > 0;
    this.sayStatus();
  }

  sayStatus() {
    put(this.status, this.isPaused ? this.place.waiting : this.place.status);
  }

  show(data) {
    const before = this.data;
    this.data = data;
    this.idRow.hidden = data.id === null;
    if (data.id !== before?.id) [this.field.value, this.offered] = [data.id ?? "", ""];
    this.offerId();
    const mend = data.unread.length && data.puzzle && "Mend that in the answer cell, to go on.";
    const notes = [...new Set([...data.unread, mend, ...(this.said ?? []), ...data.cautions])];
    if (!same(notes, this.noted))
      put(this.notes, notes.filter(Boolean).map((words) => h("p", {}, withCode(words))));
    this.noted = notes;
    if (data.id === null) this.showChoices(data);
    else if (!this.paper || data.fingerprint !== before.fingerprint) this.showPuzzle(data);
    else if (!same(data.moves, this.paper.moves)) this.paper.setMoves(data.moves);
    this.pause(false);
  }

  showPuzzle({ puzzle, moves }) {
    this.paper?.close();
    put(this.board);
    const onchange = (made) => this.writeLines(made.map(spelt));
    this.paper = puzzle && mountPaper(this.board, puzzle, moves, onchange);
  }

  showChoices({ choices, chosen }) {
    const press = (index) => {
      const next = index === this.data.chosen ? null : index;
      this.showChoices(Object.assign(this.data, { chosen: next }));
      this.writeLines(next === null ? [] : [`choice: ${letter(next)}`]);
    };
    const key = (words, index) => {
      const named = { type: "button", "aria-label": `${letter(index)}. ${words}` };
      return h("button", { ...named, click: () => press(index) }, letter(index));
    };
    if (!this.keys.firstChild) put(this.keys, h("b", {}, "Your choice"), choices.map(key));
    for (const [index, each] of this.keys.querySelectorAll("button").entries())
      each.setAttribute("aria-pressed", index === chosen);
  }
}
