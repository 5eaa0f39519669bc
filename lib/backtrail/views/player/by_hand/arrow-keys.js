// A group of buttons that is one stop for Tab. The arrow keys go to the nearest in their direction.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function middle(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

export const isShown = (element) =>
  element.getClientRects().length > 0 && getComputedStyle(element).visibility === "visible";

// Returns a way to move the stop.
export function withArrowKeys(group, buttons) {
  const stopAt = (stop) => buttons.forEach((each) => (each.tabIndex = each === stop ? 0 : -1));
  stopAt(buttons[0]);
  group.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [[dx, dy], [x, y]] = [direction, middle(event.target)];
    const effort = (button) => {
      const [across, down] = [middle(button)[0] - x, middle(button)[1] - y];
      const ahead = across * dx + down * dy;
      return ahead > 1 ? ahead + 3 * Math.abs(across * dy + down * dx) : Infinity;
    };
    const nearer = (best, each) => (effort(each) < effort(best) ? each : best);
    const next = buttons.filter(isShown).reduce(nearer, event.target);
    stopAt(next);
    next.focus();
  });
  return stopAt;
}
