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

/**
 * An outcome's letter, or a blank mark while values are hidden.
 * @param {import("./api.js").Outcome | null} outcome
 */
export const mark = (outcome) =>
  element("span", `mark ${outcome ?? ""}`, outcome?.[0].toUpperCase() ?? "");
