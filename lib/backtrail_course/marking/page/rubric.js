// Shows the rubric, and changes it.

import { closeDialog, dialog, field, NOT_BLANK, numberField } from "./dialogs.js";
import { button, counted, fill, make, part, signed } from "./dom.js";
import { toggleItem } from "./judging.js";
import { findAll } from "./list.js";
import { askName } from "./marker.js";
import { change, redraw } from "./session.js";
import { handIns, state, target } from "./state.js";

/** @import { Item, Row } from "./state.js" */

/** Returns the hand-ins that have the item. @param {Item} item */
const holders = (item) =>
  handIns().filter((rows) => rows.some((row) => row.judgement.items.includes(item.id)));

/** Returns the field for a reason, which changing another marker's work needs. @param {Row[][]} changed */
function reasonField(changed) {
  const isAnothers = changed.flat().some((row) => !row.isOutside && row.marker && row.marker !== state.view.you);
  return field("Reason, for the log only", isAnothers ? { required: true, pattern: NOT_BLANK } : {});
}

export function drawRubric() {
  const { rubric, worth, rows } = state.view;
  const chosen = target()?.judgement.items ?? [];
  const lines = rubric.items.map((item, index) => {
    const checked = chosen.includes(item.id);
    const onchange = () => toggleItem(index);
    const tone = item.points > 0 ? "gain" : item.points < 0 ? "loss" : "";
    const label = make(
      "label",
      {},
      make("input", { type: "checkbox", id: `item-${item.id}`, checked, onchange }),
      index < 10 && make("kbd", {}, String((index + 1) % 10)),
      worth > 0 && make("b", { className: tone }, signed(item.points)),
      make("span", {}, item.comment),
    );
    const edit = button("Edit", () => editItem(index));
    Object.assign(edit, { id: `edit-${item.id}`, ariaLabel: `Edit ${item.comment}` });
    const uses = button(`×${holders(item).length}`, () => findAll(item.comment));
    Object.assign(uses, { id: `uses-${item.id}`, className: "uses", title: "List who has it" });
    return make("div", { className: "item" }, label, uses, edit);
  });
  const hint = "An item is a comment with points. Edit it later, and all who have it change.";
  fill("items", lines.length ? lines : [make("p", { className: "muted" }, hint)]);
  const isChecked = rubric.start === "zero" || rows.some((row) => row.automatic);
  const starts = isChecked ? { automatic: "automatic", zero: "0" } : { automatic: "0" };
  const options = Object.entries({ ...starts, full: "full marks" });
  fill(
    "start",
    options.map(([value, text]) => make("option", { value }, text)),
  );
  part("start").value = rubric.start;
  part("starting").hidden = !worth;
}

/** Asks for a new item or, given its place in the list, edits one. @param {number} [index] */
export function editItem(index) {
  const { rubric, worth, you } = state.view;
  const before = index === undefined ? null : rubric.items[index];
  if (before === undefined) return;
  if (!you) return askName(() => editItem(index));
  const comment = field("Comment, which the student reads", {
    value: before?.comment ?? "",
    required: true,
    pattern: NOT_BLANK,
  });
  const points = numberField("Points, such as 2 or -0.5", before?.points ?? 0, -worth, worth);
  const having = before ? holders(before) : [];
  const why = reasonField(having);
  const outside = having.filter((rows) => rows.some((row) => row.isOutside)).length;
  const were = outside > 1 ? `the ${outside} that were` : "the one that was";
  const replaces = field(`Also replace ${were} changed in formgrader`, { type: "checkbox" });
  const reach = `This changes ${counted(having.length - outside, "answer")}.`;

  /** @param {Item | null} after */
  function send(after) {
    const options = { why: why.input.value, replaces_outside: replaces.input.checked };
    change("item", { before, after, ...options }, "the rubric");
    if (after && !before) state.view.rubric.items.push(after);
    redraw();
  }
  const remove = button("Delete", () => {
    if (!why.input.reportValidity()) return;
    closeDialog();
    send(null);
  });
  const onUse = [why.label, make("p", {}, reach), outside > 0 && replaces.label];
  const content = [comment.label, worth > 0 && points.label, ...(having.length ? onUse : [])];
  dialog(before ? "Edit the rubric item" : "New rubric item", content, {
    yes: before ? "Save" : "Add",
    extra: before ? [remove] : [],
    onYes() {
      const id = before?.id ?? crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
      send({ id, points: worth && points.read(), comment: comment.input.value.trim() });
    },
  });
}

export function changeStart() {
  const { value: start } = part("start");
  const send = (why = "") => change("start", { start, why }, "the rubric");
  const moved = handIns().filter((rows) =>
    rows.some(({ judgement: { items, accepts, start }, isOutside }) => {
      return (items.length || accepts) && start === null && !isOutside;
    }),
  );
  if (!moved.length) return send();
  const why = reasonField(moved);
  const said = make("p", {}, `This changes ${counted(moved.length, "answer")}.`);
  const options = { yes: "Change", onYes: () => send(why.input.value) };
  dialog("Change where marks start", [said, why.label], options);
  redraw();
}
