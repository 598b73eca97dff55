/** A room as this page knows it, kept up to date through any break in the connection. */

import { connection, listen, persist, Refusal } from "./connection.js";
import { redraw } from "./dom.js";

/** @import { Action, GameEvent, Presence, Rematch, Snapshot, State } from "../messages.js" */

const RETRY_MS = 1000;
const UPDATES_KEPT = 30;

/** @type {Set<{code: string, shows: boolean}>} those of one room share the connection's subscription */
const followers = new Set();

/**
 * Whether the page has the room on it, and does not only follow it.
 * @param {string} code
 */
export const isShown = (code) => [...followers].some((one) => one.code === code && one.shows);

/**
 * Returns the request that subscribes, and tells the server whether the player can see the room.
 * @param {string} room
 */
const watch = (room) =>
  /** @type {const} */ ({ type: "watch", room, hidden: document.hidden || !isShown(room) });

/**
 * The room's latest state. A replay makes one and calls `show`, without `follow`.
 * @template {State} [S=State]
 */
export class Room {
  /** @type {Presence} */
  presence = { away: [], watchers: 0, away_seconds: null };
  /** @type {Rematch | null} */
  rematch = null;
  /** @type {Record<string, any> | null} the player's own secret choice */
  mine = null;
  isPaused = false;
  /** Whether the player can get a device code for its seats. */
  hosts = false;
  /** When the state and the presence came, by `performance.now`. Timers count down from these. */
  stateAt = performance.now();
  presenceAt = performance.now();

  /** @type {Set<(events: GameEvent[]) => void>} */
  #listeners = new Set();

  /** @param {Pick<Snapshot, "room" | "seat" | "seq" | "state">} snapshot */
  constructor({ room, seat, seq, state }) {
    this.code = room;
    this.seat = seat;
    this.seq = seq;
    this.state = /** @type {S} */ (state);
    /** @type {{state: S, events: GameEvent[]}[]} the latest updates, the newest first */
    this.recent = [{ state: this.state, events: [] }];
  }

  /** The events that led to the state, if they are known. */
  get events() {
    return this.recent[0].events;
  }

  /**
   * Watches a room, from the player's seat if they have one, until the signal is aborted.
   * @param {string} code
   * @param {AbortSignal} signal
   * @param {{shows?: boolean, onGone?: (refusal: Refusal) => void}} [options] `shows` says that
   *   the page is this room's, and `onGone` is called if the room cannot be entered again
   */
  static async follow(code, signal, { shows = false, onGone = () => {} } = {}) {
    /** @type {Room} */
    let room;
    const follower = { code, shows };
    if (!signal.aborted) followers.add(follower);
    signal.addEventListener("abort", () => {
      followers.delete(follower);
      const isLast = ![...followers].some((one) => one.code === code);
      const hasApplied = room?.seat === null && room.mine; // and takes that back by going
      const type = hasApplied ? "leave" : "unwatch";
      if (isLast || shows)
        connection.ask(isLast ? { type, room: code } : watch(code)).catch(() => {});
    });
    const snapshot = await persist(watch(code), signal);
    room = new Room(snapshot);
    room.#takeSnapshot(snapshot);
    listen("update", (update) => update.room === room.code && room.#takeUpdate(update), signal);
    listen("notice", (notice) => notice.room === room.code && room.#takeNotice(notice), signal);
    const renew = () => room.#renew(signal, onGone);
    listen("reopen", renew, signal);
    if (shows) document.addEventListener("visibilitychange", renew, { signal });
    return room;
  }

  /**
   * Calls the listener now and after every change, with the events that made it, if any.
   * It is for what is not drawing, such as speaking or going elsewhere: views are redrawn anyway.
   * @param {(events: GameEvent[]) => void} listener
   */
  onChange(listener) {
    this.#listeners.add(listener);
    listener([]);
  }

  /**
   * @param {S} state
   * @param {GameEvent[]} events
   */
  show(state, events = []) {
    this.state = state;
    this.recent = [{ state, events }, ...this.recent].slice(0, UPDATES_KEPT);
    this.stateAt = performance.now();
    this.#tell(events);
  }

  /**
   * Whether the server would now take that kind of action, or type of request, from this player.
   * @param {Action["kind"] | "hint" | "rematch" | "say"} offer
   */
  may(offer) {
    const { state, seat } = this;
    const role = "host" in state && seat ? Number(seat !== state.host) : seat;
    return state.offers[role ?? 2].includes(offer);
  }

  /**
   * Acts on the state that is shown. A turn names its ply, so that it happens only once.
   * @param {Action} action
   */
  act(action) {
    const ply = "ply" in this.state ? this.state.ply : undefined;
    return connection.ask({ type: "act", room: this.code, action, ply });
  }

  /** @param {GameEvent[]} events */
  #tell(events = []) {
    for (const listener of this.#listeners) listener(events);
    redraw();
  }

  /** @param {Snapshot} snapshot */
  #takeSnapshot({ seat, seq, state, presence, mine, rematch }) {
    Object.assign(this, { seat, seq, presence, mine, rematch, isPaused: false });
    this.presenceAt = performance.now();
    this.show(/** @type {S} */ (state));
  }

  /** @param {{seq: number, state: S, events: GameEvent[]}} update */
  #takeUpdate({ seq, state, events }) {
    const hasLeft = (/** @type {GameEvent} */ event) =>
      (event.kind === "left" && event.seat === this.seat) ||
      (event.kind === "removed" && event.name === connection.welcome?.name);
    if (events.some(hasLeft)) this.seat = null;
    this.seq = seq;
    this.show(state, events);
  }

  /** @param {any} notice */
  #takeNotice(notice) {
    if (notice.kind === "presence") [this.presence, this.presenceAt] = [notice, performance.now()];
    else if (notice.kind === "rematch") this.rematch = notice;
    else if (notice.kind === "paused" || notice.kind === "resumed")
      this.isPaused = notice.kind === "paused";
    else return;
    if (notice.kind === "resumed" && notice.seq === this.seq) this.show(notice.state);
    else this.#tell();
  }

  /**
   * Subscribes again. `watch` gives a player their seat back, and never takes a new one.
   * @param {AbortSignal} signal
   * @param {(refusal: Refusal) => void} onGone
   */
  async #renew(signal, onGone) {
    try {
      const snapshot = !signal.aborted && (await connection.ask(watch(this.code)));
      if (snapshot && !signal.aborted) this.#takeSnapshot(snapshot);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.isPassing) setTimeout(() => this.#renew(signal, onGone), RETRY_MS);
      else if (!signal.aborted) onGone(error);
    }
  }
}
