// Present mode: a chapter's players, questions and plots, one to a screen, for a lecture.
// Nothing is copied or moved. present.css hides the rest of the page.
/* global LectureScreen */
"use strict";
{
  /** @type {Record<string, number>} */
  const STEPS = {
    PageDown: 1,
    ArrowRight: 1,
    ArrowDown: 1,
    PageUp: -1,
    ArrowLeft: -1,
    ArrowUp: -1,
  };
  const KEYS = [
    ["Next and Back", "on a clicker, or the arrow keys: one step, an answer, or the next screen"],
    ["Hold Next", "or press Blank twice, quickly: skip to the next recording or screen"],
    ["Blank", "or B: hide the screen, until the next key"],
    ["T", "show the text and code that lead up to the screen, and go back"],
    ["Esc", "leave, at the same place in the page"],
  ];
  const QUICKLY = 600; // milliseconds
  const BETWEEN_SKIPS = 1000;
  const SHRINKINGS = [0.95, 0.9, 0.85, 0.8, 0.75, 0.7]; // what is larger still is scrolled

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
   * @param {(Node | string)[]} children
   * @returns {HTMLElementTagNameMap[Tag]}
   */
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  /** @param {string} sign @param {string} name @param {() => unknown} onclick */
  const button = (sign, name, onclick) =>
    make("button", { type: "button", ariaLabel: name, title: name, onclick }, sign);

  class Lecture {
    /** @type {LectureScreen[]} */
    screens = [];
    at = 0;
    /** @type {AbortController | null} ends all that listens while it is presenting */
    running = null;
    heading = make("h1", {});
    place = make("span", { ariaHidden: "true" });
    list = make("select", { ariaLabel: "Go to" });
    said = make("div", { className: "visually-hidden", role: "status" });
    blank = make("div", { className: "present-blank", hidden: true });
    textButton = button("Text", "Text and code before this screen (T)", () => this.toggleText());
    opener = make("button", { type: "button", className: "present-open" }, "Present");
    changes = new MutationObserver((records) => {
      // A player fits itself, and may change many times a second.
      if (records.some(({ target }) => !target.parentElement?.closest(".bt-player"))) this.fit();
      if (document.activeElement === document.body) this.focus(); // what had it was replaced
    });
    blankedAt = 0;
    skipsFrom = Infinity; // the time from which the key that is down skips, if it is still held
    hasJustLeft = false;

    /** @param {HTMLElement} page @param {Element} title */
    constructor(page, title) {
      this.page = page;
      const keys = KEYS.flatMap(([key, use]) => [make("dt", {}, key), make("dd", {}, use)]);
      const words = make("p", {}, title.textContent?.replace(/¶$/, "") ?? "");
      this.start = make("div", { className: "present-title" }, words, make("dl", {}, ...keys));
      title.after(this.opener);
      this.bar = make(
        "div",
        { className: "present-bar" },
        this.heading,
        this.textButton,
        button("‹", "Previous screen", () => this.show(this.at - 1)),
        make("label", { title: "Go to" }, this.place, this.list),
        button("›", "Next screen", () => this.show(this.at + 1)),
        button("✕", "Leave Present", () => this.leave()),
        this.said,
        this.blank,
      );
      this.opener.title = "Show this chapter's players, questions and plots, one to a screen";
      this.opener.onclick = () => this.enter();
      this.list.onchange = () => this.show(this.list.selectedIndex);
      this.blank.onclick = () => (this.blank.hidden = true);
      // A clicker has one button that sends Escape and F5 by turns, so F5 undoes a slip.
      const resume = (/** @type {Event} */ event) => {
        const isF5 = event instanceof KeyboardEvent && event.key === "F5" && !event.ctrlKey;
        const resumes = isF5 && this.hasJustLeft;
        this.hasJustLeft = false;
        if (!resumes) return;
        event.preventDefault();
        this.enter(this.at);
      };
      for (const type of ["keydown", "pointerdown"]) addEventListener(type, resume, true);
    }

    get screen() {
      return this.screens[this.at];
    }

    get showsText() {
      return this.page.classList.contains("present-text");
    }

    /** @param {number} [from] by default, the first screen not yet scrolled past */
    enter(from) {
      this.opener.after(this.start);
      this.screens = LectureScreen.all();
      const isAtTop = (this.opener.previousElementSibling?.getBoundingClientRect().bottom ?? 0) > 0;
      const isStart = (/** @type {LectureScreen} */ { element }) =>
        isAtTop || element.getBoundingClientRect().bottom > 80;
      const at = from ?? this.screens.findIndex(isStart);
      this.list.replaceChildren();
      this.screens.forEach(({ heading, name }, order) => {
        if (heading !== this.screens[order - 1]?.heading)
          this.list.append(make("optgroup", { label: heading }));
        this.list.lastElementChild?.append(make("option", {}, `${order + 1}. ${name}`));
      });
      // The lecturer may have tried the questions, and the room has not.
      for (const choice of this.page.querySelectorAll("details.choice"))
        choice.removeAttribute("open");

      const { signal } = (this.running = new AbortController());
      window.addEventListener("keydown", (event) => this.key(event), { capture: true, signal });
      addEventListener("resize", () => this.fit(), { signal });
      const leaveWithFullScreen = () => document.fullscreenElement || this.leave();
      addEventListener("fullscreenchange", leaveWithFullScreen, { signal });
      this.page.prepend(this.bar);
      document.body.classList.add("presenting", "bt-large");
      this.show(at < 0 ? this.screens.length - 1 : at);
      this.focus();
      // Where that is missing or refused, as on an iPhone, the window is filled instead.
      document.documentElement.requestFullscreen?.().catch(() => {});
    }

    async leave() {
      const { element } = this.screen;
      this.running?.abort();
      this.unmark();
      this.bar.remove();
      this.start.remove();
      document.body.classList.remove("presenting", "bt-large");
      this.blank.hidden = this.hasJustLeft = true;
      this.opener.classList.add("present-at-hand");
      const place = this.at ? element : this.opener;
      place.focus({ preventScroll: true });
      if (document.fullscreenElement) await document.exitFullscreen();
      // The players and plots above it take a few frames to find their usual sizes.
      for (let frame = 0; frame < 5 && this.running?.signal.aborted; frame++) {
        scrollBy(0, this.at ? element.getBoundingClientRect().top - 80 : -scrollY);
        await new Promise(requestAnimationFrame);
      }
    }

    unmark() {
      this.changes.disconnect();
      this.page.classList.remove("present-text");
      this.textButton.ariaPressed = "false";
      for (const each of this.page.querySelectorAll(".present-shown, .present-aside"))
        each.classList.remove("present-shown", "present-lead-in", "present-aside");
    }

    toggleText() {
      if (this.showsText) {
        this.show(this.at);
        return this.focus();
      }
      this.unmark();
      this.page.classList.add("present-text");
      this.textButton.ariaPressed = "true";
      for (const block of this.screen.text) block.classList.add("present-shown");
      this.fit();
      this.page.scrollTop = this.page.scrollHeight;
      this.textButton.focus({ preventScroll: true });
    }

    /** @param {number} at */
    show(at) {
      if (at === this.screens.length) this.heading.textContent = "The end. Press Esc to leave.";
      if (!this.screens[at]) return void (this.said.textContent = "There are no more screens.");
      this.unmark();
      this.list.selectedIndex = this.at = at;
      const { element, heading, name, aside } = this.screen;
      for (const player of aside) player.classList.add("present-aside");
      element.classList.add("present-shown");
      if (!element.hasAttribute("tabindex")) element.tabIndex = -1;
      this.heading.textContent = heading;
      this.place.textContent = `${at + 1} / ${this.screens.length}`;
      this.said.textContent = `Screen ${at + 1} of ${this.screens.length}. ${heading}. ${name}`;
      this.fit();
      this.page.scrollTop = 0;
      const attributeFilter = ["open", "hidden"];
      this.changes.observe(element, { subtree: true, childList: true, attributeFilter });
    }

    focus() {
      (this.screen.shown(".bt-player")[0] ?? this.screen.element).focus({ preventScroll: true });
    }

    /** Zoom as a full-screen player does. What is too large loses its lead-in, then shrinks.
     * Lines of output are wrapped only if no shrinking would do, since that spoils a table. */
    fit() {
      const { page } = this;
      const fits = () =>
        page.scrollHeight <= page.clientHeight && page.scrollWidth <= page.clientWidth;
      const usual = Math.max(1, Math.min(innerWidth / 680, innerHeight / 480));
      const zoom = (/** @type {number} */ share) =>
        page.style.setProperty("--present-zoom", String(usual * share));
      if (this.showsText) {
        page.classList.add("present-wraps");
        return zoom(1);
      }
      const { leadIn } = this.screen;
      page.classList.remove("present-wraps");
      zoom(Math.min(...SHRINKINGS));
      page.classList.toggle("present-wraps", page.scrollWidth > page.clientWidth);
      zoom(1);
      for (const block of leadIn) block.classList.add("present-shown", "present-lead-in");
      while (leadIn.length && !fits())
        leadIn.pop()?.classList.remove("present-shown", "present-lead-in");
      for (const share of SHRINKINGS) if (!fits()) zoom(share);
    }

    /** Return whether there was more to scroll to. @param {number} by */
    scroll(by) {
      const before = this.page.scrollTop;
      this.page.scrollTop += by * 0.8 * this.page.clientHeight;
      return Math.abs(this.page.scrollTop - before) > 4;
    }

    /** Go to the next screen, unless this one has taken the key. @param {number} by */
    move(by, isTaken = false) {
      if (!isTaken) {
        this.show(this.at + by);
        this.skipsFrom = Infinity;
      }
      if (!this.screen.element.contains(document.activeElement)) this.focus();
    }

    /** @param {KeyboardEvent} event */
    key(event) {
      const { key, repeat, target, timeStamp } = event;
      if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
      const isTyping = target.matches("textarea, input:not([type=range]), [contenteditable]");
      const keepsArrows = isTyping || target.matches("select, input, .bt-by-hand *");
      const by = key.startsWith("Arrow") && keepsArrows ? 0 : STEPS[key];
      const isBlankKey = [".", "b", "B"].includes(key) && !isTyping;
      if (key === "Escape") this.leave();
      else if (!this.blank.hidden) {
        this.blank.hidden = !repeat;
        this.skipsFrom = Infinity;
        const isTwice = isBlankKey && !repeat && timeStamp - this.blankedAt < QUICKLY;
        if (isTwice) this.move(1, this.screen.skip(1));
      } else if (isBlankKey) {
        this.blank.hidden = repeat;
        this.blankedAt = timeStamp;
      } else if (key.toLowerCase() === "t" && !isTyping) {
        if (!repeat) this.toggleText();
      } else if (by && this.showsText) {
        this.skipsFrom = Infinity;
        if (!this.scroll(by) && by > 0 && !repeat) this.toggleText();
      } else if (by && repeat) {
        if (timeStamp >= this.skipsFrom) {
          this.skipsFrom = timeStamp + BETWEEN_SKIPS;
          this.move(by, this.screen.skip(by));
        }
      } else if (by) {
        this.skipsFrom = 0;
        this.move(by, !event.shiftKey && (this.scroll(by) || this.screen.step(by)));
      } else if (key !== "F5") return; // which would reload the page
      event.preventDefault();
      event.stopPropagation();
    }
  }

  const page = document.querySelector("article");
  const title = page?.querySelector("h1:has(~ .chapter-note)");
  if (page && title && LectureScreen.all().length) new Lecture(page, title);
}
