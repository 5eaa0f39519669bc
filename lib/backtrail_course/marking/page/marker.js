// The marker's name, where Jupyter's login gives none. Formgrader reads the same cookie.

import { dialog, field, NOT_BLANK } from "./dialogs.js";
import { make } from "./dom.js";
import { redraw, refresh } from "./session.js";
import { state } from "./state.js";

const { cookie, base } = document.body.dataset;
const SECONDS_KEPT = 30 * 24 * 60 * 60;

/** @param {() => void} [then] */
export function askName(then) {
  const name = field("Your name", { required: true, pattern: NOT_BLANK, maxLength: 80 });
  const said = "This server's login does not say who you are. The log puts your name to each change.";
  dialog("Who is marking?", [make("p", {}, said), name.label], {
    yes: "Start",
    onYes() {
      const typed = name.input.value.trim();
      const options = `path=${base}; max-age=${SECONDS_KEPT}; samesite=lax`;
      document.cookie = `${cookie}=${encodeURIComponent(typed)}; ${options}`;
      state.view.you = `${typed} (name as typed)`;
      redraw();
      refresh(); // which also sets aside any reply that is on its way, without the name
      then?.();
    },
  });
}
