/** What a player presses during a duel: the pad, its keys, and the ways to end the duel early. */

import { confirm, dialog, h, onKeys, svg, toast } from "../../lib/dom.js";
import { isSame } from "../../lib/forms.js";
import { capitalised, joined, sentence } from "../../lib/narration.js";
import { ANGLES } from "./board.js";
import { secondsToClaim } from "./words.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Room } from "../../lib/room.js" */
/** @import { Advice, ChickenState, DuelState } from "../../messages.js" */
/** @import { Coach } from "./coach.js" */
/** @typedef {ChickenState["facing"] | "fire" | "special"} Control */

const DOUBLE_TAP_MS = 350;

/** @type {[Control, string[]][]} */
const KEYS = [
  ["up", ["arrowup", "w", "k"]],
  ["left", ["arrowleft", "a", "h"]],
  ["down", ["arrowdown", "s", "j"]],
  ["right", ["arrowright", "d", "l"]],
  ["fire", [" "]],
  ["special", ["e"]],
];

/** @type {["claim" | "play_out" | "draw" | "abort" | "resign", string][]} each with its key */
const ENDINGS = [
  ["claim", "c"],
  ["play_out", "f"],
  ["draw", "o"],
  ["abort", "x"],
  ["resign", "r"],
];

/**
 * Returns a button that a click does not focus, so that Space still fires afterwards.
 * @param {Child} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {import("../../lib/dom.js").Attributes} [attributes]
 */
export function button(label, onclick, attributes = {}) {
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  return h("button", { onclick, onmousedown, ...attributes }, label);
}

/**
 * Returns the player's chicken while they have turns to take.
 * @param {Room<DuelState>} room
 */
export function activeChicken({ state, seat }) {
  const isActive = seat !== null && state.phase === "playing" && !state.playing_out.includes(seat);
  return isActive ? state.chickens[seat] : null;
}

/**
 * @param {Control} control
 * @param {ChickenState} chicken
 * @returns {Advice["action"]}
 */
function actionOf(control, { facing }) {
  if (control === "fire" || control === "special") return { kind: control };
  return control === facing ? { kind: "move" } : { kind: "turn", direction: control };
}

/**
 * Returns the view of the pad, and binds its keys.
 * @param {Room<DuelState>} room
 * @param {Coach} coach
 * @param {AbortSignal} signal
 */
export function pad(room, coach, signal) {
  let [sentPly, shownPly, shownAt] = [-1, -1, 0];
  let lastTap = { control: "", at: 0 };

  /**
   * Takes a turn, unless the press was made before this turn was on the screen.
   * @param {Control} control
   * @param {Event} event
   */
  async function play(control, event) {
    const [mine, { ply, turn }] = [activeChicken(room), room.state];
    if (!mine || ply === sentPly || event.timeStamp < shownAt) return;
    if (turn !== room.seat) return toast("It is not your turn.");
    sentPly = ply;
    try {
      await room.act(actionOf(control, mine));
    } catch (error) {
      sentPly = -1;
      throw error;
    }
  }

  /**
   * The rival can answer between the halves of a double tap, so the ply alone would not stop it.
   * @param {Control} control
   * @param {Event} event
   */
  function tap(control, event) {
    if (control === lastTap.control && event.timeStamp - lastTap.at < DOUBLE_TAP_MS) return;
    lastTap = { control, at: event.timeStamp };
    return play(control, event);
  }

  /**
   * @param {Control} control
   * @param {ChickenState} mine
   */
  function controlButton(control, mine) {
    const { state, seat } = room;
    const action = actionOf(control, mine);
    const isLegal = state.turn === seat && state.legal.some((one) => isSame(one, action));
    const isArrow = control !== "fire" && control !== "special";
    const wouldHit = control === "fire" && mine.on_target;
    const isAdvised = isSame(coach.advice?.action, action);
    const word = capitalised(
      control === "special" ? `${mine.special} ×${mine.specials_left}` : action.kind,
    );
    const outlook = control === "fire" && [
      " ",
      h("small", {}, wouldHit ? "would hit!" : "would miss"),
    ];
    return button(
      [isArrow && arrow(ANGLES[control]), h("span", {}, word, outlook)],
      (event) => tap(control, event),
      {
        class: joined(
          control,
          action.kind === "move" && "ahead",
          wouldHit && "primary",
          isAdvised && "advised",
        ),
        "aria-label": isArrow && `${word} ${control}`,
        "aria-disabled": !isLegal && "true",
      },
    );
  }

  for (const [control, keys] of KEYS) {
    const press = (/** @type {KeyboardEvent} */ event) => event.repeat || play(control, event);
    onKeys(Object.fromEntries(keys.map((key) => [key, press])), signal);
  }
  const giveHint = () => room.may("hint") && coach.giveHint();
  onKeys({ i: giveHint, g: () => coach.isGuided && coach.skipLessons() }, signal);
  room.onChange(() => {
    if (room.state.ply !== shownPly) [shownPly, shownAt] = [room.state.ply, performance.now()];
  });

  return () => {
    const mine = activeChicken(room);
    if (!mine) return null;
    return h(
      "div",
      { class: "pad", "data-rapid": true, role: "group", "aria-label": "Controls" },
      KEYS.map(
        ([control]) => (control !== "special" || mine.special) && controlButton(control, mine),
      ),
      room.may("hint") && button("Hint", giveHint, { class: "hint" }),
    );
  };
}

/** @param {number} angle */
function arrow(angle) {
  const shape = svg("path", { d: "M-8-3h7v-6l10 9-10 9v-6h-7z", transform: `rotate(${angle})` });
  return svg("svg", { viewBox: "-10 -10 20 20", "aria-hidden": "true" }, shape);
}

/**
 * Returns the ways to end the duel early that are on offer. Most of them ask first.
 * @param {Room<DuelState>} room
 */
export function endings(room) {
  if (room.state.puzzle) return []; // which can simply be left
  const offered = room.state.draw_offer !== null;
  const mayClaim = secondsToClaim(room) === 0;
  return ENDINGS.filter(([kind]) => (kind === "claim" ? mayClaim : room.may(kind))).map(
    ([kind, key]) => {
      const label = sentence(`offer.${kind}`, null, { offered });
      const question = sentence(`ask.${kind}`, null, { offered });
      const run = async () => (!question || (await confirm(question, label))) && room.act({ kind });
      return {
        key,
        label,
        isUrgent: kind === "claim" || kind === "play_out" || (kind === "draw" && offered),
        run,
      };
    },
  );
}

/**
 * Returns the way for a host to bring their friend back, if the duel is one between friends.
 * @param {Room<DuelState>} room
 */
function seatCode({ code, seat, state, hosts }) {
  const name = seat !== null && state.chickens[1 - seat]?.name;
  if (!(name && hosts) || state.tournament || state.level) return [];
  const run = async () => (await import("../../parts/device-code.js")).showCode(code, name);
  return [{ label: `A code for ${name}'s seat`, run }];
}

/**
 * Returns the view of the button that opens the list of `endings`, and binds their keys.
 * @param {Room<DuelState>} room
 * @param {Coach} coach
 * @param {AbortSignal} signal
 */
export function menuButton(room, coach, signal) {
  for (const [, key] of ENDINGS) {
    const find = () => endings(room).find((ending) => ending.key === key);
    onKeys({ [key]: () => find()?.run() }, signal);
  }

  function open() {
    const skip = { label: "Skip the guide", run: () => coach.skipLessons() };
    const all = [...(coach.isTeaching ? [skip] : []), ...endings(room), ...seatCode(room)];
    const entries = all.map(({ label, run }) =>
      button(label, () => {
        box.close();
        return run();
      }),
    );
    const box = dialog("This duel", entries);
  }

  return () =>
    endings(room).length > 0 && button("⋯", open, { "aria-label": "Resign, draw or abort" });
}
