// The look of each series. Shapes, dashes and stripes tell them apart where colour cannot.

/** @import { SceneNode } from "chartist" */
/** @import { Chart } from "../../protocol.js" */
import { node, renderElement } from "chartist";

// Circle, square, triangle, diamond and a triangle on its point, as in the notebook's pictures.
const SHAPES = [
  "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0",
  "M-.9-.9H.9V.9H-.9Z",
  "M0-1.2L1.1.8H-1.1Z",
  "M0-1.2L1.2 0L0 1.2L-1.2 0Z",
  "M0 1.2L1.1-.8H-1.1Z",
];

/** @param {number} index of the series @returns {string} its classes in chart.css */
export function look(index) {
  return `live-colour-${index % 7} live-pattern-${index % 4}`;
}

/**
 * Hollow and growing, so that a series lying on another leaves both in view.
 * @param {number} index @param {number} x @param {number} y
 */
export function marker(index, x, y) {
  const size = Math.min(3 + 1.1 * index, 5.5);
  const transform = `translate(${x} ${y}) scale(${size})`;
  const d = SHAPES[index % SHAPES.length];
  return node("path", { d, transform, "stroke-width": 1.4 / size }, "live-marker");
}

/** @param {number} x @param {number} foot @param {number} tip @param {number} width */
export function stripedBar(x, foot, tip, width) {
  const line = { x1: x, x2: x, y1: tip, y2: foot, "stroke-width": width };
  return group([node("line", line, "live-column"), node("line", line, "live-stripes")]);
}

/** @param {Chart["kind"]} kind @param {number} index @returns {Element} its sign in the legend */
export function swatch(kind, index) {
  const line = node("path", { d: "M0 8H30" }, "ct-line");
  const sign = kind === "bars" ? [stripedBar(20, 15, 1, 16)] : [line, marker(index, 15, 8)];
  const picture = node("svg", { viewBox: "0 0 30 16" }).append(group(sign, look(index)));
  return renderElement(picture, document);
}

/** @param {SceneNode[]} children */
export function group(children, className = "") {
  return children.reduce((all, child) => all.append(child), node("g", {}, className));
}
