/** Countdowns that follow a room's state. */

/** @import { Room } from "./room.js" */

/**
 * Returns what is left of a time that came with the room's state. It stands still in a pause.
 * @param {Room<any>} room
 * @param {number} ms
 */
export function secondsLeft(room, ms) {
  const passed = room.isPaused ? 0 : performance.now() - room.stateAt;
  return Math.max(0, Math.ceil((ms - passed) / 1000));
}

/**
 * Calls the function often enough for a countdown, until the signal is aborted.
 * @param {() => unknown} tick
 * @param {AbortSignal} signal
 */
export function everyMoment(tick, signal) {
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : tick()), 200);
}
