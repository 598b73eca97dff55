/** The panel that tells friends how to get into a room. */

import { h } from "../lib/dom.js";

/** @import { Room } from "../lib/room.js" */

/**
 * @param {Room<any>} room
 * @param {{large?: boolean}} [_options]
 */
export function invitePanel(room, _options = {}) {
  return h("div", { class: "card" }, new URL(`#${room.code}`, location.href).href);
}
