/** A duel in words: for the line under the board, and for a screen reader. */

import { joined, sentence } from "../../lib/narration.js";
import { minutes, msUntil, redrawIn, secondsLeft, timeLeft } from "../../lib/timers.js";
import { includes } from "./board.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { Advice, BreedInfo, ChickenState, DuelState, ServerInfo } from "../../messages.js" */

const NEAR_MS = 300_000; // from when the limit on an untimed turn is shown

/** @param {Advice["action"]} action */
export const actionWords = (action) =>
  action.kind === "turn" ? `turn ${action.direction}` : action.kind;

/**
 * @param {ServerInfo} info
 * @param {string | null} rules
 */
export function breedsUnder(info, rules) {
  return info.rules.find(({ name }) => name === rules)?.breeds ?? info.breeds;
}

/** @param {BreedInfo} breed */
export function breedNumbers({ hp, damage, range, stride, special, specials }) {
  const numbers = `HP ${hp}, damage ${damage}, range ${range}, stride ${stride}`;
  return special ? `${numbers}, ${special} ×${specials}` : numbers;
}

/** @param {ChickenState} chicken */
export function statusWords({ status, idle_warning }) {
  return idle_warning ? [...status, "idle"] : status;
}

/**
 * Returns what is about to decide a running duel, if anything.
 * @param {DuelState} state
 * @param {number | null} viewer
 */
export function warnings(state, viewer) {
  const keys = ["warning.draw", "walled_off", "warning.quiet"];
  return joined(...keys.map((key) => sentence(key, state, { viewer })));
}

/** @param {DuelState} state */
export const daysATurn = ({ days }) => days && `${days} ${days > 1 ? "days" : "day"} a turn`;

/**
 * Returns the time left for a turn that has no clock: always in a slow duel, or else once it is short.
 * @param {Room<DuelState>} room
 */
export function turnLimit({ state: { due, days, turn, phase }, presence }) {
  if (!due || phase !== "playing" || presence.away.some(({ seat }) => seat === turn)) return "";
  const untilNear = msUntil(due) - NEAR_MS;
  if (days || untilNear <= 0) return timeLeft(msUntil(due));
  redrawIn(untilNear);
  return "";
}

/**
 * Returns the seconds until the player can claim the win, or null unless their friend is away.
 * @param {Room<DuelState>} room
 */
export function secondsToClaim(room) {
  const { state, seat, presence, presenceAt } = room;
  const ms = presence.away.find((away) => away.seat !== seat)?.claim_ms ?? null;
  if (ms === null || seat === null || state.phase !== "playing") return null;
  return secondsLeft(room, ms, presenceAt);
}

/**
 * Returns what time is about to decide, or lets the player decide.
 * @param {Room<DuelState>} room
 */
export function deadlines(room) {
  const [{ state, seat }, seconds] = [room, secondsToClaim(room)];
  const rival = state.chickens[seat ? 0 : 1]?.name;
  if (seconds === 0) return `${rival} is away. Claim the win, or wait.`;
  if (seconds) return `${rival} is away. You can claim the win in ${minutes(seconds * 1000)}.`;
  const limit = !state.days && state.turn === seat && turnLimit(room);
  return limit ? `Take your turn within ${limit}, or you lose.` : "";
}

/**
 * Returns where the chickens stand, and whether their shots would land.
 * @param {DuelState} state
 * @param {number | null} viewer
 */
export function positions(state, viewer) {
  const lines = state.chickens.map((chicken, seat) => {
    if (!chicken) return "";
    const { name, row, col, facing, hp, on_target } = chicken;
    const [who, whose] = seat === viewer ? ["You are", "Your"] : [`${name} is`, "Its"];
    const facts = [`at ${row},${col} facing ${facing}`, `${hp} HP`, ...statusWords(chicken)];
    return `${who} ${facts.join(", ")}. ${whose} shot would ${on_target ? "land" : "miss"}.`;
  });
  return joined(...(viewer ? lines.reverse() : lines));
}

/**
 * Returns all that the board shows, a line for each kind of thing.
 * @param {DuelState} state
 * @param {number | null} viewer
 */
export function describeBoard(state, viewer) {
  const list = (/** @type {string} */ label, /** @type {number[][]} */ squares) =>
    squares.length ? [`${label}: ${squares.join("; ")}.`] : [];
  const chickens = state.chickens.filter((chicken) => chicken !== null);
  const loose = state.eggs.filter((egg) => !chickens.some(({ fuse }) => includes(fuse, egg)));
  return [
    `Squares are row,column, from 0,0 at the top left. ${positions(state, viewer)}`,
    ...chickens.flatMap(({ name, aim, fuse }) => [
      ...list(`${name} aims at`, aim),
      ...list(`${name}'s fuse`, fuse),
    ]),
    ...list("Eggs", loose),
  ];
}
