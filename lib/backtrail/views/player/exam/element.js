// <backtrail-exam data-link> shows its caption until a place is offered for that link.

import { put } from "../dom.js";
import { Form } from "./form.js";

const TAG = "backtrail-exam";

class ExamElement extends HTMLElement {
  static places = new Map();
  static shown = new Set();

  static offer(link, place) {
    this.places.set(link, place);
    for (const each of this.shown) each.connectedCallback();
  }

  // JupyterLab takes a cell out of the page when it is far from view, and puts it back later.
  connectedCallback() {
    ExamElement.shown.add(this);
    const place = ExamElement.places.get(this.dataset.link);
    if (place && place !== this.form?.place) {
      this.form?.close();
      this.form = new Form(place);
      put(this, this.form.element);
    }
    this.form?.open();
  }

  disconnectedCallback() {
    ExamElement.shown.delete(this);
    this.form?.close();
  }
}

if (!customElements.get(TAG)) customElements.define(TAG, ExamElement);

export const offer = (link, place) => customElements.get(TAG).offer(link, place);
