// Makes and finds elements. A string is always text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string | false)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/** @param {string} id */
export const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} text @param {() => unknown} onclick */
export const button = (text, onclick) => make("button", { type: "button", onclick }, text);

/** Replaces an element's children if they look different, and keeps the focus.
 * @param {string} id @param {(Node | string | false)[]} children */
export function fill(id, children) {
  const [old, fresh] = [part(id), make("div", {}, ...children)];
  const ticks = (/** @type {Element} */ box) =>
    [...box.querySelectorAll("input")].map((input) => input.checked).join();
  if (old.innerHTML === fresh.innerHTML && ticks(old) === ticks(fresh)) return;
  const focused = old.contains(document.activeElement) && document.activeElement?.id;
  old.replaceChildren(...fresh.childNodes);
  if (focused) part(focused)?.focus();
}

/** Tells a screen reader. @param {string} text */
export function speak(text) {
  part("spoken").textContent = text;
}

/** Shows a problem until it is dismissed or, with "", takes it away. @param {string} text */
export function complain(text) {
  const dismiss = button("Dismiss", () => complain(""));
  fill("problem", [text !== "" && make("p", {}, make("span", {}, text), dismiss)]);
}

/** Shows a refused change until it is dismissed, since the marker may be far on by now.
 * @param {string} text @param {() => void} [onShow] @param {string} [about] */
export function showRefusal(text, onShow, about = "") {
  const dismiss = button("Dismiss", () => line.remove());
  const line = make("p", {}, make("span", {}, text), !!onShow && button("Show", onShow), dismiss);
  line.dataset.about = about;
  part("refusals").append(line);
}

/** @param {string} about */
export function dismissRefusals(about) {
  for (const line of part("refusals").querySelectorAll("p")) {
    if (line.dataset.about === about) line.remove();
  }
}

/** @param {number | null} value */
export const figure = (value) => (value === null ? "–" : String(Math.round(value * 100) / 100));

/** @param {number} value */
export const signed = (value) => (value > 0 ? "+" : value < 0 ? "−" : "") + figure(Math.abs(value));

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
