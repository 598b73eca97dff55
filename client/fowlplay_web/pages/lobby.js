/** The server's public rooms, kept up to date, to join or to watch. */

import { connection, listen, persist } from "../lib/connection.js";
import { attempt, h } from "../lib/dom.js";
import { page } from "../lib/forms.js";
import { sentence } from "../lib/narration.js";
import { listRow, Pager } from "../parts/lists.js";

/** @import { RoomPage, RoomSummary } from "../messages.js" */

/** @param {AbortSignal} signal */
export async function show(signal) {
  const pager = new Pager((after) => connection.ask({ type: "list", after }));

  /** @param {RoomPage} first which the server sends whenever any page has changed */
  async function takeFirst(first) {
    if (pager.isAtFirst) pager.page = first;
    else if (!pager.isBusy) await pager.load();
  }

  const follow = async () => takeFirst(await persist({ type: "lobby" }, signal));
  signal.addEventListener("abort", () => {
    connection.ask({ type: "lobby", on: false }).catch(() => {});
  });
  await follow();
  listen("notice", (notice) => notice.kind === "lobby" && attempt(() => takeFirst(notice)), signal);
  listen("reopen", () => attempt(follow), signal);
  return () => {
    const { rooms = [], next } = pager.page ?? {};
    const [open, running] = [rooms.filter(canJoin), rooms.filter((room) => !canJoin(room))];
    return page(
      "Lobby",
      !open.length && next === null && pager.isAtFirst && nobodyWaits(),
      h("ul", { class: "list" }, [...open, ...running].map(row)),
      pager.buttons(),
    );
  };
}

function nobodyWaits() {
  return h(
    "div",
    { class: "card column" },
    h("p", {}, "Nobody is waiting. Host a public game, and it shows here."),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button primary", href: "#/duel/match" }, "Quick match"),
      h("a", { class: "button", href: "#/duel/host" }, "Host a duel"),
    ),
  );
}

/** @param {RoomSummary} room */
function canJoin({ phase }) {
  return phase === "waiting";
}

/** @param {RoomSummary} summary */
function row(summary) {
  const { room, game, players, seated, watchers } = summary;
  const kind = sentence("title.short", null, { game, round: room === "ISLAND" });
  const more = seated - players.length;
  const who = players.join(game === "duel" ? " v " : ", ") + (more > 0 ? ` and ${more} more` : "");
  const remarks = [who && kind, canJoin(summary) ? "waiting" : "playing"];
  if (watchers) remarks.push(`${watchers} watching`);
  return listRow(
    room,
    who || kind,
    remarks.filter(Boolean).join(" · "),
    canJoin(summary) && h("a", { class: "button primary", href: `#${room}` }, "Join"),
    h("a", { class: "button", href: `#${room}/watch` }, "Watch"),
  );
}
