// Where the reader was on each page of the tab's history, for when they come back to it.

/** @type {Map<number, { top: number, open: boolean[], link: string | null | undefined }>} */
const places = new Map();
/** @type {number | null} */
let onShow = null;

history.scrollRestoration = "manual";

const folds = () => [.../** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll("details.fold"))];

export function leavePlace() {
  const link = document.activeElement?.closest("main a")?.getAttribute("href");
  if (onShow !== null) places.set(onShow, { top: scrollY, open: folds().map(({ open }) => open), link });
  onShow = null;
}

export function takePlace() {
  onShow = Number(history.state?.place ?? Math.random());
  history.replaceState({ ...history.state, place: onShow }, "");
  const { top = 0, open = [], link } = places.get(onShow) ?? {};
  for (const [index, fold] of folds().entries()) fold.open = open[index] ?? fold.open;
  scrollTo(0, top);
  const followed = [...document.querySelectorAll("main a")].find((one) => one.getAttribute("href") === link);
  const start = followed ?? document.getElementById("token") ?? document.querySelector("main");
  if (start instanceof HTMLElement) start.focus({ preventScroll: true });
}
