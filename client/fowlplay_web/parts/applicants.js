/** Those whom a host has not let in. A room's state has the number who wait, and no names. */

import { persist } from "../lib/connection.js";
import { attempt, h, reroute } from "../lib/dom.js";
import { page } from "../lib/forms.js";
import { joined, sentence } from "../lib/narration.js";

/** @import { Standing } from "../messages.js" */
/** @import { HostedRoom } from "./hosted.js" */

/**
 * Tells the listener how this player stands, whenever that may have changed. Its `mine` has the
 * names that they may see: all of them for the host, and for an applicant their own.
 * @param {HostedRoom} room
 * @param {AbortSignal} signal
 * @param {(standing: Standing) => unknown} listener
 * @param {(room: HostedRoom) => boolean} [isConcerned] spares the others a request
 */
export function followStanding(room, signal, listener, isConcerned = () => true) {
  /** @type {unknown[]} */
  let before = [];
  room.onChange((events) => {
    const { applicants, entry, phase, members } = room.state;
    const now = [applicants, entry, phase, String(members), isConcerned(room), room.mine];
    const isSame = now.every((each, at) => each === before[at]);
    if (isSame && !events.some(({ kind }) => kind === "applicants_changed")) return;
    before = now;
    if (!isConcerned(room)) return;
    attempt(async () => {
      const standing = await persist({ type: "peek", room: room.code }, signal);
      if (!signal.aborted) listener(standing);
    });
  });
}

/**
 * Returns the page of somebody who has applied, or can get no seat. It goes on by itself when they
 * have one or can ask for one. Leaving it takes an application back.
 * @param {HostedRoom} room
 * @param {Standing} standing
 * @param {AbortSignal} signal
 */
export function doorstepPage(room, standing, signal) {
  followStanding(room, signal, (latest) => {
    [standing, room.seat] = [latest, latest.seat];
    if (latest.seat !== null || (latest.free_seat && !latest.mine?.applicants)) reroute();
  });
  return () => {
    const why = !standing.mine?.applicants && standing.why_no_seat;
    const hope = room.state.offers[0].includes("admit") && "This page goes on if that changes.";
    return page(
      sentence("invitation", room.state),
      h("p", { class: "card", role: "status" }, why ? joined(why, hope) : sentence("applied")),
      why && h("a", { class: "button primary", href: `#${room.code}/watch` }, "Watch"),
      h("a", { class: "button", href: "#" }, why ? "Go to the start" : "Stop waiting"),
    );
  };
}
