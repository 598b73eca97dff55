/** A finished game, step by step. */

import { persist } from "../lib/connection.js";
import { attempt, byId, h, onKeys, redraw, svg } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { bar, page } from "../lib/forms.js";
import { narrate, sentence } from "../lib/narration.js";
import { profile } from "../lib/profile.js";
import { Room } from "../lib/room.js";
import { everyMoment } from "../lib/timers.js";
import { share } from "../parts/share.js";

/** @import { Game } from "../games/index.js" */
/** @import { GameEvent, Previewed, Standing, State } from "../messages.js" */
/** @typedef {{seq: number, events: GameEvent[], state: State}} Update */

const STEP_MS = 600;
const ICONS = {
  "Step back": "M6 5h3v14H6zM19 5v14l-10-7z",
  "Step on": "M15 5h3v14h-3zM5 5v14l10-7z",
  Play: "M7 4v16l13-8z",
  Pause: "M6 4h4v16H6zM14 4h4v16h-4z",
};

/**
 * @param {Previewed} preview of the room
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export async function show(preview, game, signal) {
  const { room: code, seat } = /** @type {Standing} */ (preview.standing);
  const last = /** @type {State} */ (preview.state);
  if (last.phase !== "over" || code === "ISLAND") {
    const watch = h("a", { class: "button primary", href: `#${code}/watch` }, "Watch it live");
    return page("No replay yet", h("p", {}, "Only a finished game has a replay."), watch);
  }
  const [replay, outputs] = await Promise.all([
    openReplay({ room: code, seat, state: last }, game, signal),
    last.game === "duel" && profile().identity ? outputsOf(code, signal) : [],
  ]);
  const { recording, body, controls } = replay;
  const printed =
    outputs.length > 0 && (await import("../workshop/prints.js")).prints(outputs, replay);
  const save = () => recording.isWhole && download(`fowlplay-${code}.json`, recording.asFile());
  onKeys({ e: save }, signal);
  const title = `Replay: ${sentence(last.game === "duel" ? "title" : "title.short", last)}`;
  return () => {
    const sharing = h("button", { onclick: () => share(title, code, "/replay") }, "Share");
    const saving = h("button", { onclick: save, disabled: !recording.isWhole }, "Save");
    const middle = printed ? h("div", { class: "with-prints" }, body(), printed()) : body();
    return h("div", { class: "room" }, bar(title, sharing, saving), middle, controls());
  };
}

/**
 * Returns what a duel's code has printed, as far as the player may read it.
 * @param {string} room
 * @param {AbortSignal} signal
 */
export async function outputsOf(room, signal) {
  const outputs = [];
  for (let after = /** @type {number | null} */ (0); after !== null; ) {
    const page = await persist({ type: "output", room, after }, signal);
    outputs.push(...page.outputs);
    after = page.next;
  }
  return outputs;
}

/** @typedef {Awaited<ReturnType<typeof openReplay>>} Replay */

/**
 * Starts to play a finished game, and returns its room and its views.
 * @param {{room: string, seat: number | null, state: State}} ended
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export async function openReplay({ room: code, seat, state: last }, game, signal) {
  const recording = new Recording(code, last);
  while (!recording.frames.length && !recording.isWhole) await recording.fetchMore(signal);
  const { seq, state } = recording.frames[0] ?? { seq: 0, state: last };
  /** @type {Room<any>} */
  const room = new Room({ room: code, seat, seq, state });
  const { body } = await game.view(room, { mode: "replay", path: "replay", signal });
  const fetched = attempt(async () => {
    while (!(recording.isWhole || signal.aborted)) await recording.fetchMore(signal);
  });
  return { room, recording, fetched, body, ...playback(room, recording, signal) };
}

/** A game's updates. A long game comes in many pages, and can be watched from the first. */
class Recording {
  /** @type {Update[]} from the start of play, without those in which players arrived */
  frames = [];
  isWhole = false;
  /** @type {Update[]} */
  #updates = [];
  #code;
  #last;

  /**
   * @param {string} code
   * @param {State} last
   */
  constructor(code, last) {
    this.#code = code;
    this.#last = last;
  }

  /** @param {AbortSignal} signal */
  async fetchMore(signal) {
    const after = this.#updates.at(-1)?.seq ?? 0;
    const { updates, more } = await persist({ type: "history", room: this.#code, after }, signal);
    for (const { seq, events, state } of updates) {
      this.#updates.push({ seq, events, state });
      if (state.phase !== "waiting")
        this.frames.push({ seq, events, state: withNewerFields(state, this.#last) });
    }
    this.isWhole = !more;
    redraw();
  }

  /** Returns the text of the file that `fowlplay replay` reads. */
  asFile() {
    const head = { format: "fowlplay-replay", version: 1, room: this.#code };
    return `${JSON.stringify({ ...head, updates: this.#updates })}\n`;
  }
}

/**
 * Returns a stored state with the fields that its release did not have. They come from the last
 * state, which the server makes afresh.
 * @param {any} stored
 * @param {any} last
 * @returns {State}
 */
function withNewerFields(stored, last) {
  const state = { ...last, ...stored };
  for (const [field, list] of Object.entries(stored)) {
    if (!Array.isArray(list)) continue;
    const isStruct = (/** @type {unknown} */ item) => item?.constructor === Object;
    state[field] = list.map((item, at) =>
      isStruct(item) ? { ...last[field]?.[at], ...item } : item,
    );
  }
  return state;
}

/**
 * Returns the slider and the buttons that move a room through a recording, and starts to play.
 * @param {Room} room
 * @param {Recording} recording
 * @param {AbortSignal} signal
 */
function playback(room, { frames }, signal) {
  let [at, isPlaying] = [0, room.state.phase !== "over"];

  /** @param {number} frame */
  function goTo(frame, keepsPlaying = false) {
    const from = at;
    at = Math.max(0, Math.min(frames.length - 1, frame));
    if (at !== from) {
      room.seq = frames[at].seq;
      room.show(frames[at].state, at === from + 1 ? frames[at].events : []);
    }
    isPlaying = keepsPlaying && room.state.phase !== "over";
  }

  const toggle = () => goTo(room.state.phase === "over" ? 0 : at, !isPlaying);
  const step = (/** @type {number} */ by) => () => goTo(at + by);
  const [back, on] = [step(-1), step(1)];
  onKeys({ arrowleft: back, a: back, h: back, arrowright: on, d: on, l: on }, signal);
  onKeys({ pageup: step(-10), pagedown: step(10), home: step(-Infinity) }, signal);
  onKeys({ end: step(Infinity), " ": toggle, g: () => byId("step").focus() }, signal);
  everyMoment(() => isPlaying && goTo(at + 1, true), signal, STEP_MS);
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    goTo(target.valueAsNumber);
  const onkeyup = (/** @type {KeyboardEvent} */ { key }) => key === " " && toggle();

  const controls = () => {
    const { state } = room;
    const max = Math.max(0, frames.length - 1);
    const told = (frames[at]?.events ?? []).map((event) => narrate(event, state)).join(" ");
    const caption = (state.phase === "over" && sentence("result", state)) || told;
    return h(
      "div",
      { class: "playback" },
      h("p", { "aria-live": isPlaying ? "off" : "polite" }, caption),
      h("input", {
        id: "step",
        type: "range",
        "aria-label": "Step",
        max,
        value: at,
        oninput,
        onkeyup,
      }),
      h("span", {}, `${at} of ${max}`),
      button("Step back", back),
      button(isPlaying ? "Pause" : "Play", toggle, true),
      button("Step on", on),
    );
  };
  return { controls, goTo };
}

/**
 * @param {keyof typeof ICONS} label
 * @param {() => void} onclick
 */
function button(label, onclick, isPrimary = false) {
  const icon = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[label] }),
  );
  return h("button", { class: isPrimary && "primary", "aria-label": label, onclick }, icon);
}
