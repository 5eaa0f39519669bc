// The entry point in a read-only book, where controls show what the build has stored.

/** @import { Output } from "../protocol.js" */
import { drawChoices } from "./choices.js";
import { make } from "./dom.js";
import { FrozenSettings } from "./frozen.js";
import { startPlayers } from "./players.js";

/** @param {Output[]} outputs */
function draw(outputs) {
  const holder = make("div");
  for (const each of outputs) {
    if (each.kind === "html") holder.insertAdjacentHTML("beforeend", each.html);
    else if (each.kind === "notice") holder.append(make("p", {}, each.text));
  }
  if (holder.querySelector(".bt-embed")) startPlayers();
  return holder;
}

for (const element of document.querySelectorAll(".book-setting")) {
  if (!(element instanceof HTMLElement)) continue;
  const frozen = new FrozenSettings(element, draw);
  if (!frozen.choices.frozen) continue;
  const controls = drawChoices(frozen.choices, () => frozen.show([...frozen.choices.picked]));
  controls.addEventListener("input", () => frozen.show([...frozen.choices.picked]));
  element.before(controls);
  if (!("solved" in element.dataset)) continue;
  const whose = [make("b", {}, "The book's result,"), " from its own finished answers."];
  element.before(make("p", { className: "live-whose" }, ...whose));
}
