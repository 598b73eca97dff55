/** The board that islands and parties share: land, water, the bridge, the cats and the animals. */

import { animate, attempt, fill, set, svg } from "../../lib/dom.js";
import { cat, face } from "./art.js";
import { after, same } from "./routes.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { AnimalState, GameEvent, IslandState, PartyState } from "../../messages.js" */
/** @import { Square } from "./routes.js" */

const CELL = 40;
const SEA = 27;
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

/** @typedef {Pick<IslandState | PartyState, "game" | "size" | "bridge" | "cats" | "animals" | "round">} Scene */

export class Board {
  #ground = svg("g");
  #marks = svg("g");
  #cats = svg("g");
  #animals = svg("g");
  #counts = svg("g");
  element = svg(
    "svg",
    { class: "island-board", role: "img" },
    this.#ground,
    this.#marks,
    this.#cats,
    this.#animals,
    this.#counts,
  );

  /** @type {Map<string, ReturnType<typeof token>>} */
  #tokens = new Map();
  #layout = "";
  #catsDrawn = "";

  /**
   * Calls the listener for each square that is pressed or dragged onto, in the water too.
   * @param {(square: Square, isDrag: boolean) => void} listener
   */
  onPoint(listener) {
    /** @type {Square | undefined} */
    let last;
    /** @param {PointerEvent} event */
    const point = (event) => {
      const isDrag = event.type === "pointermove";
      if (!event.isPrimary || event.buttons !== 1 || (isDrag && !last)) return;
      const toBoard = this.element.getScreenCTM()?.inverse();
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toBoard);
      /** @type {Square} */
      const square = [Math.floor(y / CELL), Math.floor(x / CELL)];
      if (isDrag && last && same(square, last)) return;
      last = square;
      this.element.setPointerCapture(event.pointerId);
      attempt(() => listener(square, isDrag));
    };
    const onlostpointercapture = () => {
      last = undefined;
    };
    set(this.element, { onpointerdown: point, onpointermove: point, onlostpointercapture });
  }

  /**
   * Replaces what is drawn on the ground, such as routes.
   * @param {(Child | Child[])[]} marks
   */
  mark(...marks) {
    fill(this.#marks, ...marks);
  }

  /**
   * @param {Scene} scene
   * @param {GameEvent[]} [events] what to animate
   * @param {(animal: AnimalState) => boolean} [isOwn] which animals stand out
   * @param {string} [tag] what is written above those
   */
  show(scene, events = [], isOwn = () => false, tag = "") {
    const { size, bridge, cats, round } = scene;
    if (this.#layout !== `${size} ${round}`) {
      this.#layout = `${size} ${round}`;
      this.#tokens.clear(); // or the last round's animals would slide to their new starts
      fill(this.#animals);
      fill(this.#ground, ground(size, bridge));
      const side = size * CELL + 2 * SEA;
      set(this.element, { viewBox: `${-SEA} ${-SEA} ${side} ${side}` });
    }
    if (this.#catsDrawn !== cats.join(" ")) {
      this.#catsDrawn = cats.join(" ");
      fill(
        this.#cats,
        cats.map((square) => onSquare(square, cat())),
      );
    }
    const seen = cats.length ? `Cats at ${cats.join(" and ")}.` : "No cats in sight.";
    this.element.ariaLabel = `An island of ${size} by ${size}. Bridge at ${bridge}. ${seen}`;
    this.#placeAnimals(scene, isOwn, tag);
    for (const event of events) this.#animate(event, scene);
  }

  /**
   * @param {Scene} scene
   * @param {(animal: AnimalState) => boolean} isOwn
   * @param {string} tag
   */
  #placeAnimals(scene, isOwn, tag) {
    const old = this.#tokens;
    this.#tokens = new Map();
    /** @type {Map<string, AnimalState[]>} */
    const crowds = new Map();
    for (const [index, animal] of scene.animals.entries()) {
      const number = scene.game === "party" ? (animal.seat ?? 0) : index;
      const known = old.get(animal.name);
      this.#tokens.set(animal.name, known?.number === number ? known : token(animal.name, number));
      const key = String(spot(animal));
      crowds.set(key, [...(crowds.get(key) ?? []), animal]);
    }
    for (const [name, each] of old) if (this.#tokens.get(name) !== each) each.element.remove();

    fill(this.#counts);
    /** @type {(animal: AnimalState) => number} */
    const rank = (animal) => (isOwn(animal) ? 0 : 2) + (animal.fate ? 1 : 0);
    for (const crowd of crowds.values()) {
      crowd.sort((a, b) => rank(a) - rank(b));
      const [x, y] = centre(spot(crowd[0]));
      const huddle = HUDDLES[crowd.length - 1] ?? HUDDLES[0];
      for (const [place, animal] of crowd.entries()) {
        const { element, mark, label } = this.#token(animal.name);
        const size = animal.fate && animal.fate !== "starved" ? 0.62 : 0.95;
        const [dx, dy] = (huddle[place] ?? [0, 0]).map((offset) => offset * size);
        const scale = size * (huddle.length > 1 ? 0.72 : 1);
        element.style.transform = `translate(${x + dx}px, ${y + dy}px) scale(${scale})`;
        const kinds = [animal.fate, isOwn(animal) && "own", crowd.length > 1 && "crowded"];
        set(element, { class: ["animal", ...kinds].filter(Boolean).join(" ") });
        element.classList.toggle("covered", place >= huddle.length);
        fill(mark, animal.fate && badge(FATE_MARKS[animal.fate]));
        fill(label, isOwn(animal) && tag);
        // Putting an element back into the page would cut its step short.
        if (!element.parentNode) this.#animals[isOwn(animal) ? "append" : "prepend"](element);
      }
      if (crowd.length > huddle.length) {
        const transform = `translate(${Math.min(x + 14, scene.size * CELL + SEA / 2)} ${y - 12})`;
        this.#counts.append(svg("g", { class: "count", transform }, badge(crowd.length)));
      }
    }
  }

  /** @param {string} name */
  #token(name) {
    return /** @type {ReturnType<typeof token>} */ (this.#tokens.get(name));
  }

  /**
   * @param {GameEvent} event
   * @param {Scene} scene
   */
  #animate(event, { animals, cats }) {
    const animal = "name" in event && animals.find(({ name }) => name === event.name);
    if (!animal) return;
    const { body } = this.#token(animal.name);
    if (event.kind === "animal_added") animate(body, [{ scale: 0 }, {}], { duration: STEP_MS });
    if (event.kind === "stepped")
      animate(body, [{}, { translate: "0 -7px" }, {}], { duration: STEP_MS });
    if (event.kind !== "fate") return;
    const timing = { delay: STEP_MS / 2, duration: 700, easing: "ease-in-out" };
    animate(body, FATE_FRAMES[event.fate], timing);
    const eater = cats.findIndex((square) => same(square, [animal.row, animal.col]));
    const pouncer = this.#cats.children[eater]?.firstElementChild;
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
 * @param {string} name
 * @param {number} number
 */
function token(name, number) {
  const body = svg("g", { class: "body" }, face(name, number));
  const mark = svg("g", { transform: "translate(-16 -11)" });
  const label = svg("text", { class: "tag", y: -27 });
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  const caption = svg("text", { class: "name", y: 23 }, letters.slice(0, 10).join(""));
  const halo = svg("circle", { class: "halo", r: 23 });
  return { number, body, mark, label, element: svg("g", {}, halo, body, caption, mark, label) };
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
