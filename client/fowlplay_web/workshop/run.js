/** One press of Run: the duel that it opens, and then that duel's replay with what was printed. */

import * as duel from "../games/duel/index.js";
import { h } from "../lib/dom.js";
import { joined, sentence } from "../lib/narration.js";
import { Room } from "../lib/room.js";
import { openReplay, outputsOf } from "../pages/replay.js";
import { prints } from "./prints.js";

/** @import { DuelState } from "../messages.js" */

const NOTHING =
  "Nothing was printed. Whatever your code gives to print() shows here, turn by turn.";

/**
 * Waits for a duel to end, and returns the fault of the player's code, if any, and the replay's view.
 * It never settles once the signal is aborted.
 * @param {string} code
 * @param {AbortSignal} signal
 */
export async function outcomeOf(code, signal) {
  const room = await Room.follow(code, signal, { shows: true });
  await new Promise((resolve) => room.onChange(() => room.state.phase === "over" && resolve(0)));
  const state = /** @type {DuelState} */ (room.state);
  const [replay, outputs] = await Promise.all([
    openReplay({ room: code, seat: 0, state }, duel, signal),
    outputsOf(code, signal),
  ]);
  const fault = outputs.find((each) => each.fault)?.fault ?? null;
  if (fault) await replay.fetched.then(() => replay.goTo(Infinity));
  const printed = prints(outputs, replay, ({ text }) => h("p", { class: "problem" }, text));
  const result = joined(sentence("result", state), !fault && `It took ${state.ply} turns.`);
  const view = () =>
    h(
      "div",
      { key: code, class: "replaying" },
      h("p", { role: "status" }, h("b", {}, result)),
      h(
        "div",
        { class: "with-prints" },
        replay.body(),
        outputs.length ? printed() : h("div", { class: "prints" }, h("p", {}, NOTHING)),
      ),
      replay.controls(),
    );
  return { fault, view };
}
