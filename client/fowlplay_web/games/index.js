/** The list of games. Each is loaded when it is first needed. */

/** @import { Child, Page, View } from "../lib/dom.js" */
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
 */

/**
 * A game in a room.
 * @typedef {object} GameViews
 * @property {View} body one element, of the class "game"
 * @property {string} [title] in place of the game's name
 * @property {boolean} [hasNoChat]
 * @property {View} [tools] its own buttons in the top bar of a live room
 */

/**
 * What a game's `index.js` exports.
 * @typedef {object} Game
 * @property {(room: Room<any>, options: ViewOptions) => Promise<GameViews> | GameViews} view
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
