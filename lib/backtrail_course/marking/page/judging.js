// What a marker does to an answer.

import { dialog, field, NOT_BLANK, numberField } from "./dialogs.js";
import { complain, figure, make, part, speak } from "./dom.js";
import { askName } from "./marker.js";
import { change, redraw } from "./session.js";
import { draftKey, drafts, givesMark, markOf, NOTHING, place, pointsOf, shortName, state, target, targets } from "./state.js";

/** @import { Judgement, Row, Target } from "./state.js" */

/** Returns the target with what the page shows of it now, by which the server tells a stale write. */
export function aimNow(aim = target()) {
  if (!aim || state.moves || aim.shown.status === "not ready") return null;
  const bases = Object.fromEntries(aim.rows.map((row) => [row.key, row.basis]));
  return { ...aim, sight: { ...place(), bases, seen: state.view.seen }, draft: draftKey(aim) };
}

/** @typedef {NonNullable<ReturnType<typeof aimNow>>} Aim */

/** @param {Aim} aim @param {Partial<Judgement>} changes */
export function give(aim, changes) {
  const judgement = { ...aim.judgement, ...changes };
  const others = (/** @type {Row} */ row) =>
    [row.marker, row.commenter].filter((who) => who && who !== state.view.you);
  const theirs = aim.rows.find(
    (row) =>
      ["marked", "changed"].includes(row.status) &&
      (row.isOutside || others(row).length > 0) &&
      (row.held?.differs || JSON.stringify(row.judgement) !== JSON.stringify(judgement)),
  );
  if (!state.view.you || (theirs && !part("why").value.trim())) {
    const again = () => give(aim, changes);
    return theirs && state.view.you ? askWhy(others(theirs)[0] ?? "", again) : askName(again);
  }
  const { reach, shown, sight } = aim;
  const rejoins = reach !== "member" && shown.reach !== "group" && shown.reach !== reach;
  const what = reach === "group" ? `the group “${shown.group}”` : shown.title;
  const body = { ...sight, judgement, reach, rejoins, why: part("why").value };
  change("mark", body, what, `${aim.draft} ${"note" in changes}`, () => {
    if (drafts.getItem(aim.draft)?.trim() === judgement.note) drafts.removeItem(aim.draft);
  });
  const isMarked = givesMark(judgement) || (judgement.note && shown.automatic !== null);
  for (const row of state.view.rows.filter((each) => each.key in sight.bases)) {
    const givenFor = reach === "group" ? row.group : "";
    const status = isMarked ? "marked" : "to mark";
    Object.assign(row, { judgement, reach, givenFor, status, held: null, isOutside: false });
  }
  redraw();
}

let lastReason = ""; // since a change of points gives many answers the same one

/** @param {string} marker @param {() => void} then */
function askWhy(marker, then) {
  const why = field("Why are you changing it?", { required: true, pattern: NOT_BLANK, value: lastReason });
  const said = make("p", {}, "Your reason goes in the log, and not on the feedback page.");
  dialog(`${shortName(marker) || "Somebody else"} has marked this`, [why.label, said], {
    yes: "Change it",
    onYes() {
      part("why").value = lastReason = why.input.value;
      then();
    },
  });
}

/** @param {(aim: Aim) => void} act @returns {() => void} */
const onTarget = (act) => () => {
  const aim = aimNow();
  if (aim) act(aim);
};

/** @param {number} index */
export function toggleItem(index) {
  const [aim, item] = [aimNow(), state.view.rubric.items[index]];
  if (!aim || !item) return;
  const others = aim.judgement.items.filter((id) => id !== item.id);
  const isNew = others.length === aim.judgement.items.length;
  speak(`${item.comment}: ${isNew ? "applied" : "removed"}`);
  give(aim, { items: isNew ? [...others, item.id] : others });
  redraw();
}

export const giveFull = onTarget((aim) => give(aim, { items: [], start: state.view.worth }));
export const giveZero = onTarget((aim) => give(aim, { items: [], start: 0 }));
export const clear = onTarget((aim) => give(aim, NOTHING));

export const accept = onTarget((aim) => {
  const { judgement, shown } = aim;
  if (givesMark(judgement) || (judgement.note && shown.automatic !== null)) return give(aim, {});
  if (shown.automatic === null && state.view.worth) {
    return complain("There is no mark to accept yet. Choose a rubric item, or give a mark.");
  }
  give(aim, { accepts: true, start: shown.start === shown.automatic ? null : shown.automatic });
});

export const typeMark = onTarget((aim) => {
  const { worth } = state.view;
  if (!worth) return;
  const mark = numberField(`Out of ${figure(worth)}`, markOf(aim), 0, worth);
  const points = pointsOf(aim.judgement);
  dialog("Set the mark", [mark.label], {
    yes: "Set",
    onYes: () => give(aim, { start: mark.read() - points }),
  });
});

/** Gives a member the team's mark again. @param {string} key */
export function rejoin(key) {
  const all = targets();
  const member = all.find((each) => each.id === key);
  const team = all.find((each) => each.reach === "answer") ?? member;
  if (!member || !team) return;
  const reach = team.shown.reach === "group" ? "group" : "answer";
  const aim = aimNow({ ...member, reach, judgement: team.judgement });
  state.chosen = "";
  if (aim) give(aim, {});
}

export function nextTarget() {
  const all = targets();
  const next = all[(all.findIndex((each) => each.id === target()?.id) + 1) % all.length];
  state.chosen = next?.id ?? "";
  redraw();
  speak(`Marks go to: ${document.querySelector("#reach label:has(:checked)")?.textContent ?? ""}`);
}

/** The comment is saved on leaving its box, against what the page showed on entering it. */
export function watchComment() {
  const box = part("note");
  /** @type {Aim | null} */
  let aim = null;
  box.onfocus = () => (aim = aimNow());
  box.oninput = () => aim && drafts.setItem(aim.draft, box.value);
  box.onblur = () => {
    if (!aim) return;
    const [entered, note] = [aim, box.value.trim()];
    aim = null;
    if (note !== entered.judgement.note) give(entered, { note });
    else drafts.removeItem(entered.draft);
    redraw();
  };
}
