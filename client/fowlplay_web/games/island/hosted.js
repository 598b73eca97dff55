/** What rooms with a host share: their members, and starting, removing, leaving and calling off. */

import { connection } from "../../lib/connection.js";
import { confirm, dialog, fill, h, onKeys } from "../../lib/dom.js";
import { choices } from "../../lib/forms.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { IslandState, PartyState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */
/** @typedef {Room<IslandState> | Room<PartyState>} HostedRoom */

export const HOST_SEAT = 0;

/** Returns the field of a host's form that says whether the room is in the lobby. */
export function listingChoice() {
  return choices("Who can find it", [
    [false, "Friends with the link"],
    [true, "Anybody, in the lobby"],
  ]);
}

/**
 * Puts the Players button in the bar, and returns the Start button, which only the host sees.
 * @param {HostedRoom} room
 * @param {ViewOptions} options
 */
export function hostControls(room, { tools, signal }) {
  const onclick = () => room.act({ kind: "start" });
  const start = h("button", { type: "button", class: "primary", onclick }, "Start");
  const members = h("div", { class: "column" });
  const showMembers = () => dialog("Players", members);
  tools.append(h("button", { onclick: showMembers }, "Players"));
  onKeys({ s: () => start.hidden || onclick(), x: showMembers }, signal);
  let shown = "";
  room.onChange(() => {
    const { seat, state, presence } = room;
    start.hidden = seat !== HOST_SEAT || state.phase !== "waiting";
    const now = JSON.stringify([seat, state.phase, state.members, state.gone, presence.away]);
    if (now !== shown) fill(members, memberRows(room), wayOut(room)); // which loses the focus
    shown = now;
  });
  return start;
}

/** @param {HostedRoom} room */
function memberRows(room) {
  const { state } = room;
  const mayRemove = room.seat === HOST_SEAT && state.phase !== "over";
  const seated = state.members.flatMap((name, seat) => {
    const notes = {
      host: seat === HOST_SEAT,
      computer: "scores" in state && state.scores.some((one) => one.seat === seat && one.computer),
      you: seat === room.seat,
      away: room.presence.away.some((one) => one.seat === seat),
    };
    const words = Object.entries(notes).flatMap(([word, holds]) => (holds ? [word] : []));
    return name ? [{ name, note: words.join(", "), stays: notes.host || notes.computer }] : [];
  });
  const gone = state.gone.map((name) => ({ name, note: "left", stays: state.phase !== "waiting" }));
  return [...seated, ...gone].map(({ name, note, stays }) => {
    const onclick = async () => {
      if (await confirm(`${name} will not be able to rejoin.`, "Remove"))
        await room.act({ kind: "remove", name });
    };
    return h(
      "div",
      { class: "island-member" },
      h("span", {}, h("bdi", {}, name), " ", note && h("span", { class: "soft" }, `(${note})`)),
      mayRemove && !stays && h("button", { "aria-label": `Remove ${name}`, onclick }, "Remove"),
    );
  });
}

/**
 * Returns the button that gives up a seat before the start, or the whole room if it is the host's.
 * @param {HostedRoom} room
 */
function wayOut(room) {
  if (room.seat === null || room.state.phase !== "waiting") return null;
  /** @param {{target: Element}} event */
  const callOff = async ({ target }) => {
    if (!(await confirm("This ends it for everybody.", "Call it off"))) return;
    target.closest("dialog")?.close();
    await room.act({ kind: "abort" });
  };
  const leave = async () => {
    await connection.ask({ type: "leave", room: room.code });
    location.hash = "";
  };
  return room.seat === HOST_SEAT
    ? h("button", { onclick: callOff }, "Call it off")
    : h("button", { onclick: leave }, "Give up my seat");
}
