// A group of buttons is one stop for the Tab key, and the arrow keys go between them by place.

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} group */
const buttonsIn = (group) => [...group.querySelectorAll("button")].filter((it) => !it.disabled);

/** @param {Element} target */
function centre(target) {
  const { x, y, width, height } = target.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/**
 * The button with the least cost, given its offset from `origin`.
 * @param {HTMLButtonElement[]} buttons
 * @param {number[]} origin
 * @param {(right: number, down: number) => number} cost
 */
function cheapest(buttons, [x, y], cost) {
  const costs = buttons.map(centre).map((at) => cost(at[0] - x, at[1] - y));
  const least = Math.min(...costs);
  return Number.isFinite(least) ? buttons[costs.indexOf(least)] : undefined;
}

/** @type {(group: HTMLElement, stop: HTMLButtonElement | undefined) => void} */
function setTabStop(group, stop) {
  for (const button of buttonsIn(group)) button.tabIndex = button === stop ? 0 : -1;
}

/** @param {HTMLElement} group */
export function steerByArrows(group) {
  group.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || !(event.target instanceof Element)) return;
    event.preventDefault();
    const next = cheapest(buttonsIn(group), centre(event.target), (right, down) => {
      const ahead = right * arrow[0] + down * arrow[1];
      return ahead > 1 ? ahead + 2 * Math.abs(right * arrow[1] + down * arrow[0]) : Infinity;
    });
    if (!next) return;
    setTabStop(group, next);
    next.focus();
  });
}

/**
 * Where the focus was in a group that has been left with no button.
 * @type {WeakMap<HTMLElement, number[]>}
 */
const lastPlaces = new WeakMap();

/**
 * Replaces a group's content. If it had the focus, the button nearest to that place gets it, or
 * the group itself while it has none.
 * @param {HTMLElement} group
 * @param {Node[]} content
 */
export function refill(group, content) {
  const focused = document.activeElement;
  const inside = focused && group.contains(focused) ? centre(focused) : null;
  const place = (focused === group && lastPlaces.get(group)) || inside;
  group.replaceChildren(...content);
  const buttons = buttonsIn(group);
  const stop = place ? cheapest(buttons, place, Math.hypot) : buttons[0];
  setTabStop(group, stop);
  if (!place) return;
  lastPlaces.set(group, place);
  (stop ?? group).focus({ preventScroll: true });
}
