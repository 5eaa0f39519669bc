// Keeps the page in step with the server: opens questions and answers, and sends changes.

import { complain, dismissRefusals, figure, part, showRefusal, speak } from "./dom.js";
import { inTurn, insist, queue, request } from "./server.js";
import { handIns, isOpen, nextUnmarked, openRows, place, state, statusOf, target, waitingAlone } from "./state.js";

/** @type {{action: string, question: string, answer: string}[]} */
const done = [];
let looks = 0;
let isLost = false;

export const redraw = () => dispatchEvent(new Event("redraw"));

/** @param {unknown} error */
export const causeOf = (error) => /** @type {Error} */ (error).message.replace(/\.$/, "");

/** Says where we are, and fetches everybody's work. It never replaces what is yet to be saved. */
export async function refresh() {
  if (!state.view.question) return;
  const [mine, added, wasIdle] = [++looks, queue.added, !queue.waiting];
  try {
    const view = await request("look", place());
    if (isLost) complain("");
    isLost = false;
    if (mine !== looks || added !== queue.added || !wasIdle) return;
    const before = target()?.shown;
    state.view = view;
    const after = target()?.shown;
    if (!after) return open(nextUnmarked() ?? handIns()[0]?.[0].handIn ?? "", false);
    const wasSaving = part("saving").textContent === "Saving…";
    if (wasSaving || before?.mark !== after.mark) {
      speak(view.worth ? `${figure(after.mark)} out of ${figure(view.worth)}` : "Saved");
    }
    if (wasSaving) part("saving").textContent = "Saved";
    redraw();
  } catch (error) {
    isLost = true;
    if (!queue.waiting) complain(`This page is out of date: ${causeOf(error)}.`);
  }
}

/** @param {string} handIn */
export function open(handIn, tells = true) {
  if (handIn !== state.at) part("why").value = state.chosen = "";
  if (handIn !== state.at && !queue.waiting && !isLost) complain("");
  state.at = handIn;
  const rows = openRows();
  if (!isOpen(rows.filter((row) => row.reach !== "member"))) {
    state.chosen ||= waitingAlone()[0]?.key ?? "";
  }
  redraw();
  if (rows.length) speak(`${rows[0].title}: ${statusOf(rows)}. ${rows[0].group}`);
  if (tells) refreshSoon();
}

let timer = 0;
function refreshSoon() {
  clearTimeout(timer);
  timer = setTimeout(refresh, 60); // once a held key is let go
}

/** Shows a question, once all that was sent is saved. @param {string} question */
export function openQuestion(question, answer = "", names = state.names) {
  move(() => load(question, answer, names));
}

/** @param {() => Promise<void>} job which may open another answer */
function move(job) {
  state.moves++;
  part("controls").disabled = true;
  inTurn(job, () => {
    state.moves--;
    redraw();
    whenIdle();
  });
}

/** @param {string} question @param {string} answer @param {boolean} names */
async function load(question, answer, names) {
  try {
    const view = await request("look", { question, answer, names });
    if (question !== state.view.question) {
      const text = await request("text", { question });
      part("asked").innerHTML = text.asked; // the server has cleaned both
      part("model").innerHTML = text.model;
      part("modelled").hidden = !text.model;
    }
    Object.assign(state, { view, names, at: "" });
    history.replaceState(null, "", `${location.pathname}#${encodeURIComponent(question)}`);
    const wanted = state.view.rows.find((row) => row.key === view.at)?.handIn;
    open(wanted ?? nextUnmarked() ?? handIns()[0]?.[0].handIn ?? "", false);
  } catch (error) {
    complain(`The question cannot be shown: ${causeOf(error)}.`);
  }
}

/** @param {string} name @param {object} body */
async function save(name, body) {
  let waited = false;
  part("saving").textContent = "Saving…";
  const reply = await insist(name, body, (why) => {
    waited = true;
    complain(`Not saved yet, since ${why}. Go on marking, and keep this page open.`);
  });
  if (waited) complain("");
  return reply;
}

/** Sends a change, which the page may already show.
 * @param {string} name @param {object} body @param {string} what it is a change to
 * @param {string} [about] is the same for a later try @param {() => void} [onSaved] */
export function change(name, body, what, about = "", onSaved = undefined) {
  const where = { ...place(), ...body };
  inTurn(async () => {
    try {
      const { action } = await save(name, where);
      if (action) done.push({ action, question: where.question, answer: where.answer });
      if (about) dismissRefusals(about);
      onSaved?.();
    } catch (error) {
      const show = () => openQuestion(where.question, where.answer);
      part("saving").textContent = "Not saved";
      showRefusal(`Your change to ${what} was not saved: ${causeOf(error)}.`, show, about);
    }
  }, whenIdle);
}

function whenIdle() {
  if (!queue.waiting) refresh();
}

export function undo() {
  move(async () => {
    const last = done.pop();
    if (!last) return complain("There is nothing to undo.");
    try {
      await save("undo", { question: last.question, undone: last.action });
    } catch (error) {
      complain(`That cannot be undone: ${causeOf(error)}.`);
    }
    await load(last.question, last.answer, state.names);
  });
}
