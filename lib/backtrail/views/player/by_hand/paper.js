// Paper, for a question with points: any move that can be made is taken down, and none is judged.

import { h, put } from "../dom.js";
import { panel } from "../panels.js";
import { Desk, button } from "./desk.js";
import { Puzzle, Sheet, spelt } from "./sheet.js";

class Paper {
  constructor(puzzle, onchange) {
    this.puzzle = new Puzzle(puzzle);
    this.onchange = onchange;
    this.undoButton = button("undo", "Undo", () => this.undo());
    this.list = h("ol", { tabindex: 0, "aria-label": "Your moves" });
    this.desk = new Desk({
      title: "Do it by hand",
      extra: this.undoButton,
      footer: panel("moves", "Your moves", this.list),
      onmove: (move) => this.add(move),
    });
    const offered = this.puzzle.spots.flatMap((spot) => this.puzzle.movesOn(spot));
    // One who backtracks with Undo would hand in a search that never stepped back.
    const { back } = puzzle.verbs;
    this.advice = back ? ` Undo is for slips. To backtrack, press “${back}”.` : "";
    this.desk.open(this.puzzle, offered.map((move) => this.puzzle.told(move) + this.advice));
  }

  setMoves(moves) {
    this.show(moves);
    const count = `${moves.length} ${moves.length === 1 ? "move" : "moves"}`;
    if (moves.length) this.desk.say("", "So far", `You have made ${count}.`);
    else this.desk.say("", "Your move", this.desk.howToStart);
  }

  add(move) {
    this.show([...this.moves, move]);
    const more = move[0] === "done" ? " Undo still works." : "";
    this.desk.say("", `Move ${this.moves.length}`, `${this.puzzle.told(move)}.${more}`);
    this.onchange(this.moves);
  }

  undo() {
    if (!this.moves.length) return this.desk.refuse("there is no move to undo");
    const words = this.list.lastChild.textContent;
    this.show(this.moves.slice(0, -1));
    this.desk.say("", "Undone", `${words}.${this.advice}`);
    this.onchange(this.moves);
  }

  // Moves that were typed may be ones that the board would not have taken.
  show(moves) {
    this.moves = moves;
    const sheet = new Sheet(this.puzzle);
    const lines = moves.map((move) => {
      if (!this.puzzle.offers(move)) return `${spelt(move)} (no such move here)`;
      const obstacle = sheet.obstacle(move);
      if (obstacle) return `${this.puzzle.told(move)} (not made: ${obstacle})`;
      sheet.make(move);
      return this.puzzle.told(move);
    });
    put(this.list, lines.map((words) => h("li", {}, words)));
    this.list.scrollTop = this.list.scrollHeight;
    this.undoButton.setAttribute("aria-disabled", !moves.length);
    this.desk.keepingFocus(() => this.desk.show(sheet));
  }

  close() {
    this.desk.observer.disconnect();
  }
}

// Puts the board in `host`. `onchange` gets all the moves after each one, and after each Undo.
export function mountPaper(host, puzzle, moves, onchange) {
  const paper = new Paper(puzzle, onchange);
  put(host, paper.desk.element);
  paper.setMoves(moves);
  return paper;
}
