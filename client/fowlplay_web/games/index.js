/** The list of games. Each is loaded when it is first needed. */

/** @import { Child, Page } from "../lib/dom.js" */
/** @import { Room } from "../lib/room.js" */
/** @import { Previewed } from "../messages.js" */

/**
 * How a room is shown: to a player or spectator, as a replay, or on a big screen.
 * @typedef {"live" | "replay" | "screen"} Mode
 */

/**
 * @typedef {object} ViewOptions
 * @property {Mode} mode
 * @property {string} path what follows the code in the address, such as "guide"
 * @property {AbortSignal} signal is aborted when the page goes
 * @property {HTMLElement} tools a place in the top bar for the game's own buttons
 */

/**
 * What a game's `index.js` exports.
 * @typedef {object} Game
 * @property {(room: Room<any>, options: ViewOptions) => Promise<HTMLElement> | HTMLElement} view
 * @property {(preview: Previewed) => {fields: Child[], breed?: () => string}} joinForm
 *   what a newcomer is told and asked before taking a seat
 * @property {(name: string, signal: AbortSignal) => Promise<Page>} page
 *   its own pages, such as `#/duel/host`
 */

/** @type {Record<string, () => Promise<Game>>} */
export const games = {
  duel: () => import("./duel/index.js"),
  island: () => import("./island/index.js"),
  party: () => import("./party/index.js"),
  tournament: () => import("./tournament/index.js"),
};
