// What stands beside the board: the sentence, the changes, candidates, solutions, code, variables.

import { byNumber } from "./board.js";
import { count, h, put, shorten } from "./dom.js";
import { countUpTo } from "./tree.js";

const KINDS = {
  start: "● Start",
  try: "? Try",
  conflict: "✕ Conflict",
  place: "↓ Choose",
  deduce: "⇒ Deduce",
  undo: "↶ Undo",
  save: "★ Save",
  back: "↑ Return",
  recall: "↪ Recall",
  skip: "⊘ Skip",
  step: "→ Step",
  end: "■ End",
};
const MOST_CHIPS = 24;
const SOLUTIONS_SHOWN = 100;
const [ROWS, COLUMNS] = [6, 34]; // of the values that a strip holds

export const panel = (name, heading, body) =>
  h("div", { class: `bt-panel bt-${name}` }, h("div", { class: "bt-heading" }, heading), body);
const nothing = (words) => h("span", { class: "bt-none" }, words);
export const withCode = (words) =>
  words.split(/`([^`]+)`/).map((part, order) => (order % 2 ? h("code", {}, part) : part));
// The spaces that line comments up are apart, so that a narrow listing can leave them out.
const spaced = (line) =>
  line.split(/( +)(?= {2}#)/).map((part, order, [code]) =>
    order === 1 && code ? h("span", { class: "bt-padding" }, part) : part,
  );
const more = (number) => number > 0 && nothing(`and ${count(number)} more`);

export class Panels {
  constructor(timeline, nameOf, jump) {
    Object.assign(this, { timeline, nameOf, jump });
    const has = (field) => timeline.steps.some((step) => step[field] !== undefined);
    const scrolling = (label) => ({
      class: "bt-body",
      tabindex: 0,
      role: "group",
      "aria-label": label,
    });
    this.say = h("div", { class: "bt-say", role: "status" });
    this.changes = h("div", { class: "bt-body" });
    this.candidates = h("div", { class: "bt-body" });
    this.saved = h("div", { class: "bt-body" });
    this.savedCount = h("span", { class: "bt-tally" });
    this.variables = h("div", scrolling("Variables"));
    const numbers = timeline.line_numbers ?? timeline.code.map((_, index) => index + 1);
    this.lines = timeline.code.map((line, index) =>
      h("div", { class: "bt-line", "data-number": numbers[index] ?? "" }, spaced(line || " ")),
    );
    this.code = h("div", scrolling("Code"), h("div", { class: "bt-lines" }, this.lines));
    this.facts = h(
      "div",
      { class: "bt-facts" },
      (has("marks") || has("notes")) && panel("changes", "Changed", this.changes),
      has("candidates") && panel("candidates", "Candidates", this.candidates),
      has("saved") && panel("saved", ["Solutions", this.savedCount], this.saved),
    );
    this.codePanel = this.lines.length > 0 && panel("code", "Code", this.code);
    this.variablesPanel = has("variables") && panel("variables", "Variables", this.variables);
    this.countRows();
  }

  // For large.css, where a panel may be a strip. Variables too long for one get a row each.
  countRows() {
    const needs = new Map();
    for (const { variables = {} } of this.timeline.steps) {
      for (const [name, value] of Object.entries(variables))
        needs.set(name, Math.max(needs.get(name) ?? 1, Math.ceil((value ?? "").length / COLUMNS)));
    }
    const rows = [...needs.values()].reduce((sum, each) => sum + each, 0);
    const isCrowded = this.variables.classList.toggle("bt-crowded", rows > ROWS);
    this.variables.parentElement?.style.setProperty("--bt-rows", isCrowded ? needs.size : rows);
    this.variables.parentElement?.style.setProperty("--bt-names", needs.size);
    this.code.parentElement?.style.setProperty("--bt-rows", this.lines.length);
  }

  show() {
    const { step } = this.timeline;
    this.say.dataset.kind = step.kind;
    put(
      this.say,
      h("span", { class: "bt-kind" }, KINDS[step.kind] ?? step.kind),
      h("span", { class: "bt-sentence" }, withCode(step.say)),
    );
    this.showChanges(step);
    this.showCandidates(step);
    this.showSaved();
    this.showVariables(step);
    this.showLine(this.lines[step.line]);
  }

  showChanges({ kind, marks = {}, notes = {}, before }) {
    const restoring = kind === "undo";
    const row = (verb, id, ...rest) =>
      h("div", {}, h("b", {}, verb), ` ${this.nameOf(id)}: `, rest);
    const rows = Object.entries(marks).map(([id, value]) => () => {
      const verb = restoring ? "Restored" : kind === "back" ? "Now" : value === null ? "Erased" : "Wrote";
      return row(verb, id, `${before.marks.get(id) ?? "empty"} → ${value ?? "empty"}`);
    });
    for (const [id, values] of Object.entries(notes)) {
      const lost = (before.notes.get(id) ?? []).filter(
        (value) => values && !values.includes(value),
      );
      const left = values === null ? "no notes" : values.join(" ") || "nothing";
      if (values === null && this.timeline.marks.has(id)) continue;
      rows.push(() =>
        row(
          restoring ? "Restored" : "Left for",
          id,
          left,
          " ",
          lost.length > 0 && h("s", {}, lost.join(" ")),
        ),
      );
    }
    const shown = rows.slice(0, 8).map((make) => make());
    put(this.changes, rows.length ? shown : nothing("nothing on the board"), more(rows.length - 8));
  }

  showCandidates({ candidates = [], in_use: used = [], trying, marks }) {
    const values = Object.values(trying ?? marks ?? {});
    const chosen = [...values.slice(0, values.length === 1), values.join("")];
    const chips = candidates.slice(0, MOST_CHIPS).map((value) => {
      const looks = `bt-chip${chosen.includes(value) ? " bt-now" : ""}`;
      return h(used.includes(value) ? "s" : "span", { class: looks }, value);
    });
    const inUse = used.length > 0 && h("div", { class: "bt-none" }, `In use: ${used.join(", ")}`);
    put(
      this.candidates,
      chips.length ? chips : nothing("none at this step"),
      more(candidates.length - MOST_CHIPS),
      inUse,
    );
  }

  showSaved() {
    const { saves, steps, index } = this.timeline;
    const total = countUpTo(saves, index);
    if (total === this.savedTotal) return;
    this.savedTotal = total;
    this.savedCount.textContent = count(total);
    const skipped = Math.max(0, total - SOLUTIONS_SHOWN);
    const buttons = saves.slice(skipped, total).map((at) =>
      h(
        "button",
        {
          type: "button",
          class: "bt-chip",
          title: `Go to step ${at + 1}`,
          click: () => this.jump(at),
        },
        steps[at].saved,
      ),
    );
    put(
      this.saved,
      skipped > 0 && nothing(`${count(skipped)} earlier `),
      total ? buttons : nothing("none yet"),
    );
    this.saved.scrollTop = this.saved.scrollHeight;
  }

  showVariables({ before, in_other_call: inOtherCall }) {
    const rows = [...this.timeline.variables]
      .sort(([a], [b]) => byNumber(a, b))
      .map(([name, value]) => {
        const changed = before.variables.has(name);
        const old = inOtherCall ? undefined : before.variables.get(name);
        return h(
          "div",
          { class: `bt-variable${changed ? " bt-now" : ""}` },
          h("b", {}, name),
          h(
            "span",
            {},
            value,
            changed &&
              old !== undefined &&
              h("span", { class: "bt-none" }, ` was ${shorten(old, 60)}`),
          ),
        );
      });
    put(this.variables, rows.length ? rows : nothing("none yet"));
    reveal(this.variables.querySelector(".bt-now"), this.variables);
  }

  showLine(line) {
    this.line?.removeAttribute("aria-current");
    this.line = line;
    line?.setAttribute("aria-current", "step");
    reveal(line, this.code);
  }
}

// Scrolls the box alone: scrollIntoView would move the notebook too.
function reveal(row, box) {
  if (!row) return;
  const { offsetTop: top, offsetHeight: height } = row;
  if (top < box.scrollTop || top + height > box.scrollTop + box.clientHeight)
    box.scrollTop = top - Math.max(0, box.clientHeight - height) / 2;
}
