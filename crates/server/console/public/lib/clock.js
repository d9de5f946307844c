// The server's time, so that a countdown is right on a device whose own clock is not.

let ahead = 0;

/** @type {(time: string) => void} */
export function setClock(time) {
  ahead = Date.parse(time) - Date.now();
}

export const now = () => Date.now() + ahead;
