// What any moves do to the board, as in hand_search/ of the kit, to which a test holds this.
// A puzzle is a HandPuzzle's data for the browser, and a move is [verb, spot, value].

const WITH_VALUE = ["place", "reject", "write", "cross"];
const SKIPPED = "×";
const KINDS = {
  place: "place",
  reject: "conflict",
  write: "deduce",
  cross: "deduce",
  skip: "skip",
  next: "step",
  recall: "recall",
  save: "save",
  back: "undo",
  done: "end",
};

export const spelt = (move) => move.filter(Boolean).join(" ");
export const same = (a, b) => a.every((part, order) => part === b[order]);

export class Puzzle {
  constructor({ statement, scene, verbs, choices }) {
    Object.assign(this, { statement, scene, verbs, choices });
    const offered = Object.keys(verbs);
    this.valueVerbs = offered.filter((verb) => WITH_VALUE.includes(verb));
    this.plainVerbs = offered.filter((verb) => !WITH_VALUE.includes(verb) && verb !== "skip");
    this.spots = Object.keys(choices);
  }

  drawn(spot) {
    return this.scene.spots.find(({ id }) => id === spot);
  }

  // In the order of trying, which the keys of an object would not keep.
  values(spot) {
    const domain = this.drawn(spot)?.domain ?? [];
    return domain.filter((value) => Object.hasOwn(this.choices[spot], value));
  }

  // Whether each value has a square of its own, as in a queen's row, so that a tap names one.
  isTappedByValue(spot) {
    const [{ style, places = {} }, values] = [this.drawn(spot), this.values(spot)];
    return !style && values.length > 0 && values.every((value) => Object.hasOwn(places, value));
  }

  isPencilled(spot) {
    return Boolean(this.verbs.cross) && this.values(spot).length > 0;
  }

  movesOn(spot) {
    const values = this.values(spot);
    const moves = this.valueVerbs.flatMap((verb) => values.map((value) => [verb, spot, value]));
    const maySkip = this.verbs.skip && this.spots.includes(spot) && !this.isPencilled(spot);
    return maySkip ? [...moves, ["skip", spot, ""]] : moves;
  }

  offers(move) {
    const plain = this.plainVerbs.map((verb) => [verb, "", ""]);
    return [...plain, ...this.movesOn(move[1])].some((each) => same(each, move));
  }

  name(spot) {
    return this.drawn(spot).name;
  }

  filled(spot) {
    return `${this.name(spot)} is filled already`;
  }

  phrase(spot, value) {
    return value ? this.choices[spot][value][0] : spot && this.name(spot);
  }

  told([verb, spot, value]) {
    return `${this.verbs[verb]} ${this.phrase(spot, value)}`.trim();
  }
}

// A search so far: its `path` of levels, and the `nodes` and `steps` of its recording.
export class Sheet {
  constructor(puzzle) {
    this.puzzle = puzzle;
    const pencilled = puzzle.spots.filter((spot) => puzzle.isPencilled(spot));
    const notes = new Map(pencilled.map((spot) => [spot, puzzle.values(spot)]));
    this.path = [{ node: 0, marks: new Map(), notes, tried: [] }];
    this.nodes = puzzle.verbs.place ? [{ parent: null, depth: 0, label: "" }] : [];
    this.steps = [{ kind: "start", node: 0, notes: Object.fromEntries(notes) }];
    this.isFinished = false;
  }

  get here() {
    return this.path.at(-1);
  }

  hasTried(spot, value) {
    return this.here.tried.some((move) => move[1] === spot && move[2] === value);
  }

  // Whether the spot is filled, and stepping back far enough would empty it.
  canFree(spot) {
    return !this.isFinished && this.here.marks.has(spot) && !this.path[0].marks.has(spot);
  }

  // Why a move cannot be made at all, or "".
  obstacle([verb, spot, value]) {
    const { marks, notes } = this.here;
    if (this.isFinished) return "the search has been finished";
    if (verb === "back" && this.path.length === 1) return "there is no choice to take back";
    if (marks.has(spot)) return this.puzzle.filled(spot);
    if (verb === "cross" && !notes.get(spot).includes(value)) return "it is crossed out already";
    return "";
  }

  // Makes a move that meets no obstacle, and returns its step.
  make(move) {
    const [verb, spot, value] = move;
    const { here } = this;
    const before = { ...here };
    const marked = new Map(here.marks).set(spot, value || SKIPPED);
    if (verb === "place" || verb === "reject") here.tried.push(move);
    if (verb === "place") {
      const label = this.puzzle.choices[spot][value][1];
      const node = this.nodes.push({ parent: here.node, depth: this.path.length, label }) - 1;
      this.path.push({ node, marks: marked, notes: here.notes, tried: [] });
    } else if (verb === "back") this.path.pop();
    else if (verb === "write" || verb === "skip") here.marks = marked;
    else if (verb === "cross") {
      const kept = here.notes.get(spot).filter((each) => each !== value);
      here.notes = new Map(here.notes).set(spot, kept);
    }
    this.isFinished = verb === "done";

    const marks = changes(before.marks, this.here.marks);
    const step = {
      kind: KINDS[verb],
      node: this.here.node,
      marks: Object.fromEntries(marks),
      notes: Object.fromEntries(changes(before.notes, this.here.notes)),
      at: spot ? [spot] : marks.slice(0, 1).map(([id]) => id),
      trying: verb === "reject" ? { [spot]: value } : undefined,
    };
    this.steps.push(step);
    return step;
  }
}

// Lists of pencil marks are replaced and never changed, so they too compare by identity.
function changes(before, after) {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((spot) => before.get(spot) !== after.get(spot))
    .map((spot) => [spot, after.get(spot) ?? null]);
}
