/** A pupil's breed as the server has found it: its numbers, and whether it is fair. */

import { portrait } from "../games/duel/art.js";
import { breedNumbers } from "../games/duel/words.js";
import { h } from "../lib/dom.js";
import { joined } from "../lib/narration.js";

/** @import { Checked } from "../messages.js" */

/** @param {number} share is rounded up, so that one over the limit never looks within it */
const percent = (share) => `${Math.ceil(Math.round(share * 1e6) / 1e4)}%`;

/**
 * @param {Checked} checked
 * @param {boolean} isOld whether the code has changed since
 * @param {boolean} isLifted whether the tournament takes any breed
 */
export function breedCard({ breed, trial, most_trial: most }, isOld, isLifted) {
  if (!breed) return null;
  const isOver = trial !== null && most !== null && trial > most && !isLifted;
  const limit =
    isLifted || most === null
      ? "This tournament takes any breed."
      : `${isOver ? "Too strong" : "Fair"}: a tournament takes up to ${percent(most)}.`;
  const verdict = joined(
    trial !== null && `It wins ${percent(trial)} against the usual breeds.`,
    limit,
  );
  return h(
    "div",
    { class: "about note", role: "status" },
    portrait(breed.name),
    h(
      "div",
      {},
      h("p", {}, h("b", {}, breed.name), `: ${breedNumbers(breed)}`),
      h("p", { class: isOver && "problem" }, verdict),
      isOld && h("p", { class: "soft" }, "That was before your changes. Run it again."),
    ),
  );
}
