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
  #wanted;

  /** @param {HTMLElement} element which shows the first @param {(outputs: Output[]) => Node} draw */
  constructor(element, draw) {
    /** @type {BuiltChoices} */
    this.choices = JSON.parse(element.dataset.choices ?? "");
    this.#element = element;
    this.#draw = draw;
    this.#wanted = this.choices.picked.join();
    element.classList.toggle("live-steered", Boolean(this.choices.frozen));
    // By the time that the reader moves a control, the network may be slow or gone.
    whenNear(element, (isNear) => isNear && this.#load());
  }

  /** @param {number[] | null} picked null if the cell now has other controls */
  async show(picked) {
    this.#element.classList.toggle("live-astray", !picked);
    if (!picked || !this.choices.frozen || picked.join() === this.#wanted) return;
    const key = (this.#wanted = picked.join());
    const settings = await this.#load();
    if (key !== this.#wanted) return;
    if (!settings) this.#wanted = "";
    const outputs = settings?.[key] ?? [{ kind: "notice", text: settings ? UNSTORED : UNLOADED }];
    const words = this.choices.controls.map(({ name, labels }, at) => `${name} = ${labels[picked[at]]}`);
    const caption = make("p", {}, make("em", {}, `Shown for ${words.join(", ")}.`));
    this.#element.replaceChildren(caption, this.#draw(outputs));
  }

  /** @param {number[] | null} picked */
  async lacks(picked) {
    return !picked || !(await this.#load())?.[picked.join()];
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
