// Where an axis begins and ends, and which values on it are named.

/**
 * `low`, `high` and each tick's `at` are in the units that `place` gives.
 * @typedef {object} Scale
 * @property {number} low
 * @property {number} high
 * @property {Tick[]} ticks
 * @property {(value: number) => number | null} place null for a value that has none
 */

/** @typedef {{at: number, text: string, power?: string}} Tick `power` is raised after the text */

/**
 * Round steps that take in all the values.
 * @param {number[]} values
 * @param {number} most about how many steps there is room for
 * @returns {Scale}
 */
export function linearScale(values, most) {
  const [least, greatest] = extent(values);
  const rough = (greatest - least || Math.abs(greatest) || 1) / most;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const round = unit * ([1, 2, 5].find((digit) => digit * unit >= rough) ?? 10);
  const step = values.every(Number.isInteger) ? Math.max(round, 1) : round;
  const first = Math.floor(least / step + 1e-9);
  const count = Math.max(Math.ceil(greatest / step - 1e-9) - first, 1);
  const ticks = times(count + 1, (n) => (first + n) * step).map((at) => ({ at, text: plain(at) }));
  return { low: ticks[0].at, high: ticks[count].at, ticks, place: (value) => value };
}

/**
 * Powers of ten, with 2 and 5 between them if they are few. It starts at 0, as bars do.
 * @param {number[]} values all above zero
 * @param {number} most about how many steps there is room for
 * @param {number} foot how far it reaches below its lowest tick, in powers of ten
 * @returns {Scale}
 */
export function logScale(values, most, foot) {
  const [least, greatest] = extent(values.map(Math.log10));
  const isShort = greatest - least < 1.5;
  const stride = Math.max(Math.ceil((greatest - least) / most), 1);
  const first = Math.floor(least / stride) - 1;
  const rungs = times(
    Math.ceil(greatest / stride) - first + 2,
    (n) => (first + n) * stride,
  ).flatMap((power) => (isShort ? [1, 2, 5] : [1]).map((digit) => ({ digit, power })));
  const heights = rungs.map(({ digit, power }) => power + Math.log10(digit));
  const low = (heights.findLast((at) => at <= least) ?? least) - foot;
  // A short scale runs on to the next rung, or it might have only one tick.
  const high = isShort
    ? (heights.find((at) => at >= greatest && at > low + foot) ?? greatest)
    : greatest;
  const isWordy = greatest >= 7 || least < -4;
  const ticks = rungs.map(({ digit, power }, n) => ({
    at: heights[n] - low,
    ...(isWordy
      ? { text: digit === 1 ? "10" : `${digit}×10`, power: plain(power) }
      : { text: plain(digit * 10 ** power) }),
  }));
  return {
    low: 0,
    high: high - low,
    ticks: ticks.filter(({ at }) => at >= 0 && at <= high - low),
    place: (value) => (value > 0 ? Math.log10(value) - low : null),
  };
}

/** @param {number[]} values @returns {[number, number]} the least and the greatest */
export function extent(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return [sorted[0] ?? 0, sorted.at(-1) ?? 0];
}

/** @param {number} value */
function plain(value) {
  const size = Math.abs(value);
  const notation = size >= 1e10 || (size && size < 1e-5) ? "scientific" : "standard";
  const text = (value || 0).toLocaleString("en", { notation, maximumSignificantDigits: 12 });
  return text.toLowerCase();
}

/** @param {number} length @param {(n: number) => number} each */
function times(length, each) {
  return Array.from({ length }, (_, n) => each(n));
}
