/** What this browser remembers of its player. Each server's page has a profile of its own. */

/**
 * @typedef {object} Profile
 * @property {{name: string, token: string}} [identity]
 * @property {{name: string, token: string}[]} [earlier] replaced identities, which are never lost
 * @property {string} [guest] the token with which it watches until it has a name
 * @property {string} [hostKey] from `fowlplay web`, with which it hosts on its machine's network
 * @property {string[]} [hosted] the codes of the latest rooms that it has hosted so
 * @property {Record<string, any>} [choices] the last answers to forms, by field
 */

const KEY = `fowlplay ${location.pathname}`;

/** @type {Profile} */
let unsaved = {}; // where storage is forbidden or full, the profile lasts as long as the page

/** @returns {Profile} */
export function profile() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY) ?? "{}"), ...unsaved };
  } catch {
    return unsaved;
  }
}

/** @param {Profile} changes */
export function remember(changes) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...profile(), ...changes }));
    unsaved = {};
  } catch {
    unsaved = { ...unsaved, ...changes };
  }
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
