// A plot, drawn in the page from its data.

/** @import { Chart } from "../protocol.js" */
import { make } from "./dom.js";

/** @param {Chart} chart */
export function drawChart(chart) {
  return make("figure", { className: "live-chart" }, numbers(chart));
}

/** @param {Chart} chart */
function numbers({ title, x, y, names, series }) {
  const headings = [x, ...series.map(({ label }) => label)];
  const rows = names.map((name, at) => {
    const figures = series.map((each) => make("td", {}, each.figures[at]));
    return make("tr", {}, make("th", { scope: "row" }, name), ...figures);
  });
  return make(
    "table",
    { className: "backtrail-numbers" },
    make("caption", {}, `${title}: ${y}`),
    make("thead", {}, make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)))),
    make("tbody", {}, ...rows),
  );
}
