/** The island party, as the list of games sees it, and its host's form. */

import { h } from "../../lib/dom.js";
import { createRoom } from "../../lib/forms.js";
import { sentence } from "../../lib/narration.js";
import { setupPage } from "../../lib/setup.js";

/** @import { Game } from "../index.js" */

export { view } from "./view.js";

/** @type {Game["joinForm"]} */
export function joinForm() {
  const paragraphs = sentence("rules.party")
    .split("\n")
    .slice(0, 2)
    .map((text) => h("p", {}, text));
  return { fields: [h("div", { class: "card column" }, paragraphs)] };
}

/** @type {Game["page"]} */
export async function page() {
  return setupPage("party", (options) => createRoom("party", options));
}
