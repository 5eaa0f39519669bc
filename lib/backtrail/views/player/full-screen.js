// Shows a player on the whole screen, for a lecture. large.css lays it out.

const CLICKER = new Map([
  ["PageDown", 1],
  ["PageUp", -1],
]);
const ARROWS = new Map([
  ["ArrowRight", 1],
  ["ArrowLeft", -1],
]);

/**
 * Return what enters and leaves full screen. There, a clicker's keys reach the player as the
 * event "bt-step", whose `detail` is 1 or -1. The book's Present mode sends the same event.
 * @param {HTMLElement} player
 * @param {(isFull: boolean) => void} changed
 */
export function fullScreenToggle(player, changed) {
  const fit = () => {
    const zoom = Math.max(1, Math.min(innerWidth / 680, innerHeight / 480));
    player.style.setProperty("--bt-zoom", String(zoom));
  };
  const step = (/** @type {KeyboardEvent} */ event) => {
    const isAstray = !event.composedPath().includes(player);
    const detail = CLICKER.get(event.key) ?? (isAstray && ARROWS.get(event.key));
    if (!detail || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (isAstray) player.focus({ preventScroll: true });
    player.dispatchEvent(new CustomEvent("bt-step", { detail, cancelable: true }));
  };
  let listening = new AbortController();
  player.addEventListener("fullscreenchange", () => {
    const isFull = player.classList.toggle("bt-large", player.matches(":fullscreen"));
    listening.abort();
    if (isFull) {
      const { signal } = (listening = new AbortController());
      addEventListener("keydown", step, { capture: true, signal });
      addEventListener("resize", fit, { signal });
      fit();
    }
    changed(isFull);
    player.focus({ preventScroll: true }); // so that Space plays
  });
  return () =>
    player.matches(":fullscreen") ? document.exitFullscreen() : player.requestFullscreen();
}
