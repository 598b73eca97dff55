/** A party's scoreboard. The style sheet keeps the player's own row in sight. */

import { h } from "../../lib/dom.js";
import { cat, face, icon } from "../island/art.js";
import { FATE_MARKS } from "../island/board.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Room } from "../../lib/room.js" */
/** @import { PartyState, Score } from "../../messages.js" */

/** @param {Room<PartyState>} room */
export function scoreRows(room) {
  const { state } = room;
  return state.scores.map((score) => {
    const name = state.members[score.seat] ?? "";
    const isOwn = score.seat === room.seat;
    const isKeeper = score.seat === state.keeper && state.phase === "playing";
    const [words, isGood] = note(room, score);
    return h(
      "li",
      { key: score.seat, class: isOwn && "own" },
      state.round !== null && h("span", { class: "place" }, `${score.place}.`),
      icon(isKeeper ? cat() : face(name, score.seat)),
      h("bdi", { class: "words" }, name),
      isOwn && h("span", { class: "note" }, "(you)"),
      isKeeper && h("span", { class: "unseen" }, "keeper"),
      h("span", { class: isGood ? "note good" : "note" }, words),
      state.round !== null && h("strong", { class: "points" }, score.points),
    );
  });
}

/**
 * Returns a word on how a player stands, and whether it is good news.
 * @param {Room<PartyState>} room
 * @param {Score} score
 * @returns {[Child, boolean?]}
 */
function note({ state, presence }, { seat, place, gained, ready, idle }) {
  const fate = state.animals.find((animal) => animal.seat === seat)?.fate;
  if (state.phase === "over") return [place === 1 && !state.called_off ? "★ winner" : "", true];
  if (gained) return [`+${gained}`, true];
  if (fate) return [[FATE_MARKS[fate], h("span", {}, ` ${fate}`)]];
  if (state.stage === "planning" && ready) return [["✓", h("span", {}, " ready")], true];
  if (presence.away.some((away) => away.seat === seat)) return ["away"];
  if (idle) return ["idle"];
  if (state.stage === "planning") return ["…"];
  return [state.round === null && seat === state.host ? "host" : ""];
}
