"use strict";
(() => {
  // live/page/dom.js
  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // live/page/choices.js
  function drawChoices({ controls, picked }, onpick) {
    const fields = controls.map(({ name, labels, slides }, order) => {
      const options = labels.map((label, index) => make("option", { value: `${index}` }, label));
      const control = slides ? make("input", { type: "range", min: "0", max: `${labels.length - 1}` }) : make("select", {}, ...options);
      const chosen = make("b", { ariaHidden: "true" });
      const follow = () => {
        picked[order] = Number(control.value);
        if (slides) control.ariaValueText = chosen.textContent = labels[picked[order]];
      };
      control.value = `${picked[order]}`;
      control.ariaLabel = name;
      control.addEventListener("input", follow);
      control.addEventListener("change", () => (follow(), onpick()));
      follow();
      return make("label", {}, name, control, chosen);
    });
    return make("div", { className: "live-choices" }, ...fields);
  }

  // live/page/frozen.js
  var UNSTORED = "The book has no stored result for this setting.";
  var UNLOADED = "The book's result for this setting could not be loaded. Check your connection, and then choose again or reload the page.";
  var FrozenSettings = class {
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
    constructor(element, draw2) {
      this.choices = JSON.parse(element.dataset.choices ?? "");
      this.#element = element;
      this.#draw = draw2;
      this.#shown = this.choices.picked.join();
      element.classList.toggle("live-steered", Boolean(this.choices.frozen));
      if (this.choices.frozen || "solved" in element.dataset) element.before(this.#notice);
      whenNear(element, (isNear) => isNear && this.#load());
    }
    /**
     * Resolves to whether that setting is on show. If it cannot be, the last one stays.
     * @param {number[] | null} picked null if the cell now has other controls
     */
    async show(picked) {
      const key = this.#wanted = picked?.join();
      const settings = picked && key !== this.#shown ? await this.#load() : null;
      if (key !== this.#wanted) return true;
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
      return this.#loading ??= new Promise((resolve) => {
        if (!src) return resolve(null);
        const script = make("script", { src });
        script.onload = script.onerror = () => {
          const settings = Reflect.get(script, "settings") ?? null;
          if (!settings) this.#loading = null;
          script.remove();
          resolve(settings);
        };
        document.head.append(script);
      });
    }
  };
  function whenNear(element, listener, rootMargin = "100%") {
    const tell = (seen) => listener(seen[seen.length - 1].isIntersecting);
    new IntersectionObserver(tell, { rootMargin }).observe(element);
  }

  // live/page/players.js
  function startPlayers() {
    const original = document.querySelector("script[src*='_static/player.js']");
    const script = make("script", { src: original?.getAttribute("src") ?? "" });
    script.onload = () => script.remove();
    document.head.append(script);
  }

  // live/page/read_only.js
  function draw(outputs) {
    const innerHTML = outputs.map((each) => "html" in each ? each.html : "").join("");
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
    controls.addEventListener("input", follow);
    element.before(controls);
    if ("solved" in element.dataset) {
      const whose = [make("b", {}, "The book's result"), ", from its own finished answers."];
      element.before(make("p", { className: "live-whose" }, ...whose));
    }
    const frozen = new FrozenSettings(element, draw);
  }
})();
