// A CodeMirror editor for one cell of Python.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import * as commands from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import * as view from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const { Decoration, EditorView } = view;
const FAULTY = Decoration.line({ class: "live-faulty" });

/** @type {import("@codemirror/state").StateEffectType<number | null>} */
const setFaulty = StateEffect.define();

// The mark stays with its line while others are edited, and goes once that line is.
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(marks, change) {
    for (const effect of change.effects) {
      if (!effect.is(setFaulty)) continue;
      return Decoration.set(effect.value === null ? [] : [FAULTY.range(effect.value)]);
    }
    if (!marks.size) return marks;
    const { from, to } = change.startState.doc.lineAt(marks.iter().from);
    return change.changes.touchesRange(from, to) ? Decoration.none : marks.map(change.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

// A long line wraps, since scrolling to its end would hide the start of every other. Its later rows
// hang further in than its first, so that they cannot be taken for lines of an outer block.
const hangingRows = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const marks = [];
  for (let number = 1; number <= doc.lines; number++) {
    const { text, from } = doc.line(number);
    const indent = text.length - text.trimStart().length;
    const style = text.includes("\t") ? "--hang:0ch" : `--indent:${indent}ch`; // it would move tab stops
    marks.push(Decoration.line({ attributes: { style } }).range(from));
  }
  return Decoration.set(marks);
});

export class Editor {
  #view;
  #isTyped = true;
  // Tab indents once one has clicked, typed or moved here. It passes by an editor that it has only
  // just come to, and after Escape.
  #isWriting = false;

  /**
   * @param {object} options
   * @param {string} options.text
   * @param {string} options.label what a screen reader calls it
   * @param {boolean} options.editable
   * @param {(text: string) => void} options.ontype
   * @param {() => void} options.onrun
   */
  constructor({ text, label, editable, ontype, onrun }) {
    const run = () => (onrun(), true);
    /** @type {(command: view.Command) => view.Command} */
    const whileWriting = (command) => (target) => this.#isWriting && command(target);
    const keys = [
      ...["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run })),
      {
        key: "Tab",
        run: whileWriting(commands.indentMore),
        shift: whileWriting(commands.indentLess),
      },
      ...closeBracketsKeymap,
      ...commands.defaultKeymap,
      ...commands.historyKeymap,
    ];
    const extensions = [
      view.lineNumbers(),
      view.highlightSpecialChars(),
      view.keymap.of(keys),
      commands.history(),
      python(),
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(classHighlighter),
      closeBrackets(),
      faultyLine,
      EditorView.lineWrapping,
      hangingRows,
      EditorState.readOnly.of(!editable),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.domEventHandlers({
        blur: () => void (this.#isWriting = false),
        pointerdown: () => void (this.#isWriting = editable),
      }),
      EditorView.updateListener.of((update) => {
        if (!this.#isTyped) return;
        if (update.docChanged || update.selectionSet) this.#isWriting = editable;
        if (update.docChanged) ontype(this.text);
      }),
    ];
    this.#view = new EditorView({ doc: text, extensions });
    this.element = this.#view.dom;
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Undo brings back what this replaces. */
  set text(text) {
    if (text === this.text) return;
    this.#isTyped = false;
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      annotations: commands.isolateHistory.of("full"),
    });
    this.#isTyped = true;
  }

  /** @param {number | null} line the faulty one, counted from 1 */
  mark(line) {
    const { doc } = this.#view.state;
    const at = line && line <= doc.lines ? doc.line(line).from : null;
    this.#view.dispatch({ effects: setFaulty.of(at) });
  }

  /** @param {number} [line] */
  goTo(line = 1) {
    const { doc } = this.#view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).to;
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.#view.dispatch({ selection: { anchor }, effects });
    this.#view.focus();
  }

  /** @param {1 | -1} levels for keyboards that have no Tab key */
  indent(levels) {
    (levels > 0 ? commands.indentMore : commands.indentLess)(this.#view);
    this.#view.focus();
  }
}
