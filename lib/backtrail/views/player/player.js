// The controls, and the layout of the views that they move.

import { BoardView } from "./board.js";
import { clamp, count, fill, h, present, put } from "./dom.js";
import { fullScreenToggle } from "./full-screen.js";
import { icon } from "./icons.js";
import { boardLegend, treeLegend } from "./legends.js";
import { Panels, panel, withCode } from "./panels.js";
import { Timeline, unpack } from "./timeline.js";
import { TreeView } from "./tree.js";

const SPEEDS = [0.5, 1, 2, 5, 20, 100];
const STEPS_PER_SECOND = 1.5;
const SMALL_BOARD = 240; // in height
const PAUSES = {
  conflict: "the first conflict",
  undo: "the first undo",
  save: "the first saved solution",
};

class Player {
  // `report` hears of each move, as (choice, step).
  constructor(show, report = () => {}) {
    Object.assign(this, { show, report, choice: 0, timelines: [] });
    this.title = h("div", { class: "bt-title" });
    this.stage = h("div", { class: "bt-stage" });
    this.below = h("div", { class: "bt-below" });
    this.notice = h("div", { class: "bt-paused", role: "status" });
    this.element = h(
      "div",
      {
        class: "bt-player mathjax_ignore tex2jax_ignore",
        tabindex: 0,
        role: "group",
        "aria-roledescription": "search player",
        "aria-keyshortcuts": "ArrowLeft ArrowRight Home End Space PageUp PageDown",
        keydown: (event) => this.key(event),
        "bt-step": (event) => this.onward(event.detail) && event.preventDefault(),
        "bt-skip": (event) => this.turn(event.detail, 0) && event.preventDefault(),
      },
      h("div", { class: "bt-top" }, this.title, this.makeChooser()),
      h("div", { class: "bt-scene" }, this.stage, this.makeControls(), this.below),
    );
    if (document.fullscreenEnabled) this.title.parentElement.append(this.makeFullScreenButton());
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      const isLarge = this.element.closest(".bt-large") && this.element.clientWidth >= 560;
      const size = [contentRect.width, ...(isLarge ? [contentRect.height] : [])].map(Math.floor);
      if (size[0] < 100 || String(size) === this.size) return;
      this.size = String(size);
      requestAnimationFrame(() => {
        this.placeListing(isLarge);
        this.tree?.resize(...size);
        this.panels.savedTotal = null; // nothing can be scrolled into view until it has a size
        this.draw();
      });
    });
  }

  makeChooser() {
    const { choices } = this.show;
    if (choices.length < 2) return null;
    const input = () => this.open(Number(this.chooser.value), 0);
    const options = choices.map(({ name }, value) => h("option", { value }, name));
    this.chooser = h("select", { "aria-label": "Recording", input }, options);
    return h("label", { class: "bt-chooser" }, this.chooser);
  }

  makeFullScreenButton() {
    const button = h("button", { type: "button", class: "bt-full" });
    const label = (isFull) => {
      const words = isFull ? "Leave full screen" : "Full screen";
      fill(button, { "aria-label": words, title: words }, []);
      put(button, icon(isFull ? "shrink" : "enlarge"));
    };
    label(false);
    return fill(button, { click: fullScreenToggle(this.element, label) }, []);
  }

  makeControls() {
    const button = (name, label, key, click) =>
      h(
        "button",
        {
          type: "button",
          class: `bt-${name}`,
          "aria-label": label,
          title: `${label} (${key})`,
          click,
        },
        icon(name),
      );
    this.buttons = [
      button("first", "First", "Home", () => this.jump(0)),
      button("back", "Back", "←", () => this.move(-1)),
      button("play", "Play", "Space", () => this.toggle()),
      button("step", "Step", "→", () => this.move(1)),
      button("last", "Last", "End", () => this.jump(Infinity)),
    ];
    const input = () => this.jump(Number(this.slider.value) - 1);
    this.slider = h("input", {
      type: "range",
      class: "bt-slider",
      min: 1,
      "aria-label": "Position",
      input,
    });
    this.counter = h("span", { class: "bt-counter" });
    const options = SPEEDS.map((value) =>
      h("option", { value, selected: value === 1 }, `${value}×`),
    );
    this.speed = h("select", { "aria-label": "Speed", title: "Speed" }, options);
    const buttons = h("div", { class: "bt-buttons" }, this.buttons);
    const parts = [buttons, this.slider, this.counter, this.speed];
    return h("div", { class: "bt-controls" }, parts);
  }

  async open(choice, step) {
    this.pause();
    this.choice = choice = clamp(choice, 0, this.show.choices.length - 1);
    const chosen = this.show.choices[choice];
    const timeline = await (this.timelines[choice] ??= unpack(chosen).then(
      (data) => new Timeline(data),
    ));
    if (choice !== this.choice) return; // a later choice overtook this one
    this.timeline = timeline;
    if (this.chooser) this.chooser.value = choice;
    this.title.textContent = timeline.title;
    this.element.setAttribute("aria-label", timeline.title);
    this.slider.max = timeline.last + 1;
    this.counter.style.minWidth = `${2 * String(timeline.last + 1).length + 2}ch`;
    this.layOut();
    this.jump(step);
  }

  layOut() {
    const { timeline } = this;
    const jump = (step) => {
      this.jump(step);
      this.element.focus({ preventScroll: true }); // what was clicked may be redrawn
    };
    this.board = timeline.scene && new BoardView(timeline.scene);
    this.tree = timeline.nodes.length
      ? new TreeView(timeline, jump, this.tree?.width ?? 420)
      : null;
    this.panels = new Panels(timeline, (id) => this.board?.name(id) ?? id, jump);
    this.reached = h("span", { class: "bt-tally" });
    // A node that is redrawn between press and release would lose the click.
    const holder = this.tree && h("div", { pointerdown: () => this.pause() }, this.tree.element);
    this.size = "";
    this.observer.disconnect();
    this.observer.observe(holder ?? this.stage.parentElement);
    const { say, facts, codePanel, variablesPanel } = this.panels;
    const [, , width = 0, height = 0] = timeline.scene?.view ?? [];
    const table = { class: `bt-table${width > 1.8 * height ? " bt-low" : ""}` };
    const legend = this.board && boardLegend(timeline, this.board);
    const board = this.board && h("div", table, this.board.element, legend);
    const tree =
      this.tree && panel("forest", ["Search tree", this.reached], [holder, treeLegend(this.tree)]);
    const views = present(
      board ? [board, tree, codePanel, variablesPanel] : [variablesPanel, tree, codePanel],
    );
    put(this.stage, views.slice(0, 2));
    const note =
      timeline.note && h("div", { class: "bt-note", role: "note" }, withCode(`About the whole run: ${timeline.note}`));
    this.listed = views.slice(2);
    this.listing = h("div", { class: "bt-listing" }, this.listed);
    put(this.below, say, this.notice, note, this.listing, facts);
    this.element.style.setProperty("--bt-board-width", `${width}px`);
    this.hasSmallBoard = height < SMALL_BOARD;
  }

  // On a large screen, code and variables go under a small board, to leave the tree its height.
  placeListing(isLarge) {
    const goesLeft = isLarge && this.tree && this.hasSmallBoard;
    const home = goesLeft ? this.stage.firstElementChild : this.listing;
    home.append(...this.listed.filter((view) => view.parentElement !== home));
  }

  draw() {
    const { timeline } = this;
    const { index, last } = timeline;
    this.board?.show(timeline);
    this.tree?.show();
    this.panels.show();
    if (this.tree)
      this.reached.textContent = `${count(this.tree.visited)} of ${count(this.tree.total)} nodes`;
    this.slider.value = index + 1;
    this.slider.setAttribute("aria-valuetext", `Step ${index + 1} of ${last + 1}`);
    this.counter.textContent = `${index + 1} / ${last + 1}`;
    // Not `disabled`, which would drop the focus and hand the next key to the notebook.
    const stuck = [index === 0, index === 0, false, index === last, index === last];
    this.buttons.forEach((button, order) => button.setAttribute("aria-disabled", stuck[order]));
  }

  jump(step) {
    this.pause();
    this.timeline.seek(step);
    this.draw();
    this.report(this.choice, this.timeline.index);
  }

  move(by) {
    this.jump(this.timeline.index + by);
  }

  // A clicker's step, which runs on into the next recording. Returns whether there was one to take.
  onward(by) {
    const { index, last } = this.timeline;
    if (index === (by > 0 ? last : 0)) return this.turn(by, by > 0 ? 0 : Infinity);
    this.move(by);
    return true;
  }

  // Opens the recording after this one, or before. Returns whether there is one.
  turn(by, step) {
    const exists = this.choice + by in this.show.choices;
    if (exists) this.open(this.choice + by, step);
    return exists;
  }

  toggle() {
    if (this.frame) return this.move(0);
    if (this.timeline.index === this.timeline.last) this.jump(0);
    this.setPlaying(true);
    let [owed, before] = [1, performance.now()];
    const tick = (now) => {
      owed += (clamp(now - before, 0, 250) / 1000) * STEPS_PER_SECOND * this.speed.value;
      before = now;
      this.frame = requestAnimationFrame(tick);
      if (owed >= 1) this.advance(Math.floor(owed));
      owed %= 1;
    };
    this.frame = requestAnimationFrame(tick);
  }

  advance(steps) {
    const { timeline } = this;
    const { index, last, firsts } = timeline;
    const [kind, stop] = [...firsts].find(([, at]) => at > index && at <= index + steps) ?? [];
    const isOutOfSight = !this.element.clientWidth;
    if (kind || index + steps >= last || isOutOfSight) {
      this.jump(stop ?? index + steps);
      if (kind) this.notice.textContent = `Paused at ${PAUSES[kind]}`;
    } else {
      timeline.seek(index + steps);
      this.draw();
    }
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.setPlaying(false);
  }

  setPlaying(playing) {
    this.notice.textContent = "";
    if (playing === Boolean(this.playing)) return;
    this.playing = playing;
    const label = playing ? "Pause" : "Play";
    fill(this.buttons[2], { "aria-label": label, title: `${label} (Space)` }, []);
    put(this.buttons[2], icon(label.toLowerCase()));
    this.panels.say.setAttribute("aria-live", playing ? "off" : "polite");
  }

  key(event) {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const stride = event.shiftKey ? Math.max(10, Math.round(this.timeline.last / 20)) : 1;
    const action = {
      ArrowLeft: () => this.move(-stride),
      ArrowRight: () => this.move(stride),
      PageUp: () => this.move(-stride),
      PageDown: () => this.move(stride),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
      " ": () => this.toggle(),
    }[key];
    // A control keeps the keys that it has its own use for, and the notebook does not see them.
    const native =
      target.matches("select, .bt-chooser input, .bt-body") ||
      (target.matches("button") && (key === " " || key === "Enter")) ||
      (target === this.slider && (key === "ArrowUp" || key === "ArrowDown"));
    if (native && key !== "Escape") event.stopPropagation();
    else if (action) {
      event.stopPropagation();
      event.preventDefault();
      action();
    }
  }

  close() {
    this.pause();
    this.observer.disconnect();
  }
}

// Puts a player in `host`, tied to its widget's model if there is one.
export async function mount(host, show, model) {
  const player = new Player(show, (choice, step) => {
    if (!model || (model.get("choice") === choice && model.get("step") === step)) return;
    reporting = true;
    model.set("choice", choice);
    model.set("step", step);
    reporting = false;
    model.save_changes();
  });
  let reporting = false;
  const follow = () => {
    if (reporting) return;
    const [choice, step] = [model.get("choice"), model.get("step")];
    if (choice === player.choice && player.timeline) player.jump(step);
    else player.open(choice, step);
  };
  await player.open(model?.get("choice") ?? 0, model?.get("step") ?? show.start);
  model?.on("change:step change:choice", follow);
  put(host, player.element);
  return player;
}
