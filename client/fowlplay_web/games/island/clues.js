/** What is drawn on the public island's ground: grass, footprints, shivers, flags and a route. */

import { svg } from "../../lib/dom.js";
import { onSquare, tile } from "./board.js";
import { isLand, same, walkedTrail } from "./routes.js";

/** @import { IslandState } from "../../messages.js" */
/** @import { Route } from "./route.js" */
/** @import { Square } from "./routes.js" */

const PAW = "M-5 5a5 4.5 0 1 1 10 0q-5 3-10 0zM-7-3v-1M-2.5-6.5v-1M2.5-6.5v-1M7-3v-1";
const TUFTS = "M-14-2l-3-9m6 9v-13m3 13l3-9M8 15l-3-9m6 9v-13m3 13l3-9";
const FLAG = "M-8 14v-28l20 8-20 8";
const FOUR_WAYS = "M-6-20l6-8 6 8zM-6 20l6 8 6-8zM-20-6l-8 6 8 6zM20-6l8 6-8 6z";

/**
 * A square has one footprint however many have crossed it, so that a crowd leaves it readable.
 * @param {IslandState} state
 * @param {Route} [route]
 */
export function clues({ animals, size, bridge, grass, cats, shivers, starts }, route) {
  const marked = [bridge, ...cats, ...shivers, ...starts];
  const walked = animals.flatMap((animal) => (animal.walked ? walkedTrail(animal) : []));
  const paws = [...new Map(walked.map((square) => [String(square), square])).values()]
    .filter((square) => isLand(square, size) && !marked.some((each) => same(each, square)))
    .map((square) => onSquare(square, svg("path", { class: "paw", d: PAW })));
  const tufts = grass.map((square) =>
    tile(square, "long-grass", svg("path", { class: "tufts", d: TUFTS })),
  );
  const flags = starts.map((square) =>
    tile(
      square,
      route && same(route.start, square) ? "start chosen" : "start",
      svg("path", { class: "outlined flag", d: FLAG }),
    ),
  );
  const warnings = shivers.map((square) =>
    tile(square, "shiver", svg("path", { class: "shiver", d: FOUR_WAYS })),
  );
  const signs = shivers.map((square) => onSquare(square, svg("text", { class: "alarm" }, "!")));
  return [paws, tufts, flags, warnings, route?.marks(), signs].map((layer) => svg("g", {}, layer));
}
