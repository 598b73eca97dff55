/** A player's unfinished choice of a route or of two cats. The server checks it when it is sent. */

import { svg } from "../../lib/dom.js";
import { cat } from "../island/art.js";
import { onSquare, tile } from "../island/board.js";
import { Route, refusal } from "../island/route.js";
import { after, isLand, same, toggleCat, walkedTrail } from "../island/routes.js";

/** @import { PartyState, PlaceCats, PlanRoute } from "../../messages.js" */
/** @import { Square } from "../island/routes.js" */

class RoutePlan extends Route {
  /** @returns {PlanRoute | null} */
  get choice() {
    const round = this.state.round ?? 0;
    return this.arrives ? { kind: "plan_route", round, moves: this.moves } : null;
  }

  get task() {
    const { steps, escape_points } = /** @type {PartyState} */ (this.state);
    const left = steps - this.moves.length;
    return this.moves
      ? `At ${this.end}, with ${left} of ${steps} moves left.`
      : `Draw your way from ${this.start} to the bridge, for ${escape_points} points.`;
  }
}

export class CatsPlan {
  lacking = "Hide both cats first.";
  #cursor;
  #hasSteered = false;

  /**
   * @param {PartyState} state
   * @param {Square[]} cats
   */
  constructor(state, cats) {
    this.state = state;
    this.cats = cats;
    this.#cursor = after(state.bridge, "LL");
  }

  /** @returns {PlaceCats | null} */
  get choice() {
    const [first, second] = this.cats;
    return second
      ? { kind: "place_cats", round: this.state.round ?? 0, cats: [first, second] }
      : null;
  }

  get task() {
    const task = this.cats.length
      ? `One cat is at ${this.cats[0]}. Hide the other.`
      : `Hide two cats where they will run. A meal pays ${this.state.meal_points}.`;
    return this.#hasSteered ? `${task} Space hides one at ${this.#cursor}.` : task;
  }

  /** @param {string} move */
  steer(move) {
    const to = after(this.#cursor, move);
    if (isLand(to, this.state.size)) this.#cursor = to;
    this.#hasSteered = true;
  }

  /** @param {Square} square */
  pick(square = this.#cursor) {
    const { size, safe, animals } = this.state;
    if (!isLand(square, size)) return;
    if (safe.some((each) => same(each, square))) {
      const isStart = animals.some(({ row, col }) => same([row, col], square));
      throw refusal(
        `A cat cannot hide ${isStart ? "where an animal starts" : "on the bridge or next to it"}.`,
      );
    }
    this.cats = toggleCat(this.cats, square);
  }

  undo() {
    this.cats = this.cats.slice(0, -1);
  }

  /** Gives a lone cat a partner near the bridge. */
  finish() {
    const near = ["LL", "LU"].map((way) => after(this.state.bridge, way));
    if (this.cats.length === 1) this.pick(near.find((square) => !same(square, this.cats[0])));
  }

  marks() {
    const cats = this.cats.map((square) => onSquare(square, svg("g", { class: "hiding" }, cat())));
    return [this.#hasSteered && tile(this.#cursor, "cursor"), ...cats];
  }
}

/**
 * Returns a seat's plan for this round: empty, or what has been chosen.
 * @param {PartyState} state
 * @param {number | null} seat
 * @param {Record<string, any> | null} chosen
 */
export function planFor(state, seat, chosen) {
  if (seat === null) return undefined;
  if (seat === state.keeper) return new CatsPlan(state, chosen?.cats ?? []);
  const animal = state.animals.find((each) => each.seat === seat);
  return animal && new RoutePlan(state, walkedTrail(animal)[0], chosen?.moves.toUpperCase() ?? "");
}
