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
    #wanted;
    /** @param {HTMLElement} element which shows the first @param {(outputs: Output[]) => Node} draw */
    constructor(element, draw2) {
      this.choices = JSON.parse(element.dataset.choices ?? "");
      this.#element = element;
      this.#draw = draw2;
      this.#wanted = this.choices.picked.join();
      element.classList.toggle("live-steered", Boolean(this.choices.frozen));
      whenNear(element, (isNear) => isNear && this.#load());
    }
    /** @param {number[] | null} picked null if the cell now has other controls */
    async show(picked) {
      this.#element.classList.toggle("live-astray", !picked);
      if (!picked || !this.choices.frozen || picked.join() === this.#wanted) return;
      const key = this.#wanted = picked.join();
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
})();
