/** The way into a room, and the frame around its game. */

import { games } from "../games/index.js";
import { connection, Refusal } from "../lib/connection.js";
import {
  announce,
  forgetAnnouncements,
  h,
  keepAsWritten,
  reroute,
  set,
  toast,
} from "../lib/dom.js";
import { bar, form, page } from "../lib/forms.js";
import { joined, names, narrate, sentence } from "../lib/narration.js";
import { Room } from "../lib/room.js";
import { keepSharing } from "../lib/sharing.js";
import { keepSeat } from "../parts/seats.js";

/** @import { Game } from "../games/index.js" */
/** @import { Previewed } from "../messages.js" */

/**
 * Opening a link takes no seat. It leads back to the player's own, or asks first, or only watches.
 * @param {string} typed the room's code
 * @param {string} path "watch", "replay", "screen", or something of the game's own
 * @param {AbortSignal} signal
 * @param {(refusal: Refusal) => void} onGone
 */
export async function roomPage(typed, path, signal, onGone) {
  const preview = await connection.ask({ type: "preview", room: typed });
  const { standing } = preview;
  if (!standing || !Object.hasOwn(games, standing.game)) {
    throw new Refusal({
      code: "not_allowed",
      message: "This page cannot show that game. Reload it.",
    });
  }
  const game = await games[standing.game]();
  if (standing.seat !== null && path === "replay") keepSeat(standing.room, signal);
  if (preview.state) keepNames(standing.room, preview.state);
  if (path === "replay") return (await import("./replay.js")).show(preview, game, signal);
  const isOutside = standing.seat === null && !path;
  const hasApplied = isOutside && standing.mine?.applicants?.includes(connection.welcome?.name);
  if (isOutside && standing.free_seat && !hasApplied) return joinPage(standing.room, game, preview);

  /** @type {Room<any>} */
  const room = await Room.follow(standing.room, signal, { shows: true, onGone });
  room.hosts = standing.hosts;
  room.onChange(() => keepNames(room.code, room.state));
  if (isOutside && standing.phase !== "over" && room.code !== "ISLAND") {
    if ("host" in room.state)
      return (await import("../parts/applicants.js")).doorstepPage(room, standing, signal);
    toast(`${standing.why_no_seat} You are watching.`);
  }
  keepSharing(room, signal);
  if (room.seat !== null) keepSeat(room.code, signal);
  if (path === "screen") return (await import("./big-screen.js")).show(room, game, signal);
  return frame(room, game, path, signal);
}

/**
 * @param {string} code
 * @param {Room["state"]} state
 */
function keepNames(code, state) {
  const animals = "animals" in state ? state.animals.map(({ name }) => name) : [];
  const all = [code, `${code.slice(0, 4)}-${code.slice(4)}`, ...names(state), ...animals];
  keepAsWritten(all.flatMap((name) => name ?? []));
}

/**
 * @param {string} code
 * @param {Game} game
 * @param {Previewed} preview
 */
function joinPage(code, game, preview) {
  const { fields, breed } = game.joinForm(preview);
  const join = async () => {
    await connection.ask({ type: "join", room: code, breed: breed?.() });
    reroute();
  };
  const watch = h("a", { href: `#${code}/watch` }, "Only watch");
  return page(sentence("invitation", preview.state), form("Join", fields, join), watch);
}

/**
 * @param {Room} room
 * @param {Game} game
 * @param {string} path
 * @param {AbortSignal} signal
 */
async function frame(room, game, path, signal) {
  const [{ chatButton }, { body, tools, title, hasNoChat }] = await Promise.all([
    import("../parts/chat.js"),
    game.view(room, { mode: "live", path, signal }),
  ]);
  let [hadSeat, wasPaused] = [room.seat !== null, false];
  room.onChange((events) => {
    if (events.some(({ kind }) => kind === "removed" || kind === "renamed")) forgetAnnouncements();
    announce(joined(...events.map((event) => narrate(event, room.state))));
    const isRemoved =
      hadSeat && room.seat === null && events.some(({ kind }) => kind === "removed");
    if (isRemoved) toast(sentence("removed"));
    if (room.isPaused && !wasPaused) toast(sentence("paused"));
    [hadSeat, wasPaused] = [room.seat !== null, room.isPaused];
  });
  const chat = hasNoChat ? undefined : chatButton(room, signal);
  return () => {
    const { state } = room;
    const top = bar(
      title ?? sentence("title.short", state),
      h("span", { class: "row" }, tools?.()),
      chat?.(),
    );
    const parent = state.game === "duel" && state.tournament;
    const wayOut = /** @type {HTMLElement} */ (top.firstChild);
    if (parent) set(wayOut, { href: `#${parent}`, "aria-label": "The tournament" });
    if (path === "workshop") set(wayOut, { href: "#/workshop", "aria-label": "The workshop" });
    return h("div", { class: "room" }, top, body());
  };
}
