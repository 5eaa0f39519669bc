// The keys for the picked spot: a row for each verb, with a key for each value in the order of
// trying. They are made once, so that they neither move nor lose the focus. The idle ones are hidden.

import { clamp, fill, h, put } from "../dom.js";
import { withArrowKeys } from "./arrow-keys.js";
import { spelt } from "./sheet.js";

const MOST_ACROSS = 6;
const PHONE = 304; // pixels that a row of keys has there

// How many keys a row can hold, with a verb above a value on each.
function roomFor(verbs, values) {
  const widths = [...verbs.map((v) => 7 * v.length), ...values.map((v) => 11 * v.length)];
  return clamp(Math.floor(PHONE / (Math.max(...widths) + 8)), 1, MOST_ACROSS);
}

export class Keypad {
  // `press` hears of (the key's move, whether by keyboard). It is for `spots`, which need keys.
  constructor(puzzle, spots, press) {
    this.puzzle = puzzle;
    const lists = spots.filter((s) => !puzzle.isTappedByValue(s)).map((s) => puzzle.values(s));
    const most = Math.max(1, ...lists.map(({ length }) => length));
    const hasRows = puzzle.valueVerbs.length > 1 && most > 1;
    const key = (verb, order) => {
      const made = { verb, order };
      const click = (event) => press(made.move, event.detail === 0);
      const style = hasRows && !order && "grid-column-start: 1";
      return Object.assign(made, { button: h("button", { type: "button", style, click }) });
    };
    const row = (verb) => Array.from({ length: most }, (_, order) => key(verb, order));
    this.keys = puzzle.valueVerbs.flatMap(row);
    if (spots.some((spot) => puzzle.offers(["skip", spot, ""]))) this.keys.unshift(key("skip"));
    const buttons = this.keys.map(({ button }) => button);
    const perVerb = hasRows ? most : buttons.length;
    const room = roomFor(this.keys.map(({ verb }) => puzzle.verbs[verb]), lists.flat());
    const across = Math.ceil(perVerb / Math.ceil(perVerb / room));
    this.element = h("div", { class: "bt-keys", style: `--bt-across: ${across}` }, buttons);
    this.stopAt = withArrowKeys(this.element, buttons);
  }

  focus() {
    this.element.querySelector("[tabindex='0']").focus();
  }

  show(sheet, picked) {
    const { puzzle } = this;
    const isNamed = picked.spot && puzzle.isTappedByValue(picked.spot);
    const values = isNamed ? [picked.value] : puzzle.values(picked.spot);
    for (const key of this.keys) {
      const { verb, button } = key;
      const value = verb === "skip" ? "" : values[key.order];
      const move = (key.move = [verb, picked.spot, value]);
      const isOffered = puzzle.offers(move);
      button.style.visibility = isOffered ? "" : "hidden";
      if (!isOffered) {
        delete button.dataset.move;
        continue;
      }
      const isTried = sheet.hasTried(picked.spot, value);
      const face = isNamed ? "" : value;
      const words = `${puzzle.verbs[verb]} ${face}`.trim();
      const label = `${words}: ${puzzle.phrase(picked.spot, value)}`;
      const attributes = {
        "aria-label": isTried ? `${label} (tried)` : label,
        "aria-disabled": String(Boolean(sheet.obstacle(move))),
        "data-move": spelt(move),
      };
      fill(button, attributes, []);
      button.classList.toggle("bt-picked", Boolean(face) && face === picked.value);
      button.classList.toggle("bt-used", isTried);
      put(button, h(face ? "span" : "b", {}, puzzle.verbs[verb]), " ", face && h("b", {}, face));
    }
    const shown = this.keys.map(({ button }) => button).filter(({ dataset }) => dataset.move);
    const first = (selector) => shown.find((button) => button.matches(selector));
    this.stopAt(first(":focus") ?? first(".bt-picked") ?? shown[0]);
  }
}
