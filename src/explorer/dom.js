// Making and finding elements. Strings only ever become text nodes, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} called ${id}`);
}

/** The browser counts clicks as a run for longer, but slower ones are meant one by one. */
const DOUBLE_CLICK_MS = 300;
let lastClick = -Infinity;

/**
 * Calls `action` on a click, but not on the second of a double click, which would land on whatever
 * the first has put in that place.
 * @type {(target: HTMLElement, action: () => void) => void}
 */
export function onSingleClick(target, action) {
  target.onclick = ({ detail, timeStamp }) => {
    if (detail > 1 && timeStamp - lastClick < DOUBLE_CLICK_MS) return;
    lastClick = timeStamp;
    action();
  };
}
