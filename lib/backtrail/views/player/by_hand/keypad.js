// The keys for the picked spot: a row for each verb, with a key for each value. They are made once,
// so that they neither move nor lose the focus.

import { clamp, fill, h, put } from "../dom.js";
import { withArrowKeys } from "./arrow-keys.js";
import { inOrder, spelt } from "./sheet.js";

const MOST_ACROSS = 6;
const PHONE = 304; // pixels that a row of keys has there

// How many keys a row can hold, with a verb above a value on each.
function roomFor(verbs, values) {
  const widths = [...verbs.map((v) => 7 * v.length), ...values.map((v) => 11 * v.length)];
  return clamp(Math.floor(PHONE / (Math.max(...widths) + 8)), 1, MOST_ACROSS);
}

export class Keypad {
  // `press` hears of (the key's move, whether by keyboard). Its spot is "" if none is picked.
  constructor(puzzle, press) {
    this.puzzle = puzzle;
    const lists = puzzle.spots.map((spot) => puzzle.values(spot));
    const most = Math.max(...lists.map((values) => values.length));
    const all = inOrder([...new Set(lists.flat())]);
    // Unless that leaves wide gaps, a value has the same key for every spot.
    const isFixed = all.length <= MOST_ACROSS || lists.every(({ length }) => length === all.length);
    this.fixed = isFixed ? all : null;
    this.waiting = this.fixed ?? Array(most).fill("…");
    const hasRows = puzzle.valueVerbs.length > 1;
    const key = (verb, order) => {
      const made = { verb, order };
      const click = (event) => press(made.move, event.detail === 0);
      const style = hasRows && !order && "grid-column-start: 1";
      return Object.assign(made, { button: h("button", { type: "button", style, click }) });
    };
    this.keys = puzzle.valueVerbs.flatMap((verb) => this.waiting.map((_, at) => key(verb, at)));
    if (puzzle.verbs.skip) this.keys.unshift(key("skip"));
    const buttons = this.keys.map(({ button }) => button);
    const perVerb = hasRows ? this.waiting.length : buttons.length;
    const room = roomFor(this.keys.map(({ verb }) => puzzle.verbs[verb]), all);
    const across = Math.ceil(perVerb / Math.ceil(perVerb / room));
    this.element = h("div", { class: "bt-keys", style: `--bt-across: ${across}` }, buttons);
    this.stopAt = withArrowKeys(this.element, buttons);
  }

  focus() {
    this.element.querySelector("[tabindex='0']").focus();
  }

  show(sheet, picked) {
    const { puzzle } = this;
    const values = picked.spot ? puzzle.values(picked.spot) : this.waiting;
    for (const key of this.keys) {
      const { verb, button } = key;
      const value = verb === "skip" ? "" : (this.fixed ?? values)[key.order];
      const isUnused = verb !== "skip" && !values.includes(value);
      button.style.visibility = isUnused ? "hidden" : "";
      if (isUnused) {
        delete button.dataset.move;
        continue;
      }
      const move = (key.move = [verb, picked.spot, value]);
      const isTried = sheet.hasTried(picked.spot, value);
      const face = `${puzzle.verbs[verb]} ${value}`.trim();
      const words = picked.spot ? `${face}: ${puzzle.phrase(picked.spot, value)}` : face;
      const attributes = {
        "aria-label": isTried ? `${words} (tried)` : words,
        "aria-disabled": String(!picked.spot || Boolean(sheet.obstacle(move))),
        "data-move": spelt(move),
      };
      fill(button, attributes, []);
      button.classList.toggle("bt-picked", Boolean(value) && value === picked.value);
      button.classList.toggle("bt-used", isTried);
      put(button, h("span", {}, puzzle.verbs[verb]), " ", value && h("b", {}, value));
    }
    const shown = this.keys.map(({ button }) => button).filter(({ dataset }) => dataset.move);
    const first = (selector) => shown.find((button) => button.matches(selector));
    this.stopAt(first(":focus") ?? first(".bt-picked") ?? shown[0]);
  }
}
