/** The player's progress, for the pages that show today's puzzle and may be left open overnight. */

import { connection } from "./connection.js";
import { redraw } from "./dom.js";
import { msUntil } from "./timers.js";

/** @import { Daily, Progress } from "../messages.js" */

const DAY_SECONDS = 86_400;
const SOONEST_MS = 1000; // the two clocks may differ a little

/** @param {Daily} daily */
export const msToNextPuzzle = ({ day }) => msUntil(Date.parse(day) / 1000 + DAY_SECONDS);

/**
 * Returns an object that is kept up to date: at midnight, and when the player looks back.
 * @param {AbortSignal} signal
 * @returns {Promise<Progress>}
 */
export async function followProgress(signal) {
  const progress = await connection.ask({ type: "progress" });
  let timer = 0;
  async function refresh() {
    if (document.hidden || signal.aborted) return;
    Object.assign(progress, await connection.ask({ type: "progress" }).catch(() => ({})));
    redraw();
    awaitMidnight();
  }
  function awaitMidnight() {
    clearTimeout(timer);
    timer = setTimeout(refresh, Math.max(SOONEST_MS, msToNextPuzzle(progress.daily)));
  }
  awaitMidnight();
  document.addEventListener("visibilitychange", refresh, { signal });
  return progress;
}
