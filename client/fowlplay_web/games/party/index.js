/** The island party, as the list of games sees it, and its host's form. */

import { h } from "../../lib/dom.js";
import { choices, createRoom, form, page as formPage } from "../../lib/forms.js";
import { sentence } from "../../lib/narration.js";
import { accessChoices } from "../../parts/hosted.js";

/** @import { Game } from "../index.js" */

export { view } from "./view.js";

function rules() {
  const paragraphs = sentence("rules.party").split("\n").slice(0, 2);
  return h(
    "div",
    { class: "card column" },
    paragraphs.map((text) => h("p", {}, text)),
  );
}

/** @type {Game["joinForm"]} */
export function joinForm() {
  return { fields: [rules()] };
}

/** @type {Game["page"]} */
export async function page() {
  /** @type {(values: number[], unit?: string) => [number | null, string][]} */
  const numbers = (values, unit = "") => values.map((value) => [value, `${value}${unit}`]);
  const players = choices(
    "Players, with the computer filling in",
    numbers([2, 3, 4, 6, 10]),
    undefined,
    4,
  );
  const rounds = choices("Rounds", [[null, "Auto"], ...numbers([2, 4, 8, 12, 30])]);
  const seconds = choices("Time to choose", numbers([15, 30, 60, 120], "\u00a0s"), undefined, 30);
  const plays = choices("The party's host", [
    [true, "I play too"],
    [false, "I only run it"],
  ]);
  const access = accessChoices();
  const create = () =>
    createRoom("party", {
      fill_to: players.value,
      rounds: rounds.value,
      plan_seconds: seconds.value,
      host_plays: plays.value,
      ...access.options(),
    });
  const fields = [players, rounds, seconds, plays].map((field) => field.element);
  return formPage(
    "Host a party",
    form("Open the party", [...fields, ...access.fields], create),
    rules(),
  );
}
