// The list of answers, and the progress through it.

import { counted, figure, fill, make, part } from "./dom.js";
import { open } from "./session.js";
import { handIns, isOpen, shortName, state, statusOf } from "./state.js";

/** @import { Row } from "./state.js" */

/** @type {Record<string, string>} */
const SIGNS = { marked: "✓", changed: "!", "to mark": "○", automatic: "·", "not ready": "–" };
let [scrolledTo, drawnOrder] = ["", ""];

/** Returns the hand-ins that the search box leaves. */
export function listed() {
  const words = part("find").value.toLowerCase().trim();
  const items = new Map(state.view.rubric.items.map((item) => [item.id, item.comment]));
  const about = (/** @type {Row} */ row) =>
    [row.title, row.name, row.marker, row.status, row.kind, row.comment]
      .concat(row.judgement.items.map((id) => items.get(id) ?? ""))
      .join("\n")
      .toLowerCase();
  return handIns().filter((rows) => !words || rows.some((row) => about(row).includes(words)));
}

/** Touches only what has changed, which keeps a list of hundreds quick. @param {Row[]} rows */
function drawOption(rows) {
  const [{ handIn, title, group }, status] = [rows[0], statusOf(rows)];
  const here = state.view.others.find(({ answer }) => rows.some((row) => row.key === answer));
  const marks = [...new Set(rows.map((row) => figure(row.mark)))].join(", ");
  const isApart = group && rows.some((row) => row.reach !== "group");
  const tag = (here && shortName(here.who)) ?? (isApart ? "alone" : "");
  const [option, isSelected] = [part(`at-${handIn}`), String(handIn === state.at)];
  const looks = [status, title, tag, marks, isSelected].join();
  if (option.dataset.looks === looks) return;
  option.dataset.looks = looks;
  option.ariaSelected = isSelected;
  fill(option.id, [
    make("span", { className: "sign", role: "img", ariaLabel: status }, SIGNS[status]),
    make("span", { className: "name" }, title),
    tag !== "" && make("span", { className: "tag" }, tag),
    state.view.worth > 0 && make("span", { className: "number" }, marks),
  ]);
}

export function drawList() {
  const shown = listed();
  const order = shown.map(([{ kind, handIn }]) => kind + handIn).join();
  if (order !== drawnOrder) {
    const sections = [...Map.groupBy(shown, (rows) => rows[0].kind)].map(([kind, members]) => {
      const text = `${kind} (${members.length})`;
      const heading = make("div", { className: "heading", ariaHidden: "true" }, text);
      const ids = members.map((rows) => `at-${rows[0].handIn}`);
      const options = ids.map((id) => make("div", { role: "option", id }));
      return make("div", { role: "group", ariaLabel: text }, heading, ...options);
    });
    part("list").replaceChildren(...sections);
    drawnOrder = order;
  }
  shown.forEach(drawOption);
  const selected = document.getElementById(`at-${state.at}`);
  part("list").setAttribute("aria-activedescendant", selected?.id ?? "");
  if (scrolledTo !== state.at) selected?.scrollIntoView({ block: "nearest" });
  scrolledTo = state.at;

  const all = handIns();
  const count = (/** @type {string} */ status) => all.filter((r) => statusOf(r) === status).length;
  const [marked, left] = [count("marked"), all.filter(isOpen).length];
  const said = [left || marked ? `${marked} of ${marked + left} marked` : "Nothing to mark"];
  if (count("changed")) said.push(`${count("changed")} to confirm`);
  if (count("automatic")) said.push(`${count("automatic")} automatic`);
  if (count("not ready")) said.push(`${counted(count("not ready"), "hand-in")} not ready`);
  part("count").textContent = said.join(" · ");
  part("bar").value = String(marked + left ? marked / (marked + left) : 1);
}

/** Opens the hand-in that many places down the list. @param {number} places */
export function step(places) {
  const all = listed().map((rows) => rows[0].handIn);
  const next = all[all.includes(state.at) ? all.indexOf(state.at) + places : 0];
  if (next) open(next);
}

/** @param {string} words */
export function findAll(words) {
  part("find").value = words;
  drawList();
}

export function watchList() {
  part("find").oninput = drawList;
  part("list").onclick = (event) => {
    const clicked = /** @type {Element} */ (event.target).closest("[role=option]");
    if (clicked) open(clicked.id.replace("at-", ""));
  };
}
