// Has Chartist draw a chart's lines or bars, as SVG that chart.css colours.

/** @import { Layer, LayerContext, SceneNode } from "chartist" */
/** @import { Chart } from "../../protocol.js" */
/** @import { Scale } from "./scales.js" */
import {
  axisGrid,
  bar,
  cartesianAxes,
  fixedScaleAxis,
  line,
  mapNodes,
  node,
  renderElement,
  stepAxis,
  toScene,
} from "chartist";
import { EM, namesBelow, text, tickBeside, widest } from "./lettering.js";
import { group, look, marker, stripedBar } from "./marks.js";
import { extent, linearScale, logScale } from "./scales.js";

const GAP = 7; // between the plotting area and the text around it, which clears a marker
const MOST_UPRIGHT = 30; // figures; more would hide the shape that the bars make
const FIGURE_SIZE = 0.88; // of the figures on bars, as chart.css has it

/** @param {Chart} chart @param {number} width @param {number} height */
export function drawing(chart, width, height) {
  const plan = chart.kind === "bars" ? bars : lines;
  // The text on each axis takes room from the other, so a rough plan comes first.
  const { top, bottom } = plan(chart, heights(chart, 2), width - 6 * EM).padding;
  const y = heights(chart, Math.max((height - top - bottom) / (2.2 * EM), 2));
  const tickWidth = widest(y.ticks.map((tick) => tick.text + (tick.power ?? ""))) + GAP + 2;
  // Slanted names may reach further left than the ticks do, which leaves less room for them.
  const left = Math.max(tickWidth, plan(chart, y, width - tickWidth - GAP).reach);
  const { series, x, layers, padding } = plan(chart, y, width - left - GAP);
  const ticks = y.ticks.map(({ at }) => at);
  const config = {
    data: { series: series.map((data, index) => ({ data, className: look(index) })) },
    axes: cartesianAxes([
      { id: "x", side: "bottom", offset: 0, ...x },
      { id: "y", side: "left", offset: 0, type: fixedScaleAxis(), low: y.low, high: y.high, ticks },
    ]),
    layers: [axisGrid({ axes: ["y"] }), layer((context) => axes(context, y)), ...layers],
    padding: { left, right: GAP, ...padding },
    viewBox: { width, height },
  };
  return renderElement(toScene(config, { width, height }), document);
}

/** @param {Chart} chart @param {number} most ticks */
function heights({ kind, series, log }, most) {
  const values = series.flatMap(({ ys }) => ys.filter((y) => y !== null));
  const positive = values.filter((value) => value > 0);
  if (!log || !positive.length) return linearScale([0, ...values], most);
  // Bars stand a little below 1, so that the shortest has some height.
  return kind === "bars" ? logScale([1, ...positive], most, 0.15) : logScale(positive, most, 0);
}

/** @param {LayerContext} context @param {Scale} y */
function axes({ area, axes }, y) {
  const level = (/** @type {number} */ at) => area.y1 - (axes.y?.project(at) ?? 0);
  return [
    node("path", { d: `M${area.x1} ${level(0)}H${area.x2}` }, "live-axis"),
    ...y.ticks.map((tick) => tickBeside(tick, area.x1 - GAP, level(tick.at))),
  ];
}

/** @param {Chart} chart @param {Scale} y @param {number} width */
function lines(chart, y, width) {
  const places = chart.places ?? chart.names.map((_, at) => at);
  const [first, last] = extent(places);
  const ticks = chart.places
    ? ticksAlong(places, width)
    : chart.names.map((text, at) => ({ at, text }));
  const span = last - first || 1;
  // Half a step at each end is room for a name. A number needs only half its own width.
  const overhang = widest([ticks.at(-1)?.text ?? ""]) / 2;
  const margin = chart.places && last > first ? (span * Math.max(overhang, GAP)) / width : 0.5;
  const [low, high] = [first - margin, last + margin];
  const step = ticks.length > 1 ? ticks[1].at - ticks[0].at : high - low;
  const names = namesBelow(
    ticks.map((tick) => tick.text),
    (width * step) / (high - low),
  );
  const series = chart.series.map(({ ys, figures }) =>
    // A line passes over an x that it lacks, and breaks at a y that cannot be drawn.
    ys.flatMap((value, at) => {
      const height = value === null ? null : y.place(value);
      return figures[at] ? [height === null ? null : { x: places[at], y: height }] : [];
    }),
  );
  const markEvery = series.map((points) => Math.ceil((points.length * 1.2 * EM) / width));
  const marked = restyled(line({ lineSmooth: false }), (point) => {
    if (point.role !== "point") return point;
    const { seriesIndex, valueIndex, x, y } = point.ctx;
    return valueIndex % markEvery[seriesIndex] ? null : marker(seriesIndex, x, y);
  });
  const below = layer(({ area, axes }) =>
    ticks.flatMap(({ at }, n) =>
      names.write(n, area.x1 + (axes.x?.project(at) ?? 0), area.y1 + GAP),
    ),
  );
  return {
    series,
    x: { type: fixedScaleAxis(), low, high },
    layers: [marked, below],
    padding: { top: EM, bottom: names.height + GAP },
    reach: names.reach - (width * (ticks[0]?.at - low || 0)) / (high - low),
  };
}

/** @param {number[]} places @param {number} width @returns round values among the places */
function ticksAlong(places, width) {
  const [first, last] = extent(places);
  const room = widest(linearScale(places, 16).ticks.map((tick) => tick.text)) + EM;
  const ticks = linearScale(places, Math.max(Math.min(width / room, 16), 3)).ticks.map(
    (tick) => (Math.abs(tick.at) < 1e4 ? { ...tick, text: tick.text.replace(",", "") } : tick), // as in a year
  );
  const slack = (last - first) * 1e-9;
  const among = ticks.filter(({ at }) => at >= first - slack && at <= last + slack);
  return among.length || !places.length ? among : [{ at: first, text: String(first) }];
}

/** @param {Chart} chart @param {Scale} y @param {number} width */
function bars(chart, y, width) {
  const step = width / Math.max(chart.names.length, 1);
  const thickness = Math.min((0.86 * step) / chart.series.length, 7 * EM);
  const names = namesBelow(chart.names, step, step / 2 + GAP);
  const longest = widest(chart.series.flatMap(({ figures }) => figures)) * FIGURE_SIZE;
  const count = chart.names.length * chart.series.length;
  const isLevel = longest <= (chart.series.length > 1 ? thickness + 1 : step - 2);
  const isUpright = !isLevel && thickness >= 0.95 * EM && count <= MOST_UPRIGHT;
  const striped = restyled(bar({ seriesBarDistance: thickness }), (column) => {
    if (column.role !== "bar") return column;
    const { seriesIndex, valueIndex, x1, y1, y2 } = column.ctx;
    const figure = chart.series[seriesIndex].figures[valueIndex];
    const top = Math.min(y1, y2);
    const label = isLevel
      ? text(figure, x1, top - 0.6 * EM, "middle", 0, "live-figure")
      : text(figure, x1, top - 3, "start", 90, "live-figure");
    return group([
      stripedBar(x1, y1, y2, 0.94 * thickness),
      ...(isLevel || isUpright ? [label] : []),
    ]);
  });
  const below = layer(({ area }) =>
    chart.names.flatMap((_, at) => names.write(at, area.x1 + (at + 0.5) * step, area.y1 + GAP)),
  );
  return {
    // A bar with no height, such as 0 on a log scale, still has its figure.
    series: chart.series.map(({ ys }) => ys.map((value) => (value && y.place(value)) ?? 0)),
    x: { type: stepAxis(), ticks: chart.names },
    layers: [striped, below],
    padding: { top: isUpright ? longest + GAP : 1.4 * EM, bottom: names.height + GAP },
    reach: names.reach - step / 2,
  };
}

/** @param {Layer["compose"]} compose @returns {Layer} */
function layer(compose) {
  return { type: "lettering", coordinates: ["cartesian"], series: [], compose };
}

/** @param {Layer} plain @param {(node: SceneNode) => SceneNode | null} change @returns {Layer} */
function restyled(plain, change) {
  const compose = (/** @type {LayerContext} */ context) =>
    plain.compose(context).flatMap((series) => mapNodes(series, change) ?? []);
  return { ...plain, compose };
}
