// Builds elements. A string always becomes a text node, so nothing that users wrote is ever read as markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

const LISTENERS = ["onclick", "onkeydown", "oninput", "onchange", "onsubmit"];

/** @type {(child: Child) => Node[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : new Text(String(child))];
}

/** @type {<E extends Element>(element: E, attributes: Attributes | string, children: Child) => E} */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || (value === "" && name !== "class")) element.setAttribute(name, String(value));
  }
  element.append(...flatten(children));
  return element;
}

/**
 * An HTML element. A string in place of the attributes is its class, and a function is one of the `LISTENERS`.
 * @type {<T extends keyof HTMLElementTagNameMap>(tag: T, attributes?: Attributes | string, ...children: Child[]) =>
 *   HTMLElementTagNameMap[T]}
 */
export const h = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Nodes that are alike stand for the same thing in two drawings.
 * @type {(node: Node) => string}
 */
function likeness(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("data-key") ?? node.getAttribute("href") ?? node.classList[0]}`;
}

/** @type {(shown: Node, drawn: Node) => void} */
function amend(shown, drawn) {
  if (!(shown instanceof Element && drawn instanceof Element)) {
    if (shown.nodeValue !== drawn.nodeValue) shown.nodeValue = drawn.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...drawn.getAttributeNames()])) {
    const value = drawn.getAttribute(name);
    // Whether a fold is open is the reader's affair.
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    // The content security policy forbids setting it as an attribute.
    else if (name === "style" && shown instanceof HTMLElement) shown.style.cssText = value;
    else shown.setAttribute(name, value);
  }
  for (const name of LISTENERS) Reflect.set(shown, name, Reflect.get(drawn, name));
  fill(shown, [...drawn.childNodes]);
}

/**
 * Makes a region look like `children`, changing only what differs. So the focus, a selection, an open fold, typed text
 * and a press that has begun all last. The children are only a model: keep no reference to them.
 * @type {(region: Element, ...children: Child[]) => void}
 */
export function fill(region, ...children) {
  const unmatched = [...region.childNodes];
  for (const drawn of flatten(children)) {
    const wanted = likeness(drawn);
    const passed = unmatched.splice(0, unmatched.findIndex((node) => likeness(node) === wanted) + 1);
    const shown = passed.pop();
    for (const node of passed) node.remove();
    if (shown) amend(shown, drawn);
    else region.insertBefore(drawn, unmatched[0] ?? null);
  }
  for (const node of unmatched) node.remove();
}
