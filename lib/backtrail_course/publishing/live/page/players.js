// Starts the players that a script has put on the page.

import { make } from "./dom.js";

/** The page's own player script starts each player that is waiting, whenever it is run. */
export function startPlayers() {
  const original = document.querySelector("script[src*='_static/player.js']");
  const script = make("script", { src: original?.getAttribute("src") ?? "" });
  script.onload = () => script.remove();
  document.head.append(script);
}
