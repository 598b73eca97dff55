/** Lets a player make and send the round's choice, by the board, the buttons or the keys. */

import { announce, attempt, h, onKeys, toast } from "../../lib/dom.js";
import { everyMoment, secondsLeft } from "../../lib/timers.js";
import { steeringButtons, steeringKeys } from "../island/routes.js";
import { CatsPlan, planFor } from "./plan.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { PartyState } from "../../messages.js" */
/** @import { Square } from "../island/routes.js" */
/** @typedef {NonNullable<ReturnType<typeof planFor>>} Plan */

export class Chooser {
  #room;
  /** @type {Plan | undefined} */
  #draft;
  #steer = (/** @type {string} */ move) => this.#change((plan) => plan.steer(move));
  #undo = () => this.#change((plan) => plan.undo());
  #pick = () => this.#change((plan) => plan.pick());
  /** @type {(square: Square, isDrag: boolean) => void} */
  point = (square, isDrag) => {
    if (!(isDrag && this.draft instanceof CatsPlan)) this.#change((plan) => plan.pick(square));
  };

  /**
   * @param {Room<PartyState>} room
   * @param {AbortSignal} signal
   */
  constructor(room, signal) {
    this.#room = room;
    const keys = steeringKeys(this.#steer, this.#undo);
    onKeys({ ...keys, " ": this.#pick, enter: () => this.#send() }, signal);
    // A choice that has been begun is finished and sent in the last second, so that it is not lost.
    // That is done sooner in the background, where timers fire only once a second.
    everyMoment(() => {
      const seconds = secondsLeft(room, room.state.ms_left ?? 0);
      if (seconds > (document.hidden ? 3 : 1) || room.isPaused) return;
      this.draft?.finish();
      if (this.draft?.choice) attempt(() => this.#send());
    }, signal);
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

  buttons() {
    const { draft } = this;
    if (!draft) return null;
    const locking = {
      class: "primary",
      "aria-disabled": String(!draft.choice),
      onclick: () => this.#send(),
    };
    const hide = draft instanceof CatsPlan && h("button", { onclick: this.#pick }, "Hide a cat");
    return h(
      "div",
      { class: "rows" },
      h("div", { class: "line" }, steeringButtons(this.#steer, this.#undo)),
      h("div", { class: "line" }, hide, h("button", locking, "Lock in")),
    );
  }

  async #send() {
    const { draft } = this;
    if (!draft) return;
    if (!draft.choice) return toast(draft.lacking);
    this.#room.mine = draft.choice;
    try {
      await this.#room.act(draft.choice);
    } catch (error) {
      this.#room.mine = null;
      throw error;
    }
  }

  /** @param {(plan: Plan) => void} change */
  #change(change) {
    const { draft } = this;
    if (!draft) return;
    change(draft);
    announce(draft.choice ? "Ready to lock in." : draft.task);
  }
}
