// What each key does. The page's buttons and its help come from the same table.

import { dialog, field, table } from "./dialogs.js";
import { complain, fill, make, part, speak } from "./dom.js";
import * as judging from "./judging.js";
import { listed, step } from "./list.js";
import { showLog, showQuestions, stepQuestion } from "./overviews.js";
import { editItem } from "./rubric.js";
import { open, openQuestion, undo } from "./session.js";
import { handIns, isOpen, nextUnmarked, openRows, state } from "./state.js";

let editsNext = false; // e was pressed, so a digit names the item to edit

/** @type {[string[], string, (key: string) => void][]} */
const KEYS = [
  [["n"], "Next unmarked answer", next],
  [["j", "ArrowRight"], "Next answer", () => step(1)],
  [["k", "ArrowLeft"], "Previous answer", () => step(-1)],
  [[..."1234567890"], "Apply or remove that rubric item", useItem],
  [["r"], "New rubric item", () => editItem()],
  [["e"], "Then a number: edit or delete that item", () => speak("Edit which item?")],
  [["f"], "Full marks, with no items", () => state.view.worth && judging.giveFull()],
  [["z"], "Zero, with no items", () => state.view.worth && judging.giveZero()],
  [["m"], "Type a mark", judging.typeMark],
  [["a"], "Accept the mark as it is shown", judging.accept],
  [["x"], "Clear the mark and comment", judging.clear],
  [["c"], "Write a comment; Esc saves it", () => part("note").focus()],
  [["w"], "Say why, for the log, before a change", () => part("why").focus()],
  [["g"], "Mark the group, one answer, or one member of a team", judging.nextTarget],
  [["u"], "Undo", undo],
  [["l"], "This student's log", () => showLog()],
  [["/"], "Find by name, marker, status, mistake or comment", () => part("find").select()],
  [["h"], "Hide or show names", toggleNames],
  [["t"], "Fold or unfold the question", () => part("asking").toggleAttribute("open")],
  [["q"], "List the questions", () => showQuestions()],
  [["[", "]"], "Previous or next question", (key) => stepQuestion(key === "[" ? -1 : 1)],
  [["?"], "These keys", showHelp],
];

function next() {
  const handIn = nextUnmarked();
  if (!listed().some((rows) => rows[0].handIn === handIn)) part("find").value = "";
  if (handIn) return open(handIn);
  const left = handIns().filter(isOpen).length - Number(isOpen(openRows()));
  if (left) return complain("Other markers have the remaining answers open.");
  if (isOpen(openRows())) return complain("This is the last unmarked answer.");
  showQuestions(`No answer to ${state.view.name} is left unmarked.`);
}

/** @param {string} digit */
function useItem(digit) {
  (editsNext ? editItem : judging.toggleItem)((Number(digit) + 9) % 10);
}

function toggleNames() {
  localStorage.setItem("backtrail-names", state.names ? "hidden" : "shown");
  part("find").value = "";
  openQuestion(state.view.question, state.names ? "" : state.at, !state.names);
}

const usesKeys = () => localStorage.getItem("backtrail-keys") !== "off";

function showHelp() {
  const rows = KEYS.map(([keys, text]) => {
    const shown = keys.length > 2 ? ["1…9", "0"] : keys;
    const spelt = shown.map((key) => ({ ArrowRight: "→", ArrowLeft: "←" })[key] ?? key);
    return [make("span", {}, ...spelt.map((key) => make("kbd", {}, key))), text];
  });
  const { input, label } = field("Use these keys", { type: "checkbox", checked: usesKeys() });
  input.onchange = () => localStorage.setItem("backtrail-keys", input.checked ? "on" : "off");
  dialog("Keys", [label, table(["Key", "Does"], rows)]);
}

/** @param {string} key */
function press(key) {
  const found = KEYS.find(([keys]) => keys.includes(key));
  found?.[2](key);
  editsNext = key === "e";
  return Boolean(found);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  const focus = /** @type {HTMLElement} */ (event.target);
  if (document.querySelector("dialog[open]") || event.isComposing || key === "Shift") return;
  if (focus.matches("textarea, input:not([type=checkbox], [type=radio])")) {
    const isEntered = key === "Enter" && (focus.id !== "note" || ctrlKey || metaKey);
    if (!isEntered && key !== "Escape") return;
    const found = isEntered && focus.id === "find" && listed()[0];
    if (found) open(found[0].handIn);
    if (focus.id !== "find" || isEntered) event.preventDefault(); // Esc empties a search box
    return part("reading").focus();
  }
  if (key === "Escape") {
    fill("refusals", []);
    return complain("");
  }
  if ((ctrlKey || metaKey) && key === "z") return undo();
  const isAltGr = event.getModifierState("AltGraph") || (altKey && "[]".includes(key));
  if ((ctrlKey || metaKey || altKey) && !isAltGr) return;
  const inList = focus.id === "list" && { ArrowDown: "j", ArrowUp: "k" }[key];
  const isControls = key.startsWith("Arrow") && focus.matches("input, select, pre");
  if (isControls || !(inList || usesKeys())) return;
  if (event.repeat && !/^(j|k|Arrow.*)$/.test(key)) return; // a held key must not mark many
  if (press(inList || key)) event.preventDefault();
}

export function watchKeys() {
  addEventListener("keydown", onKey);
  for (const each of document.querySelectorAll("button")) {
    const { key } = each.dataset;
    if (!key) continue;
    each.append(make("kbd", { ariaHidden: "true" }, key));
    Object.assign(each, { ariaKeyShortcuts: key, onclick: () => press(key) });
  }
}
