/** Fills in the sentences that all clients share, as the protocol package's narration.py does. */

import sentences from "../sentences.js";

/** @import { GameEvent, Pairing, State } from "../messages.js" */
/** @import { Wording } from "../sentences.js" */
/** @typedef {Record<string, any>} Fields */

/**
 * Returns a catalogue entry, filled in from the state and the fields. It may be empty.
 * @param {string} key
 * @param {State | null} [state]
 * @param {Fields} [fields]
 */
export function sentence(key, state = null, fields = {}) {
  return fillIn(sentences[key] ?? "", { ...(state && stateFields(state)), ...fields });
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
 * @returns {Fields}
 */
function stateFields(state) {
  const fields = { ...state, names: names(state) };
  if (state.game === "duel") {
    return { ...fields, ...state.result, loser: state.result?.winner ? 0 : 1, first: 0, second: 1 };
  }
  const seats = fields.names.flatMap((name, seat) => (name ? [seat] : []));
  const hosted = { ...fields, seats, reason: state.called_off };
  if (state.game === "island") return hosted;
  if (state.game === "tournament") return { ...hosted, ...winnerFields(state.standings) };
  const count = (/** @type {string} */ fate) =>
    state.animals.filter((one) => one.fate === fate).length;
  return {
    ...hosted,
    ...winnerFields(state.scores.map((score) => ({ ...score, name: fields.names[score.seat] }))),
    escaped: count("escaped"),
    eaten: count("eaten"),
    keeper_gained: state.scores.find(({ seat }) => seat === state.keeper)?.gained ?? 0,
  };
}

/** @param {{name: string | null, place: number, points: number}[]} ranking the leader first */
function winnerFields(ranking) {
  const winners = ranking.filter(({ place }) => place === 1).map(({ name }) => name);
  return {
    winners: winners.length < 4 ? winners.join(" and ") : `${winners.length} players`,
    shared: winners.length > 1,
    points: ranking[0]?.points,
    tied: ranking[0]?.points === ranking[1]?.points,
  };
}
