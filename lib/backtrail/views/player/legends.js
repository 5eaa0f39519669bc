// What the marks on the board and the tree mean. Each is listed only if the recording has it.

import { hatch, outline } from "./board.js";
import { h, svg } from "./dom.js";

const KEY_BOX = [1.5, 1.5, 13, 13];
const MISSED = "missed: the branch that should have been taken";
const entry = (words, ...shapes) =>
  h("span", {}, svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, shapes), words);

export const treeLegend = (tree) =>
  tree.missed.length > 0 &&
  h("div", { class: "bt-legend" }, entry(MISSED, outline("missed", KEY_BOX, 6.5)));

export function boardLegend({ steps, scene }, board) {
  const box = KEY_BOX;
  return h(
    "div",
    { class: "bt-legend" },
    steps.some((step) => step.at) && entry("this step", outline("at", box)),
    steps.some((step) => step.against) &&
      entry("source of conflict", hatch(box), outline("against", box)),
    steps.some((step) => step.notes) &&
      scene.spots.some((spot) => !spot.style) &&
      entry("still possible", outline("dot", [4, 4, 8, 8], 4)),
    scene.spots.some((spot) => spot.clue) &&
      entry("given", board.ground({ clue: " " }, box)),
  );
}
