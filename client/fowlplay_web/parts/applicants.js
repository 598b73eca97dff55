/** Those who wait for a host to let them in. A room's state has their number, and no names. */

import { persist } from "../lib/connection.js";
import { attempt, h, reroute } from "../lib/dom.js";
import { page } from "../lib/forms.js";
import { sentence } from "../lib/narration.js";

/** @import { HostedRoom } from "./hosted.js" */

/**
 * Tells the listener the names that this player may see, whenever they may have changed: all of
 * them for the host, and for an applicant their own.
 * @param {HostedRoom} room
 * @param {AbortSignal} signal
 * @param {(names: string[], seat: number | null) => unknown} listener
 * @param {(room: HostedRoom) => boolean} [isConcerned] spares the others a request
 */
export function followApplicants(room, signal, listener, isConcerned = () => true) {
  /** @type {unknown[]} */
  let before = [];
  room.onChange((events) => {
    const now = [room.state.applicants, isConcerned(room), room.mine];
    const isSame = now.every((each, at) => each === before[at]);
    if (isSame && !events.some(({ kind }) => kind === "applicants_changed")) return;
    before = now;
    if (!isConcerned(room)) return listener([], room.seat);
    attempt(async () => {
      const { mine, seat } = await persist({ type: "peek", room: room.code }, signal);
      if (!signal.aborted) listener(mine?.applicants ?? [], seat);
    });
  });
}

/**
 * Returns the page on which an applicant waits. Leaving it takes the application back.
 * @param {HostedRoom} room
 * @param {AbortSignal} signal
 */
export function waitingPage(room, signal) {
  let isDeclined = false;
  followApplicants(room, signal, (names, seat) => {
    room.seat = seat;
    if (seat !== null) reroute();
    else isDeclined = !names.length;
  });
  return () =>
    page(
      sentence("invitation", room.state),
      h("p", { class: "card", role: "status" }, sentence(isDeclined ? "declined" : "applied")),
      h("a", { class: "button", href: "#" }, isDeclined ? "Go to the start" : "Stop waiting"),
    );
}
