/** A finished game, step by step. */

import { persist } from "../lib/connection.js";
import { attempt, fill, h, onKeys, set, svg } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { bar, page } from "../lib/forms.js";
import { narrate, sentence } from "../lib/narration.js";
import { Room } from "../lib/room.js";

/** @import { Game } from "../games/index.js" */
/** @import { GameEvent, Previewed, Standing, State } from "../messages.js" */
/** @typedef {{seq: number, events: GameEvent[], state: State}} Update */

const STEP_MS = 600;
const ICONS = {
  back: "M6 5h3v14H6zM19 5v14l-10-7z",
  on: "M15 5h3v14h-3zM5 5v14l10-7z",
  play: "M7 4v16l13-8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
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
  const recording = new Recording(code, last);
  while (!recording.frames.length && !recording.isWhole) await recording.fetchMore(signal);
  const { seq, state } = recording.frames[0] ?? { seq: 0, state: last };
  const room = new Room({ room: code, seat, seq, state });
  const tools = h("span", { class: "row" });
  const view = await game.view(room, { mode: "replay", path: "replay", signal, tools });
  view.classList.add("game");

  const save = () => recording.isWhole && download(`fowlplay-${code}.json`, recording.asFile());
  const saveButton = h("button", { onclick: save, disabled: true }, "Save");
  const controls = playback(room, recording, signal);
  onKeys({ e: save }, signal);
  attempt(async () => {
    while (!(recording.isWhole || signal.aborted)) {
      await recording.fetchMore(signal);
      controls.draw();
    }
    saveButton.disabled = false;
  });
  const title = last.game === "duel" ? sentence("title", last) : sentence("title.short", last);
  const top = bar(`Replay: ${title}`, tools, saveButton);
  return h("div", { class: "room" }, top, view, controls.element);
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
function playback(room, recording, signal) {
  const { frames } = recording;
  let [at, isPlaying] = [0, true];
  const oninput = () => goTo(slider.valueAsNumber);
  const onkeyup = (/** @type {KeyboardEvent} */ { key }) => key === " " && toggle();
  /** @type {HTMLInputElement} */
  const slider = h("input", { type: "range", "aria-label": "Step", oninput, onkeyup });
  const [caption, place, playIcon] = [h("p"), h("span"), svg("path")];
  const play = button("Pause", playIcon, toggle);
  play.classList.add("primary");

  /** @param {number} frame */
  function goTo(frame, keepsPlaying = false) {
    const from = at;
    at = Math.max(0, Math.min(frames.length - 1, frame));
    isPlaying = keepsPlaying;
    if (at !== from) {
      room.seq = frames[at].seq;
      room.show(frames[at].state, at === from + 1 ? frames[at].events : []);
    }
    draw();
  }

  function toggle() {
    goTo(room.state.phase === "over" ? 0 : at, !isPlaying);
  }

  function draw() {
    const { state } = room;
    const steps = Math.max(0, frames.length - 1);
    const told = (frames[at]?.events ?? []).map((event) => narrate(event, state)).join(" ");
    if (state.phase === "over") isPlaying = false;
    caption.ariaLive = isPlaying ? "off" : "polite";
    fill(caption, (state.phase === "over" && sentence("result", state)) || told);
    fill(place, `${at} of ${steps}`);
    set(slider, { max: steps }).valueAsNumber = at;
    set(play, { "aria-label": isPlaying ? "Pause" : "Play" });
    set(playIcon, { d: isPlaying ? ICONS.pause : ICONS.play });
  }

  const step = (/** @type {number} */ by) => () => goTo(at + by);
  const [back, on] = [step(-1), step(1)];
  onKeys({ arrowleft: back, a: back, h: back, arrowright: on, d: on, l: on }, signal);
  onKeys({ pageup: step(-10), pagedown: step(10), home: step(-Infinity) }, signal);
  onKeys({ end: step(Infinity), " ": toggle, g: () => slider.focus() }, signal);
  const timer = setInterval(() => isPlaying && goTo(at + 1, true), STEP_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  if (signal.aborted) clearInterval(timer);
  draw();
  const element = h(
    "div",
    { class: "playback" },
    caption,
    slider,
    place,
    button("Step back", svg("path", { d: ICONS.back }), back),
    play,
    button("Step on", svg("path", { d: ICONS.on }), on),
  );
  return { element, draw };
}

/**
 * @param {string} label
 * @param {SVGElement} icon
 * @param {() => void} onclick
 */
function button(label, icon, onclick) {
  const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, icon);
  return h("button", { "aria-label": label, onclick }, picture);
}
