// Whose eyes a state is seen with.

import { h } from "../lib/dom.js";

/**
 * The parameters that say so, in the console's address and in the API alike. The public has none.
 * @type {(query: URLSearchParams) => Record<string, string>}
 */
export const viewerIn = (query) =>
  Object.fromEntries([...query].filter(([name]) => name === "seat" || name === "secrets"));

/** @type {(places: Place[], current: Record<string, string>, onPick: (viewer: Record<string, string>) => void) => Child} */
export function viewpoints(places, current, onPick) {
  /** @type {(text: string, viewer: Record<string, string>) => Child} */
  function option(text, viewer) {
    const value = String(new URLSearchParams(viewer));
    return h("option", { value, selected: value === String(new URLSearchParams(current)) }, text);
  }
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const onchange = ({ currentTarget }) => onPick(viewerIn(new URLSearchParams(currentTarget.value)));
  return h(
    "select",
    { "aria-label": "Point of view", onchange },
    option("As the public saw it", {}),
    places.map(({ seat }) => option(`As ${seat} saw it`, { seat })),
    option("With all secrets", { secrets: "true" }),
  );
}
