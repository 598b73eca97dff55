/** The forms of a tournament's host and of its entrants. */

import { serverInfo } from "../../lib/connection.js";
import { h } from "../../lib/dom.js";
import { createRoom } from "../../lib/forms.js";
import { joined, sentence } from "../../lib/narration.js";
import { setupPage } from "../../lib/setup.js";
import { hasWorkshop } from "../../lib/sharing.js";
import { breedPicker, duelKinds } from "../duel/setup.js";

/** @import { Previewed, TournamentState } from "../../messages.js" */

export async function hostPage() {
  const kinds = duelKinds(await serverInfo());
  return setupPage("tournament", (options) => createRoom("tournament", options), kinds);
}

/** @param {Previewed} preview */
export function joinForm(preview) {
  const state = /** @type {TournamentState} */ (preview.state);
  const picker = breedPicker(preview.info, state.rules);
  const bots = state.standings.filter(({ bot }) => bot).map(({ name }) => name);
  const about = h(
    "div",
    { class: "card note tournament-terms", tabindex: 0 },
    h("p", {}, h("b", {}, sentence("tournament.terms", state))),
    bots.length > 0 && h("p", {}, h("b", {}, "Bots so far: "), bots.join(", ")),
  );
  const late = state.phase === "playing" && "It has begun, so you play from the next round.";
  const intro = h("p", { class: "note" }, joined(late, sentence(`intro.${state.rules}`)));
  const href = `#/workshop/${preview.standing?.room}`;
  const workshop =
    hasWorkshop(preview.info) && h("a", { class: "button", href }, "Write a bot or a breed for it");
  return { fields: [workshop, about, picker.element, intro], breed: picker.breed };
}
