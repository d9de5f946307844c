// Builds elements. A string always becomes a text node, so nothing that users wrote is ever read as markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes */

/** @type {(child: Child) => (Node | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/** @type {<E extends Element>(element: E, attributes: Attributes | string, children: Child) => E} */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  element.append(...flatten(children));
  return element;
}

/**
 * An HTML element. A string in place of the attributes is its class, and a function is a listener.
 * @type {<T extends keyof HTMLElementTagNameMap>(tag: T, attributes?: Attributes | string, ...children: Child[]) =>
 *   HTMLElementTagNameMap[T]}
 */
export const h = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Redraws a region. The keyboard's focus stays on the element that has the same `data-key` or `href`.
 * @type {(region: Element, ...children: Child[]) => void}
 */
export function fill(region, ...children) {
  /** @type {(element: Element | null) => string | null | undefined} */
  const keyOf = (element) => element?.getAttribute("data-key") ?? element?.getAttribute("href");
  const focused = region.contains(document.activeElement) && keyOf(document.activeElement);
  region.replaceChildren(...flatten(children));
  const successor = focused && [...region.querySelectorAll("[data-key], [href]")].find((one) => keyOf(one) === focused);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}
