// A written answer on the page.

/** @import { Work } from "./work.js" */
import { make } from "./dom.js";

/** @param {Element} element @param {Work} work */
export function mountWriting(element, work) {
  const box = make("textarea", { rows: 5, placeholder: "Write your answer here." });
  const label = make("label", {}, "Your answer", box);
  // The release's own text only asks for an answer.
  work.onreplace = () => {
    if (box.value !== (work.own ?? "")) box.value = work.own ?? "";
    label.dataset.text = box.value; // for print.css
  };
  box.oninput = () => {
    work.save(box.value || work.blank);
    label.dataset.text = box.value;
  };
  work.onreplace();
  element.replaceChildren(label);
}
