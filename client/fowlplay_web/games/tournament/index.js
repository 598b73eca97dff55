/** The tournament, as the list of games sees it. Its duels are rooms of their own. */

import { loadStyle } from "../../lib/dom.js";
import "../duel/index.js"; // for its style sheet

export { hostPage as page, joinForm } from "./setup.js";

/** @import { Game } from "../index.js" */

await loadStyle("tournament.css", import.meta.url);

/** @type {Game["view"]} */
export async function view(room, options) {
  const module = await (options.mode === "screen" ? import("./screen.js") : import("./view.js"));
  return module.view(room, options);
}
