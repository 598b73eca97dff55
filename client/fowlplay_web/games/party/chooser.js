/** Lets a player make and send the round's choice, by the board, the buttons or the keys. */

import { announce, h, onKeys, toast } from "../../lib/dom.js";
import { steeringButtons, steeringKeys } from "../island/routes.js";
import { CatsPlan, planFor } from "./plan.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { PartyState } from "../../messages.js" */
/** @import { Board } from "../island/board.js" */
/** @typedef {NonNullable<ReturnType<typeof planFor>>} Plan */

export class Chooser {
  #room;
  #redraw;
  #hide;
  /** @type {Plan | undefined} */
  #draft;
  #lockIn = h("button", { class: "primary", onclick: () => this.send() }, "Lock in");

  /**
   * @param {Room<PartyState>} room
   * @param {Board} board
   * @param {() => void} redraw
   * @param {AbortSignal} signal
   */
  constructor(room, board, redraw, signal) {
    this.#room = room;
    this.#redraw = redraw;
    const steer = (/** @type {string} */ move) => this.#change((plan) => plan.steer(move));
    const undo = () => this.#change((plan) => plan.undo());
    const pick = () => this.#change((plan) => plan.pick());
    this.#hide = h("button", { onclick: pick }, "Hide a cat");
    this.element = h(
      "div",
      { class: "rows" },
      h("div", { class: "line" }, steeringButtons(steer, undo)),
      h("div", { class: "line" }, this.#hide, this.#lockIn),
    );
    onKeys({ ...steeringKeys(steer, undo), " ": pick, enter: () => this.send() }, signal);
    board.onPoint((square, isDrag) => {
      if (!(isDrag && this.draft instanceof CatsPlan)) this.#change((plan) => plan.pick(square));
    });
  }

  /** What the player has sent in this round, before a reload too. */
  get chosen() {
    const { mine, state, seat } = this.#room;
    return mine?.round === state.round ? planFor(state, seat, mine) : undefined;
  }

  /** The player's plan, for as long as they have to choose. */
  get draft() {
    const { state, seat } = this.#room;
    const isAwaited = state.scores.some((score) => score.seat === seat && !score.ready);
    if (!isAwaited || state.ms_left === null || this.chosen) return undefined;
    if (this.#draft?.state.round !== state.round) this.#draft = planFor(state, seat, null);
    return this.#draft;
  }

  /** Brings the buttons up to date. */
  draw() {
    const { draft } = this;
    this.element.hidden = !draft;
    this.#hide.hidden = !(draft instanceof CatsPlan);
    this.#lockIn.ariaDisabled = String(!draft?.choice);
  }

  async send() {
    const { draft } = this;
    if (!draft) return;
    if (!draft.choice) return toast(draft.lacking);
    this.#room.mine = draft.choice;
    this.#redraw();
    try {
      await this.#room.act(draft.choice);
    } catch (error) {
      this.#room.mine = null;
      this.#redraw();
      throw error;
    }
  }

  /** @param {(plan: Plan) => void} change */
  #change(change) {
    const { draft } = this;
    if (!draft) return;
    try {
      change(draft);
      announce(draft.choice ? "Ready to lock in." : draft.task);
    } finally {
      this.#redraw();
    }
  }
}
