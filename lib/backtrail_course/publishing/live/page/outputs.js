// The place under a cell where its outputs go. Only what the kit made is taken as HTML.

/** @import { Choices, Output } from "../protocol.js" */
import { drawChart } from "./chart/figure.js";
import { drawChoices } from "./choices.js";
import { make } from "./dom.js";
import { startPlayers } from "./players.js";

export class Outputs {
  #controls = make("div");
  #items = make("div", { className: "live-items" });
  #isStale = false;
  #choicesSeen = 0;
  #onpick;
  /** @type {Choices[]} */
  #choices = [];
  element = make("div", { className: "live-outputs" }, this.#controls, this.#items);

  /** @param {() => void} onpick called when a dropdown or slider is changed */
  constructor(onpick) {
    this.#onpick = onpick;
  }

  get picks() {
    return this.#choices.map((each) => [...each.picked]);
  }

  /** @param {Choices} choices @param {number} at @returns null, unless those controls are there */
  pickedIn(choices, at) {
    const isSame = JSON.stringify(this.#choices[at]?.controls) === JSON.stringify(choices.controls);
    return isSame ? [...this.#choices[at].picked] : null;
  }

  /** What is there stays, dimmed, until there is something to put in its place. */
  begin() {
    this.#isStale = true;
    this.#choicesSeen = 0;
    this.#items.classList.add("live-stale");
  }

  /** @param {boolean} keepsControls as after a failure, when another choice may do better */
  finish(keepsControls) {
    this.#freshen();
    if (keepsControls) return;
    this.#choices.length = this.#choicesSeen;
    [...this.#controls.children].slice(this.#choicesSeen).forEach((each) => each.remove());
  }

  clear(keepsControls = false) {
    this.begin();
    this.finish(keepsControls);
  }

  /** @param {Node} node */
  add(node) {
    this.#freshen();
    this.#items.append(node);
  }

  /** @param {Output} output */
  show(output) {
    if (output.kind === "choices") return this.#offer(output);
    this.#freshen();
    const last = this.#items.lastElementChild;
    if (output.kind === "printed" && last?.className === "live-printed") {
      return last.append(output.text);
    }
    const node = draw(output);
    if (node) this.add(node);
    if (output.kind === "player") startPlayers();
  }

  /** @param {Choices} choices Controls that are there already stay, and so keep the focus. */
  #offer(choices) {
    const at = this.#choicesSeen++;
    if (this.pickedIn(choices, at)) return;
    this.#choices[at] = choices;
    const [drawn, old] = [drawChoices(choices, this.#onpick), this.#controls.children[at]];
    if (old) old.replaceWith(drawn);
    else this.#controls.append(drawn);
  }

  #freshen() {
    if (this.#isStale) this.#items.replaceChildren();
    this.#isStale = false;
    this.#items.classList.remove("live-stale");
  }
}

/** @param {Output} output */
function draw(output) {
  const className = `live-${output.kind}`;
  switch (output.kind) {
    case "printed":
    case "value":
    case "remark":
      return make("pre", { className, tabIndex: 0 }, output.text);
    case "notice":
      return make("p", { className }, output.text);
    case "error": {
      const lines = output.lines.map((line) => make("pre", {}, line));
      return make("div", { className }, make("pre", {}, make("b", {}, output.text)), ...lines);
    }
    case "report":
      return make("div", { className, innerHTML: output.html });
    case "chart":
      return drawChart(output.chart);
    case "html":
      return make("div", { className, innerHTML: output.html, tabIndex: 0 });
    case "player": {
      const player = make("div", { className: "bt-embed" });
      player.dataset.show = JSON.stringify(output.show);
      if (!output.invitation) return player;
      return make("details", { className }, make("summary", {}, output.invitation), player);
    }
    default:
      return null;
  }
}
