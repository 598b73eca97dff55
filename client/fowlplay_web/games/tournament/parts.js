/** What an entrant's page and the big screen both show of a tournament. */

import { h } from "../../lib/dom.js";
import { joined, sentence } from "../../lib/narration.js";
import { secondsLeft } from "../../lib/timers.js";
import { brief, table } from "../../parts/lists.js";
import { portrait } from "../duel/art.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Room } from "../../lib/room.js" */
/** @import { Entrant, TournamentState } from "../../messages.js" */

const MOST_PORTRAITS = 3;

/**
 * Returns the headings of the points and the tie-breaks.
 * @param {TournamentState["tie_breaks"]} tieBreaks
 */
export function figureHeadings(tieBreaks) {
  return ["points", ...tieBreaks]
    .map((name) => `column.${name}`)
    .map((key) => brief(sentence(key, null, { full: true }), sentence(key, null, { brief: true })));
}

/**
 * Returns the line that says how far it has come and counts a break down, or else the winner.
 * @param {Room<TournamentState>} room
 * @param {boolean} isTimed which a replay is not
 */
export function stage(room, isTimed) {
  const { state } = room;
  if (state.phase === "over" && !state.called_off) return podium(state);
  const seconds = isTimed && state.ms_left !== null && secondsLeft(room, state.ms_left);
  const words = joined(
    room.may("start") ? "Start when all are in." : sentence("tournament.stage", state),
    seconds && state.stage === "break" && `The next begins in ${seconds} s.`,
    seconds && state.stage === "too_few" && `It ends in ${Math.ceil(seconds / 60)} min.`,
    state.stage === "duels" && (sentence("last_round", state) || (state.paused && "Then a pause.")),
  );
  return h("h2", { class: "stage-line" }, words);
}

/** @param {TournamentState} state */
function podium(state) {
  const first = state.standings.filter(({ place }) => place === 1);
  const faces = first.slice(0, MOST_PORTRAITS).map(({ breed }) => portrait(breed));
  const kinds = joined("card podium", first.length > MOST_PORTRAITS && "many");
  return h(
    "section",
    { class: kinds },
    h("div", {}, faces),
    h("h2", {}, sentence("result", state)),
  );
}

/**
 * Returns a name, marked if it is a bot's.
 * @param {TournamentState} state
 * @param {string} name
 */
export function entrantName({ standings }, name) {
  const isBot = standings.some((each) => each.name === name && each.bot);
  return h("span", { class: "entrant" }, h("bdi", {}, name), isBot && h("small", {}, "bot"));
}

/**
 * @param {Pick<TournamentState, "standings" | "tie_breaks">} state
 * @param {(entrant: Entrant) => Child} label
 * @param {string | null} [ownName] whose row is marked
 */
export function standingsTable({ standings, tie_breaks }, label, ownName) {
  const headings = [brief("Place", "#"), "Entrant", ...figureHeadings(tie_breaks)];
  const rows = standings.map((each) =>
    h(
      "tr",
      { key: each.name, class: each.name === ownName && "own" },
      h("td", {}, each.place),
      h("th", { scope: "row" }, h("div", {}, label(each), each.sits_out && h("small", {}, "out"))),
      h("td", {}, h("b", {}, each.points)),
      tie_breaks.map((name) => h("td", {}, each[name])),
    ),
  );
  return table("ratings standings", headings, rows);
}

/**
 * Returns a pairing on one line, with its score in the middle once it has one.
 * @param {TournamentState} state
 * @param {TournamentState["pairings"][number]} pairing
 */
export function pairingLine(state, { players: [first, second], points }) {
  const score = points && second ? points.join("–").replaceAll("0.5", "½") : "v";
  return h(
    "span",
    { class: "pairing" },
    entrantName(state, first),
    h("b", {}, second ? score : ""),
    second ? entrantName(state, second) : h("span", { class: "soft" }, "has a bye"),
  );
}
