// A layer over the board, with a button for each spot. Their labels read the board out.

import { cross, outline } from "../board.js";
import { clamp, fill, own, present, put, svg } from "../dom.js";
import { withArrowKeys } from "./arrow-keys.js";

const REACH = 12; // pixels: a tap this near to a target is meant for it

function targetsOn(spot, puzzle) {
  if (!puzzle.isTappedByValue(spot.id))
    return [{ spot, value: "", boxes: [spot.box, ...(spot.copies ?? []), spot.pencil].filter(Boolean) }];
  return puzzle.values(spot.id).map((value) => ({ spot, value, boxes: [spot.places[value]] }));
}

export class Targets {
  // `pick` hears of (spot, value or "", whether by keyboard).
  constructor(puzzle, pick) {
    this.puzzle = puzzle;
    this.targets = puzzle.scene.spots.flatMap((spot) => targetsOn(spot, puzzle));
    for (const target of this.targets) {
      const { spot, value, boxes } = target;
      const keydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        pick(spot.id, value, true);
      };
      const [box, ...copies] = boxes.map((each) => outline("target", each, spot.radius));
      const data = { "data-pick": spot.id, "data-value": value || undefined };
      target.button = fill(box, { role: "button", keydown, ...data }, []);
      target.shapes = [box, ...copies];
    }
    const click = (event) => {
      const target = this.nearest(event);
      if (!target) return pick("", "", false);
      if (!target.button) return pick(target.spot.id, target.value, false);
      this.stopAt(target.button);
      target.button.focus({ preventScroll: true });
      pick(target.spot.id, target.value, false);
    };
    this.passing = svg("g");
    const viewBox = puzzle.scene.view.join(" ");
    this.element = svg(
      "svg",
      { class: "bt-targets", viewBox, role: "group", "aria-label": "The board", click },
      this.passing,
      this.targets.map(({ shapes }) => shapes),
    );
    const buttons = this.targets.map(({ button }) => button);
    this.stopAt = withArrowKeys(this.element, buttons);
  }

  nearest({ target: hit, clientX: x, clientY: y }) {
    const gapTo = (shape) => {
      const { left, right, top, bottom } = shape.getBoundingClientRect();
      return shape === hit ? -1 : Math.hypot(x - clamp(x, left, right), y - clamp(y, top, bottom));
    };
    const all = [...this.targets, ...this.shortcuts];
    const gaps = all.map(({ shapes }) => Math.min(...shapes.map(gapTo)));
    return all[gaps.indexOf(Math.min(REACH, ...gaps))];
  }

  focus() {
    this.element.querySelector("[tabindex='0']").focus({ preventScroll: true });
  }

  show(sheet, picked) {
    const crosses = [];
    for (const target of this.targets) {
      const { spot, value, button, shapes, boxes } = target;
      const isOpen = this.puzzle.movesOn(spot.id).some((move) => !sheet.obstacle(move));
      const isPicked = isOpen && spot.id === picked.spot && value === (value && picked.value);
      const isTried = sheet.hasTried(spot.id, value);
      button.setAttribute("aria-label", this.label(target, sheet.here, isTried));
      button.setAttribute("aria-current", isPicked);
      button.setAttribute("aria-disabled", !isOpen);
      for (const shape of shapes) {
        shape.classList.toggle("bt-picked", isPicked);
        shape.classList.toggle("bt-open", isOpen);
        shape.classList.toggle("bt-inviting", isOpen && !value && !picked.spot);
      }
      const [x, y] = boxes[0];
      if (isTried) crosses.push(svg("path", { class: "bt-s-cross", d: cross(x + 7, y + 7, 2.5) }));
    }
    this.shortcuts = this.shortcutsFor(picked.spot);
    put(this.passing, crosses, this.shortcuts.map(({ shapes }) => shapes));
  }

  // Spots may share their values' places, as slots share a tray of letters. The picked one has them.
  shortcutsFor(id) {
    const { spot } = this.targets.find(({ spot, value }) => spot.id === id && !value) ?? {};
    const placed = this.puzzle.values(id).filter((value) => own(spot?.places, value));
    return placed.map((value) => {
      const shape = fill(outline("target", spot.places[value]), { cursor: "pointer" }, []);
      return { spot, value, shapes: [shape] };
    });
  }

  label({ spot, value }, { marks, notes }, isTried) {
    const listed = spot.notes && (spot.domain ?? spot.notes).filter((v) => spot.notes.includes(v));
    const [mark, left] = [marks.get(spot.id), notes.get(spot.id) ?? listed];
    if (value) {
      const state = [
        mark === value ? "placed" : "not placed",
        isTried && "tried",
        left && !left.includes(value) && "crossed out",
      ];
      return `${this.puzzle.phrase(spot.id, value)}: ${present(state).join(", ")}`;
    }
    const pencilled = left && `can be ${left.join(", ") || "nothing"}`;
    const state = mark ?? (spot.clue && `${spot.clue}, given`) ?? pencilled ?? "empty";
    const moves = this.puzzle.movesOn(spot.id);
    return `${moves.length === 1 ? this.puzzle.told(moves[0]) : spot.name}: ${state}`;
  }
}
