/** The tournament, as the list of games sees it. Its duels are rooms of their own. */

export { hostPage as page, joinForm } from "./setup.js";

/** @import { Game } from "../index.js" */

/** @type {Game["view"]} */
export async function view(room, options) {
  const module = await (options.mode === "screen" ? import("./screen.js") : import("./view.js"));
  return module.view(room, options);
}
