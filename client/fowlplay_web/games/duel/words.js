/** A duel in words: for the line under the board, and for a screen reader. */

import { joined, sentence } from "../../lib/narration.js";
import { includes } from "./board.js";

/** @import { Advice, BreedInfo, ChickenState, DuelState, ServerInfo } from "../../messages.js" */

/** @param {Advice["action"]} action */
export const actionWords = (action) =>
  action.kind === "turn" ? `turn ${action.direction}` : action.kind;

/**
 * Formats a clock as M:SS. It rounds up, so 0:00 means that the time really has run out.
 * @param {number} ms
 */
export function minutes(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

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
