// The entry point in a widget.

import { h, put } from "../dom.js";
import { offer } from "./element.js";
import { NotebookPlace, PastingPlace } from "./places.js";

export default {
  initialize({ model }) {
    // Only JupyterLab and Notebook 7 have a way from a widget to its notebook.
    const context = model.widget_manager?.context;
    const canWrite = Array.isArray(context?.model?.sharedModel?.cells);
    offer(model.get("_link"), canWrite ? new NotebookPlace(model, context) : new PastingPlace(model));
    if (canWrite) model.send("arrived"); // saved_widget.py says why
  },
  render: ({ model, el }) => put(el, h("backtrail-exam", { "data-link": model.get("_link") })),
};
