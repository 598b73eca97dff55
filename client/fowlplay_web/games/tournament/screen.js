/** A running tournament on a projector: the standings, a few live boards, and then the winner. */

import { attempt, fill, h, refill } from "../../lib/dom.js";
import { Room } from "../../lib/room.js";
import { invitePanel } from "../../parts/invite.js";
import { Board } from "../duel/board.js";
import { entrantName, pairingLine, podium, stageLine, standingsTable } from "./parts.js";

/** @import { DuelState, TournamentState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */
/** @typedef {ReturnType<typeof liveBoard> & {endedAt?: number}} Shown */

const MOST_IN_A_COLUMN = 16;
const FEWEST_ROWS = 10; // below which the letters grow no larger
const PAGE_MS = 8000;
const LIVE_BOARDS = 3;
const MOST_PAIRINGS = 16;
const LINGER_MS = 3000; // on a board's last position

/**
 * @param {Room<TournamentState>} room
 * @param {ViewOptions} options
 */
export function view(room, { signal }) {
  const [pairings, invite] = [h("ul", { class: "pairings" }), invitePanel(room, { large: true })];
  const play = h("div", { class: "play" }, liveBoards(room, signal), pairings, invite);
  room.onChange(() => {
    const { state } = room;
    const all = state.pairings;
    const running = all.filter(({ result }) => !result);
    const listed = all.length > MOST_PAIRINGS ? [...new Set([...running, ...all])] : all;
    const rows = listed
      .slice(0, MOST_PAIRINGS)
      .map((each) => h("li", {}, pairingLine(state, each)));
    const more = running.length - MOST_PAIRINGS + 1;
    if (more > 1) rows.splice(-1, 1, h("li", { class: "soft" }, `and ${more} more in play`));
    refill(pairings, rows);
    pairings.classList.toggle("many", rows.length > MOST_PAIRINGS / 2);
    play.hidden = state.phase !== "playing";
    invite.hidden = !state.takes_entrants || state.entry === "closed";
  });
  const side = h("div", { class: "side" }, stageLine(room, signal), play, podium(room));
  return h("div", { class: "tournament-screen" }, standings(room, signal), side);
}

/**
 * Returns the standings in one or two columns. A field too large for those takes turns.
 * @param {Room<TournamentState>} room
 * @param {AbortSignal} signal
 */
function standings(room, signal) {
  const element = h("div", { class: "tables" });
  let turn = 0;

  function draw() {
    const { state } = room;
    const count = state.standings.length;
    const pages = Math.ceil(count / (2 * MOST_IN_A_COLUMN)) || 1;
    const columns = count > MOST_IN_A_COLUMN ? 2 : 1;
    const rows = Math.ceil(count / pages / columns);
    const tables = Array.from({ length: columns }, (_, column) => {
      const first = ((turn % pages) * columns + column) * rows;
      const standings = state.standings.slice(first, first + rows);
      return standingsTable({ ...state, standings }, ({ name }) => entrantName(state, name));
    });
    element.style.setProperty("--rows", String(Math.max(rows, FEWEST_ROWS) + 1));
    refill(element, tables);
  }

  const timer = setInterval(() => {
    turn++;
    draw();
  }, PAGE_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  room.onChange((events) => {
    if (events.some(({ kind }) => kind === "ended")) turn = 0;
    draw();
  });
  return element;
}

/**
 * Returns the top boards that are in play. One that has ended makes way for the next.
 * @param {Room<TournamentState>} room
 * @param {AbortSignal} signal
 */
function liveBoards(room, signal) {
  const element = h("div", { class: "live-boards" });
  /** @type {Shown[]} */
  const shown = [];

  function choose() {
    if (signal.aborted) return;
    const { pairings } = room.state;
    for (const board of [...shown]) {
      const pairing = pairings.find((each) => each.room === board.code);
      board.drawCaption(); // since a player may have been renamed or removed
      if (!pairing) drop(board);
      else if (pairing.result && board.endedAt === undefined) {
        board.endedAt = performance.now();
        setTimeout(choose, LINGER_MS + 1);
      }
    }
    for (const pairing of pairings) {
      const code = pairing.room;
      if (!code || pairing.result || shown.some((board) => board.code === code)) continue;
      const stale = shown.find(({ endedAt = Infinity }) => performance.now() - endedAt > LINGER_MS);
      if (shown.length === LIVE_BOARDS && !stale) break;
      const board = liveBoard(room, code);
      element.insertBefore(board.figure, stale?.figure ?? null);
      if (stale) drop(stale);
      shown.push(board);
    }
  }

  /** @param {Shown} board */
  function drop(board) {
    shown.splice(shown.indexOf(board), 1);
    board.figure.remove();
    board.stop.abort();
  }

  signal.addEventListener("abort", () => [...shown].forEach(drop));
  room.onChange(choose);
  return element;
}

/**
 * @param {Room<TournamentState>} tournament
 * @param {string} code
 */
function liveBoard(tournament, code) {
  const [board, caption, stop] = [new Board(), h("figcaption"), new AbortController()];
  /** @type {Room<DuelState> | undefined} */
  let duel;

  function drawCaption() {
    if (!duel) return;
    const { chickens, result } = duel.state;
    const pairing = tournament.state.pairings.find((each) => each.room === code);
    const lines = chickens.map((chicken, seat) =>
      h(
        "p",
        { class: `side-${seat}` },
        entrantName(tournament.state, pairing?.players[seat] ?? ""),
        h("b", {}, result?.winner === seat ? "wins" : `${chicken?.hp} HP`),
      ),
    );
    fill(caption, lines);
  }

  attempt(async () => {
    const followed = /** @type {Room<DuelState>} */ (await Room.follow(code, stop.signal));
    duel = followed;
    followed.onChange((events) => {
      board.show(followed.state, null, events);
      drawCaption();
    });
  });
  return { code, figure: h("figure", {}, board.element, caption), stop, drawCaption };
}
