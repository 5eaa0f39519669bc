// What a marker does to an answer.

import { dialog, field, NOT_BLANK, numberField } from "./dialogs.js";
import { complain, figure, make, part, speak } from "./dom.js";
import { askName } from "./marker.js";
import { change, redraw } from "./session.js";
import { draftKey, NOTHING, place, shortName, state, target, targets } from "./state.js";

/** @import { Judgement, Target } from "./state.js" */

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
  const keepDraft = () => {
    if (changes.note) state.drafts.set(aim.draft, changes.note);
  };
  const theirs = aim.rows.find(
    (row) =>
      row.status === "marked" &&
      (row.isOutside || row.marker !== state.view.you) &&
      JSON.stringify(row.judgement) !== JSON.stringify(judgement),
  );
  if (!state.view.you || (theirs && !part("why").value.trim())) {
    keepDraft();
    const again = () => give(aim, changes);
    return theirs && state.view.you ? askWhy(theirs.marker, again) : askName(again);
  }
  state.drafts.delete(aim.draft);
  const { reach, shown, sight } = aim;
  const rejoins = reach !== "member" && shown.reach !== "group" && shown.reach !== reach;
  const what = reach === "group" ? `the group “${shown.group}”` : shown.title;
  change("mark", { ...sight, judgement, reach, rejoins, why: part("why").value }, what, keepDraft);
  const isMarked = givesMark(judgement) || (judgement.note && shown.automatic !== null);
  for (const row of state.view.rows.filter((each) => each.key in sight.bases)) {
    const givenFor = reach === "group" ? row.group : "";
    const status = isMarked ? "marked" : "to mark";
    Object.assign(row, { judgement, reach, givenFor, status, marker: state.view.you });
    row.isOutside = false;
  }
  redraw();
}

/** @param {Judgement} judgement */
const givesMark = ({ items, start, accepts }) => items.length > 0 || start !== null || accepts;

/** @param {string} marker @param {() => void} then */
function askWhy(marker, then) {
  const why = field("Why are you changing it?", { required: true, pattern: NOT_BLANK });
  const said = make("p", {}, "Your reason goes in the log, and not on the feedback page.");
  dialog(`${shortName(marker) || "Somebody else"} has marked this`, [why.label, said], {
    yes: "Change it",
    onYes() {
      part("why").value = why.input.value;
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
  if (shown.automatic === null && state.view.rubric.start !== "full") {
    return complain("There is no mark to accept yet. Choose a rubric item, or give a mark.");
  }
  give(aim, { accepts: true });
});

export const typeMark = onTarget((aim) => {
  const { worth, rubric } = state.view;
  if (!worth) return;
  const mark = numberField(`Out of ${figure(worth)}`, aim.shown.mark, 0, worth);
  const chosen = rubric.items.filter((item) => aim.judgement.items.includes(item.id));
  const points = chosen.reduce((sum, item) => sum + item.points, 0);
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
  box.onblur = () => {
    if (!aim) return;
    const [entered, note] = [aim, box.value.trim()];
    aim = null;
    state.drafts.delete(entered.draft);
    if (note !== entered.judgement.note) give(entered, { note });
    redraw();
  };
}
