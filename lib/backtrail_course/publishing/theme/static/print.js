// A player at its first step has nothing to show, so paper gets its last.
"use strict";
addEventListener("beforeprint", () => {
  const atStart = '.bt-buttons:has(.bt-first[aria-disabled="true"])';
  for (const buttons of document.querySelectorAll(atStart)) {
    /** @param {string} name */
    const press = (name) => buttons.querySelector(name)?.dispatchEvent(new Event("click"));
    press(".bt-last");
    addEventListener("afterprint", () => press(".bt-first"), { once: true });
  }
});
