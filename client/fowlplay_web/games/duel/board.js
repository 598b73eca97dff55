/** The yard. It always shows the latest state at once, and animations only decorate it. */

import { animate, fill, set, svg } from "../../lib/dom.js";
import { drawChicken } from "./art.js";

/** @import { ChickenState, DuelState, GameEvent } from "../../messages.js" */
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
  const joined = [squareOf(chicken), ...chicken.fuse];
  const links = joined.flatMap(([row, col]) => [
    includes(joined, [row, col + 1]) ? `M${centre([row, col])}h${CELL}` : "",
    includes(joined, [row + 1, col]) ? `M${centre([row, col])}v${CELL}` : "",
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

export class Board {
  #ground = svg("g", { class: "ground" });
  #birds = [svg("g"), svg("g")];
  #effects = svg("g");
  element = svg("svg", { class: "yard", role: "img", "aria-label": "The yard" });
  #size = 0;
  #ply = -1;
  /** @type {GameEvent[][]} those of the last two turns, whose traces stay on the ground */
  #recent = [];

  /**
   * @param {DuelState} state
   * @param {number | null} viewer
   * @param {GameEvent[]} events
   */
  show(state, viewer, events = []) {
    if (state.size !== this.#size) {
      const side = state.size * CELL + 2 * FENCE;
      set(this.element, { viewBox: `${-FENCE} ${-FENCE} ${side} ${side}` });
      fill(this.element, drawYard(state.size), this.#ground, this.#birds, this.#effects);
    }
    const isNextTurn = state.ply === this.#ply + 1;
    if (state.ply !== this.#ply) this.#recent = [isNextTurn ? (this.#recent[1] ?? []) : [], events];
    [this.#size, this.#ply] = [state.size, state.ply];
    this.#drawGround(state, viewer);
    for (const seat of [0, 1]) this.#drawBird(state, seat, viewer);
    if (!isNextTurn || document.hidden) return;
    for (const event of events) this.#animate(event, state, viewer);
  }

  /**
   * @param {DuelState} state
   * @param {number | null} viewer
   */
  #drawGround({ chickens, eggs, phase }, viewer) {
    const seated = chickens.flatMap((one, seat) =>
      one ? [{ one, seat, side: sideOf(seat, viewer) }] : [],
    );
    const ashes = this.#recent
      .flat()
      .flatMap((event) => (event.kind === "burned" ? event.squares : []));
    const owners = (/** @type {Square} */ egg) =>
      seated.filter(({ one }) => includes(one.fuse, egg)).map(({ seat }) => seat);
    fill(
      this.#ground,
      ashes.map((square) => at(square, "ash", path("M-18 10h1M4-12h1M16 14h1"))),
      phase === "playing" &&
        seated.flatMap(({ one, seat, side }) => drawAim(one, chickens[1 - seat], side)),
      seated.map(({ one, side }) => one.fuse.length > 0 && drawCord(one, side)),
      eggs.map((egg) => drawEgg(egg, owners(egg), viewer)),
    );
  }

  /**
   * @param {DuelState} state
   * @param {number} seat
   * @param {number | null} viewer
   */
  #drawBird(state, seat, viewer) {
    const [chicken, bird] = [state.chickens[seat], this.#birds[seat]];
    if (!chicken) return void fill(bird);
    const { breed, facing, hp } = chicken;
    set(bird, { class: `bird ${sideOf(seat, viewer)}` }).style.transform = translate(
      squareOf(chicken),
    );
    const pointer = "M0-49a49 49 0 0 0 0 98q30 0 44-23l4 4 32-30-32-30-4 4Q30-49 0-49z";
    fill(
      bird,
      svg("path", { class: "base", d: pointer, transform: `rotate(${ANGLES[facing]})` }),
      svg("g", { transform: "translate(-52 -56) scale(1.04)" }, drawChicken(breed, facing, !hp)),
      svg("circle", { cx: -38, cy: 36, r: 21 }),
      svg("text", { x: -38, y: 36 }, seat + 1),
    );
  }

  /**
   * @param {GameEvent} event
   * @param {DuelState} state
   * @param {number | null} viewer
   */
  #animate(event, state, viewer) {
    const chicken = "seat" in event && state.chickens[event.seat];
    if (!chicken) return;
    const [bird, here] = [this.#birds[event.seat], squareOf(chicken)];
    if (event.kind === "moved" || event.kind === "pushed") {
      const frames = [event.start, event.end].map((square) => ({ transform: translate(square) }));
      animate(bird, frames, { duration: 200, easing: "ease-out" });
    } else if (event.kind === "fired") {
      for (const square of event.squares) this.#shoot(here, square);
    } else if (event.kind === "burned") {
      event.squares.forEach((square, n) => {
        const delay = SHOT_MS + (BURN_MS * n) / event.squares.length;
        const egg = drawEgg(square, [event.seat], viewer);
        this.#play(egg, [{ opacity: 1 }, { opacity: 0 }], { delay, duration: 120 });
        this.#flare(square, path(FLAME, "flame"), delay);
      });
    } else if (event.kind === "hit") {
      const shake = [0, -12, 12, -8, 0].map((x) => ({ translate: `${x}px` }));
      animate(bird, shake, { delay: SHOT_MS, duration: 300 });
      this.#flare(here, path(BURST, "flame"), SHOT_MS);
      this.#float(here, event.damage ? `−${event.damage}` : "0");
    } else if (event.kind === "idled" && event.damage) {
      this.#float(here, `−${event.damage}`);
    } else if (event.kind === "healed") {
      this.#float(here, `+${event.amount}`);
    }
  }

  /**
   * @param {Square} from
   * @param {Square} to
   */
  #shoot(from, to) {
    const frames = [from, to].map((square) => ({ transform: translate(square) }));
    this.#play(svg("circle", { class: "flame", r: 14 }), frames, { duration: SHOT_MS });
    this.#flare(to, svg("circle", { class: "puff", r: 24 }), SHOT_MS);
  }

  /**
   * Swells a shape on a square, and fades it.
   * @param {Square} square
   * @param {SVGElement} shape
   * @param {number} delay
   */
  #flare(square, shape, delay) {
    const frame = (/** @type {number} */ scale, opacity = 1) => ({
      transform: `${translate(square)} scale(${scale})`,
      opacity,
    });
    this.#play(shape, [frame(0), frame(1.1), frame(1), frame(0.7, 0)], { delay, duration: 420 });
  }

  /**
   * Shows a change of hit points over a square.
   * @param {Square} square
   * @param {string} text
   */
  #float([row, col], text) {
    const frames = [0, 1, 1, 0].map((opacity, n) => ({
      transform: translate([Math.max(row, 1) - 0.3 * n, col]),
      opacity,
    }));
    this.#play(svg("text", { class: "change" }, text), frames, { delay: SHOT_MS, duration: 900 });
  }

  /**
   * Shows a shape for as long as its animation lasts.
   * @param {SVGElement} shape
   * @param {Keyframe[]} frames
   * @param {KeyframeAnimationOptions} options
   */
  #play(shape, frames, options) {
    this.#effects.append(shape);
    animate(shape, frames, { ...options, fill: "both" }).onfinish = () => shape.remove();
  }
}
