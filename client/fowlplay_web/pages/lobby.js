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
  const [{ games }] = await Promise.all([persist({ type: "games" }, signal), follow()]);
  const own = new Set(games.map(({ room }) => room));
  listen("notice", (notice) => notice.kind === "lobby" && attempt(() => takeFirst(notice)), signal);
  listen("reopen", () => attempt(follow), signal);
  return () => {
    const { rooms = [], next } = pager.page ?? {};
    const [open, running] = [rooms.filter(canJoin), rooms.filter((room) => !canJoin(room))];
    return page(
      "Lobby",
      !open.length && next === null && pager.isAtFirst && nobodyWaits(),
      h(
        "ul",
        { class: "list" },
        [...open, ...running].map((each) => row(each, own.has(each.room))),
      ),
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
function canJoin({ phase, shut }) {
  return phase === "waiting" && !shut;
}

/**
 * @param {RoomSummary} summary
 * @param {boolean} isOwn whether the player has a seat there
 */
function row(summary, isOwn) {
  const { room, game, phase, players, seated, watchers, about, shut } = summary;
  const kind = sentence("title.short", null, { game, round: room === "ISLAND" });
  const more = seated - players.length;
  const who = players.join(game === "duel" ? " v " : ", ") + (more > 0 ? ` and ${more} more` : "");
  const remarks = [who && kind, shut ? "no free seat" : phase, about];
  if (watchers) remarks.push(`${watchers} watching`);
  return listRow(
    room,
    who || kind,
    remarks.filter(Boolean).join(" · "),
    (isOwn || canJoin(summary)) &&
      h("a", { class: "button primary", href: `#${room}` }, isOwn ? "Your seat" : "Join"),
    !isOwn && h("a", { class: "button", href: `#${room}/watch` }, "Watch"),
  );
}
