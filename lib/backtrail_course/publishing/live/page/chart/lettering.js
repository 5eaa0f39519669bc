// The text on a drawing, fitted to the room that there is.

/** @import { Tick } from "./scales.js" */
import { node } from "chartist";

/** The size of the type, in the drawing's units. chart.css has it too. */
export const EM = 13;

const LONGEST_NAME = 20; // characters, on a slant; the table has all of it
const SHORT_NUMBER = /^-?\d[\d.e+-]{0,9}$/; // a reader can do without some of these
const MOST_LINES = 3;
const SLANT = 40; // degrees

const ruler = document.createElement("canvas").getContext("2d");

/** @param {string[]} texts @returns {number} the width of the widest */
export function widest(texts) {
  if (!ruler) return 0;
  ruler.font = `${EM}px ${getComputedStyle(document.body).fontFamily}`;
  return texts.reduce((most, each) => Math.max(most, ruler.measureText(each).width), 0);
}

/**
 * Text whose middle is at `y`, turned anticlockwise about its anchor.
 * @param {string} words @param {number} x @param {number} y
 * @param {"start" | "middle" | "end"} anchor
 */
export function text(words, x, y, anchor, degrees = 0, className = "") {
  const transform = `translate(${x} ${y}) rotate(${-degrees})`;
  return node("text", { transform, dy: "0.35em", "text-anchor": anchor }, className).text(words);
}

/** @param {Tick} tick @param {number} x @param {number} y */
export function tickBeside(tick, x, y) {
  const label = text(tick.text, x, y, "end");
  return tick.power ? label.append(node("tspan", { dy: "-0.45em" }).text(tick.power)) : label;
}

/**
 * How to write names under an axis: wrapped if that fits, or else fewer numbers, or slanted words.
 * @param {string[]} names
 * @param {number} room the distance from one to the next
 * @param {number} beyond the distance from the last to the edge
 * @returns the height that they take, how far the first reaches left, and a way to write each
 */
export function namesBelow(names, room, beyond = Infinity) {
  const areNumbers = names.every((name) => SHORT_NUMBER.test(name.replaceAll(",", "")));
  const wrapped = names.map((name) => (areNumbers ? [name] : wrap(name, room - EM / 3)));
  const width = widest(wrapped.flat());
  const lines = wrapped.reduce((most, each) => Math.max(most, each.length), 1);
  if (areNumbers || (width <= room - EM / 3 && lines <= MOST_LINES)) {
    const needed = areNumbers ? (width + EM / 2) / room : 1;
    const stride = [1, 2, 5, 10].find((round) => round >= needed) ?? Math.ceil(needed / 10) * 10;
    const last = names.length - 1 - Math.max((width / 2 - beyond) / room, 0);
    return {
      height: lines * 1.15 * EM,
      reach: widest(wrapped[0] ?? []) / 2,
      write: (/** @type {number} */ at, /** @type {number} */ x, /** @type {number} */ top) =>
        (at % stride || at > last ? [] : wrapped[at]).map((line, n) =>
          text(line, x, top + (0.5 + 1.15 * n) * EM, "middle"),
        ),
    };
  }
  const short = names.map((name) => [...name]).map(shortened);
  const [across, down] = [Math.cos, Math.sin].map((of) => of((SLANT * Math.PI) / 180));
  const stride = Math.ceil(EM / down / room);
  return {
    height: widest(short) * down + EM,
    reach:
      EM + short.reduce((most, name, at) => Math.max(most, widest([name]) * across - at * room), 0),
    write: (/** @type {number} */ at, /** @type {number} */ x, /** @type {number} */ top) =>
      at % stride ? [] : [text(short[at], x, top + EM / 3, "end", SLANT)],
  };
}

/** @param {string[]} letters */
function shortened(letters) {
  return (
    letters.length > LONGEST_NAME ? [...letters.slice(0, LONGEST_NAME - 1), "…"] : letters
  ).join("");
}

/** @param {string} name @param {number} room */
function wrap(name, room) {
  const [first, ...rest] = name.split(" ");
  const lines = [first];
  for (const word of rest) {
    const longer = `${lines.at(-1)} ${word}`;
    if (widest([longer]) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
