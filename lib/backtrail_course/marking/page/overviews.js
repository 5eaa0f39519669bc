// The dialogs that list things: the chapter's questions, and a student's log.

import { closeDialog, dialog, table } from "./dialogs.js";
import { button, complain, figure, make } from "./dom.js";
import { inTurn, request } from "./server.js";
import { causeOf, openQuestion, refresh } from "./session.js";
import { openRows, place, state, target } from "./state.js";

/** @typedef {{key: string, name: string, worth: number, waiting: number,
 *   counts: Record<string, number>}} Question */

/** @type {Question[]} */
export let questions = [];

export async function fetchQuestions() {
  ({ questions } = await request("questions", {}));
}

/** @param {Question} question */
export const unmarked = ({ counts }) => (counts["to mark"] ?? 0) + (counts.changed ?? 0);

/** Runs once all that was sent is saved. @param {() => Promise<void>} show */
function afterSaving(show) {
  const failed = (/** @type {unknown} */ error) => complain(`It cannot be shown: ${causeOf(error)}.`);
  inTurn(() => show().catch(failed), refresh);
}

export function showQuestions(news = "") {
  afterSaving(async () => {
    await fetchQuestions();
    const rows = questions.map((question) => {
      const { key, name, worth, counts, waiting } = question;
      const pick = button(name, () => {
        closeDialog();
        openQuestion(key);
      });
      pick.autofocus = key === state.view.question;
      return [pick, ...[worth, counts.marked ?? 0, unmarked(question), waiting].map(figure)];
    });
    const headings = ["Question", "Points", "Marked", "Unmarked", "Holding up a mark"];
    const content = [news !== "" && make("p", {}, news), table(headings, rows)];
    const box = dialog("Questions", content, { isWide: true });
    box.onkeydown = ({ key }) => {
      const buttons = [...box.querySelectorAll("button")];
      const by = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key] ?? 0;
      buttons[buttons.findIndex((each) => each === document.activeElement) + by]?.focus();
    };
  });
}

/** @param {number} places */
export function stepQuestion(places) {
  const next = questions[questions.findIndex(({ key }) => key === state.view.question) + places];
  if (next) openQuestion(next.key);
}

export function showLog(row = target()?.shown) {
  if (!row) return;
  const [where, team] = [{ ...place(), answer: row.key }, openRows()];
  afterSaving(async () => {
    /** @type {{changes: Record<string, string>[], csv: string, file: string}} */
    const { changes, csv, file } = await request("history", where);
    const headings = ["When", "Question", "Who", "What", "Why", "Before", "After", "Comment"];
    const rows = changes.map((change) => headings.map((each) => change[each.toLowerCase()]));
    const download = button("Download as CSV", () => {
      const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
      make("a", { href, download: file }).click();
    });
    const partners = team
      .filter(({ key }) => key !== row.key)
      .map((partner) =>
        button(`Log of ${partner.name}`, () => {
          closeDialog();
          showLog(partner);
        }),
      );
    const content = rows.length ? table(headings, rows) : "Nobody has changed a mark of theirs.";
    dialog(`Log of ${row.name}`, [content], { extra: [download, ...partners], isWide: true });
  });
}
