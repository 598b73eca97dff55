/** Fills in the sentences that all clients share, as the protocol package's narration.py does. */

import sentences from "../sentences.js";

/** @import { GameEvent, State } from "../messages.js" */
/** @import { Entry } from "../sentences.js" */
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
  return sentence(`event.${event.kind}`, state, event);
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
 * @param {Entry} entry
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
  if (state.game !== "party") return { ...fields, seats, reason: state.called_off };
  const count = (/** @type {string} */ fate) =>
    state.animals.filter((one) => one.fate === fate).length;
  const winners = state.scores
    .filter(({ place }) => place === 1)
    .map(({ seat }) => fields.names[seat]);
  return {
    ...fields,
    seats,
    reason: state.called_off,
    escaped: count("escaped"),
    eaten: count("eaten"),
    keeper_gained: state.scores.find(({ seat }) => seat === state.keeper)?.gained ?? 0,
    winners: winners.join(" and "),
    shared: winners.length > 1,
    points: state.scores[0]?.points,
    tied: state.scores[0]?.points === state.scores[1]?.points,
  };
}
