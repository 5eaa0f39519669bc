// What the page knows, and whom a key press would mark.

/**
 * @typedef {{items: string[], start: number | null, note: string, accepts: boolean}} Judgement
 * @typedef {{id: string, points: number, comment: string}} Item
 * @typedef {"group" | "answer" | "member"} Reach
 * @typedef {{mark: number | null, scale: {worth: number, automatic: number | null} | null,
 *   differs: boolean, isOutgrown: boolean}} Held what a mark was, whether accepting would change it or
 *   its comment, and whether they were for a fault that is gone
 * @typedef {{key: string, handIn: string, title: string, name: string, kind: string, group: string,
 *   status: string, basis: string, automatic: number | null, mark: number | null, extra: number,
 *   judgement: Judgement, comment: string, takesComment: boolean, reach: Reach, givenFor: string,
 *   marker: string, commenter: string, isOutside: boolean, start: number, held: Held | null}} Row one student's answer
 * @typedef {{who: string, question: string, answer: string | null}} Colleague
 * @typedef {{question: string, name: string, worth: number, seen: number, you: string,
 *   rubric: {items: Item[], start: string}, rows: Row[], others: Colleague[]}} View
 * @typedef {{id: string, reach: Reach, rows: Row[], judgement: Judgement, shown: Row}} Target
 */

/** @type {Judgement} */
export const NOTHING = { items: [], start: null, note: "", accepts: false };

export const state = {
  /** @type {View} */
  view: {
    ...{ question: "", name: "", worth: 0, seen: 0, you: "", rows: [], others: [] },
    rubric: { items: [], start: "automatic" },
  },
  names: localStorage.getItem("backtrail-names") === "shown",
  at: "", // the open hand-in
  moves: 0, // how many undos and changes of question are under way: nothing is marked meanwhile
  chosen: "", // the id of the target that the marker picked for it
};

/** Comments that are typed and not yet saved, by `draftKey`. They outlast a reload. */
export const drafts = sessionStorage;

/** @param {string} who */
export const shortName = (who) => who.replace(" (name as typed)", "");

/** Returns what most requests say. */
export const place = () => ({ question: state.view.question, names: state.names, answer: state.at });

/** Returns the rows of each hand-in, in the order of the list. */
export const handIns = () => [...Map.groupBy(state.view.rows, (row) => row.handIn).values()];

export const openRows = () => state.view.rows.filter((row) => row.handIn === state.at);

/** @param {Row[]} rows a hand-in's */
export const statusOf = (rows) =>
  ["not ready", "changed", "to mark", "marked"].find((s) => rows.some((r) => r.status === s)) ??
  "automatic";

/** @param {Row[]} rows */
export const isOpen = (rows) => ["changed", "to mark"].includes(statusOf(rows));

/** Returns the ways to mark the open hand-in, the widest first. @returns {Target[]} */
export function targets() {
  const rows = openRows();
  const together = rows.length > 1 ? rows.filter((row) => row.reach !== "member") : rows;
  /** @type {Target[]} */
  const found = [];
  const shown = together.find((row) => row.status === "marked") ?? together[0];
  if (shown?.group) {
    const group = state.view.rows.filter(
      (row) => row.group === shown.group && (row.reach === "group" || together.includes(row)),
    );
    const given = group.filter((row) => row.givenFor === shown.group);
    const judgement = (given.find((row) => row.status === "marked") ?? given[0])?.judgement ?? NOTHING;
    // A group with nothing to give takes nothing from those who came to it with a mark.
    const rows = group.filter(
      (row) => !isEmpty(judgement) || isEmpty(row.judgement) || together.includes(row),
    );
    found.push({ id: "group", reach: "group", rows, judgement, shown });
  }
  if (shown) {
    found.push({ id: "answer", reach: "answer", rows: together, judgement: shown.judgement, shown });
  }
  for (const row of rows.length > 1 ? rows : []) {
    found.push({ id: row.key, reach: "member", rows: [row], judgement: row.judgement, shown: row });
  }
  return found;
}

/** Returns the one that was picked, or else the way in which the hand-in was last marked. */
export function target() {
  const all = targets();
  const usual = all.find(
    ({ reach, shown, judgement }) =>
      reach !== "group" || (shown.reach === "group" && (!isEmpty(judgement) || isEmpty(shown.judgement))),
  );
  return all.find((each) => each.id === state.chosen) ?? usual;
}

/** @param {Target} aim */
export const draftKey = (aim) => `backtrail-draft ${state.view.question} ${aim.shown.key} ${aim.id}`;

/** @param {Judgement} judgement */
export const givesMark = ({ items, start, accepts }) => items.length > 0 || start !== null || accepts;

/** @param {Judgement} judgement */
export const isEmpty = (judgement) => !givesMark(judgement) && !judgement.note;

/** @param {Judgement} judgement */
export const pointsOf = ({ items }) =>
  state.view.rubric.items.reduce((sum, item) => sum + (items.includes(item.id) ? item.points : 0), 0);

/** Returns the mark to show, which is the one that Accept saves. @param {Target} aim */
export function markOf({ judgement, shown }) {
  if (JSON.stringify(judgement) === JSON.stringify(shown.judgement)) return shown.mark;
  if (!givesMark(judgement)) return shown.automatic;
  const mark = (judgement.start ?? shown.start) + pointsOf(judgement);
  return Math.min(Math.max(mark, 0), state.view.worth);
}

/** Returns the members of the open team whose own marks wait. */
export const waitingAlone = () =>
  openRows().filter((row, _, team) => team.length > 1 && row.reach === "member" && isOpen([row]));

/** Returns the other markers who have this hand-in open, or its group. @param {Row[]} rows */
export function colleaguesAt(rows) {
  return state.view.others.filter(({ answer }) => {
    const theirs = state.view.rows.find((row) => row.key === answer);
    const isGrouped = theirs?.group && theirs.reach === "group" && rows[0].reach === "group";
    return theirs?.handIn === rows[0].handIn || (isGrouped && theirs.group === rows[0].group);
  });
}

/** Returns the hand-in to mark next. One who would meet a colleague is sent far from them all. */
export function nextUnmarked() {
  const all = handIns();
  const from = all.findIndex((rows) => rows[0].handIn === state.at);
  const ahead = [...all.slice(from + 1), ...all.slice(0, Math.max(from, 0))];
  /** @type {Row[][][]} the unmarked ones between one colleague and the next */
  const stretches = [[]];
  for (const rows of ahead) {
    if (colleaguesAt(rows).length) stretches.push([]);
    else if (isOpen(rows)) stretches[stretches.length - 1].push(rows);
  }
  if (stretches[0].length) return stretches[0][0][0].handIn;
  const longest = stretches.reduce((a, b) => (b.length > a.length ? b : a));
  return longest[longest.length >> 1]?.[0].handIn;
}
