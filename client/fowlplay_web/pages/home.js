/** The start page. */

import { page } from "../lib/forms.js";

/** @param {AbortSignal} _signal */
export async function home(_signal) {
  return page("Fowlplay");
}
