/** The faces of the farm animals and the cat, each drawn in a 40 x 40 box around the origin. */

import { once, svg } from "../../lib/dom.js";

const [INK, WHITE, PINK, RED, ORANGE] = ["#3b2a1c", "#fffaf0", "#f7a8b4", "#d8402f", "#f5a623"];

/** @type {(d: string, fill?: string) => SVGElement} */
const shape = (d, fill = "none") => svg("path", { d, fill });
/** @type {(cx: number, cy: number, rx: number, ry: number, fill: string) => SVGElement} */
const oval = (cx, cy, rx, ry, fill) => svg("ellipse", { cx, cy, rx, ry, fill });
/** @type {(cx: number, cy: number, r: number, fill?: string) => SVGElement} */
const dot = (cx, cy, r, fill = INK) => svg("circle", { cx, cy, r, fill, stroke: "none" });
/** @type {(part: SVGElement) => SVGElement} the part and its mirror image */
const pair = (part) => svg("g", {}, part, svg("g", { transform: "scale(-1 1)" }, part.cloneNode()));

/** In the order in which they are given out. The computer's first players have the last ones. */
const FARM = {
  rabbit: () => [
    pair(oval(6, -9, 4.5, 10, WHITE)),
    pair(oval(6, -9, 1.6, 6, PINK)),
    oval(0, 7, 13, 11, WHITE),
    pair(dot(5.5, 4, 1.9)),
    shape("M-2.5 12v4h5v-4M-5 12q4 1 5-3 1 4 5 3"),
    dot(0, 8.5, 2, "#e8718a"),
  ],
  foal: () => [
    pair(shape("M4-12l7-7 1 12z", "#b06a35")),
    shape("M-11-5q0-10 11-10t11 10l-3 15h-16z", "#b06a35"),
    oval(0, 11.5, 9.5, 7, "#ecc9a0"),
    shape("M-6-13q4-9 11-3 1 7-7 10 2-5-4-7z", "#4a2f1d"),
    pair(dot(6, -2, 1.9)),
    pair(dot(4, 11, 1.4)),
  ],
  sheep: () => [
    shape(
      "M-7-14a8 8 0 0 1 14 0 7.5 7.5 0 0 1 9 11 7.5 7.5 0 0 1-3 14 8 8 0 0 1-13 4 8 8 0 0 1-13-4 7.5 7.5 0 0 1-3-14 7.5 7.5 0 0 1 9-11z",
      WHITE,
    ),
    pair(oval(11, -1, 5, 2.5, "#57504f")),
    oval(0, 3, 8.5, 10.5, "#57504f"),
    pair(dot(3.8, 0, 2.7, WHITE)),
    pair(dot(3.8, 0.4, 1.4)),
    dot(0, 8, 2, PINK),
  ],
  alpaca: () => [
    pair(shape("M5-10q0-9 5-9 3 4 0 12z", "#e9c58c")),
    shape("M-8 4v15h16v-15z", "#e9c58c"),
    shape("M-8 13h16v4h-16z", "#1fa3a3"),
    oval(0, -1, 11.5, 11, "#e9c58c"),
    shape("M-7-8a4 4 0 0 1 3-6 4.5 4.5 0 0 1 8 0 4 4 0 0 1 3 6q-7 3-14 0z", WHITE),
    oval(0, 4.5, 5, 4.5, WHITE),
    shape("M-2 3l2 1.5 2-1.5M0 4.5v2"),
    pair(dot(6.5, -2, 1.8)),
  ],
  ox: () => [
    pair(shape("M7-11q8 1 9-7 6 11-6 14z", WHITE)),
    pair(oval(14, -1, 5, 3, "#7d5a48")),
    oval(0, 0, 12.5, 13, "#7d5a48"),
    oval(0, 9, 11, 7.5, "#e8b9a0"),
    pair(dot(5.5, -3, 2.9, WHITE)),
    pair(dot(5.5, -2.7, 1.6)),
    pair(dot(4.5, 8.5, 1.7)),
  ],
  hen: () => [
    shape("M-7-8a4.5 4.5 0 0 1 3-8 4.2 4.2 0 0 1 8 0 4.5 4.5 0 0 1 3 8z", RED),
    oval(0, 3, 14, 13, WHITE),
    oval(0, 13.5, 3.3, 5, RED),
    shape("M-5 4l5-3 5 3-5 6z", ORANGE),
    pair(dot(6.5, -1, 1.9)),
  ],
  pig: () => [
    oval(0, 2, 16, 14.5, PINK),
    pair(shape("M5-12l12-4-2 13z", "#ee8499")),
    oval(0, 6, 7.5, 5.5, "#ee8499"),
    pair(dot(2.8, 6, 1.4)),
    pair(dot(6.5, -2.5, 1.9)),
  ],
  turtle: () => [
    oval(-11, 10, 3.5, 5, "#c9e27a"),
    oval(3, 10, 3.5, 5, "#c9e27a"),
    shape("M-18 7q0-20 14-20t14 20z", "#2f8a55"),
    shape("M-8-6h8l3 7-4 6M-8-6l-3 7 4 6M-8-6l-3-5M0-6l3-5M3 1h6M-11 1h-6"),
    oval(12.5, 0, 6.5, 6, "#c9e27a"),
    dot(14, -1.5, 1.6),
  ],
  mouse: () => [
    pair(oval(11, -9, 8, 8, "#b4b2bd")),
    pair(dot(11, -9, 4.8, PINK)),
    shape("M-12 2q0-10 12-10t12 10q-2 10-12 15-10-5-12-15z", "#b4b2bd"),
    pair(dot(5, 3, 1.9)),
    pair(shape("M6 10l10-1M6 12l9 4")),
    oval(0, 14.5, 2.6, 2.2, PINK),
  ],
  goat: () => [
    pair(shape("M2-10q2-11 12-8-6 2-6 10z", "#a07b4f")),
    pair(shape("M8-6q9-1 11 6-7 2-11-2z", "#ddd6c8")),
    shape("M-4 11l4 9 4-9z", WHITE),
    shape("M-10-3q0-9 10-9t10 9l-4 13q-6 5-12 0z", "#ddd6c8"),
    pair(dot(4.8, -2, 1.8)),
    shape("M-2.5 6l2.5 2 2.5-2M0 8v2.5"),
  ],
  duck: () => [
    shape("M-3-11q-2-7 2-7l1 4q3-5 6-3l-3 6z", "#ffd93b"),
    oval(0, 2, 14.5, 14, "#ffd93b"),
    shape("M-10 8q4-2 6-5h8q2 3 6 5-1 6-10 6t-10-6z", "#f58423"),
    shape("M-7 9q7 2 14 0"),
    pair(dot(6.5, -2, 1.9)),
  ],
};

const drawCat = () => [
  shape("M-15-3l-1-14 10 6h12l10-6-1 14q5 19-15 19t-15-19z", "#f08a2c"),
  shape("M0-10v5M-4.5-10v3M4.5-10v3M-4 11q3 1 4-3 1 4 4 3"),
  pair(shape("M3 2l9-4q0 7-9 4z", "#e4f56b")),
  pair(dot(7.5, 1.2, 1.5)),
  pair(shape("M10 7l9-1M10 10l8 3")),
  dot(0, 7, 1.9),
];

/** @type {Record<string, string>} */
const LOOK_ALIKES = {
  bull: "ox",
  bunny: "rabbit",
  calf: "ox",
  chick: "duck",
  chicken: "hen",
  cow: "ox",
  donkey: "foal",
  goose: "duck",
  hare: "rabbit",
  horse: "foal",
  lamb: "sheep",
  llama: "alpaca",
  piglet: "pig",
  pony: "foal",
  quail: "hen",
  rat: "mouse",
  rooster: "hen",
  tortoise: "turtle",
  yak: "ox",
};

const KINDS = /** @type {(keyof typeof FARM)[]} */ (Object.keys(FARM));

/** Names to suggest for a new animal. */
export const FARM_NAMES = KINDS.map((kind) => kind[0].toUpperCase() + kind.slice(1)).reverse();

/** @param {SVGElement[]} parts */
const outlined = (parts) => svg("g", { class: "outlined" }, parts);

export const cat = () => once("cat", () => outlined(drawCat()));

/**
 * Returns the animal that a name mentions, as "Daisy Duck" and "Duckbot 2" do. Other names get one
 * by their number, so that the first eleven all look different.
 * @param {string} name
 * @param {number} number a seat, or a place in the list of animals
 */
export function face(name, number) {
  const words = name.toLowerCase().split(/bot\b|[^\p{L}]+/u);
  const named = KINDS.find((kind) =>
    words.some((word) => [word, LOOK_ALIKES[word]].includes(kind)),
  );
  const kind = named ?? KINDS[number % KINDS.length];
  return once(kind, () => outlined(FARM[kind]()));
}

/**
 * Returns a drawing as an icon to go beside text.
 * @param {Element} drawing
 */
export function icon(drawing) {
  return svg("svg", { class: "face", viewBox: "-21 -21 42 42", "aria-hidden": "true" }, drawing);
}
