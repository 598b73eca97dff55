/** Fills in the sentences that all clients share, as the protocol package's narration.py does. */

import sentences from "../sentences.js";

/** @import { DuelState, GameEvent, Pairing, State } from "../messages.js" */
/** @import { Wording } from "../sentences.js" */
/** @typedef {Record<string, any>} Fields */

const MOST_NAMED = 3;
const MOST_FATES_TOLD = 20;
const WARN_AT_TURNS_LEFT = 20;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {unknown[]} parts of which the false and empty ones are left out */
export const joined = (...parts) => parts.filter(Boolean).join(" ");

/**
 * Returns a catalogue entry, filled in from the state and the fields. It may be empty.
 * @param {string} key
 * @param {State | null} [state]
 * @param {Fields} [fields]
 */
export function sentence(key, state = null, fields = {}) {
  return fillIn(sentences[key] ?? "", {
    ...(state && stateFields(state, fields.viewer)),
    ...fields,
  });
}

/**
 * @param {GameEvent} event
 * @param {State} state the one that came with it
 */
export function narrate(event, state) {
  if (event.kind === "board_scored" && state.game === "tournament")
    return describePairing(state.pairings[event.board]);
  return sentence(`event.${event.kind}`, state, event);
}

/** @param {Pairing} pairing */
export function describePairing({ players: [first, second], result }) {
  return sentence("pairing", null, { first, second, ...result });
}

/**
 * Returns the players' names by seat.
 * @param {State} state
 */
export function names(state) {
  return "chickens" in state
    ? state.chickens.map((chicken) => chicken?.name ?? null)
    : state.members;
}

/**
 * @param {Wording} entry
 * @param {Fields} fields
 * @returns {string}
 */
function fillIn(entry, fields) {
  if (typeof entry !== "string") {
    const found = Object.entries(entry).find(([condition]) => holds(condition, fields));
    return found ? fillIn(found[1], fields) : "";
  }
  return entry.replace(/\{(>?)([\w.]+)(:name)?\}/g, (_, isEntry, key, isSeat) => {
    if (isEntry) return fillIn(sentences[key], fields);
    const values = [fields[key] ?? []].flat();
    return isSeat
      ? values.map((seat) => fields.names[seat] ?? "Somebody").join(", ")
      : values.join(",");
  });
}

/**
 * @param {string} condition
 * @param {Fields} fields
 */
function holds(condition, fields) {
  const [key, template] = condition.split(/=(.*)/);
  if (template !== undefined) return fillIn(`{${key}}`, fields) === fillIn(template, fields);
  return key === "else" || Boolean(Array.isArray(fields[key]) ? fields[key].length : fields[key]);
}

/**
 * Returns the state's own fields, and the few that the catalogue needs worked out.
 * @param {State} state
 * @param {number | null} viewer
 * @returns {Fields}
 */
function stateFields(state, viewer = null) {
  const fields = { ...state, names: names(state) };
  if (state.game === "duel") return { ...fields, ...duelFields(state, viewer) };
  const seats = fields.names.flatMap((name, seat) => (name ? [seat] : []));
  const hosted = { ...fields, seats, reason: state.called_off };
  const ownName = fields.names[viewer ?? -1];
  if (state.game === "tournament")
    return { ...hosted, ...state.clock, ...rankingFields(state.standings, ownName) };
  const count = (/** @type {string} */ fate) =>
    state.animals.filter((one) => one.fate === fate).length;
  const island = {
    ...hosted,
    escaped: count("escaped"),
    eaten: count("eaten"),
    found: state.cats.length,
    lairs: state.cats.join(" and "),
    crowded: state.pays?.length > 0 && state.animals.length > MOST_FATES_TOLD,
  };
  if (state.game === "island") return island;
  const ranking = state.scores.map((score) => ({ ...score, name: fields.names[score.seat] }));
  return {
    ...island,
    ...rankingFields(ranking, ownName),
    keeper_gained: state.scores.find(({ seat }) => seat === state.keeper)?.gained ?? 0,
    awaited: some(ranking.filter(({ ready }) => !ready)),
  };
}

/**
 * @param {DuelState} state
 * @param {number | null} viewer
 */
function duelFields({ result, chickens, ply, playing_out, quiet_turns_left: left }, viewer) {
  const [mine, rival] = viewer ? [chickens[1], chickens[0]] : chickens;
  return {
    ...result,
    loser: result?.winner ? 0 : 1,
    first: 0,
    second: 1,
    first_turn: ply < 2,
    on_target: mine?.on_target,
    idle_warning: mine?.idle_warning,
    threatened: rival?.on_target,
    playing_out: playing_out?.includes(viewer ?? -1),
    too_quiet: (left ?? Infinity) <= WARN_AT_TURNS_LEFT,
  };
}

/** @param {{name: string | null}[]} players */
const some = (players) =>
  players.length > MOST_NAMED
    ? `${players.length} players`
    : players.map(({ name }) => name).join(" and ");

/**
 * @param {{name: string | null, place: number, points: number}[]} ranking the leader first
 * @param {string | null} [ownName]
 */
function rankingFields(ranking, ownName) {
  const winners = ranking.filter(({ place }) => place === 1);
  const own = ranking.find(({ name }) => name === ownName);
  return {
    winners: some(winners),
    shared: winners.length > 1,
    points: ranking[0]?.points,
    tied: ranking[0]?.points === ranking[1]?.points,
    ranked: ranking.length,
    place: own?.place,
    own_points: own?.points,
  };
}
