// The open answer: its text, its mark, whom a mark goes to, and the student's standing.

import { button, counted, figure, fill, make, part, signed } from "./dom.js";
import { rejoin } from "./judging.js";
import { queue, request } from "./server.js";
import { causeOf, redraw } from "./session.js";
import {
  colleaguesAt,
  draftKey,
  drafts,
  isEmpty,
  markOf,
  nextUnmarked,
  openRows,
  place,
  shortName,
  state,
  target,
  targets,
  waitingAlone,
} from "./state.js";

/** @import { Held, Row, Target } from "./state.js" */

const MOST_KEPT = 20;
/** @type {Map<string, Promise<{html: string}>>} */
const fetched = new Map();
const showing = { text: "", standing: "", handIn: "", timer: 0 };

/** @param {Row} row */
const versionOf = (row) => `${row.handIn} ${row.basis} ${row.status === "not ready"}`;

/** @param {Row} row */
function textOf(row) {
  const key = versionOf(row);
  const text = fetched.get(key) ?? request("answer", { ...place(), answer: row.key });
  fetched.set(key, text);
  text.catch(() => fetched.delete(key));
  if (fetched.size > MOST_KEPT) fetched.delete([...fetched.keys()][0]);
  return text;
}

/** @param {Row} row */
async function drawText(row) {
  const [box, key] = [part("answer"), versionOf(row)];
  if (showing.text === key) return;
  showing.text = key;
  box.ariaBusy = "true";
  if (!fetched.has(key)) await new Promise((resolve) => setTimeout(resolve, 40)); // a held key
  try {
    const text = showing.text === key && (await textOf(row));
    if (!text || showing.text !== key) return;
    box.innerHTML = text.html; // the server has cleaned it, and the page's policy runs no script
    for (const link of box.querySelectorAll("a")) link.target = "_blank";
  } catch (error) {
    if (showing.text !== key) return;
    showing.text = "";
    box.textContent = `The answer cannot be shown: ${causeOf(error)}.`;
  }
  box.ariaBusy = "false";
  part("reading").scrollTop = 0;
  const following = nextUnmarked();
  const next = state.view.rows.find((each) => each.handIn === following);
  if (next) textOf(next);
}

/** @param {Row[]} rows */
function drawStanding(rows) {
  const key = rows.map((row) => `${row.key} ${row.mark} ${row.status}`).join();
  if (showing.handIn !== state.at) fill("standing", []);
  showing.handIn = state.at;
  part("standing").style.setProperty("--members", String(rows.length));
  if (showing.standing === key) return;
  part("standing").ariaBusy = "true";
  clearTimeout(showing.timer);
  showing.timer = setTimeout(async () => {
    if (queue.waiting) return;
    showing.standing = key;
    /** @type {{members: {name: string, lines: string[]}[]}} */
    const { members } = await request("standing", place()).catch((error) => ({
      members: [{ name: "", lines: [`No deadline can be shown: ${causeOf(error)}.`] }],
    }));
    if (showing.standing !== key || showing.handIn !== rows[0].handIn) return;
    const about = members.map(({ name, lines }) =>
      make("p", {}, members.length > 1 && make("b", {}, `${name} `), lines.join(" · ")),
    );
    fill("standing", about);
    part("standing").ariaBusy = "false";
  }, 200);
  showing.standing = "";
}

/** @param {Target} aim @param {Target} picked */
function reachOption(aim, picked) {
  const { reach, rows, shown } = aim;
  const size = new Set(rows.map((row) => row.handIn)).size;
  const team = openRows().length;
  const isApart = reach === "member" && shown.reach === "member";
  const whole = rows.length < team ? "The rest of the team" : `The whole team of ${team}`;
  const text = {
    group: `The group: ${counted(size, "answer")}${shown.reach === "group" ? "" : ", with this one"}`,
    answer: team > 1 ? whole : "This answer alone",
    member: `${shown.name} alone${isApart ? `, who has ${figure(shown.mark)}` : ""}`,
  }[reach];
  const input = make("input", { type: "radio", name: "reach", id: `reach-${aim.id}` });
  input.checked = aim.id === picked.id;
  input.onchange = () => {
    state.chosen = aim.id;
    redraw();
  };
  const back = isApart && button("Give them the team's mark", () => rejoin(aim.id));
  return make("div", {}, make("label", {}, input, ` ${text}`), back);
}

/** @param {Held} held @param {Target} aim */
function whatChanged({ mark, scale }, aim) {
  const [{ worth }, { automatic }, offered] = [state.view, aim.shown, markOf(aim)];
  const changes = [];
  if (scale && scale.worth !== worth) {
    changes.push(`the points went from ${figure(scale.worth)} to ${figure(worth)}`);
  }
  if (scale && scale.automatic !== automatic && scale.automatic !== null && automatic !== null) {
    changes.push(`the automatic mark went from ${figure(scale.automatic)} to ${figure(automatic)}`);
  }
  const since = changes.join(", and ") || `the answer or its tests${scale ? "" : " or points"} changed`;
  if (!worth || offered === null) return `Since this was last looked at, ${since}.`;
  const was = figure(mark) + (scale ? ` / ${figure(scale.worth)}` : ", perhaps out of other points");
  const below = offered < (automatic ?? 0) ? ", which is below the automatic mark" : "";
  return `This had ${was}. Then ${since}. Accept saves ${figure(offered)} / ${figure(worth)}${below}.`;
}

/** @param {Target} aim */
function notices(aim) {
  const { shown, reach, judgement } = aim;
  const said = colleaguesAt(openRows()).map(({ who }) => `${shortName(who)} is here too.`);
  if (shown.held) said.push(whatChanged(shown.held, aim));
  if (shown.held?.isOutgrown) {
    const comment = shown.comment && ` The comment was: “${shown.comment}”`;
    said.push(`What it was given when it was wrong or blank is kept only in the log.${comment}`);
  }
  for (const { name } of reach === "member" ? [] : waitingAlone()) {
    said.push(`${name} is marked alone, and still waits. Choose them under “Marks go to”.`);
  }
  const given = JSON.stringify(judgement);
  const own = aim.rows.filter((row) => row.handIn === state.at);
  if (own.some((row) => JSON.stringify(row.judgement) !== given)) {
    const who = reach === "group" ? "This answer lacks the group's" : "A member lacks the team's";
    said.push(
      reach === "group" && isEmpty(judgement)
        ? "The group has no mark yet. Marking it replaces this answer's own mark and comment."
        : `${who} mark and comment, which are shown. Accept gives them.`,
    );
  }
  const draft = drafts.getItem(draftKey(aim))?.trim() ?? judgement.note;
  if (draft !== judgement.note && document.activeElement !== part("note")) {
    const stands = judgement.note ? ` The saved one is: “${judgement.note}”` : "";
    said.push(`Your comment is not saved. To save it, enter its box and leave it again.${stands}`);
  }
  return said.map((text) => make("p", {}, text));
}

/** Returns how the mark came about. @param {Row} row */
function origin({ judgement, automatic, marker, commenter, isOutside, status, extra }) {
  const said = [];
  if (isOutside) said.push(`Changed in formgrader${marker && ` by ${shortName(marker)}`}`);
  else if (marker && status !== "to mark") said.push(`Marked by ${shortName(marker)}`);
  if (commenter && commenter !== marker) said.push(`comment by ${shortName(commenter)}`);
  if (state.view.worth && automatic !== null) said.push(`automatic mark ${figure(automatic)}`);
  if (judgement.start !== null && judgement.items.length) {
    said.push(`adjusted to start from ${signed(judgement.start).replace("+", "")}`);
  }
  if (extra) said.push(`${signed(extra)} extra credit`);
  return said.join(" · ").replace(/^./, (letter) => letter.toUpperCase());
}

export function drawAnswer() {
  const aim = target();
  part("controls").disabled = !aim || state.moves > 0 || aim.shown.status === "not ready";
  if (!aim) return;
  const [{ shown }, { worth }, all] = [aim, state.view, targets()];
  part("title").textContent = shown.title;
  part("kind").textContent = shown.group;
  part("kind").hidden = !shown.group;
  part("mark").textContent = worth ? figure(markOf(aim)) : "";
  part("worth").textContent = worth ? `/ ${figure(worth)}` : "No points";
  part("origin").textContent = origin(shown);
  document.querySelectorAll(".scoring").forEach((each) => each.toggleAttribute("hidden", !worth));
  part("reaching").hidden = all.length < 2;
  fill(
    "reach",
    all.map((each) => reachOption(each, aim)),
  );
  fill("notices", notices(aim));
  part("commenting").hidden = !shown.takesComment;
  if (document.activeElement !== part("note")) {
    part("note").value = drafts.getItem(draftKey(aim)) ?? aim.judgement.note;
  }
  drawText(shown);
  drawStanding(openRows());
}
