/** The two chickens' cards, with their clocks, and the dialog that explains what they show. */

import { serverInfo } from "../../lib/connection.js";
import { dialog, h } from "../../lib/dom.js";
import { capitalised, joined, sentence } from "../../lib/narration.js";
import { countDown, minutes, secondsLeft } from "../../lib/timers.js";
import { alertSwitch } from "../../parts/alerts.js";
import { portrait } from "./art.js";
import { sideOf } from "./board.js";
import { breedNumbers, breedsUnder, statusWords, turnLimit } from "./words.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { ChickenState, DuelState } from "../../messages.js" */

const SHORT_OF_TIME_MS = 20_000;
const MOST_PIPS = 12;

/** Counts down the clock of the side to move, unless it is held. A lost link does not hold it. */
class Clocks {
  #stateAt = 0;
  #countedAt = 0;
  #spentMs = 0;
  isRunning = false;

  /**
   * Returns the time left by seat. It has to be called at every redraw.
   * @param {Room<DuelState>} room
   */
  read({ state, stateAt, presence, isPaused }) {
    const now = performance.now();
    if (stateAt !== this.#stateAt) this.#spentMs = now - stateAt;
    else if (this.isRunning) this.#spentMs += now - this.#countedAt;
    const isHeld = presence.away.some((away) => away.clock_held && away.seat === state.turn);
    this.isRunning = !(isHeld || isPaused);
    [this.#stateAt, this.#countedAt] = [stateAt, now];
    const mover = state.phase === "playing" ? state.turn : null;
    if (state.clocks && mover !== null && this.isRunning)
      countDown(state.clocks[mover] - this.#spentMs);
    return state.clocks?.map((ms, seat) => ms - (seat === mover ? this.#spentMs : 0));
  }
}

/**
 * @param {number} hp
 * @param {number} most
 */
function hitPoints(hp, most) {
  const count = Math.min(most, MOST_PIPS);
  const pips = Array.from({ length: count }, (_, n) =>
    h("i", { class: n < (hp * count) / most && "full" }),
  );
  return h(
    "span",
    { class: "hp" },
    pips,
    h("b", {}, `${hp}/${most}`, h("span", { class: "unseen" }, " HP")),
  );
}

/**
 * Returns the view of the cards. A click on one explains it.
 * @param {Room<DuelState>} room
 * @param {import("../index.js").Mode} mode
 */
export function cards(room, mode) {
  const clocks = new Clocks();

  /**
   * @param {ChickenState} chicken
   * @param {number} seat
   * @param {number | undefined} ms on its clock
   */
  function facts(chicken, seat, ms) {
    const { state, presence, presenceAt } = room;
    const { name, breed, bot, special, specials_left } = chicken;
    const [wins, isPlaying] = [state.score?.[seat], state.phase === "playing"];
    const isHeld = mode !== "replay" && !clocks.isRunning && isPlaying && state.turn === seat;
    const absence = state.phase !== "over" && presence.away.find((one) => one.seat === seat);
    const wait =
      absence &&
      absence.ms_left !== null &&
      minutes(1000 * secondsLeft(room, absence.ms_left, presenceAt));
    const limit = mode !== "replay" && state.turn === seat && turnLimit(room);
    return [
      portrait(breed),
      h(
        "span",
        { class: "who" },
        h("b", { class: "badge" }, seat + 1),
        bot && seat !== state.computer && h("b", { class: "tag" }, "bot"),
        h("b", { class: "name" }, name),
        limit && h("span", { class: joined("clock", !state.days && "alarm") }, limit),
        ms !== undefined &&
          h(
            "span",
            { class: joined("clock", ms < SHORT_OF_TIME_MS && "alarm") },
            joined(isHeld && "held", minutes(ms)),
          ),
      ),
      hitPoints(chicken.hp, chicken.max_hp),
      h(
        "span",
        { class: "facts" },
        absence && h("b", { class: "tag alarm" }, joined("away", wait)),
        isPlaying && chicken.on_target && h("b", { class: "tag can-hit" }, "can hit"),
        isPlaying && statusWords(chicken).map((word) => h("b", { class: "tag" }, word)),
        h("span", {}, seat === room.seat ? `you, ${breed}` : breed),
        wins !== undefined && h("span", {}, wins === 1 ? "1 win" : `${wins} wins`),
        special && h("span", {}, `${special} ×${specials_left}`),
      ),
    ];
  }

  return () => {
    const { state } = room;
    const left = mode === "replay" ? state.clocks : clocks.read(room);
    const both = state.chickens.map((chicken, seat) => {
      const toMove = state.phase === "playing" && state.turn === seat;
      return h(
        "div",
        {
          class: joined("fighter", sideOf(seat, room.seat), toMove && "to-move"),
          onclick: () => explain(room),
        },
        chicken
          ? facts(chicken, seat, left?.[seat])
          : h("span", { class: "soft who" }, "An empty seat"),
      );
    });
    return h("div", { class: "fighters" }, both);
  };
}

/**
 * Opens a dialog on this duel's rules, breeds, status words, signs and keys.
 * @param {Room<DuelState>} room
 */
export async function explain({ state }) {
  const breeds = breedsUnder(await serverInfo(), state.numbers);
  const line = (/** @type {string} */ term, /** @type {string} */ text) =>
    h("p", {}, h("b", {}, term), ` ${text}`);
  const chickens = state.chickens.filter((chicken) => chicken !== null);
  const about = chickens.map((chicken) => {
    const breed = breeds.find(({ name }) => name === chicken.breed);
    const text = breed ? `${breedNumbers(breed)}. ${breed.description}` : "";
    return h(
      "div",
      { class: "about" },
      portrait(chicken.breed),
      line(`${chicken.name} is ${chicken.breed}.`, text),
    );
  });
  const words = new Set([
    ...chickens.flatMap(statusWords),
    "idle",
    "guarded",
    "reloading",
    "chilled",
  ]);
  dialog(
    capitalised(sentence("rules_name", state)),
    h("p", {}, sentence(`intro.${state.rules}`)),
    about,
    [...words].map((word) =>
      line(`${word}:`, `${sentence(`status.${word}`) || "its breed's own word"}.`),
    ),
    line(
      "+ and ×",
      "show where each shot would go: a player's own is +. Where it would hit, + becomes a ring and × a star.",
    ),
    state.rules === "fuse" && line("1, 2 and &", "on an egg say whose fuse it is in: & is both."),
    line(
      "Keys:",
      "arrows, WASD or HJKL move the way you face, and turn any other way. Space fires, E is your special, I a hint, and P says the position. R resigns, O offers a draw, X aborts, C claims the win. At the end, Enter is a rematch, B changes breed and V reviews.",
    ),
    alertSwitch,
    h("a", { href: "#/help" }, "All the rules"),
  );
}
