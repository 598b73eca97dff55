/** The island, as the list of games sees it. */

import { h } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { hostPage, samplesPage } from "./pages.js";
import { publicIsland } from "./public.js";
import { sharedIsland } from "./shared.js";

/** @import { Game } from "../index.js" */

/** @type {Game["view"]} */
export function view(room, options) {
  return (room.state.round ? publicIsland : sharedIsland)(room, options);
}

/** @type {Game["joinForm"]} */
export function joinForm({ state }) {
  const [rules] = sentence("rules.island").split("\n");
  return { fields: [h("p", { class: "card" }, `${sentence("title", state)}. ${rules}`)] };
}

/** @type {Game["page"]} */
export async function page(name) {
  return name === "samples" ? samplesPage() : hostPage();
}
