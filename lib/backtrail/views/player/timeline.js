// A recording, and the state at whichever of its steps is current.

import { clamp } from "./dom.js";
import { inflate } from "./inflate.js";

const TRACKED = ["marks", "notes", "variables"];

export const unpack = async ({ packed, ...plain }) => ({ ...plain, ...(await inflate(packed)) });

export class Timeline {
  constructor(recording) {
    Object.assign(this, recording);
    this.last = this.steps.length - 1;
    this.index = -1;
    for (const name of TRACKED) this[name] = new Map();
    this.saves = [];
    this.firsts = new Map();
    this.steps.forEach((step, index) => {
      if (step.saved !== undefined) this.saves.push(index);
      const pauses = ["conflict", "undo", "save"].includes(step.kind);
      if (pauses && !this.firsts.has(step.kind)) this.firsts.set(step.kind, index);
    });
    this.growTree();
  }

  // Gives each node the steps at which it is reached or skipped, solved, and joined to an earlier
  // one, and those at which it is given a worth or tries failed in it. A branch that the search
  // missed becomes nodes too, born at the step that names it.
  growTree() {
    const { nodes } = this;
    this.steps.forEach(({ node, missed = [] }, since) => {
      let parent = node;
      for (const label of missed)
        parent = nodes.push({ parent, depth: nodes[parent].depth + 1, label, missed: since }) - 1;
    });
    nodes.forEach((node, id) => {
      Object.assign(node, { id, children: [], rejects: [], worths: [], size: 1 });
      node.up = nodes[node.parent];
      node.born = node.solved = node.failed = node.fruitful = node.joined = Infinity;
      node.up?.children.push(node);
      if ("missed" in node) Object.assign(node, { born: node.missed, missed: true, size: 0 });
    });
    this.steps.forEach((step, index) => {
      const node = nodes[step.node];
      if (!node) return;
      node.born = Math.min(node.born, index);
      if (step.kind === "save") node.fruitful = node.solved = Math.min(node.solved, index);
      if (step.worth !== undefined) node.worths.push({ since: index, words: step.worth });
      if (nodes[step.same_as]) Object.assign(node, { joined: index, twin: nodes[step.same_as] });
      for (const id of step.skipped ?? []) Object.assign(nodes[id], { born: index, skipped: true });
      if (step.kind !== "conflict") return;
      const isWrite = index > node.born && step.marks && step.at;
      const owner = step.trying ? null : isWrite ? this.callOn(index) : node;
      if (owner) owner.failed = Math.min(owner.failed, index);
      else node.rejects.push({ born: index, up: node, depth: node.depth + 1 });
    });
    for (const node of [...nodes].reverse()) {
      if (node.children.some((child) => child.missed))
        node.children.sort((a, b) => a.born - b.born);
      if (!node.up) continue;
      node.up.size += node.size;
      node.up.born = Math.min(node.up.born, node.born);
      node.up.fruitful = Math.min(node.up.fruitful, node.fruitful);
    }
  }

  // A value that a call writes belongs to the child that is next called with it, if there is one.
  callOn(index) {
    const { node, at } = this.steps[index];
    for (let later = index + 1; later <= this.last; later++) {
      const step = this.steps[later];
      if (at.some((spot) => spot in (step.marks ?? {}))) break;
      if (step.node !== node) return this.nodes[step.node].parent === node && this.nodes[step.node];
    }
    return null;
  }

  get step() {
    return this.steps[this.index];
  }

  get path() {
    const path = [];
    for (let node = this.nodes[this.step.node]; node; node = node.up) path.push(node);
    return path.reverse();
  }

  // Each step remembers what it replaced, so going back costs no more than going forward.
  seek(target) {
    target = clamp(target, 0, this.last);
    while (this.index < target) {
      const step = this.steps[++this.index];
      step.before = {};
      for (const name of TRACKED)
        step.before[name] = this.apply(name, Object.entries(step[name] ?? {}));
    }
    while (this.index > target) {
      const { before } = this.steps[this.index--];
      for (const name of TRACKED) this.apply(name, before[name]);
    }
  }

  apply(name, changes) {
    const replaced = new Map();
    for (const [key, value] of changes) {
      replaced.set(key, this[name].get(key));
      if (value === null || value === undefined) this[name].delete(key);
      else this[name].set(key, value);
    }
    return replaced;
  }
}
