/** Lets the page that `fowlplay web` has opened host rooms on its machine's network. */

import { connection, listen, persist } from "./connection.js";
import { attempt } from "./dom.js";
import { profile, remember } from "./profile.js";
import { keyFor } from "./tokens.js";

/** @import { Room } from "./room.js" */

const MOST_HOSTED = 8;

/**
 * Takes the key out of the address. A page that has one stays connected, because the machine's own
 * server runs only while it has a client.
 */
export function takeHostKey() {
  const [, hostKey] = location.hash.match(/^#\/key\/([\w-]{1,64})$/) ?? [];
  if (hostKey) {
    remember({ hostKey });
    history.replaceState(null, "", ".");
  }
  if (profile().hostKey && !connection.welcome) connection.ask({ type: "ping" }).catch(() => {});
}

/**
 * Notes that friends are meant to reach this room.
 * @param {string} code
 */
export function markHosted(code) {
  const { hostKey, hosted = [] } = profile();
  if (hostKey && !hosted.includes(code))
    remember({ hosted: [code, ...hosted].slice(0, MOST_HOSTED) });
}

/**
 * Returns a room's links and QR code. For a room that this page hosts, that opens the port.
 * @param {string} code
 * @param {AbortSignal} [signal]
 */
export function askInvite(code, signal) {
  const { hostKey, hosted } = profile();
  // Another server may have the port by now, so it gets a key that is good for this room alone.
  const key = hostKey && hosted?.includes(code) ? keyFor(hostKey, code) : undefined;
  return persist(
    { type: "invite", room: code, page: new URL(".", location.href).href, key },
    signal,
  );
}

/**
 * Keeps the port open for a hosted room and its rematches. A restarted server has closed it.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function keepSharing(room, signal) {
  const isHosted = () => profile().hosted?.includes(room.code);
  const isOver = room.state.phase === "over"; // looking at an old game opens no port
  const host = () => isHosted() && !isOver && attempt(() => askInvite(room.code, signal));
  host();
  listen("reopen", host, signal);
  room.onChange(() => isHosted() && room.rematch?.next && markHosted(room.rematch.next));
}
