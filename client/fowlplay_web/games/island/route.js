/** A route as it is drawn, in a party or on the public island. The server checks it when sent. */

import { Refusal } from "../../lib/connection.js";
import { routeLine } from "./board.js";
import { after, distance, isLand, same, towards, trail } from "./routes.js";

/** @import { IslandState, PartyState } from "../../messages.js" */
/** @import { Square } from "./routes.js" */

/** @param {string} message */
export const refusal = (message) => new Refusal({ code: "illegal_action", message });

/** A route that can still reach the bridge. A change that would prevent that is refused. */
export class Route {
  lacking = "Reach the bridge first.";

  /**
   * @param {IslandState | PartyState} state
   * @param {Square} start
   * @param {string} moves
   */
  constructor(state, start, moves) {
    this.state = state;
    this.start = start;
    this.moves = moves;
  }

  get end() {
    return after(this.start, this.moves);
  }

  get arrives() {
    return same(this.end, this.state.bridge);
  }

  /**
   * Adds a move. One onto the route itself cuts the route back to that square.
   * @param {string} move
   */
  steer(move) {
    const { size, bridge, steps } = this.state;
    const to = after(this.end, move);
    if (this.#cutBackTo(to) || this.arrives) return;
    if (!isLand(to, size)) throw refusal("That way is the sea.");
    if (this.moves.length + 1 + distance(to, bridge) > steps)
      throw refusal(`That way the bridge is too far: you have ${steps} moves.`);
    this.moves += move;
  }

  /**
   * Walks on to a square, or back to one on the route.
   * @param {Square} [square]
   */
  pick(square) {
    if (!square || this.#cutBackTo(square)) return;
    while (!(same(this.end, square) || this.arrives)) this.steer(towards(this.end, square));
  }

  undo() {
    this.moves = this.moves.slice(0, -1);
  }

  /** Takes a route that has been begun straight on to the bridge. */
  finish() {
    if (this.moves) this.pick(this.state.bridge);
  }

  marks() {
    return [routeLine(trail(this.start, this.moves))];
  }

  /** @param {Square} square */
  #cutBackTo(square) {
    const index = trail(this.start, this.moves).findIndex((each) => same(each, square));
    if (index >= 0) this.moves = this.moves.slice(0, index);
    return index >= 0;
  }
}
