/** Takes an entrant to each of their duels, and back to the tournament. */

import { attempt, toast } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { Room } from "../../lib/room.js";
import { tellOfLastRound } from "../../parts/hosted.js";

/** @import { DuelState, TournamentState } from "../../messages.js" */

const LINGER_MS = 4000; // to take in how a duel has ended

/** @type {Set<string>} duels known to be over, which the tournament may learn a moment later */
const ended = new Set();

/**
 * Goes to the player's duel as soon as they have one to play.
 * @param {Room<TournamentState>} tournament
 * @param {AbortSignal} signal
 * @param {string} [shown] the code of the duel that is on the page
 */
export function goToOwnDuel(tournament, signal, shown) {
  tournament.onChange(() => {
    const { state, seat } = tournament;
    const name = seat === null ? null : state.members[seat];
    if (!name || state.phase !== "playing" || signal.aborted) return;
    if (state.standings.some((each) => each.name === name && each.entered)) return; // their bot plays
    const code = state.pairings.find((each) => !each.result && each.players.includes(name))?.room;
    if (code && code !== shown && !ended.has(code)) location.replace(`#${code}`);
  });
}

/**
 * Follows the tournament behind one of its duels, and goes back to it when that duel has ended.
 * An old duel that somebody has opened on purpose stays.
 * @param {Room<DuelState>} duel
 * @param {string} code the tournament's
 * @param {import("../index.js").ViewOptions} options
 */
export function escort(duel, code, { mode, path, signal }) {
  let isLeaving = false;
  const wasRunning = duel.state.phase !== "over";
  const isReviewing = () => document.querySelector("dialog[open]");
  const goBack = () => signal.aborted || isReviewing() || location.replace(`#${code}`);

  attempt(async () => {
    /** @type {Room<any>} */
    const tournament = await Room.follow(code, signal);
    duel.onChange(() => {
      if (mode !== "live" || duel.state.phase !== "over" || isLeaving) return;
      ended.add(duel.code);
      isLeaving = wasRunning || (!path && tournament.state.phase === "playing");
      if (isLeaving) setTimeout(goBack, LINGER_MS);
    });
    tellOfLastRound(tournament);
    const wasEntered = tournament.seat !== null;
    tournament.onChange((events) => {
      const isRemoved = tournament.seat === null && events.some(({ kind }) => kind === "removed");
      if (wasEntered && isRemoved) toast(sentence("removed"));
    });
    goToOwnDuel(tournament, signal, duel.code);
  });
}
