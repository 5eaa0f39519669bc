// The strip at the top and foot of a chapter: progress, the download, and loading a notebook back.

/** @import { Chapter } from "../protocol.js" */
/** @import { Store } from "./storage.js" */
/** @import { Work } from "./work.js" */
import { ask, button, make } from "./dom.js";
import { notebookText, Unloadable, workIn } from "./notebook_file.js";
import { progressOf } from "./progress.js";

const UNSAVED =
  "This browser is not saving your work: its storage is full or blocked. " +
  "Download your notebook before you leave the page.";

export class Desk {
  #chapter;
  #works;
  #store;
  #downloaded = "";
  /** @type {HTMLElement[]} */
  #meters = [];
  #warning = make("div", { className: "live-warning", role: "alert" });
  /** Called once a notebook has been loaded. */
  onload = () => {};

  /** @param {Chapter} chapter @param {Work[]} works @param {Store} store */
  constructor(chapter, works, store) {
    this.#chapter = chapter;
    this.#works = works;
    this.#store = store;
    document.body.append(this.#warning);
    addEventListener("beforeunload", (event) => {
      const hasWork = works.some((work) => work.own !== null);
      const isKept = store.isSafe || this.#downloaded === notebookText(chapter, works);
      if (hasWork && !isKept) event.preventDefault();
    });
  }

  /** @param {Element} place */
  mount(place) {
    const picker = make("input", { type: "file", hidden: true });
    picker.onchange = () => {
      const file = picker.files?.[0];
      picker.value = ""; // so that the same file can be chosen again
      if (file) this.#load(file);
    };
    const meter = make("span", { className: "live-progress" });
    this.#meters.push(meter);
    const load = button("Load a notebook", () => picker.click());
    place.replaceChildren(this.#downloadButton(), load, picker, meter);
  }

  refresh() {
    const keys = [...new Set(this.#chapter.cells.flatMap((plan) => plan.tests ?? []))];
    const questions = this.#chapter.cells.flatMap((plan) => (plan.question ? plan.key : []));
    for (const meter of keys.length || questions.length ? this.#meters : []) {
      meter.replaceChildren(...progressOf(this.#store, keys, questions));
    }
    if (this.#store.isSafe) this.#warning.replaceChildren();
    else if (!this.#warning.hasChildNodes()) this.#warning.append(UNSAVED, this.#downloadButton());
  }

  #downloadButton() {
    return button("Download my notebook", () => this.#download(), "live-main");
  }

  #download() {
    this.#downloaded = notebookText(this.#chapter, this.#works);
    // With a type that it knows, a browser may add .json or .txt to the name.
    const href = URL.createObjectURL(
      new Blob([this.#downloaded], { type: "application/octet-stream" }),
    );
    make("a", { href, download: this.#chapter.file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {File} file */
  async #load(file) {
    let loaded;
    try {
      loaded = await workIn(file, this.#chapter, this.#works);
    } catch (error) {
      if (!(error instanceof Unloadable)) throw error;
      return ask(
        `${file.name} was not loaded`,
        [error.message, "Your work here is as it was."],
        ["Close"],
      );
    }
    const changes = [...loaded.found].filter(([work, text]) => work.text !== text);
    const clashes = changes.map(([work]) => work).filter((work) => work.own !== null);
    let keepsMine = false;
    if (clashes.length) {
      const say = [
        `It differs from what you have here in ${clashes.map((work) => work.name).join("; ")}.`,
      ];
      const answers = ["Download mine, then replace", "Fill in only the other cells", "Cancel"];
      const answer = await ask(`Replace your work with ${file.name}?`, say, answers);
      if (answer === 0) this.#download();
      else if (answer === 1) keepsMine = true;
      else return;
    }
    const made = changes.filter(([work]) => !(keepsMine && clashes.includes(work)));
    for (const [work, text] of made) work.replace(text);
    this.onload();
    const say = [
      made.length
        ? `It changed ${count(made.length)} on this page.`
        : "It changed nothing on this page.",
    ];
    if (loaded.leftOut.length) {
      const starts = loaded.leftOut
        .slice(0, 5)
        .map((text) => `“${text.split("\n")[0].slice(0, 50)}”`);
      say.push(
        `This page has no place for ${count(loaded.leftOut.length)} of its code: ${starts.join(", ")}. ` +
          "If an answer needs that code, copy it into the answer's cell.",
      );
    }
    return ask(`${file.name} is loaded`, say, ["Close"]);
  }
}

/** @param {number} cells */
const count = (cells) => `${cells} cell${cells === 1 ? "" : "s"}`;
