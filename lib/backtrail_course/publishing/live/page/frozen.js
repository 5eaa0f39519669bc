// What the build found for each setting of one set of controls. frozen_settings.py stores it.

/** @import { BuiltChoices, Output } from "../protocol.js" */
import { make } from "./dom.js";

const UNSTORED = "The book has no stored result for this setting.";
const UNLOADED =
  "The book's result for this setting could not be loaded. Check your connection, and then " +
  "choose again or reload the page.";

export class FrozenSettings {
  /** @type {Promise<Record<string, Output[]> | null> | null} */
  #loading = null;
  #element;
  #draw;
  #notice = make("p", { className: "live-whose", role: "status" });
  /** @type {string | undefined} */
  #wanted;
  /** @type {string | undefined} */
  #shown;

  /** @param {HTMLElement} element as built @param {(outputs: Output[]) => Node} draw */
  constructor(element, draw) {
    /** @type {BuiltChoices} */
    this.choices = JSON.parse(element.dataset.choices ?? "");
    this.#element = element;
    this.#draw = draw;
    this.#shown = this.choices.picked.join();
    element.classList.toggle("live-steered", Boolean(this.choices.frozen));
    if (this.choices.frozen || "solved" in element.dataset) element.before(this.#notice);
    // By the time that the reader moves a control, the network may be slow or gone.
    whenNear(element, (isNear) => isNear && this.#load());
  }

  /**
   * Resolves to whether that setting is on show. If it cannot be, the last one stays.
   * @param {number[] | null} picked null if the cell now has other controls
   */
  async show(picked) {
    const key = (this.#wanted = picked?.join());
    const settings = picked && key !== this.#shown ? await this.#load() : null;
    if (key !== this.#wanted) return true; // a later call has the last word
    if (picked && key && key !== this.#shown && settings?.[key]) {
      const { controls } = this.choices;
      const words = controls.map(({ name, labels }, at) => `${name} = ${labels[picked[at]]}`);
      const caption = make("p", {}, make("em", {}, `Shown for ${words.join(", ")}.`));
      this.#element.replaceChildren(caption, this.#draw(settings[key]));
      this.#shown = key;
    }
    const isShown = key === this.#shown;
    const why = this.choices.frozen && !settings ? UNLOADED : UNSTORED;
    this.#notice.textContent = isShown || !picked ? "" : why;
    this.#element.classList.toggle("live-steered", isShown);
    return isShown;
  }

  #load() {
    const src = this.choices.frozen;
    return (this.#loading ??= new Promise((resolve) => {
      if (!src) return resolve(null);
      const script = make("script", { src });
      script.onload = script.onerror = () => {
        const settings = Reflect.get(script, "settings") ?? null;
        if (!settings) this.#loading = null;
        script.remove();
        resolve(settings);
      };
      document.head.append(script);
    }));
  }
}

/** @param {Element} element @param {(isNear: boolean) => unknown} listener told of each change */
export function whenNear(element, listener, rootMargin = "100%") {
  const tell = (/** @type {IntersectionObserverEntry[]} */ seen) =>
    listener(seen[seen.length - 1].isIntersecting);
  new IntersectionObserver(tell, { rootMargin }).observe(element);
}
