/** The ways into a puzzle: `#/puzzle` is today's, `#/puzzle/17` that one, and `#/puzzle/all` lists them. */

import { dailyWords, playPuzzle, shareDaily } from "../games/duel/alone.js";
import { portrait } from "../games/duel/art.js";
import { h, once, reroute } from "../lib/dom.js";
import { form, page } from "../lib/forms.js";
import { sentence } from "../lib/narration.js";
import { isNamed } from "../lib/profile.js";
import { followProgress } from "../lib/progress.js";

/** @import { Progress } from "../messages.js" */

/**
 * @param {AbortSignal} signal
 * @param {string} part
 */
export async function show(signal, part) {
  const puzzle = /^\d{1,9}$/.test(part) ? Number(part) : "today";
  const name = sentence("puzzle.name", null, { today: puzzle === "today", number: part });
  const title = part === "all" ? "Puzzles" : name;
  if (!isNamed()) {
    const about = h("p", {}, "Find the one way to win a chicken duel in a few turns.");
    const fields = [
      h("div", { class: "about" }, portrait("plain"), about),
      h("p", { class: "note" }, sentence("intro.fuse")),
    ];
    return page(title, form("Start", fields, reroute));
  }
  if (puzzle === "today") {
    const progress = await followProgress(signal);
    if (part === "all" || progress.daily.solved) return () => allPuzzles(progress);
  }
  if (!signal.aborted) await playPuzzle(puzzle);
  return page(title);
}

/** @param {Progress} progress */
function allPuzzles({ daily, puzzles, solved, next_puzzle }) {
  const today = daily.solved
    ? h("button", { onclick: () => shareDaily(daily) }, "Share")
    : h("a", { class: "button", href: "#/puzzle" }, "Play today's");
  function picker() {
    const bounds = { min: 1, max: puzzles, required: true };
    const number = h("input", { type: "number", value: String(next_puzzle), ...bounds });
    const field = h("label", { class: "field" }, "Puzzle number", number);
    return form("Play", field, () => playPuzzle(number.valueAsNumber));
  }
  return page(
    "Puzzles",
    h(
      "section",
      { class: "card column" },
      h("h2", {}, "Today's puzzle"),
      h("p", {}, dailyWords(daily)),
      today,
    ),
    h(
      "section",
      { class: "card column" },
      h("h2", {}, `${solved} of ${puzzles} solved`),
      h("p", {}, "They get harder as they go."),
      once(next_puzzle, picker),
    ),
  );
}
