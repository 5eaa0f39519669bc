// What practice and paper share: the statement, the board, the tree, the keys and a line of reply.
// It shows whatever sheet it is given, and passes on each move that meets no obstacle.

import { BoardView } from "../board.js";
import { fill, h, put, svg } from "../dom.js";
import { fullScreenToggle } from "../full-screen.js";
import { panel, withCode } from "../panels.js";
import { Timeline } from "../timeline.js";
import { TreeView } from "../tree.js";
import { isShown } from "./arrow-keys.js";
import { Keypad } from "./keypad.js";
import { Targets } from "./targets.js";

const NOTHING = { spot: "", value: "" };
const LOWEST_TREE = 170; // pixels: in less, its levels would overlap, so it is scaled down
const WHERE = "First tap or click an open place on the board.";
const CORNERS = "M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z";

const cannot = (why) => `That cannot be done: ${why}.`;

export const button = (name, words, click) =>
  h("button", { type: "button", class: `bt-${name}`, click }, words);

// A notebook would take most keys as commands to edit it.
function keepKey(event) {
  const isSave = event.key === "s" && (event.ctrlKey || event.metaKey);
  if (!isSave && !["Escape", "PageUp", "PageDown"].includes(event.key)) event.stopPropagation();
}

export class Desk {
  // `tools` go in the heading, `extra` after the moves' buttons, and `footer` beneath those.
  // A move that meets an obstacle is passed on too, if the owner `explains` it.
  constructor({ title, tools = [], extra, footer, onmove, explains }) {
    Object.assign(this, { extra, footer, onmove, explains });
    this.said = h("div", { class: "bt-said", role: "status" });
    this.spacer = h("div", { class: "bt-spacer", "aria-hidden": "true" });
    this.tried = h("span", { class: "bt-tried-here" });
    this.prompt = h("b");
    this.variables = h("div", { class: "bt-shown" });
    this.holder = h("div", { class: "bt-holder" });
    this.layout = h("div", { class: "bt-desk" });
    this.top = h("div", { class: "bt-top" }, h("div", { class: "bt-title" }, title), tools);
    const attributes = {
      class: "bt-player bt-by-hand mathjax_ignore tex2jax_ignore",
      tabindex: 0,
      role: "group",
      "aria-label": "A search to do by hand",
      keydown: keepKey,
    };
    this.element = h("div", attributes, this.top, this.layout);
    if (document.fullscreenEnabled) this.top.append(this.fullScreenButton());
    this.observer = new ResizeObserver(() => this.drawTree());
    this.observer.observe(this.holder);
  }

  fullScreenButton() {
    const corners = svg("path", { d: CORNERS });
    const icon = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, corners);
    const full = h("button", { type: "button", class: "bt-full" }, icon);
    const label = (isFull) => {
      const words = isFull ? "Leave full screen" : "Full screen";
      fill(full, { "aria-label": words, title: words }, []);
    };
    label(false);
    return fill(full, { click: fullScreenToggle(this.element, label) }, []);
  }

  // Lays out an instance, with room for the longest of the `replies`, so that none moves the keys.
  open(puzzle, replies, hasVariables = false) {
    this.puzzle = puzzle;
    this.picked = NOTHING;
    this.board = new BoardView({ ...puzzle.scene, alarms: [] }); // one would say when to step back
    this.targets = new Targets(puzzle, (...picked) => this.pick(...picked));
    const keyed = puzzle.spots.filter((spot) => {
      const tapped = puzzle.isTappedByValue(spot) ? puzzle.values(spot)[0] : "";
      return this.movesAt(spot, tapped).length > 1;
    });
    const press = (...pressed) => this.press(...pressed);
    this.keypad = keyed.length ? new Keypad(puzzle, keyed, press) : null;
    this.plain = puzzle.plainVerbs.map((verb) => {
      const click = () => this.press([verb, "", ""]);
      return h("button", { type: "button", "data-move": verb, click }, puzzle.verbs[verb]);
    });
    const [, , width, height] = puzzle.scene.view;
    this.layout.style = `--bt-wide: ${width}; --bt-tall: ${height}`;
    this.layout.classList.toggle("bt-tall", height > 300);
    const heading = h("div", { class: "bt-prompt" }, this.prompt, this.tried);
    const forest = puzzle.verbs.place && panel("growing", "Your search tree", this.holder);
    const filled = puzzle.spots.map((spot) => cannot(puzzle.filled(spot)) + this.howToGoBack);
    const longer = (a, b) => (b.length > a.length ? b : a);
    const longest = [...replies, ...filled].reduce(longer, this.howToStart);
    put(this.spacer, this.reply("", "✕ Try again", longest));
    put(
      this.layout,
      h("div", { class: "bt-statement" }, withCode(puzzle.statement)),
      h("div", { class: "bt-surface" }, this.board.element, this.targets.element),
      h("div", { class: "bt-reply" }, this.said, this.spacer),
      h("div", { class: "bt-pad" }, heading, this.keypad?.element),
      h("div", { class: "bt-actions" }, this.plain, this.extra),
      this.footer,
      h("div", { class: "bt-side" }, hasVariables && this.variables, forest),
    );
  }

  get howToStart() {
    const then = this.keypad ? ", then press a button to say what happens there" : "";
    return `Tap or click the board where your first move goes${then}.`;
  }

  get howToGoBack() {
    const { back } = this.puzzle.verbs;
    return back ? ` To take back the latest choice, press “${back}”.` : "";
  }

  reply(tone, badge, words) {
    const sentence = h("span", { class: "bt-sentence" }, withCode(words));
    return h("div", { "data-tone": tone }, h("b", {}, badge), " ", sentence);
  }

  say(tone, badge, words) {
    put(this.said, this.reply(tone, badge, words));
  }

  get hasKeys() {
    const { spot, value } = this.picked;
    return Boolean(spot && (value || !this.puzzle.isTappedByValue(spot)));
  }

  movesAt(spot, value) {
    return this.puzzle.movesOn(spot).filter((move) => !value || move[2] === value);
  }

  pick(spot, value, byKeyboard) {
    // Whatever comes of a tap elsewhere, the next key must not act on the spot picked before it.
    if (spot !== this.picked.spot) {
      this.picked = NOTHING;
      this.draw({ kind: "try", at: [] });
    }
    if (!spot) return this.say("", "Not there", WHERE);
    const moves = this.movesAt(spot, value);
    if (!moves.length) return this.refuse(`no move is made on ${this.puzzle.name(spot)}`);
    if (moves.length === 1) return this.press(moves[0]);
    if (moves.every((move) => this.sheet.obstacle(move))) return this.press(moves[0]);
    this.picked = { spot, value };
    this.draw({ kind: "try", at: [], trying: value ? { [spot]: value } : {} });
    if (byKeyboard) this.keypad.focus();
  }

  press(move, byKeyboard = false) {
    const obstacle = this.sheet.obstacle(move);
    if (obstacle && (this.sheet.isFinished || !this.explains?.(move)))
      return this.refuse(obstacle, this.sheet.canFree(move[1]) ? this.howToGoBack : "");
    this.onmove(move);
    if (byKeyboard && !this.hasKeys && !this.sheet.isFinished) this.targets.focus();
  }

  refuse(why, advice = "") {
    this.say("", "No move", cannot(why) + advice);
  }

  // The spot of the latest step stays picked while it is empty, as after stepping back to it.
  show(sheet, variables = {}) {
    this.sheet = sheet;
    this.timeline = new Timeline({ nodes: sheet.nodes, steps: sheet.steps });
    this.timeline.seek(Infinity);
    const spot = this.timeline.step.at?.[0];
    const isOpen = spot && !sheet.here.marks.has(spot);
    this.picked = isOpen ? { spot, value: "" } : NOTHING;
    const unbroken = (value) =>
      value.split(/(\([^()]*\),?)/).map((part, order) => (order % 2 ? h("span", {}, part) : part));
    const row = ([name, value]) => h("div", {}, h("b", {}, `${name}: `), unbroken(value));
    put(this.variables, Object.entries(variables).map(row));
    this.draw(this.timeline.step);
    this.drawTree();
  }

  // Draws the board as it stands, with what `step` points out on it.
  draw(step) {
    const { sheet, picked, puzzle } = this;
    const { marks, notes } = this.timeline;
    const before = { marks: new Map(), notes: new Map() };
    this.board.show({ step: { before, ...step }, marks, notes });
    this.targets.show(sheet, picked);
    this.keypad?.show(sheet, picked);
    for (const each of this.plain)
      each.setAttribute("aria-disabled", Boolean(sheet.obstacle([each.dataset.move, "", ""])));
    const isFull = puzzle.spots.every((spot) => sheet.here.marks.has(spot));
    const idle = isFull ? "The board is full" : "Choose a place on the board";
    const isNamed = picked.spot && puzzle.isTappedByValue(picked.spot);
    const about = this.hasKeys && puzzle.phrase(picked.spot, isNamed ? picked.value : "");
    put(this.prompt, !sheet.isFinished && (about ? `For ${about}` : idle));
    put(this.tried, this.triedHere());
  }

  triedHere() {
    const { tried } = this.sheet.here;
    const words = tried.map(([, spot, value], order) => {
      const isPlain = spot === (tried[order - 1]?.[1] ?? this.picked.spot);
      return isPlain ? value : `${this.puzzle.name(spot)}: ${value}`;
    });
    return tried.length > 0 && `Tried here: ${words.join(", ")}`;
  }

  drawTree() {
    const { clientWidth: width, clientHeight: height } = this.holder;
    if (!this.timeline?.nodes.length || width < 100 || !height) return;
    const tree = new TreeView(this.timeline, () => {}, width);
    tree.keepsJoined = true; // the student made those nodes
    const scale = Math.max(1, LOWEST_TREE / height);
    tree.resize(width * scale, height * scale);
    tree.show();
    put(this.holder, tree.element);
  }

  // Makes a change, and takes the focus to `refuge` if the change hides whatever had it.
  keepingFocus(change, refuge = this.element) {
    const focused = this.element.querySelector(":focus");
    change();
    if (focused && !isShown(focused)) refuge.focus({ preventScroll: true });
  }
}
