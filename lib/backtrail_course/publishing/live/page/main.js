// The entry point on every page of the live book.

/** @import { Chapter } from "../protocol.js" */
/** @import { Store } from "./storage.js" */
import { AnswerCell } from "./answer_cell.js";
import { redrawBuiltPlots } from "./chart/figure.js";
import { CodeCell } from "./code_cell.js";
import { Desk } from "./desk.js";
import { make } from "./dom.js";
import { OBSTACLE } from "./failed_start.js";
import { LessonCell } from "./lesson_cell.js";
import { openStore, showProgress } from "./progress.js";
import { Python } from "./python.js";
import { QuestionCell } from "./question_cell.js";
import { Runner } from "./runner.js";
import { onChangeElsewhere } from "./storage.js";
import { Work } from "./work.js";
import { mountWriting } from "./writing_cell.js";

/** @param {Chapter} chapter */
function enliven(chapter) {
  const store = openStore(chapter.id);
  const python = new Python(chapter);
  const works = chapter.cells.map((plan) => new Work(chapter, plan, store));
  const cells = mountCells(works, python, store);

  const desk = new Desk(chapter, works, store);
  document.querySelectorAll(".live-desk").forEach((place) => desk.mount(place));
  desk.onload = () => cells.forEach((cell) => cell.renew(true));
  store.onwrite = () => [desk, ...cells].forEach((each) => each.refresh());
  store.tryOut();
  onChangeElsewhere(() => {
    works.forEach((work) => work.onreplace());
    desk.refresh();
  });

  if (OBSTACLE) announce(OBSTACLE);
  python.onready = () => void keepForOffline();
}

/** @param {Work[]} works @param {Python} python @param {Store} store */
function mountCells(works, python, store) {
  /** @type {CodeCell[]} */
  const cells = [];
  const runner = new Runner(python, cells);
  const elementOf = (/** @type {Work} */ work) =>
    document.querySelector(`.tag_live-${work.plan.index}`);
  for (const work of works) {
    const isTested = works.some(({ plan }) => plan.tests === work.plan.key);
    const element = elementOf(work);
    if (work.plan.question) cells.push(new QuestionCell(work, runner, store));
    else if (work.plan.role !== "writing") {
      if (work.plan.needs) cells.push(new LessonCell(work, runner, work.plan.needs, cells));
      else cells.push(isTested ? new AnswerCell(work, runner, store) : new CodeCell(work, runner));
    } else if (element) mountWriting(element, work);
  }
  for (const cell of cells) {
    if (cell instanceof AnswerCell)
      cell.tests = cells.filter(({ plan }) => plan.tests === cell.plan.key);
    const element = elementOf(cell.work);
    if (element) cell.mount(element);
  }
  return cells;
}

/** @param {string} text */
function announce(text) {
  document.querySelector(".live-note")?.prepend(make("strong", {}, text), make("br"));
}

/** Browsers allow this over https, and on this machine's own addresses. */
async function keepForOffline() {
  try {
    await navigator.serviceWorker.register("offline.js");
    await navigator.serviceWorker.ready;
    document.querySelector(".live-offline")?.classList.add("live-true");
  } catch {
    // The page then makes no promise, and works for as long as it is online.
  }
}

for (const place of document.querySelectorAll("[data-exercises]")) {
  if (place instanceof HTMLElement) showProgress(place);
}
const data = document.getElementById("live-chapter");
if (data) enliven(JSON.parse(data.textContent ?? ""));
redrawBuiltPlots();
