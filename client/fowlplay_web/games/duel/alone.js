/** What a rung of the ladder or a puzzle adds to a duel: its title, its words, and what comes next. */

import { connection, serverInfo } from "../../lib/connection.js";
import { attempt, h } from "../../lib/dom.js";
import { createRoom, remembered } from "../../lib/forms.js";
import { joined, sentence } from "../../lib/narration.js";
import { msToNextPuzzle } from "../../lib/progress.js";
import { timeLeft } from "../../lib/timers.js";
import { shareLink } from "../../parts/share.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Room } from "../../lib/room.js" */
/** @import { Daily, DuelState, Progress } from "../../messages.js" */

/**
 * @typedef {object} Ending
 * @property {string} news what the player has earned
 * @property {string} label of the main button
 * @property {() => unknown} [run] what that does, unless it asks for a rematch
 * @property {Child} more the buttons beside it
 */

/** @typedef {ReturnType<typeof alone>} Alone */

/**
 * Opens a duel against that rival, with the breed that the player last picked.
 * @param {number} rung
 */
export async function playRung(rung) {
  const breeds = (await serverInfo()).breeds.map(({ name }) => name);
  return createRoom("duel", { opponent: "computer", rung, breed: remembered("Breed", breeds) });
}

/** @param {number | "today"} puzzle */
export const playPuzzle = (puzzle) => createRoom("duel", { opponent: "computer", puzzle });

/**
 * Shares the result, with a link unless that would work only on this machine.
 * @param {Daily} daily
 */
export function shareDaily({ share }) {
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return shareLink(share ?? "", isLocal ? undefined : new URL(".#/puzzle", location.href).href);
}

/** @param {Daily} daily */
export function dailyWords(daily) {
  const { solved, tries, turns, streak } = daily;
  const how = tries > 1 ? `in ${tries} tries` : "at the first try";
  return joined(
    solved ? `Solved ${how}.` : `Win in ${turns}.`,
    streak && `Streak: ${streak} ${streak > 1 ? "days" : "day"}.`,
    solved && `A new one comes in ${timeLeft(msToNextPuzzle(daily))}.`,
  );
}

/** @type {(label: string, href: string) => HTMLElement} */
const link = (label, href) => h("a", { class: "button", href }, label);

/** @param {Room<DuelState>} room */
export function alone(room) {
  const { rung, puzzle } = room.state;
  /** @type {Record<string, Progress | undefined>} as it stood in each phase of the duel */
  const progress = {};
  let askedIn = "";
  room.onChange(() => {
    const { phase } = room.state;
    if (phase === askedIn || room.seat === null || (puzzle && phase !== "over")) return;
    askedIn = phase;
    attempt(async () => (progress[phase] = await connection.ask({ type: "progress" })));
  });
  const rival = () => progress.playing?.rivals.find((each) => each.rung === rung);

  return {
    title: puzzle ? `Win in ${puzzle.turns}` : `Rung ${rung}`,
    /** Whether a hint now would cost a star that the player does not have yet. */
    isStarAtStake: () => room.state.counts && !room.state.hinted && !rival()?.star,
    /** Returns a puzzle's goal or a rival's line at first, and then how a puzzle goes. */
    opening() {
      const [{ state }, { name, line } = {}] = [room, rival()];
      if (state.ply >= 2) return state.puzzle ? "Right so far." : "";
      const words = state.puzzle
        ? sentence("puzzle.goal", state, state.puzzle)
        : line && `${name}: ${line}`;
      const hasBreeds = state.chickens.some((chicken) => chicken?.breed !== "plain");
      return words ? joined(words, hasBreeds && "The ? button explains the breeds.") : "";
    },
    ending: () => (puzzle ? afterPuzzle : afterRung)(room, progress.over),
  };
}

/**
 * @param {Room<DuelState>} room
 * @param {Progress} [progress]
 * @returns {Ending}
 */
function afterRung({ state, seat }, progress) {
  const [rung, more] = [state.rung ?? 1, link("The ladder", "#/ladder")];
  if (state.result?.winner !== seat)
    return { news: "", label: "Try again", run: () => playRung(rung), more };
  const rivals = progress?.rivals ?? [];
  const star = !state.hinted || rivals[rung - 1]?.star;
  const earned = joined(star && "★", sentence("ladder.won", null, { rung, star }));
  const news = state.counts ? earned : "This duel does not count.";
  const next = rivals[rung] ?? rivals.find(({ star }) => !star);
  const stars = rivals.filter(({ star }) => star).length;
  const top = rung === rivals.length && sentence("ladder.top", null, { rung, stars });
  if (!next && top)
    return { news: joined(news, top), label: "On to the puzzles", run: allPuzzles, more };
  return {
    news: joined(news, state.counts && top),
    label: next ? `${top ? "For a star" : "Next"}: ${next.name}` : "Next rival",
    run: () => (next ? playRung(next.rung) : location.replace("#/ladder/next")),
    more,
  };
}

const allPuzzles = () => location.replace("#/puzzle/all");

/**
 * @param {Room<DuelState>} room
 * @param {Progress} [progress]
 * @returns {Ending}
 */
function afterPuzzle({ state, seat }, progress) {
  const { number, today } = state.puzzle ?? {};
  const [isSolved, back] = [state.result?.winner === seat, () => history.back()];
  const all = link(today && !isSolved ? "Easier puzzles" : "All puzzles", "#/puzzle/all");
  if (!isSolved) {
    const more = number ? all : h("button", { onclick: back }, "Back to the duel");
    return { news: "", label: "Try again", more };
  }
  if (!number) return { news: "You found it.", label: "Back to the duel", run: back, more: all };
  if (!progress) return { news: "", label: "Next puzzle", run: allPuzzles, more: all };
  const { daily, solved, puzzles, next_puzzle } = progress;
  if (today && number !== daily.number && !daily.solved) {
    const news = `It counts for the day that you began it. Today's: ${dailyWords(daily)}`;
    return { news, label: "Today's puzzle", run: () => playPuzzle("today"), more: all };
  }
  const next = today || number === puzzles ? next_puzzle : number + 1;
  const isDaily = today && daily.solved;
  return {
    news: isDaily ? dailyWords(daily) : sentence("puzzle.count", null, { solved, puzzles }),
    label: "Next puzzle",
    run: () => playPuzzle(next),
    more: isDaily ? h("button", { onclick: () => shareDaily(daily) }, "Share") : all,
  };
}
