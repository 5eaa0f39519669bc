// Shows a player on the whole screen, for a lecture. large.css lays it out.

const CLICKER = new Map([
  ["PageDown", 1],
  ["PageUp", -1],
]);
const ARROWS = new Map([
  ["ArrowRight", 1],
  ["ArrowLeft", -1],
]);
const QUICKLY = 600; // milliseconds
const BETWEEN_SKIPS = 1000;

/**
 * Return what enters and leaves full screen. There, a clicker's keys reach the player as the
 * events "bt-step" and "bt-skip", whose `detail` is 1 or -1. The book's Present mode sends the
 * same events for the same keys.
 * @param {HTMLElement} player
 * @param {(isFull: boolean) => void} changed
 */
export function fullScreenToggle(player, changed) {
  const fit = () => {
    const zoom = Math.max(1, Math.min(innerWidth / 680, innerHeight / 480));
    player.style.setProperty("--bt-zoom", String(zoom));
  };
  /** @param {string} type @param {number} detail */
  const send = (type, detail) =>
    player.dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
  let blankedAt = 0;
  let skipsFrom = Infinity; // the time from which the key that is down skips, if it is still held
  const press = (/** @type {KeyboardEvent} */ event) => {
    const { key, repeat, timeStamp } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || key === "Escape") return;
    const isAstray = !event.composedPath().includes(player);
    const by = !event.shiftKey && (CLICKER.get(key) ?? (isAstray && ARROWS.get(key)));
    const isTyping = player.querySelector(":is(textarea, input[type=text]):focus");
    const isBlankKey = [".", "b", "B"].includes(key) && !isTyping;
    if (player.classList.contains("bt-blank")) {
      player.classList.toggle("bt-blank", repeat);
      skipsFrom = Infinity;
      if (isBlankKey && !repeat && timeStamp - blankedAt < QUICKLY) send("bt-skip", 1);
    } else if (isBlankKey) {
      player.classList.toggle("bt-blank", !repeat);
      blankedAt = timeStamp;
    } else if (by && repeat) {
      if (timeStamp >= skipsFrom) {
        skipsFrom = timeStamp + BETWEEN_SKIPS;
        send("bt-skip", by);
      }
    } else if (by) {
      skipsFrom = 0;
      if (isAstray) player.focus({ preventScroll: true });
      send("bt-step", by);
    } else if (key !== "F5") return; // which a clicker sends, and would reload the page
    event.preventDefault();
    event.stopPropagation();
  };
  // A notebook that nobody can see would take letters as commands: "x" cuts the cell.
  const keep = (/** @type {KeyboardEvent} */ event) => {
    const isStillComing = event.currentTarget !== player && event.composedPath().includes(player);
    if (!isStillComing && !event.ctrlKey && !event.metaKey) event.stopPropagation();
  };
  const unblank = () => player.classList.remove("bt-blank");
  let listening = new AbortController();
  player.addEventListener("fullscreenchange", () => {
    const isFull = player.classList.toggle("bt-large", player.matches(":fullscreen"));
    listening.abort();
    unblank();
    if (isFull) {
      const { signal } = (listening = new AbortController());
      addEventListener("keydown", press, { capture: true, signal });
      addEventListener("keydown", keep, { capture: true, signal });
      player.addEventListener("keydown", keep, { signal });
      addEventListener("click", unblank, { signal });
      addEventListener("resize", fit, { signal });
      fit();
    }
    changed(isFull);
    player.focus({ preventScroll: true }); // so that Space plays
  });
  return () =>
    player.matches(":fullscreen") ? document.exitFullscreen() : player.requestFullscreen();
}
