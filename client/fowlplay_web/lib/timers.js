/** Countdowns that follow a room's state. */

import { connection } from "./connection.js";
import { redraw } from "./dom.js";

/** @import { Room } from "./room.js" */

const HOUR_MS = 3_600_000;

let [timer, dueAt] = [0, Infinity];

/**
 * Asks for a redraw by then at the latest. A view that shows the time calls it at each redraw.
 * @param {number} ms
 */
export function redrawIn(ms) {
  if (performance.now() + ms >= dueAt) return;
  dueAt = performance.now() + ms;
  clearTimeout(timer);
  timer = setTimeout(() => {
    dueAt = Infinity;
    redraw();
  }, ms + 1);
}

/**
 * Returns a running time in whole seconds, and has the page redrawn when that number falls.
 * @param {number} ms
 */
export function countDown(ms) {
  if (ms > 0) redrawIn(ms % 1000);
  return Math.max(0, Math.ceil(ms / 1000));
}

/**
 * Returns what is left of a time that came with the room's state. It stands still in a pause.
 * @param {Room<any>} room
 * @param {number} ms
 */
export function secondsLeft(room, ms, since = room.stateAt) {
  return room.isPaused ? Math.ceil(ms / 1000) : countDown(ms - (performance.now() - since));
}

/**
 * Formats a clock as M:SS. It rounds up, so 0:00 means that the time really has run out.
 * @param {number} ms
 */
export function minutes(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Formats a time of any length, and has the page redrawn as it runs.
 * @param {number} ms
 */
export function timeLeft(ms, isRunning = true) {
  const hours = Math.floor(ms / HOUR_MS);
  if (isRunning && ms > 0) redrawIn(ms % (hours < 2 ? 1000 : HOUR_MS));
  if (hours < 2) return minutes(ms);
  return hours < 24 ? `${hours} h` : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

/** @param {number} date the server's, in seconds since 1970 */
export const msUntil = (date) => date * 1000 - Date.now() - connection.aheadMs;

/**
 * Calls the function again and again, until the signal is aborted.
 * @param {() => unknown} tick
 * @param {AbortSignal} signal
 */
export function everyMoment(tick, signal, ms = 200) {
  const id = setInterval(() => (signal.aborted ? clearInterval(id) : tick()), ms);
}
