/** A running tournament on a projector: the standings, a few live boards, and then the winner. */

import { attempt, h } from "../../lib/dom.js";
import { Room } from "../../lib/room.js";
import { redrawIn } from "../../lib/timers.js";
import { invitePanel } from "../../parts/invite.js";
import { lately, yard } from "../duel/board.js";
import { entrantName, pairingLine, stage, standingsTable } from "./parts.js";

/** @import { DuelState, TournamentState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */
/** @typedef {{code: string, stop: AbortController, duel?: Room<DuelState>, endedAt?: number}} Shown */

const MOST_IN_A_COLUMN = 16;
const FEWEST_ROWS = 10; // below which the letters grow no larger
const PAGE_MS = 8000;
const LIVE_BOARDS = 3;
const MOST_PAIRINGS = 8;
const LINGER_MS = 3000; // on a board's last position

/**
 * @param {Room<TournamentState>} room
 * @param {ViewOptions} options
 */
export function view(room, { signal }) {
  const shown = followTopBoards(room, signal);
  let turnedAt = performance.now();
  room.onChange((events) => {
    if (events.some(({ kind }) => kind === "ended")) turnedAt = performance.now();
  });

  function body() {
    const { state } = room;
    const play = () =>
      h(
        "div",
        { class: "play" },
        h(
          "div",
          { class: "live-boards" },
          shown.map((each) => liveBoard(state, each)),
        ),
        pairings(state),
        state.takes_entrants && state.entry !== "closed" && invitePanel(room, { large: true }),
      );
    const side = h(
      "div",
      { class: "side" },
      stage(room, true),
      state.phase === "playing" && play(),
    );
    return h(
      "div",
      { class: "game tournament-screen" },
      standings(state, performance.now() - turnedAt),
      side,
    );
  }
  return { body };
}

/** @param {TournamentState} state */
function pairings(state) {
  const all = state.pairings;
  const running = all.filter(({ result }) => !result);
  const listed = all.length > MOST_PAIRINGS ? [...new Set([...running, ...all])] : all;
  const rows = listed.slice(0, MOST_PAIRINGS).map((each) => h("li", {}, pairingLine(state, each)));
  const more = running.length - MOST_PAIRINGS + 1;
  if (more > 1) rows.splice(-1, 1, h("li", { class: "soft" }, `and ${more} more in play`));
  return h("ul", { class: "pairings" }, rows);
}

/**
 * Returns the standings in one or two columns. A field too large for those takes turns.
 * @param {TournamentState} state
 * @param {number} ms for which they have been taking turns
 */
function standings(state, ms) {
  const count = state.standings.length;
  const pages = Math.ceil(count / (2 * MOST_IN_A_COLUMN)) || 1;
  const columns = count > MOST_IN_A_COLUMN ? 2 : 1;
  const rows = Math.ceil(count / pages / columns);
  const tables = Array.from({ length: columns }, (_, column) => {
    const first = ((Math.floor(ms / PAGE_MS) % pages) * columns + column) * rows;
    const standings = state.standings.slice(first, first + rows);
    return standingsTable({ ...state, standings }, ({ name }) => entrantName(state, name));
  });
  redrawIn(PAGE_MS - (ms % PAGE_MS));
  return h("div", { class: "tables", style: `--rows: ${Math.max(rows, FEWEST_ROWS) + 1}` }, tables);
}

/**
 * Returns a list that always has the top boards in play. One that has ended makes way for the next.
 * @param {Room<TournamentState>} room
 * @param {AbortSignal} signal
 */
function followTopBoards(room, signal) {
  /** @type {Shown[]} */
  const shown = [];

  function choose() {
    const pairings = signal.aborted ? [] : room.state.pairings;
    for (const board of [...shown]) {
      const pairing = pairings.find((each) => each.room === board.code);
      if (!pairing) shown.splice(shown.indexOf(board), 1)[0].stop.abort();
      else if (pairing.result && board.endedAt === undefined) {
        board.endedAt = performance.now();
        setTimeout(choose, LINGER_MS + 1);
      }
    }
    for (const { room: code, result } of pairings) {
      if (!code || result || shown.some((board) => board.code === code)) continue;
      const stale = shown.find(({ endedAt = Infinity }) => performance.now() - endedAt > LINGER_MS);
      if (shown.length === LIVE_BOARDS && !stale) break;
      /** @type {Shown} */
      const board = { code, stop: new AbortController() };
      stale?.stop.abort();
      shown[stale ? shown.indexOf(stale) : shown.length] = board;
      attempt(async () => {
        board.duel = /** @type {Room<DuelState>} */ (await Room.follow(code, board.stop.signal));
      });
    }
  }

  signal.addEventListener("abort", choose);
  room.onChange(choose);
  return shown;
}

/**
 * Returns a duel's board, with the tournament's names: a player may have been renamed or removed.
 * @param {TournamentState} state
 * @param {Shown} shown
 */
function liveBoard(state, { code, duel }) {
  const pairing = state.pairings.find((each) => each.room === code);
  const lines = duel?.state.chickens.map((chicken, seat) =>
    h(
      "p",
      { class: `side-${seat}` },
      entrantName(state, pairing?.players[seat] ?? ""),
      h("b", {}, duel.state.result?.winner === seat ? "wins" : `${chicken?.hp} HP`),
    ),
  );
  return h("figure", { key: code }, duel && yard(lately(duel), null), h("figcaption", {}, lines));
}
