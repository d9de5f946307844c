// Numbers, names and times for people.

/** @type {(number: number) => string} */
export const figure = (number) => number.toLocaleString("en");

/** @type {(number: number, one: string, many?: string) => string} */
export const count = (number, one, many = `${one}s`) => `${figure(number)} ${number === 1 ? one : many}`;

/** @type {(text: string) => string} */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * `waiting_duels` as "Waiting duels".
 * @type {(identifier: string) => string}
 */
export const label = (identifier) => capitalised(identifier.replaceAll("_", " "));

/** @type {(time: string) => string} */
export const timeOfDay = (time) => new Date(time).toLocaleTimeString(undefined, { hourCycle: "h23" });

/**
 * A damaged time is shown as it is stored.
 * @type {(time: string) => string}
 */
export const dateAndTime = (time) =>
  /^\d{4}-\d\d-\d\dT/.test(time) && !Number.isNaN(Date.parse(time))
    ? new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" })
    : asText(time);

/**
 * Turns the log's times in a sentence, such as a deadline, into the reader's own.
 * @type {(text: string) => string}
 */
export const withLocalTimes = (text) => text.replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g, dateAndTime);

/** @type {(value: unknown) => string} */
export const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

/**
 * As in "0:42", "1:05:00" or "3 d 1:05:00".
 * @type {(milliseconds: number) => string}
 */
export function countdown(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const days = Math.floor(seconds / 86400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return days ? `${days} d ${clock}` : clock.replace(/^(00:)?0?/, "");
}

/**
 * As in "12 s", "5 min" or "3 h".
 * @type {(milliseconds: number) => string}
 */
export function duration(milliseconds) {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${figure(Math.round(seconds / 3600))} h`;
}
