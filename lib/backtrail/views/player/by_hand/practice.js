// Practice: each move is answered from the question's turns (see by_hand/practice.py, staff side).

import { h, own, put } from "../dom.js";
import { withCode } from "../panels.js";
import { Desk, button } from "./desk.js";
import { Puzzle, Sheet, same, spelt } from "./sheet.js";

const TRIES = 2; // wrong ones, after which the step is offered
const OFFER = " Stuck? Press “Show me”.";
const TRYING = ["place", "reject", "write"];

export class Practice {
  constructor(question) {
    this.question = question;
    this.count = h("span", { class: "bt-tally" });
    this.hint = button("hint", "Show me", () => this.showStep());
    this.ending = h("div", { class: "bt-ending", tabindex: -1, role: "group" });
    this.ending.ariaLabel = "What you did";
    this.desk = new Desk({
      title: ["Do it by hand ", this.count],
      tools: [button("again", "Start again", () => this.open(this.index)), this.another("Another")],
      extra: this.hint,
      footer: this.ending,
      onmove: (move) => this.answer(move),
      explains: (move) => own(this.turn.wrong, spelt(move)) !== undefined,
    });
    this.element = this.desk.element;
    this.element.addEventListener("bt-step", (event) => {
      const isStuck = event.detail > 0 ? this.desk.sheet.isFinished : !this.made.length;
      if (isStuck) return;
      event.preventDefault();
      if (event.detail > 0) this.showStep();
      else this.takeBack();
    });
    this.open(0);
  }

  another(words) {
    const { length } = this.question.instances;
    const click = () => {
      this.open((this.index + 1) % length);
      this.desk.top.scrollIntoView({ block: "nearest" });
    };
    return length > 1 && button("another", words, click);
  }

  open(index) {
    const { instances } = this.question;
    Object.assign(this, { index, made: [], slips: 0, turns: instances[index].turns });
    this.puzzle = new Puzzle(instances[index]);
    put(this.count, instances.length > 1 && `${index + 1} of ${instances.length}`);
    const replies = this.turns.flatMap(({ right, wrong, otherwise }) => [
      ...right.map((each) => this.explained(each)),
      ...[...Object.values(wrong), otherwise].map((at) => this.question.replies[at].say + OFFER),
    ]);
    const hasVariables = this.turns.some(({ variables }) => variables);
    this.desk.keepingFocus(() => {
      this.desk.open(this.puzzle, replies, hasVariables);
      this.show();
    });
    this.desk.say("", "Your move", this.desk.howToStart);
  }

  get turn() {
    return this.turns[this.made.at(-1)?.to ?? 0];
  }

  answer(move) {
    const { right, wrong, otherwise } = this.turn;
    const found = right.find((each) => same(each.move, move));
    if (found) return this.make(found);
    const [verb, spot, value] = move;
    const number = own(wrong, spelt(move)) ?? own(wrong, verb) ?? otherwise;
    const { say, against = [] } = this.question.replies[number];
    this.slips++;
    this.hint.classList.toggle("bt-offered", ++this.tries >= TRIES);
    this.desk.say("wrong", "✕ Try again", this.tries >= TRIES ? say + OFFER : say);
    // Only a value that clashes is drawn as a conflict: one that is wrongly rejected does not.
    const trying = TRYING.includes(verb) && against.length ? { [spot]: value } : undefined;
    this.desk.draw({ kind: trying ? "conflict" : "try", at: [spot], trying, against });
  }

  make(right, isShown = false) {
    this.made.push({ ...right, isShown });
    this.show();
    if (isShown) this.desk.say("shown", "The step", this.explained(right));
    else this.desk.say("right", "✓ Right", this.question.replies[right.reply].say);
  }

  // A reply need not say what the move was, which one who is shown the move must be told.
  explained({ move, reply }) {
    const { say } = this.question.replies[reply];
    return say.startsWith(this.puzzle.verbs[move[0]]) ? say : `${this.puzzle.told(move)}. ${say}`;
  }

  showStep() {
    this.make(this.turn.right[0], true);
  }

  takeBack() {
    const { move } = this.made.pop();
    this.show();
    this.desk.say("", "Undone", `${this.puzzle.told(move)}.`);
  }

  show() {
    const sheet = new Sheet(this.puzzle);
    let { variables } = this.turns[0];
    for (const { move, reply, to } of this.made) {
      const { against, same_as } = this.question.replies[reply];
      // What was to blame for a step back has left the board with it.
      Object.assign(sheet.make(move), { same_as, against: move[0] === "back" ? [] : against });
      if (to !== null) ({ variables } = this.turns[to]);
    }
    this.tries = 0;
    const change = () => {
      this.hint.classList.remove("bt-offered");
      this.element.classList.toggle("bt-finished", sheet.isFinished);
      put(this.ending, sheet.isFinished && this.summary());
      this.desk.show(sheet, variables);
    };
    this.desk.keepingFocus(change, sheet.isFinished ? this.ending : this.desk.targets);
  }

  summary() {
    const { afterwards, leads_to: exercise } = this.question;
    const counts = Object.entries(this.puzzle.verbs)
      .filter(([verb]) => verb !== "done")
      .map(([verb, words]) => [words, this.made.filter(({ move }) => move[0] === verb).length]);
    const shown = this.made.filter(({ isShown }) => isShown).length;
    const tile = ([words, number]) => h("li", {}, h("span", {}, words), " ", h("b", {}, number));
    const lead = `Next, have Python do it, in the exercise \`${exercise}\`.`;
    return [
      h("div", { class: "bt-title" }, `Finished, in ${this.made.length} moves`),
      h("ul", {}, [...counts, ["Slips", this.slips], ["Steps shown", shown]].map(tile)),
      afterwards && h("div", {}, withCode(afterwards)),
      exercise && h("div", {}, withCode(lead)),
      this.another("Do one more"),
    ];
  }
}
