/** Countdowns that follow a room's state. */

import { redraw } from "./dom.js";

/** @import { Room } from "./room.js" */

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
 * Calls the function again and again, until the signal is aborted.
 * @param {() => unknown} tick
 * @param {AbortSignal} signal
 */
export function everyMoment(tick, signal, ms = 200) {
  const id = setInterval(() => (signal.aborted ? clearInterval(id) : tick()), ms);
}
