// The search tree. One that fits is drawn whole. A larger one shows the current path with each
// finished branch folded up, above a map of the whole. In a whole tree, a node that repeats an
// earlier one gives way to an arrow to it once the search has moved on.

import { cross, drawShape, outline } from "./board.js";
import { clamp, count, present, put, shorten, svg } from "./dom.js";

const TREE_HEIGHT = 300;
const MAP_HEIGHT = 64;
const LEVELS_IN_VIEW = 7;
const CLOSEST_LEVELS = 23;
const LARGEST_ZOOM = 1.4; // of the nodes, where a given box has room to spare

// Sets x from 0 to the returned width, giving each leaf its own room and centring each parent.
function spread(roots, childrenOf, roomFor) {
  let width = 0;
  const pending = [...roots].reverse().map((node) => [node]);
  while (pending.length) {
    const [node, placed] = pending.pop();
    const children = placed ?? childrenOf(node);
    if (placed) node.x = (children[0].x + children.at(-1).x) / 2;
    else if (children.length) {
      pending.push([node, children]);
      for (const child of [...children].reverse()) pending.push([child]);
    } else node.x = (width += roomFor(node)) - roomFor(node) / 2;
  }
  return width;
}

const textWidth = (words) => 6.6 * words.length + 2 * words.replace(/[^A-Z=]/g, "").length;
const pillWidth = (node) => Math.max(node.missed ? 36 : 22, 9 + textWidth(shorten(node.label, 9)));
const tailWidth = (node) => (node.size > 1 ? 7 + 5.8 * String(node.size - 1).length : 0);
const curve = (a, b) =>
  `M${a[0]} ${a[1]}C${a[0]} ${(a[1] + b[1]) / 2} ${b[0]} ${(a[1] + b[1]) / 2} ${b}`;
const tiny = (x, y, words) => drawShape(["text", "faint", x, y, 10, words]);

// An arrow from `from` to the rim of the pill at `to`, bending towards `by`.
function arrow(from, by, to, width) {
  const length = Math.hypot(to[0] - by[0], to[1] - by[1]) || 1;
  const [dx, dy] = [(to[0] - by[0]) / length, (to[1] - by[1]) / length];
  const rim = 11 + (width / 2 - 11) * Math.abs(dx);
  const point = (back, aside) => [
    to[0] - dx * (rim + back) - dy * aside,
    to[1] - dy * (rim + back) + dx * aside,
  ];
  return [
    svg("path", { class: "bt-s-join", d: `M${from}Q${by} ${point(6, 0)}` }),
    svg("path", { class: "bt-s-arrow", d: `M${point(0, 0)}L${point(8, 3.5)} ${point(8, -3.5)}z` }),
  ];
}

export class TreeView {
  constructor(timeline, jump, width) {
    this.timeline = timeline;
    this.jump = jump;
    this.nodes = timeline.nodes.filter((node) => node.born < Infinity);
    this.missed = this.nodes.filter((node) => node.missed);
    this.total = this.nodes.length - this.missed.length;
    const visited = this.nodes.filter((node) => !node.skipped && !node.missed);
    this.births = visited.map((node) => node.born).sort((a, b) => a - b);
    this.roots = this.nodes.filter((node) => !node.up);
    this.depth = this.nodes.reduce((most, node) => Math.max(most, node.depth), 0);
    this.element = svg("svg", {
      class: "bt-tree",
      role: "img",
      click: (event) => this.click(event),
    });
    this.resize(width);
  }

  // With a `height` it fills that box. Otherwise it takes the height that it needs.
  resize(width, height) {
    this.width = width;
    const room = width - 16;
    const reached = (node) => node.children.filter((child) => child.born < Infinity);
    const withRejects = (node) =>
      node.rejects ? [...reached(node), ...node.rejects].sort((a, b) => a.born - b.born) : [];
    const widest = (node) =>
      node ? Math.max(pillWidth(node), node.up?.children.length === 1 ? widest(node.up) : 0) : 0;
    let needed = Infinity;
    if (this.depth <= 9) {
      needed = spread(this.roots, withRejects, (node) =>
        node.rejects
          ? widest(node) + 4
          : Math.max(8, (pillWidth(node.up) + 4) / node.up.rejects.length),
      );
      this.showRejects = needed <= room * 1.2;
      if (!this.showRejects) needed = spread(this.roots, reached, (node) => widest(node) + 3);
    }
    this.whole = needed <= room * (this.showRejects ? 1.2 : 1.4);
    const squeeze = height && this.depth ? (height - 48) / (this.depth * CLOSEST_LEVELS) : 1;
    this.whole &&= squeeze >= 0.7;
    if (!this.whole) needed = spread(this.roots, reached, () => 1);
    const scale = this.whole ? Math.min(2.2, room / needed) : room / needed;
    const largest = height ? clamp(squeeze / 2, 1, LARGEST_ZOOM) : 1;
    this.zoom = Math.min(largest, Math.max(scale / 1.1, Math.min(1, scale * 1.04)), squeeze);
    this.left = (x) => width / 2 + (x - needed / 2) * scale;
    const levels =
      this.depth +
      (this.showRejects &&
        this.nodes.some((node) => node.depth === this.depth && node.rejects.length));
    this.height = height ?? TREE_HEIGHT + (this.whole ? 0 : MAP_HEIGHT - 14);
    const margins = 20 + 28 * Math.max(1, this.zoom);
    this.gap = Math.min(84, (this.height - margins) / Math.max(1, levels));
    this.element.setAttribute("viewBox", `0 0 ${width} ${this.height}`);
    this.view = svg("g");
    put(this.element, this.whole ? null : this.drawMap(), this.view);
  }

  onMap(node) {
    const y = this.height - MAP_HEIGHT + 5 + ((MAP_HEIGHT - 12) * node.depth) / (this.depth || 1);
    return [Math.round(this.left(node.x) * 2) / 2, Math.round(y * 2) / 2];
  }

  // Edges that fall on the same pixels are drawn once, so a huge tree costs little more than a big one.
  drawMap() {
    const edges = new Map();
    for (const node of [...this.nodes].sort((a, b) => a.born - b.born)) {
      const edge = node.up && `M${this.onMap(node.up)}L${this.onMap(node)}`;
      if (edge && !node.skipped && !node.missed && !edges.has(edge)) edges.set(edge, node.born);
    }
    this.mapEdges = [...edges.keys()];
    this.mapBirths = [...edges.values()];
    this.solutions = this.nodes.filter((node) => node.solved < Infinity);
    const box = [0, this.height - MAP_HEIGHT, this.width, MAP_HEIGHT];
    return svg(
      "g",
      { class: "bt-map" },
      svg("title", {}, "The whole tree: click to jump"),
      outline("map", box, 8),
      svg("path", { class: "bt-map-ahead", d: this.mapEdges.join("") }),
    );
  }

  click(event) {
    const target = event.target.closest("[data-step]");
    if (target) return this.jump(Number(target.dataset.step));
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = point.matrixTransform(this.element.getScreenCTM().inverse());
    if (this.whole || y < this.height - MAP_HEIGHT) return;
    const distance = (node) => Math.hypot(this.onMap(node)[0] - x, this.onMap(node)[1] - y);
    this.jump(
      this.nodes.reduce((best, node) => (distance(node) < distance(best) ? node : best)).born,
    );
  }

  get visited() {
    return countUpTo(this.births, this.timeline.index);
  }

  show() {
    const { path } = this.timeline;
    this.onPath = new Set(path);
    this.current = path.at(-1);
    this.layers = { edges: [], path: [], nodes: [] };
    if (this.whole) this.drawWhole();
    else if (path.length) this.drawFolded(path);
    put(this.view, Object.values(this.layers));
    const summary = `${count(this.visited)} of ${count(this.total)} nodes reached`;
    const missed = this.missed.filter((node) => node.born <= this.timeline.index);
    const branch = missed.map((node) => node.label).join(", then ");
    const lost = branch && `. Missed at depth ${missed[0].depth}: it should have taken ${branch}`;
    this.element.setAttribute(
      "aria-label",
      `Search tree: ${summary}, now at depth ${path.length - 1}${lost}`,
    );
  }

  drawWhole() {
    const at = (node) => node && [this.left(node.x), 20 + node.depth * this.gap];
    for (const node of this.nodes) {
      const joined = node.joined <= this.timeline.index;
      if (joined) this.drawJoin(node, at);
      if (!joined || this.keeps(node)) this.drawNode(node, at(node), at(node.up), this.zoom);
      for (const reject of node.rejects) {
        if (this.showRejects) this.drawReject(reject, at(reject), at(node));
        else if (reject.born === this.timeline.index) {
          this.drawReject(reject, [at(node)[0] + 15, at(node)[1] + this.gap * 0.55], at(node));
        }
      }
    }
  }

  // Whether a node whose state was met before is drawn, and not only its arrow.
  keeps(node) {
    return this.keepsJoined || this.onPath.has(node);
  }

  drawJoin(node, at) {
    const [own, twin] = [at(node), at(node.twin)];
    const from = this.keeps(node) ? own : at(node.up);
    const middle = (from[0] + twin[0]) / 2;
    let by = from === own ? [middle, twin[1]] : own;
    // Along a level, it arches over the nodes in between.
    if (node.depth === node.twin.depth) by = [middle, own[1] - this.gap * 0.6];
    this.layers.nodes.unshift(
      svg(
        "g",
        { class: "bt-join", "data-step": node.joined, "data-to": node.twin.id },
        svg("title", {}, `${node.label || "This state"} is met again, and not searched again`),
        arrow(from, by, twin, pillWidth(node.twin) * this.zoom),
      ),
    );
  }

  drawFolded(path) {
    const { index } = this.timeline;
    const tall = this.height - MAP_HEIGHT - 40;
    const most = Math.max(3, 1 + Math.floor(tall / CLOSEST_LEVELS));
    const levels = Math.min(this.depth + 1, this.depth <= 8 ? 9 : LEVELS_IN_VIEW, most);
    const top = clamp(path.length + 1 - levels, 0, this.depth + 1 - levels);
    const gap = Math.min(56, tall / Math.max(1, levels - 1));
    let above = [this.width / 2, 14];
    this.drawNode(path[top], above);
    if (top)
      this.layers.nodes.push(tiny(above[0] - pillWidth(path[top]) / 2 - 44, 14, `⋮ depth ${top}`));
    for (let level = top; level < path.length; level++) {
      const y = above[1] + gap;
      const all = path[level].children.filter((child) => child.born < Infinity);
      const folded = (node) => node.size > 1 && node.born <= index && !this.onPath.has(node);
      const room = all.reduce(
        (most, node) => Math.max(most, pillWidth(node) + tailWidth(node) + 4),
        0,
      );
      const fit = Math.max(
        1,
        Math.floor((this.width - (all.length * room > this.width ? 64 : 0)) / room),
      );
      const latest = all.findLastIndex((child) => child.born <= index);
      const first = clamp(latest - Math.floor(fit / 2), 0, Math.max(0, all.length - fit));
      const shown = all.slice(first, first + fit);
      const half = (shown.length * room) / 2;
      const centre =
        shown.length < all.length ? this.width / 2 : clamp(above[0], half, this.width - half);
      let next;
      shown.forEach((node, order) => {
        const at = [
          centre - half + order * room + (shown.length > 1 ? pillWidth(node) / 2 + 3 : half),
          y,
        ];
        this.drawNode(node, at, above, 1, folded(node));
        if (node === path[level + 1]) next = at;
      });
      const after = all.length - first - shown.length;
      if (first) this.layers.nodes.push(tiny(15, y, `‹ ${first}`));
      if (after) this.layers.nodes.push(tiny(this.width - 15, y, `${after} ›`));
      const reject = path[level].rejects.find((one) => one.born === index);
      if (reject)
        this.drawReject(reject, [Math.max(6, above[0] - 14), above[1] + gap * 0.62], above);
      if (!(above = next)) break;
    }
    const done = this.mapEdges.slice(0, countUpTo(this.mapBirths, index)).join("");
    const found = this.solutions.filter((node) => node.solved <= index);
    const [x, y] = this.onMap(this.current);
    this.layers.edges.push(
      svg("path", { class: "bt-map-done", d: done }),
      svg("path", {
        class: "bt-map-found",
        d: found.map((node) => `M${this.onMap(node)}v3`).join(""),
      }),
      svg("polyline", {
        class: "bt-map-path",
        points: path.map((node) => this.onMap(node)).join(" "),
      }),
      outline("dot", [x - 3.5, y - 3.5, 7, 7], 4),
    );
  }

  drawReject({ born }, at, from) {
    const { index } = this.timeline;
    if (born > index) return;
    const now = born === index ? " bt-now" : "";
    this.layers.edges.push(
      svg("path", { class: `bt-branch bt-cut${now}`, d: curve(from, [at[0], at[1] - 5]) }),
    );
    const mark = svg("path", { class: "bt-s-cross", d: cross(...at, now ? 4.5 : 2.3) });
    const target = outline("target", [at[0] - 4, at[1] - 9, 8, 18]);
    this.layers.nodes.push(svg("g", { class: `bt-reject${now}`, "data-step": born }, target, mark));
  }

  drawNode(node, at, from, zoom = 1, folded = false) {
    const { index } = this.timeline;
    const ahead = node.born > index;
    if (ahead && node.missed) return;
    const live = this.onPath.has(node);
    const unvisited = (node.missed && "missed") || (node.skipped && "skipped");
    const state = ahead ? "ahead" : live ? "live" : unvisited || "done";
    if (from)
      this.layers[live ? "path" : "edges"].push(
        svg("path", { class: `bt-branch bt-${state}`, d: curve(from, at) }),
      );
    if (from && state === "skipped" && !node.up.skipped) {
      const d = cross((from[0] + at[0]) / 2, (from[1] + at[1]) / 2, 4);
      this.layers.path.push(svg("path", { class: "bt-s-cross bt-cut-off", d }));
    }
    const width = pillWidth(node);
    const tail = folded ? tailWidth(node) : 0;
    const solved = (folded ? node.fruitful : node.solved) <= index;
    const failed = node.failed <= index && !solved;
    const looks = [state, node === this.current && "now", solved && "solved", failed && "failed"];
    if (node.joined <= index) looks.push("joined");
    const worth = node.worths.findLast(({ since }) => since <= index)?.words;
    const beside =
      worth && node.children.length ? [-width / 2 - 4 - 3.5 * worth.length, -7] : [0, 20];
    const parts = ahead
      ? [outline("target", [-10, -10, 20, 20]), svg("circle", { r: 3 })]
      : [
          svg("rect", { x: -width / 2, y: -11, width: width + tail, height: 22, rx: 11 }),
          node.label ? svg("text", {}, shorten(node.label, 9)) : svg("circle", { r: 3 }),
          folded && drawShape(["text", "faint", (width + tail) / 2 - 4, 0, 9, `+${node.size - 1}`]),
          solved &&
            drawShape([
              "text",
              "star",
              ...(folded ? [width / 2 + tail - 3, -11] : [0, 19]),
              13,
              "★",
            ]),
          failed && !folded && svg("path", { class: "bt-s-cross", d: cross(width / 2, -9, 3) }),
          worth && drawShape(["text", "clue", ...beside, 11, worth]),
          node.missed &&
            (!node.children.length || !this.whole) &&
            drawShape(["text", "lack", 0, 20, 10, "missed"]),
        ];
    const name = unvisited ? `${node.label} (${unvisited})` : node.label || "The start";
    const tip = ahead ? "Not reached yet" : name;
    this.layers.nodes.push(
      svg(
        "g",
        {
          class: present(["node", ...looks])
            .map((look) => `bt-${look}`)
            .join(" "),
          transform: `translate(${at}) scale(${zoom})`,
          "data-node": node.id,
          "data-step": node.born,
        },
        svg("title", {}, folded ? `${tip}, with ${count(node.size - 1)} more below it` : tip),
        parts,
      ),
    );
  }
}

// How many of the sorted numbers are at most `limit`.
export function countUpTo(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const probe = (low + high) >> 1;
    if (sorted[probe] <= limit) low = probe + 1;
    else high = probe;
  }
  return low;
}
