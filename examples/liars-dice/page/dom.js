/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element with these properties, or with this class. Strings become text, so a player's name is never markup.
 * @type {<T extends keyof HTMLElementTagNameMap>(tag: T, properties: Partial<HTMLElementTagNameMap[T]> | string,
 *   ...children: (Child | Child[])[]) => HTMLElementTagNameMap[T]}
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.flat().flatMap((child) => child || []));
  return element;
}

/** @type {(label: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") => h("button", { type: "button", onclick, className }, label);

/** @type {(face: number | null, className?: string) => HTMLElement} */
export const die = (face, className = "") =>
  h("span", { className: `die face-${face ?? "down"} ${className}`, role: "img", ariaLabel: `${face ?? "hidden"}` });

/** @type {(selector: string, ...children: (Node | string)[]) => void} */
export const fill = (selector, ...children) => document.querySelector(selector)?.replaceChildren(...children);

/** @type {(problem: unknown) => void} */
export const notify = (problem) => fill("#notice", problem instanceof Error ? problem.message : String(problem));
