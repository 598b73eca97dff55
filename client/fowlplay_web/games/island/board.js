/** The board that islands and parties share: land, water, the bridge, the cats and the animals. */

import { animate, once, redraw, svg } from "../../lib/dom.js";
import { joined } from "../../lib/narration.js";
import { cat, face } from "./art.js";
import { after, same } from "./routes.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { AnimalState, GameEvent, IslandState, PartyState } from "../../messages.js" */
/** @import { Square } from "./routes.js" */

const CELL = 40;
const SEA = 27;
const LETTERS = new Intl.Segmenter();
const STEP_MS = 280; // as in island.css

export const FATE_MARKS = { eaten: "✕", escaped: "✓", drowned: "≈", starved: "…" };

/** Where each of up to three animals stands on one square. A larger crowd shows one, and a count. */
const HUDDLES = [
  [[0, 0]],
  [
    [-8, 6],
    [9, -7],
  ],
  [
    [0, 9],
    [-10, -8],
    [10, -8],
  ],
];

/** @type {Record<string, Keyframe[]>} */
const FATE_FRAMES = {
  eaten: [{ scale: 1.8 }, { scale: 0, rotate: "1turn", offset: 0.7 }, { rotate: "1turn" }],
  escaped: [0, -22, 0, -12, 0].map((y) => ({ translate: `0 ${y}px` })),
  drowned: [{ scale: 1.5 }, { scale: 0.3, translate: "0 14px", rotate: "50deg" }, {}],
  starved: [0, -20, 20, -20, 0].map((degrees) => ({ rotate: `${degrees}deg` })),
};

const SHIVER = [0, -1, 1, -1, 1, -1, 1, 0].map((way) => ({
  translate: `${way * 5}px 0`,
  scale: way ? 1.4 : 1,
}));

/** @type {(square: Square) => [number, number]} its middle, as x and y */
const centre = ([row, col]) => [(col + 0.5) * CELL, (row + 0.5) * CELL];

/**
 * Returns a drawing placed on a square.
 * @param {Square} square
 * @param {Child[]} parts
 */
export function onSquare(square, ...parts) {
  return svg("g", { transform: `translate(${centre(square)})` }, parts);
}

/**
 * Returns a square's outline or tint, as its class decides.
 * @param {Square} square
 * @param {string} kind
 * @param {Child} [mark]
 */
export function tile(square, kind, mark) {
  const box = svg("rect", { class: kind, x: -18, y: -18, width: 36, height: 36, rx: 7 });
  return onSquare(square, box, mark);
}

/**
 * Returns a line with an arrowhead through the squares.
 * @param {Square[]} squares
 * @param {boolean} [isFaint]
 */
export function routeLine(squares, isFaint = false) {
  if (squares.length < 2) return null;
  const [[x, y], [endX, endY]] = squares.slice(-2).map(centre);
  const [dx, dy] = [Math.sign(endX - x) * 7, Math.sign(endY - y) * 7];
  const head = `m${-dx - dy},${-dy - dx}l${dx + dy},${dy + dx}l${dy - dx},${dx - dy}`;
  const d = `M${squares.map(centre).join("L")}${head}`;
  const kinds = isFaint ? ["route faint"] : ["route edge", "route"];
  return svg(
    "g",
    {},
    kinds.map((kind) => svg("path", { class: kind, d })),
  );
}

/** @typedef {Pick<IslandState | PartyState, "game" | "size" | "bridge" | "cats" | "animals" | "round"> & {shivers?: Square[]}} Scene */

/**
 * @typedef {object} BoardOptions
 * @property {GameEvent[]} [events] what to animate
 * @property {Child} [marks] what is drawn on the ground, such as routes
 * @property {(animal: AnimalState) => boolean} [isOwn] which animals stand out
 * @property {string} [tag] what is written above those
 * @property {(square: Square, isDrag: boolean) => void} [onPoint] is called for each square that
 *   is pressed or dragged onto, in the water too
 * @property {boolean} [isDrawable] whether a drag draws, in place of scrolling
 */

/**
 * @param {Scene} scene
 * @param {BoardOptions} options
 */
export function board(
  scene,
  { events = [], marks, isOwn = () => false, tag = "", onPoint, isDrawable },
) {
  const { size, bridge, cats, round, animals } = scene;
  const side = size * CELL + 2 * SEA;
  const seen = cats.length ? `Cats at ${cats.join(" and ")}.` : "No cats in sight.";
  const own = animals.filter(isOwn);
  const stacked = [...animals.filter((animal) => !isOwn(animal)).reverse(), ...own];
  const play = (/** @type {SVGElement} */ cue) => animateEvents(cue, events, stacked, scene);
  return svg(
    "svg",
    {
      class: joined("island-board", isDrawable && "drawable"),
      viewBox: `${-SEA} ${-SEA} ${side} ${side}`,
      role: "img",
      "aria-label": `An island of ${size} by ${size}. Bridge at ${bridge}. ${seen}`,
      translate: "no",
      ...(onPoint && pointing(onPoint)),
      // Without this a quick swipe is a fling, and the next tap only stops that.
      ontouchmove: (/** @type {TouchEvent} */ event) => isDrawable && event.preventDefault(),
    },
    once(size, () => svg("g", {}, ground(size, bridge))),
    svg("g", {}, marks),
    svg(
      "g",
      { class: "cats" },
      cats.map((square) => onSquare(square, cat())),
    ),
    // Each round has its own animals, or the last round's would slide to their new starts.
    once(`round ${round}`, () => herd(scene, stacked, own, tag), JSON.stringify([animals, own])),
    events.length > 0 && svg("g", { key: events, onnew: play }),
  );
}

/** @type {Square | undefined} where the pointer is, for as long as it is pressed on a board */
let pressed;

/**
 * Returns the listeners that turn a pointer's moves into squares.
 * @param {NonNullable<BoardOptions["onPoint"]>} onPoint
 */
function pointing(onPoint) {
  /** @param {PointerEvent & {currentTarget: SVGSVGElement}} event */
  function point({ type, isPrimary, buttons, clientX, clientY, pointerId, currentTarget }) {
    if (!isPrimary || buttons !== 1) return;
    const toBoard = currentTarget.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
    /** @type {Square} */
    const square = [Math.floor(y / CELL), Math.floor(x / CELL)];
    const isDrag = type === "pointermove";
    if (isDrag && pressed && same(square, pressed)) return;
    pressed = square;
    currentTarget.setPointerCapture(pointerId);
    onPoint(square, isDrag);
  }
  return { onpointerdown: point, onpointermove: pressed && point };
}

// This is not the board's own listener, since a board may stop listening while it is pressed.
addEventListener("lostpointercapture", () => {
  pressed = undefined;
  redraw();
});

/**
 * Returns the animals, which huddle where they share a square.
 * @param {Scene} scene
 * @param {AnimalState[]} stacked the order in which they are drawn
 * @param {AnimalState[]} own
 * @param {string} tag
 */
function herd({ game, size, animals }, stacked, own, tag) {
  /** @type {(animal: AnimalState) => number} */
  const rank = (animal) => (own.includes(animal) ? 0 : 2) + (animal.fate ? 1 : 0);
  /** @type {Record<string, AnimalState[]>} */
  const crowds = {};
  for (const animal of [...animals].sort((a, b) => rank(a) - rank(b)))
    crowds[String(spot(animal))] = [...(crowds[String(spot(animal))] ?? []), animal];

  const tokens = stacked.map((animal) => {
    const { name, fate, seat, player } = animal;
    const [crowd, isOwn] = [crowds[String(spot(animal))], own.includes(animal)];
    const huddle = HUDDLES[crowd.length - 1] ?? HUDDLES[0];
    const offset = huddle[crowd.indexOf(animal)];
    const bulk = fate && fate !== "starved" ? 0.62 : 0.95;
    const place = centre(spot(animal)).map((at, axis) => `${at + (offset?.[axis] ?? 0) * bulk}px`);
    return svg(
      "g",
      {
        key: name,
        class: joined(
          "animal",
          fate,
          isOwn && "own",
          crowd.length > 1 && "crowded",
          !offset && "covered",
        ),
        style: `transform: translate(${place}) scale(${bulk * (huddle.length > 1 ? 0.72 : 1)})`,
      },
      isOwn && svg("circle", { class: "halo", r: 23 }),
      svg(
        "g",
        { class: "body" },
        face(name.slice(player?.length), game === "party" ? (seat ?? 0) : animals.indexOf(animal)),
      ),
      once("name", () => svg("text", { class: "name", y: 23 }, shortened(player ?? name))),
      fate && svg("g", { transform: "translate(-16 -11)" }, badge(FATE_MARKS[fate])),
      isOwn && svg("text", { class: "tag", y: -27 }, tag),
    );
  });
  const counts = Object.values(crowds).map((crowd) => {
    const [x, y] = centre(spot(crowd[0]));
    const transform = `translate(${Math.min(x + 14, size * CELL + SEA / 2)} ${y - 12})`;
    return (
      crowd.length > HUDDLES.length && svg("g", { class: "count", transform }, badge(crowd.length))
    );
  });
  return svg("g", {}, tokens, counts);
}

/** @type {(name: string) => string} */
const shortened = (name) =>
  Array.from(LETTERS.segment(name), ({ segment }) => segment)
    .slice(0, 10)
    .join("");

/**
 * @param {SVGElement} cue any element of the board
 * @param {GameEvent[]} events
 * @param {AnimalState[]} stacked
 * @param {Scene} scene
 */
function animateEvents(cue, events, stacked, { cats, shivers = [] }) {
  const all = (/** @type {string} */ selector) =>
    cue.ownerSVGElement?.querySelectorAll(selector) ?? [];
  const [bodies, pouncers] = [all(".body"), all(".cats .outlined")];
  for (const event of events) {
    const at = stacked.findIndex(({ name }) => "name" in event && name === event.name);
    const body = bodies[at];
    if (!body) continue;
    if (event.kind === "animal_added") animate(body, [{ scale: 0 }, {}], { duration: STEP_MS });
    if (event.kind === "stepped")
      animate(body, [{}, { translate: "0 -7px" }, {}], { duration: STEP_MS });
    if (event.kind === "stepped" && shivers.some((square) => same(square, spot(stacked[at]))))
      animate(body, SHIVER, { delay: STEP_MS / 2, duration: 550 });
    if (event.kind !== "fate") continue;
    const timing = { delay: STEP_MS / 2, duration: 700, easing: "ease-in-out" };
    animate(body, FATE_FRAMES[event.fate], timing);
    const pouncer =
      pouncers[cats.findIndex((square) => same(square, [stacked[at].row, stacked[at].col]))];
    if (pouncer) animate(pouncer, [{}, { scale: 1.7 }, {}], timing);
  }
}

/**
 * Returns where an animal is drawn: in the water, along the bridge, beside its cat, or on its square.
 * @param {AnimalState} animal
 * @returns {Square}
 */
function spot({ row, col, fate, walked }) {
  if (fate === "drowned") return after([row, col], walked.slice(-1), 0.85);
  if (fate === "escaped") return [row, col + 0.7];
  return fate === "eaten" ? [row + 0.35, col + 0.35] : [row, col];
}

/** @param {string | number} text */
function badge(text) {
  return svg("g", { class: "badge" }, svg("circle", { r: 10 }), svg("text", {}, text));
}

/**
 * Returns the waves, the land, the numbers of the rows and columns, and the bridge.
 * @param {number} size
 * @param {Square} bridge
 */
function ground(size, bridge) {
  const side = size * CELL;
  const lines = [...Array(size).keys()];
  const darker = lines.flatMap((row) =>
    lines.map((col) => ((row + col) % 2 ? `M${col * CELL} ${row * CELL}h40v40h-40z` : "")),
  );
  const wave = "q3 4 6 0 3 4 6 0";
  const waves = lines.map(
    (at) => `M${at * CELL + 14} ${side + 16}${wave}M${side + 11} ${at * CELL + 18}${wave}`,
  );
  const numbers = lines.flatMap((at) => [
    svg("text", { x: (at + 0.5) * CELL, y: -16 }, at),
    svg("text", { x: -16, y: (at + 0.5) * CELL }, at),
  ]);
  return [
    svg("path", { class: "waves", d: waves.join("") }),
    svg("rect", { class: "beach", x: -5, y: -5, width: side + 10, height: side + 10, rx: 10 }),
    svg("rect", { class: "grass", width: side, height: side, rx: 5 }),
    svg("path", { class: "grass darker", d: darker.join("") }),
    svg("g", { class: "numbers" }, numbers),
    onSquare(
      bridge,
      svg("path", { class: "outlined planks", d: `M-17-15${"h10v30h-10zm10 0".repeat(24)}` }),
      svg("path", { class: "outlined rails", d: "M-19-19h240v5h-240zM-19 14h240v5h-240z" }),
    ),
  ];
}
