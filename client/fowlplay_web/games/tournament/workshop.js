/** A tournament's way to the workshop, and what its host can do about entrants' code. */

import { connection } from "../../lib/connection.js";
import { attempt, h } from "../../lib/dom.js";
import { hasWorkshop, isHosted, workshopKey } from "../../lib/sharing.js";
import { saveEntries } from "../../parts/downloads.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { ServerInfo, TournamentState } from "../../messages.js" */

/**
 * Returns the view of those buttons.
 * @param {Room<TournamentState>} room
 */
export function workshopButtons(room) {
  /** @type {ServerInfo | undefined} asked afresh, since a host can turn the workshop on */
  let info;
  const ask = async () => {
    info = (await connection.ask({ type: "preview" })).info;
  };
  attempt(ask, () => {});
  room.onChange((events) => {
    if (events.some(({ kind }) => kind === "entry_changed" || kind === "ended"))
      attempt(ask, () => {});
  });

  const open = () =>
    connection.ask({ type: "open_workshop", room: room.code, key: workshopKey() ?? "" });

  return () => {
    const { code, seat, state } = room;
    const isOn = state.phase !== "over";
    const mayOpen = isOn && isHosted(code) && info && !info.workshop;
    const hasCode = seat === 0 && (info?.workshop || state.standings.some((each) => each.entered));
    const buttons = [
      mayOpen && h("button", { onclick: open }, "Let entrants write code"),
      !mayOpen &&
        hasWorkshop(info) &&
        h("a", { class: "button", href: `#/workshop/${code}` }, "Workshop"),
      hasCode && h("button", { onclick: () => saveEntries(code) }, "Download all code"),
    ];
    return buttons.some(Boolean) && h("div", { class: "line" }, buttons);
  };
}
