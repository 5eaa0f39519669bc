// The one way to ask something. A dialog acts as it closes, so that no fast key press is lost.

import { button, make } from "./dom.js";

/**
 * @param {string} title
 * @param {(Node | string | false)[]} content
 * @param {{yes?: string, onYes?: () => void, extra?: Node[], isWide?: boolean}} options
 */
export function dialog(title, content, { yes, onYes, extra = [], isWide = false } = {}) {
  const box = make("dialog", { ariaLabel: title, className: isWide ? "wide" : "" });
  const buttons = make("div", { className: "buttons" });
  if (yes) buttons.append(make("button", { className: "main" }, yes));
  buttons.append(button(yes ? "Cancel" : "Close", closeDialog), ...extra);
  const form = make("form", {}, make("h2", {}, title), ...content, buttons);
  form.onsubmit = (event) => {
    event.preventDefault();
    closeDialog();
    onYes?.();
  };
  box.onclose = () => box.remove();
  box.append(form);
  document.body.append(box);
  box.showModal();
  box.querySelector("input")?.select();
  return box;
}

export function closeDialog() {
  /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]"))?.close();
}

/** @param {string} label @param {Partial<HTMLInputElement>} properties */
export function field(label, properties = {}) {
  const input = make("input", { autocomplete: "off", maxLength: 2000, ...properties });
  const parts = input.type === "checkbox" ? [input, ` ${label}`] : [label, input];
  return { input, label: make("label", {}, ...parts) };
}

/** A field for a number within limits. It takes a decimal comma, and a typographic minus.
 * @param {string} label @param {number | null} value @param {number} least @param {number} most */
export function numberField(label, value, least, most) {
  const made = field(label, { value: String(value ?? ""), required: true });
  const read = () => Number(made.input.value.trim().replace(",", ".").replace("−", "-") || NaN);
  made.input.oninput = () => {
    const isWithin = read() >= least && read() <= most;
    made.input.setCustomValidity(isWithin ? "" : `Give a number from ${least} to ${most}.`);
  };
  return { ...made, read };
}

/** @param {string[]} headings @param {(Node | string)[][]} rows */
export function table(headings, rows) {
  const head = make("tr", {}, ...headings.map((text) => make("th", {}, text)));
  const body = rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell))));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
}

/** What a required text must match. */
export const NOT_BLANK = ".*\\S.*";
