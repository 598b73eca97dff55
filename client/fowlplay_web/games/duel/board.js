/** The yard. It always shows the latest state at once, and animations only decorate it. */

import { animate, once, svg } from "../../lib/dom.js";
import { joined, names } from "../../lib/narration.js";
import { drawChicken } from "./art.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { Burned, ChickenState, DuelState, Fired, GameEvent, Moved, Pushed } from "../../messages.js" */
/** @typedef {[number, number]} Square */

export const ANGLES = { right: 0, down: 90, left: 180, up: 270 };
const CELL = 100;
const FENCE = 32;
const EGG = "M0-38c19 0 30 28 30 44 0 19-13 30-30 30S-30 25-30 6c0-16 11-44 30-44z";
const FLAME = "M0-48c6 22 34 30 34 58a34 32 0 0 1-68 0c0-14 8-22 14-30l8 12c8-10 12-24 12-40z";
const BURST =
  "M0-58l13 26 28-9-9 28 26 13-26 13 9 28-28-9L0 58l-13-26-28 9 9-28L-58 0l26-13-9-28 28 9z";
const SIGHTS =
  "M-8-44v-14H8v14A45 45 0 0 1 44-8h14V8H44A45 45 0 0 1 8 44v14H-8V44A45 45 0 0 1-44 8h-14V-8h14A45 45 0 0 1-8-44z";
const POINTER = "M0-49a49 49 0 0 0 0 98q30 0 44-23l4 4 32-30-32-30-4 4Q30-49 0-49z";
const [PLUS, CROSS] = ["M-16 0h32M0-16v32", "M-12-12l24 24m0-24l-24 24"];
const SHOT_MS = 180;
const BURN_MS = 450;

/**
 * Returns the class that colours a seat's things. A player keeps their colour in either seat.
 * @param {number} seat
 * @param {number | null} viewer
 */
export function sideOf(seat, viewer) {
  return `side-${viewer === 0 ? 1 - seat : seat}`;
}

/**
 * @param {ChickenState} chicken
 * @returns {Square}
 */
const squareOf = ({ row, col }) => [row, col];

/**
 * @param {Square[]} squares
 * @param {Square} square
 */
export const includes = (squares, [row, col]) => squares.some(([r, c]) => r === row && c === col);

/** @param {Square} square */
const centre = ([row, col]) => [(col + 0.5) * CELL, (row + 0.5) * CELL];

/** @param {Square} square */
const translate = (square) => `translate(${centre(square).join("px,")}px)`;

/**
 * Returns a group whose origin is the middle of a square.
 * @param {Square} square
 * @param {string} className
 * @param {(SVGElement | false)[]} children
 */
function at(square, className, ...children) {
  return svg("g", { class: className, transform: `translate(${centre(square)})` }, children);
}

/**
 * @param {string} d
 * @param {string} [className]
 */
const path = (d, className) => svg("path", { d, class: className });

/**
 * Returns an egg. One in a fuse has its chicken's number, and one in both fuses has an ampersand.
 * @param {Square} square
 * @param {number[]} seats
 * @param {number | null} viewer
 */
function drawEgg(square, seats, viewer) {
  const [side, label] =
    seats.length > 1 ? ["shared", "&"] : [sideOf(seats[0], viewer), seats[0] + 1];
  if (!seats.length) return at(square, "egg", path(EGG));
  return at(square, `egg ${side}`, path(EGG), svg("text", { y: 4 }, label));
}

/**
 * Returns the cord that joins a fuse's eggs to each other and to their chicken.
 * @param {ChickenState} chicken
 * @param {string} side
 */
function drawCord(chicken, side) {
  const squares = [squareOf(chicken), ...chicken.fuse];
  const links = squares.flatMap(([row, col]) => [
    includes(squares, [row, col + 1]) ? `M${centre([row, col])}h${CELL}` : "",
    includes(squares, [row + 1, col]) ? `M${centre([row, col])}v${CELL}` : "",
  ]);
  return svg("g", { class: `cord ${side}` }, path(links.join("")), path(links.join("")));
}

/**
 * Returns the squares that a chicken aims at, marked where it would hit. Each side has its own shapes.
 * @param {ChickenState} chicken
 * @param {ChickenState | null} rival
 * @param {string} side
 */
function drawAim(chicken, rival, side) {
  const targets = chicken.on_target && rival ? [squareOf(rival), ...rival.fuse] : [];
  const [mark, target] = side === "side-1" ? [PLUS, SIGHTS] : [CROSS, BURST];
  return chicken.aim.map((square) =>
    at(
      square,
      `aim ${side}`,
      svg("rect", { x: -46, y: -46, width: 92, height: 92, rx: 16 }),
      includes(targets, square) ? path(target, "target") : path(mark, "mark"),
    ),
  );
}

/**
 * Whether an event says that a hit came by a splash, or along a fuse.
 * @param {GameEvent} event
 */
export const isExplanation = (event) =>
  Boolean(event.kind === "fired" ? event.splash : event.kind === "burned" && event.path?.length);

/**
 * Returns the way by which a turn's hit came, if it was not direct: the shot, its splash, and the
 * eggs that burned up to the chicken. In a puzzle, a move leaves its way too.
 * @param {Room<DuelState>["recent"][0]} update
 * @param {number | null} viewer
 */
function drawTrace({ state, events }, viewer) {
  const [fired, burned, pushed, moved] = /** @type {[Fired?, Burned?, Pushed?, Moved?]} */ (
    ["fired", "burned", "pushed", "moved"].map((kind) => events.find((one) => one.kind === kind))
  );
  /** @type {(squares: Square[], className: string) => SVGElement} */
  const line = (squares, className) => path(`M${squares.map(centre).join("L")}`, className);
  if (state.puzzle && moved?.seat === state.computer)
    return svg(
      "g",
      { class: `trace ${sideOf(moved.seat, viewer)}` },
      line([moved.start, moved.end], "flight"),
      at(moved.start, "left", svg("circle", { r: 44 })),
    );
  const [shooter, victim] = fired?.seat ? [...state.chickens].reverse() : state.chickens;
  if (!(fired && shooter && victim && events.some(isExplanation))) return null;
  const [stoodAt, eggs] = [pushed?.start ?? squareOf(victim), burned?.path ?? []];
  const way = [...(fired.splash ? [fired.splash] : []), ...eggs, stoodAt];
  return svg(
    "g",
    { class: joined("trace", sideOf(fired.seat, viewer), burned?.joined && "joined") },
    line([squareOf(shooter), way[0]], "flight"),
    line(way, "scorch"),
    line(way, "ember"),
    eggs.map((egg) => at(egg, "burnt", path(FLAME))),
    at(way[0], fired.splash ? "struck splash" : "struck", path(BURST)),
  );
}

/** @param {number} size */
function drawYard(size) {
  const [side, lines] = [size * CELL, [...Array(size).keys()]];
  const darker = lines.flatMap((row) =>
    lines.map((col) => ((row + col) % 2 ? `M${col * CELL} ${row * CELL}h100v100h-100z` : "")),
  );
  const outer = side + 2 * FENCE - 6;
  return [
    svg("rect", {
      class: "fence",
      x: 3 - FENCE,
      y: 3 - FENCE,
      width: outer,
      height: outer,
      rx: 28,
    }),
    svg("rect", { class: "grass", width: side, height: side }),
    path(darker.join(""), "mown"),
    ...lines.flatMap((n) => [
      svg("text", { class: "number", x: (n + 0.5) * CELL, y: -14 }, n),
      svg("text", { class: "number", y: (n + 0.5) * CELL, x: -14 }, n),
    ]),
  ];
}

/**
 * Returns the updates that lead up to the state, the newest first. A jump, as in a replay, cuts
 * them off, and so does a name that has since been changed or removed.
 * @param {Room<DuelState>} room
 */
export function lately({ recent, state: now }) {
  const end = recent.findIndex(({ state }, at) => {
    const gap = at && recent[at - 1].state.ply - state.ply;
    return gap < 0 || gap > 1 || names(state).some((name) => name && !names(now).includes(name));
  });
  return end < 0 ? recent : recent.slice(0, end);
}

/**
 * Returns the board of the newest update. The last two turns leave their ashes and traces on it.
 * @param {Room<DuelState>["recent"]} updates
 * @param {number | null} viewer
 */
export function yard(updates, viewer, label = "The yard") {
  const [{ state, events }] = updates;
  const { chickens, eggs, phase, ply, size } = state;
  const seated = chickens.flatMap((one, seat) =>
    one ? [{ one, seat, side: sideOf(seat, viewer) }] : [],
  );
  const lastTwo = updates.filter((update) => update.state.ply >= ply - 1);
  const ashes = lastTwo
    .flatMap((update) => update.events)
    .flatMap((event) => (event.kind === "burned" ? event.squares : []));
  const owners = (/** @type {Square} */ egg) =>
    seated.filter(({ one }) => includes(one.fuse, egg)).map(({ seat }) => seat);
  /** @param {SVGElement} cue */
  const onnew = ({ ownerSVGElement: board }) => {
    if (board && !document.hidden)
      for (const event of events) animateEvent(board, event, state, viewer);
  };
  const side = size * CELL + 2 * FENCE;
  return svg(
    "svg",
    {
      class: "yard",
      viewBox: `${-FENCE} ${-FENCE} ${side} ${side}`,
      role: "img",
      "aria-label": label,
    },
    once(size, () => svg("g", {}, drawYard(size))),
    svg(
      "g",
      { class: "ground" },
      ashes.map((square) => at(square, "ash", path("M-18 10h1M4-12h1M16 14h1"))),
      (phase === "playing" || state.result?.reason === "refuted") &&
        seated.map(({ one, seat, side }) => drawAim(one, chickens[1 - seat], side)),
      seated.map(({ one, side }) => one.fuse.length > 0 && drawCord(one, side)),
      eggs.map((egg) => drawEgg(egg, owners(egg), viewer)),
    ),
    lastTwo.map((update) => drawTrace(update, viewer)),
    chickens.map((chicken, seat) => chicken && drawBird(chicken, seat, viewer)),
    once("effects", () => svg("g", { class: "effects" })),
    svg("g", { key: events, onnew }),
  );
}

/**
 * @param {ChickenState} chicken
 * @param {number} seat
 * @param {number | null} viewer
 */
function drawBird(chicken, seat, viewer) {
  const { breed, facing, hp } = chicken;
  return svg(
    "g",
    { class: `bird ${sideOf(seat, viewer)}`, style: `transform: ${translate(squareOf(chicken))}` },
    svg("path", { class: "base", d: POINTER, transform: `rotate(${ANGLES[facing]})` }),
    svg("g", { transform: "translate(-52 -56) scale(1.04)" }, drawChicken(breed, facing, !hp)),
    svg("circle", { cx: -38, cy: 36, r: 21 }),
    svg("text", { x: -38, y: 36 }, seat + 1),
  );
}

/**
 * @param {SVGSVGElement} board
 * @param {GameEvent} event
 * @param {DuelState} state
 * @param {number | null} viewer
 */
function animateEvent(board, event, state, viewer) {
  if (!("seat" in event) || event.kind === "animal_added") return;
  const chicken = state.chickens[event.seat];
  if (!chicken) return;
  const here = squareOf(chicken);
  const [bird] = board.querySelectorAll(`.bird.${sideOf(event.seat, viewer)}`);

  /** @type {(shape: SVGElement, frames: Keyframe[], timing: KeyframeAnimationOptions) => void} shows it while it moves */
  const play = (shape, frames, timing) => {
    board.querySelector(".effects")?.append(shape);
    animate(shape, frames, { ...timing, fill: "both" }).onfinish = () => shape.remove();
  };
  /** @type {(square: Square, shape: SVGElement, delay: number) => void} swells it, and fades it */
  const flare = (square, shape, delay) => {
    const frame = (/** @type {number} */ scale, opacity = 1) => ({
      transform: `${translate(square)} scale(${scale})`,
      opacity,
    });
    play(shape, [frame(0), frame(1.1), frame(1), frame(0.7, 0)], { delay, duration: 420 });
  };
  /** @param {string} text a change of hit points, which rises from the chicken */
  const float = (text) => {
    const frames = [0, 1, 1, 0].map((opacity, n) => ({
      transform: translate([Math.max(chicken.row, 1) - 0.3 * n, chicken.col]),
      opacity,
    }));
    play(svg("text", { class: "change" }, text), frames, { delay: SHOT_MS, duration: 900 });
  };
  /** @param {Square[]} squares */
  const along = (...squares) => squares.map((square) => ({ transform: translate(square) }));

  if (event.kind === "moved" || event.kind === "pushed") {
    animate(bird, along(event.start, event.end), { duration: 200, easing: "ease-out" });
  } else if (event.kind === "fired") {
    for (const square of event.squares) {
      play(svg("circle", { class: "flame", r: 14 }), along(here, square), { duration: SHOT_MS });
      flare(square, svg("circle", { class: "puff", r: 24 }), SHOT_MS);
    }
  } else if (event.kind === "burned") {
    event.squares.forEach((square, n) => {
      const delay = SHOT_MS + (BURN_MS * n) / event.squares.length;
      const egg = drawEgg(square, [event.seat], viewer);
      play(egg, [{ opacity: 1 }, { opacity: 0 }], { delay, duration: 120 });
      flare(square, path(FLAME, "flame"), delay);
    });
  } else if (event.kind === "hit") {
    const shake = [0, -12, 12, -8, 0].map((x) => ({ translate: `${x}px` }));
    animate(bird, shake, { delay: SHOT_MS, duration: 300 });
    flare(here, path(BURST, "flame"), SHOT_MS);
    float(event.damage ? `−${event.damage}` : "0");
  } else if (event.kind === "idled" && event.damage) {
    float(`−${event.damage}`);
  } else if (event.kind === "healed") {
    float(`+${event.amount}`);
  }
}
