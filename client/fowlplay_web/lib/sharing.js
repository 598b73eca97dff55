/** Lets the page that `fowlplay web` has opened host rooms on its machine's network, or through a tunnel. */

import { connection, listen, persist } from "./connection.js";
import { attempt, toast } from "./dom.js";
import { profile, remember, replaceAddress } from "./profile.js";
import { keyFor } from "./tokens.js";

/** @import { Room } from "./room.js" */

const MOST_HOSTED = 8;
const CHECK_MS = 10_000;

/**
 * Exchanges the ticket in the address for the key. A page that has one stays connected, because the
 * machine's own server runs only while it has a client.
 */
export function takeHostKey() {
  const [, ticket] = location.hash.match(/^#\/key\/([\w-]{1,64})$/) ?? [];
  if (ticket) {
    replaceAddress(".");
    persist({ type: "page_key", ticket }).then(
      ({ key }) => remember({ hostKey: key }),
      (refusal) => profile().hostKey || toast(refusal.message),
    );
  }
  if (profile().hostKey && !connection.welcome) connection.ask({ type: "ping" }).catch(() => {});
}

/** Returns what shows that this page's player owns the server, where the workshop is then on. */
export function workshopKey() {
  const { hostKey } = profile();
  return hostKey && keyFor(hostKey, "workshop");
}

/** @param {{workshop: boolean}} [info] the server's, once it is known */
export const hasWorkshop = (info) => Boolean(info?.workshop || profile().hostKey);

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
 * Says whether this page hosts a room on its own machine.
 * @param {string} code
 */
export function isHosted(code) {
  return Boolean(profile().hosted?.includes(code));
}

/**
 * Returns a room's links and QR code. For a room that this page hosts, that opens the port, or
 * waits for the tunnel.
 * @param {string} code
 * @param {{signal?: AbortSignal, internet?: boolean, onWait?: (why: Error) => void}} [options]
 */
export function askInvite(code, { signal, internet, onWait } = {}) {
  const { hostKey } = profile();
  // Another server may have the port by now, so it gets a key that is good for this room alone.
  const key = hostKey && isHosted(code) ? keyFor(hostKey, code) : undefined;
  const page = new URL(".", location.href).href;
  return persist({ type: "invite", room: code, page, key, internet }, signal, onWait);
}

/**
 * Hosts a room and its rematches, and tells the host what they have to know of a game under way.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function keepSharing(room, signal) {
  const isOver = room.state.phase === "over"; // looking at an old game opens no port
  let told = "";
  async function ask() {
    const { links, notes = [] } = await askInvite(room.code, { signal });
    const hasMoved = told ? told !== links[0] : room.state.phase === "playing";
    if (hasMoved && notes.length) toast(notes[0]);
    told = links[0];
  }
  const host = () => isHosted(room.code) && !isOver && attempt(ask);
  host();
  listen("reopen", host, signal);
  // A tunnel that has failed comes back under another name.
  const check = setInterval(() => told.startsWith("https:") && ask().catch(() => {}), CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(check));
  room.onChange(() => isHosted(room.code) && room.rematch?.next && markHosted(room.rematch.next));
}
