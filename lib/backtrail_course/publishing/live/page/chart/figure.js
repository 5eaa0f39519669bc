// A plot on the page: its title, drawing, legend and numbers. It needs no Python.

/** @import { Chart } from "../../protocol.js" */
import { make } from "../dom.js";
import { drawing } from "./drawing.js";
import { EM } from "./lettering.js";
import { swatch } from "./marks.js";

// Whoever reads the numbers need not unfold them again at each move of a slider.
let wantsNumbers = false;

/** Puts a chart in the place of each picture that the build made of one. */
export function redrawBuiltPlots() {
  for (const picture of document.querySelectorAll("img[data-chart]")) {
    picture.replaceWith(drawChart(JSON.parse(picture.getAttribute("data-chart") ?? "")));
  }
}

/** @param {Chart} chart */
export function drawChart(chart) {
  const area = make("div", { className: "live-chart-area", role: "img" });
  area.ariaLabel = chart.description;
  area.append(drawing(chart, 680, 250)); // for printing, if it is never on the screen
  new ResizeObserver(() => {
    // The drawing has units of its own, so that all of it grows with the figure's type.
    const scale = EM / parseFloat(getComputedStyle(area).fontSize);
    const [width, height] = [area.clientWidth * scale, area.clientHeight * scale];
    if (width && height) area.replaceChildren(drawing(chart, width, height));
  }).observe(area);
  const summary = make("summary", {}, "The numbers");
  const fold = make("details", { open: wantsNumbers }, summary, numbers(chart));
  fold.ontoggle = () => (wantsNumbers = fold.open);
  return make(
    "figure",
    { className: "live-chart" },
    make("figcaption", {}, chart.title),
    make("div", { className: "live-chart-y", ariaHidden: "true" }, chart.y),
    area,
    make("div", { className: "live-chart-x", ariaHidden: "true" }, chart.x),
    legend(chart),
    fold,
  );
}

/** @param {Chart} chart */
function legend({ kind, series, y }) {
  const isPlain =
    series.length === 1 && [y, y.replace(" (log scale)", "")].includes(series[0].label);
  const entries = series.map(({ label }, index) => make("span", {}, swatch(kind, index), label));
  const properties = { className: "live-chart-legend", ariaHidden: "true" };
  return make("div", properties, ...(isPlain ? [] : entries));
}

/** @param {Chart} chart */
function numbers({ title, x, names, series }) {
  const headings = [x, ...series.map(({ label }) => label)];
  const head = make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)));
  const body = make("tbody");
  names.forEach((name, at) => {
    const figures = series.map((each) => make("td", {}, each.figures[at]));
    body.append(make("tr", {}, make("th", { scope: "row" }, name), ...figures));
  });
  const table = make(
    "table",
    { className: "backtrail-numbers", ariaLabel: title },
    make("thead", {}, head),
    body,
  );
  return make("div", { className: "live-chart-numbers", tabIndex: 0 }, table);
}
