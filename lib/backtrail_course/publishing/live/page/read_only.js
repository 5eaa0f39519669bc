// The entry point in a read-only book, where controls show what the build has stored.

/** @import { Output } from "../protocol.js" */
import { drawChoices } from "./choices.js";
import { make } from "./dom.js";
import { FrozenSettings } from "./frozen.js";
import { startPlayers } from "./players.js";

/** @param {Output[]} outputs */
function draw(outputs) {
  const innerHTML = outputs.map((each) => ("html" in each ? each.html : "")).join("");
  const holder = make("div", { innerHTML });
  if (holder.querySelector(".bt-embed")) startPlayers();
  return holder;
}

for (const element of document.querySelectorAll(".book-setting")) {
  if (!(element instanceof HTMLElement)) continue;
  const choices = JSON.parse(element.dataset.choices ?? "");
  if (!choices.frozen) continue;
  const follow = () => frozen.show([...choices.picked]);
  const controls = drawChoices(choices, follow);
  controls.addEventListener("input", follow); // while a slider moves
  element.before(controls);
  if ("solved" in element.dataset) {
    const whose = [make("b", {}, "The book's result"), ", from its own finished answers."];
    element.before(make("p", { className: "live-whose" }, ...whose));
  }
  const frozen = new FrozenSettings(element, draw);
}
