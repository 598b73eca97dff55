/**
 * Keeps a copy of the identity in a cookie, which outlasts Safari's seven days: see `pages.py`.
 * Only https has one, because all the ports of a host share their cookies.
 */

import { profile, remember } from "./profile.js";
import { keyFor } from "./tokens.js";

const IS_SECURE = location.protocol === "https:";

/** @param {string} [value] */
async function exchange(value) {
  const name = keyFor("cookie", location.port + location.pathname).slice(0, 8);
  const headers = { "Fowlplay-Cookie": value ? `${name}=${value}` : name };
  return (await fetch("cookie", { headers })).text();
}

export function saveCookie() {
  const { identity } = profile();
  if (IS_SECURE && identity && !identity.room) exchange(identity.token).catch(() => {});
}

/** Brings the identity back if the browser has erased it. Signing in gives it its name again. */
export async function restoreCookie() {
  const isErased = () => !profile().identity && !profile().earlier?.length;
  const token = IS_SECURE && isErased() && (await exchange().catch(() => ""));
  if (token && /^[\w-]+$/.test(token) && isErased()) remember({ identity: { name: "", token } });
  return Boolean(token);
}
