// The entry point for practice. As a custom element, a question starts however it reaches the page.

import { put } from "../dom.js";
import { inflate } from "../inflate.js";
import { Practice } from "./practice.js";

const TAG = "backtrail-by-hand";

class PracticeElement extends HTMLElement {
  async connectedCallback() {
    const packed = this.dataset.question;
    if (!packed) return; // it has started, and has only been moved
    delete this.dataset.question;
    put(this, new Practice(await inflate(packed)).element);
  }
}

if (!customElements.get(TAG)) customElements.define(TAG, PracticeElement);
