/** What this browser remembers of its player. Each server's page has a profile of its own. */

/** @typedef {{name: string, token: string, room?: string}} Identity `room` is all that a seat's has */
/** @typedef {{text: string, revision: number, sent?: string}} Unsaved */

/**
 * @typedef {object} Profile
 * @property {Identity} [identity]
 * @property {Identity[]} [earlier] replaced identities, which are never lost
 * @property {string} [guest] the token with which it watches until it has a name
 * @property {string} [hostKey] from `fowlplay web`, with which it hosts on its machine's network
 * @property {string[]} [hosted] the codes of the latest rooms that it has hosted so
 * @property {boolean} [hasSeenKeyOffer]
 * @property {Record<string, Unsaved | undefined>} [drafts] what the workshop has yet to save
 * @property {string} [writingFor] the tournament from which the workshop was last opened
 * @property {Record<string, any>} [choices] the last answers to forms, by field
 */

const KEY = `fowlplay ${location.pathname}`;

/** @type {Profile} where storage is forbidden or full, the tab's history carries it over a reload */
let unsaved = history.state?.unsaved ?? {};
// A new step starts empty, and `hashchange` may come too late for a reload. `popstate` comes at once.
addEventListener("popstate", () => replaceAddress(""));

/**
 * Changes the address or the state of this step in the tab's history, and keeps the profile there.
 * @param {string} address
 * @param {object} [state]
 */
export function replaceAddress(address, state = history.state) {
  history.replaceState({ ...state, unsaved }, "", address || location.href);
}

/** Whether the browser stores this site's data. If not, the player goes when the tab does. */
export function canStore() {
  try {
    localStorage.setItem(KEY, localStorage.getItem(KEY) ?? "{}");
    return true;
  } catch {
    return false;
  }
}

/** @returns {Profile} */
export function profile() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY) ?? "{}"), ...unsaved };
  } catch {
    return unsaved;
  }
}

/** Whether the player has taken a name that is good for more than one seat. */
export const isNamed = () => Boolean(profile().identity && !profile().identity?.room);

/** @param {Profile} changes */
export function remember(changes) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...profile(), ...changes }));
    unsaved = {};
  } catch {
    unsaved = { ...unsaved, ...changes };
  }
  if (JSON.stringify(unsaved) !== JSON.stringify(history.state?.unsaved ?? {})) replaceAddress("");
}

/**
 * Makes this the identity, or leaves none, and keeps the one that it replaces.
 * @param {Profile["identity"]} identity
 */
export function replaceIdentity(identity) {
  const { identity: old, earlier = [] } = profile();
  const kept = [...(old ? [old] : []), ...earlier].filter((one) => one.token !== identity?.token);
  remember({ identity, earlier: kept });
}

/**
 * Takes on the name that the server's operator has given the player.
 * @param {string} name
 */
export function rename(name) {
  const { identity } = profile();
  if (identity) remember({ identity: { ...identity, name } });
}

/**
 * @param {string} field
 * @param {unknown} value
 */
export function rememberChoice(field, value) {
  remember({ choices: { ...profile().choices, [field]: value } });
}
