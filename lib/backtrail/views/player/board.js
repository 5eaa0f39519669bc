// Draws a scene (see boards/drawing.py) in the state of a step. poster.py does so for the poster.

import { clamp, fill, own, put, shorten, svg } from "./dom.js";

export function drawShape([kind, style, ...numbers]) {
  const look = { class: `bt-s-${style}` };
  const [x, y, width, height, rx] = numbers;
  if (kind === "rect") return svg("rect", { ...look, x, y, width, height, rx });
  if (kind === "text") return svg("text", { ...look, x, y, "font-size": numbers[2] }, numbers[3]);
  return svg(kind === "line" ? "polyline" : "polygon", { ...look, points: numbers.join(" ") });
}

const middle = ([x, y, width, height]) => [x + width / 2, y + height / 2];
const grown = ([x, y, width, height], by) => [x - by, y - by, width + 2 * by, height + 2 * by];
export const outline = (style, box, radius = 0) => drawShape(["rect", style, ...box, radius]);
const stamp = (shapes, box) =>
  svg("g", { transform: `translate(${middle(box)})` }, shapes.map(drawShape));
export const cross = (x, y, r) =>
  `M${x - r} ${y - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`;

function write(style, words, box, largest = 24) {
  const size = clamp((1.5 * box[2]) / words.length, 8, Math.min(largest, box[3] * 0.56));
  const room = Math.floor((1.7 * box[2]) / size);
  return drawShape(["text", style, ...middle(box), size, shorten(words, room)]);
}

const boxesOf = (spot) => (spot.style ? [spot.box, ...(spot.copies ?? [])] : []);

function placesOf(spot, value) {
  if (value === undefined) return [];
  const parts = own(spot.places, value) ? [value] : value.split(",");
  return parts.map((part) => own(spot.places, part)).filter(Boolean);
}

// Diagonal stripes, cut to the box here so that the page needs no pattern with an id.
export function hatch([x, y, width, height]) {
  let d = "";
  for (let along = 7; along < width + height; along += 7) {
    d += `M${x + Math.max(0, along - height)} ${y + Math.min(along, height)}`;
    d += `L${x + Math.min(along, width)} ${y + Math.max(0, along - width)}`;
  }
  return svg("path", { class: "bt-s-hatch", d });
}

export class BoardView {
  constructor(scene) {
    this.scene = scene;
    this.spots = new Map(scene.spots.map((spot) => [spot.id, spot]));
    this.lit = svg("g");
    this.low = svg("g");
    this.high = svg("g");
    const [, , width, height] = scene.view;
    const scale = clamp(300 / height, 0.95, 1.6);
    this.element = svg(
      "svg",
      { class: "bt-board", viewBox: scene.view.join(" "), width: width * scale, role: "img" },
      this.lit,
      (scene.under ?? []).map(drawShape),
      scene.spots.map((spot) => boxesOf(spot).map((box) => this.ground(spot, box))),
      this.low,
      (scene.over ?? []).map(drawShape),
      this.high,
    );
  }

  ground(spot, box) {
    if (!spot.clue) return outline(spot.style, box, spot.radius);
    const [x, y] = grown(box, spot.radius ? -2 : 0);
    const corner = ["polygon", "solid", x, y, x + 7, y, x, y + 7];
    return [outline("given", box, spot.radius), drawShape(corner)];
  }

  mark(spot, value, style) {
    const piece = own(this.scene.pieces, value);
    return svg(
      "g",
      { class: `bt-${style}`, "data-spot": spot.id, "data-value": value },
      boxesOf(spot).map((box) => (piece ? stamp(piece, box) : write(style, value, box))),
      placesOf(spot, value).map((box) => stamp(spot.token ?? piece ?? [], box)),
      (own(spot.shows, value) ?? []).map(drawShape),
    );
  }

  pencil(spot, values, lost) {
    const all = [...values, ...lost];
    if (!spot.style) {
      return all.flatMap((value) =>
        placesOf(spot, value)
          .map(middle)
          .map(([x, y]) =>
            lost.includes(value)
              ? svg("path", { class: "bt-s-cross bt-lost", d: cross(x, y, 4) })
              : outline("dot", [x - 4, y - 4, 8, 8], 4),
          ),
      );
    }
    const domain = spot.domain ?? this.scene.domain ?? [];
    const most = spot.across ? Infinity : 12;
    const fixed = domain.length <= most && all.every((value) => domain.includes(value));
    const order = fixed ? domain : all.length > most ? values : all.sort(byNumber);
    const [x, y, width, height] = spot.pencil ?? grown(spot.box, -2 - (spot.radius ?? 0) / 5);
    if (order.length > most)
      return write("note", `${values.length} left`, [x, y, width, height], 12);
    const roominess = (columns) =>
      Math.min((1.25 * width) / columns, height / Math.ceil(order.length / columns));
    let across = spot.across ?? 1;
    for (let more = 2; !spot.across && more <= order.length; more++)
      if (roominess(more) >= roominess(across)) across = more;
    const [w, tall] = [width / across, height / Math.ceil(order.length / across)];
    return order.map((value, index) => {
      if (!all.includes(value)) return null;
      const at = [x + ((index % across) + 0.5) * w, y + (Math.floor(index / across) + 0.5) * tall];
      const piece = !lost.includes(value) && own(this.scene.pieces, value);
      const zoom = Math.min(w, tall) / spot.box[3];
      if (piece)
        return svg("g", { transform: `translate(${at}) scale(${zoom})` }, piece.map(drawShape));
      const size = Math.min(12, tall * 0.9, (1.6 * w) / value.length);
      return drawShape(["text", lost.includes(value) ? "lost" : "note", ...at, size, value]);
    });
  }

  // The boxes that stand for a spot: where its value is written, or where it puts a piece.
  focus(spot, value) {
    const boxes = spot.style ? boxesOf(spot) : placesOf(spot, value);
    return boxes.length ? boxes : [spot.box];
  }

  show({ step, marks, notes }) {
    const held = new Map([...marks, ...Object.entries(step.trying ?? {})]);
    const failed = step.kind === "conflict";
    const known = (ids = []) => ids.map((id) => this.spots.get(id)).filter(Boolean);
    const [low, high] = [[], []];
    // Only a step that names a conflict shows it: by hand, finding one is the student's job.
    const alarms = ((failed && this.scene.alarms) || []).filter((alarm) =>
      alarm.marks.every(([id, value]) => held.get(id) === value),
    );
    put(this.lit, alarms.map(({ shapes }) => shapes.map(drawShape)));
    // An alarm shows the very place, which hatching every copy of a spot would drown.
    for (const spot of alarms.length ? [] : known(step.against)) {
      for (const box of this.focus(spot, marks.get(spot.id))) {
        const inner = grown(box, -1.5);
        const hidden = spot.style && !this.scene.rays && own(this.scene.pieces, marks.get(spot.id));
        low.push(outline("blamed", inner, spot.radius));
        (hidden ? high : low).push(hatch(grown(inner, -(spot.radius ?? 0) * 0.3)));
        high.push(fill(outline("against", inner, spot.radius), { "data-against": spot.id }, []));
      }
    }
    if (this.scene.trail) {
      const stops = this.scene.spots.flatMap((spot) => placesOf(spot, marks.get(spot.id)));
      stops.slice(1).forEach((stop, index) => low.push(ray("trail", stops[index], stop, 18)));
    }
    for (const spot of this.scene.spots) {
      const value = held.get(spot.id);
      const tried = own(step.trying, spot.id) !== undefined;
      if (value !== undefined)
        low.push(this.mark(spot, value, tried ? (failed ? "wrong" : "tried") : "mark"));
      else if (spot.clue) low.push(this.mark(spot, spot.clue, "clue"));
      const values = notes.get(spot.id) ?? spot.notes;
      if (!values || (!spot.pencil && (value ?? spot.clue) !== undefined)) continue;
      const before =
        step.before.notes.has(spot.id) && (step.before.notes.get(spot.id) ?? spot.notes);
      const lost = (before || []).filter((one) => !values.includes(one));
      low.push(svg("g", { "data-notes": spot.id }, this.pencil(spot, values, lost)));
      if (values.length) continue;
      const box = spot.pencil ?? spot.box;
      high.push(outline("against", grown(box, -1.5), spot.radius));
      if (!lost.length) high.push(write("wrong", "∅", box));
    }
    low.push(this.pile(marks));
    for (const spot of known(step.at)) {
      const boxes = this.focus(spot, held.get(spot.id) ?? step.before.marks.get(spot.id));
      for (const box of boxes) {
        high.push(fill(outline("at", grown(box, -1.5), spot.radius), { "data-at": spot.id }, []));
      }
      if (!failed) continue;
      for (const source of this.scene.rays ? known(step.against) : []) {
        const from = this.focus(source, marks.get(source.id))[0];
        if (source !== spot) high.push(ray("ray", from, boxes[0], 14));
      }
      const [x, y] = [boxes[0][0] + boxes[0][2] - 3, boxes[0][1] + 3];
      high.push(outline("badge", [x - 7, y - 7, 14, 14], 7));
      high.push(svg("path", { class: "bt-s-onbadge", d: cross(x, y, 2.6) }));
    }
    put(this.low, low);
    put(this.high, high);
    const written = [...marks].slice(0, 30).map(([id, value]) => `${this.name(id)}: ${value}`);
    this.element.setAttribute("aria-label", [this.scene.label, ...written].join(". "));
  }

  pile(marks) {
    if (!this.scene.pile) return null;
    const { boxes, push, pop } = this.scene.pile;
    const stack = [];
    for (const value of this.scene.spots.map((spot) => marks.get(spot.id)).filter(Boolean)) {
      if (push.includes(value)) stack.push(value);
      else if (pop.includes(value)) stack.pop();
    }
    return boxes
      .slice(0, stack.length)
      .map((box, level) => [outline("chosen", box, 4), write("mark", stack[level], box)]);
  }

  name(id) {
    return this.spots.get(id)?.name ?? id;
  }
}

export const byNumber = (a, b) => a.localeCompare(b, "en", { numeric: true });

// A line between two boxes that stops short of what is written in them.
function ray(style, from, to, gap) {
  const [[x1, y1], [x2, y2]] = [middle(from), middle(to)];
  const part = gap / (Math.hypot(x2 - x1, y2 - y1) || Infinity);
  const [dx, dy] = [(x2 - x1) * part, (y2 - y1) * part];
  return drawShape(["line", style, x1 + dx, y1 + dy, x2 - dx, y2 - dy]);
}
