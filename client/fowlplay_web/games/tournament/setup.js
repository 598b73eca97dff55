/** The forms of a tournament's host and of its entrants. */

import { serverInfo } from "../../lib/connection.js";
import { h } from "../../lib/dom.js";
import { choices, createRoom } from "../../lib/forms.js";
import { sentence } from "../../lib/narration.js";
import { accessChoices } from "../../parts/hosted.js";
import { breedPicker, formPage, levelChoice, rulesAndBreed } from "../duel/setup.js";
import { joined } from "../duel/words.js";
import { FORMATS } from "./parts.js";

/** @import { Previewed, TournamentState } from "../../messages.js" */

/** @type {[{initial: number, increment: number}, string][]} */
const CLOCKS = [
  [{ initial: 120, increment: 3 }, "2 min +\u00a03\u00a0s"],
  [{ initial: 60, increment: 1 }, "1 min +\u00a01\u00a0s"],
  [{ initial: 300, increment: 3 }, "5 min +\u00a03\u00a0s"],
];

/** @type {(values: number[]) => [number | null, string][]} */
const numbers = (values) => values.map((value) => [value, String(value)]);

/** @type {(...elements: HTMLElement[]) => (isShown: unknown) => void} */
const showing =
  (...elements) =>
  (isShown) => {
    for (const element of elements) element.hidden = !isShown;
  };

export async function hostPage() {
  const info = await serverInfo();
  const { fields, rules, breed } = rulesAndBreed(info);
  const [rulesField, breedField] = fields;
  const rounds = choices("Number of rounds", [[null, "Auto"], ...numbers([3, 4, 5, 7, 9])]);
  const format = choices(
    "Format",
    Object.entries(FORMATS).map(([name, [title, about]]) => [name, [title, h("small", {}, about)]]),
    (name) => showing(rounds.element)(name === "swiss"),
  );
  const clock = choices("Each player's clock", CLOCKS);
  const roles = /** @type {[boolean, string][]} */ ([
    [false, "I only run it"],
    [true, "I play too"],
  ]);
  const plays = choices("The tournament's host", roles, showing(breedField));
  const level = levelChoice(info);
  const count = choices(
    "Computer chickens",
    [[0, "None"], ...numbers([1, 2, 3, 7, 15])],
    showing(level.element),
  );
  const computers = h("div", { class: "column" }, count.element, level.element);
  const admitted = /** @type {[boolean, string][]} */ ([
    [true, "People and bots"],
    [false, "People only"],
  ]);
  const bots = choices("Entrants", admitted, showing(computers));
  const access = accessChoices();

  const create = () =>
    createRoom(
      "tournament",
      {
        format: format.value,
        rounds: format.value === "swiss" ? rounds.value : null,
        rules: rules.value,
        clock: clock.value,
        bots: bots.value,
        computers: bots.value ? Array(count.value).fill(level.value) : [],
        host_plays: plays.value,
        ...access.options(),
      },
      { breed: breed() },
    );
  const play = [format.element, rounds.element, rulesField, clock.element];
  const people = [plays.element, breedField, bots.element, computers, ...access.fields];
  return formPage("Host a tournament", "Open the tournament", [...play, ...people], create);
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
  return { fields: [about, picker.element, intro], breed: picker.breed };
}
