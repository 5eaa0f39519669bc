// What Present mode shows: the blocks of the page that deserve a screen, and the steps within each.
"use strict";

/** One block of the lesson, shown where it stands. */
// eslint-disable-next-line no-unused-vars -- present.js uses it
class LectureScreen {
  /** What makes a block a screen, and its name in the list. The first that fits is taken. */
  static #KINDS = [
    [".present-title", "Start"],
    [".question", "Question"],
    ["backtrail-by-hand, .bt-by-hand", "By hand"],
    [".bt-embed", "Player"],
    [".live-chart, img[data-chart]", "Plot"],
    ["img", "Picture"],
    [".live-choices, .book-setting", "Controls"],
  ];
  /** @type {WeakMap<Element, string>} the setting at which a clicker found each control */
  static #firstSettings = new WeakMap();

  /** Return the blocks of the page. What is folded, as hints are, is left out. */
  static #blocks() {
    const blocks = document.querySelectorAll("article section > :not(section, details)");
    return [.../** @type {NodeListOf<HTMLElement>} */ (blocks)];
  }

  /** Return the screens of the page as it is now. */
  static all() {
    return this.#blocks().flatMap((block) => {
      const has = (/** @type {string[]} */ [sign]) =>
        block.matches(sign) || block.querySelector(`:is(${sign}):not(details *)`);
      const kind = this.#KINDS.find(has)?.[1];
      if (!kind) return [];
      // Players that one control changes together stay together.
      const players = [...block.querySelectorAll(".bt-embed:not(details *)")];
      if (players.length < 2 || block.querySelector(".live-choices")) return new this(block, kind);
      return players.map((player) => new this(block, kind, players.filter((p) => p !== player)));
    });
  }

  /**
   * @param {HTMLElement} element @param {string} kind
   * @param {Element[]} aside the players of the block that have screens of their own
   */
  constructor(element, kind, aside = []) {
    this.aside = aside;
    this.element = element;
    this.kind = kind;
    const headings = [];
    for (let at = element.parentElement; at?.matches("section"); at = at.parentElement)
      headings.unshift(at.querySelector("h1, h2, h3, h4, h5, h6")?.textContent?.replace(/¶$/, ""));
    // The chapter's own title stands only over what comes before its first section.
    this.heading = headings.slice(headings.length > 1 ? 1 : 0).join(" · ");
  }

  get name() {
    const titles = this.element.querySelectorAll(".bt-title, figcaption, .question > p, img");
    const title = [...titles].find((each) => !this.aside.some((player) => player.contains(each)));
    const words = title?.getAttribute("alt") ?? title?.textContent?.replace("Predict. ", "") ?? "";
    const short = words.length > 50 ? `${words.slice(0, 49)}…` : words;
    return short ? `${this.kind}: ${short}` : this.kind;
  }

  /** The prose, code or table just before, for a screen that has no title. Nearest first. */
  get leadIn() {
    const blocks = [];
    const most = { Question: 2, Picture: 1, Controls: 1 }[this.kind] ?? 0;
    let block = this.element.previousElementSibling;
    const prose = "p, ul, ol, .table-wrapper, [class^=highlight]";
    const screens = LectureScreen.#KINDS.map(([sign]) => sign);
    const code = `.cell:not(.live-answer, :has(${screens}))`;
    while (block?.matches(`${prose}, ${code}`) && blocks.length < most) {
      blocks.push(block);
      block = block.previousElementSibling;
    }
    return blocks;
  }

  /** The prose and code that lead up to this screen. What follows might give its answer away. */
  get text() {
    const blocks = LectureScreen.#blocks();
    return blocks
      .slice(0, blocks.indexOf(this.element) + 1)
      .filter((block) => !block.matches(".question, .chapter-note, .present-title, button"));
  }

  /** @param {string} selector */
  shown(selector) {
    const found = /** @type {NodeListOf<HTMLElement>} */ (this.element.querySelectorAll(selector));
    return [...found].filter((each) => each.offsetParent);
  }

  /**
   * Take a clicker's step, forwards (1) or back (-1), and return whether there was one to take.
   * @param {number} by
   */
  step(by) {
    return this.#offer("bt-step", by) || this.#reveal(by > 0) || this.#turnControl(by);
  }

  /** Leave a player's recording for the next, and say whether there is one. @param {number} by */
  skip(by) {
    return this.#offer("bt-skip", by) || (this.kind === "Player" && this.#turnControl(by));
  }

  /** Return whether a player acts on the event. @param {string} type @param {number} detail */
  #offer(type, detail) {
    const players = this.shown(".bt-player");
    if (detail < 0) players.reverse();
    const event = () => new CustomEvent(type, { detail, cancelable: true });
    return players.some((player) => !player.dispatchEvent(event()));
  }

  /** @param {boolean} open */
  #reveal(open) {
    const answers = this.shown(open ? "details.right:not([open])" : "details.right[open]");
    const answer = answers.at(open ? 0 : -1);
    if (!answer) return false;
    answer.toggleAttribute("open", open);
    answer.tabIndex = -1; // so that a screen reader reads it out
    if (open) answer.focus({ preventScroll: true });
    return true;
  }

  /** Go once round the first control's settings, from the one that it had. @param {number} by */
  #turnControl(by) {
    const control = this.element.querySelector(".live-choices :is(select, input)");
    const isList = control instanceof HTMLSelectElement;
    if (!isList && !(control instanceof HTMLInputElement)) return false;
    const count = isList ? control.length : Number(control.max) + 1;
    const first = LectureScreen.#firstSettings.get(control) ?? control.value;
    LectureScreen.#firstSettings.set(control, first);
    const next = String((Number(control.value) + by + count) % count);
    if (first === (by > 0 ? next : control.value)) return false;
    control.value = next;
    for (const type of ["input", "change"])
      control.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  }
}
