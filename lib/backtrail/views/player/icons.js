// The pictures on the player's buttons.

import { svg } from "./dom.js";

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M11 2.5 5.5 8l5.5 5.5-1.4 1.4L2.7 8l6.9-6.9z",
  step: "M5 2.5 10.5 8 5 13.5l1.4 1.4L13.3 8 6.4 1.1z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  play: "M4 2v12l10-6z",
  enlarge: "M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z",
  shrink: "M4 1h2v5H1V4h3zM10 1h2v3h3v2h-5zM1 10h5v5H4v-3H1zM10 10h5v2h-3v3h-2z",
  pause: "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
};

export const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
