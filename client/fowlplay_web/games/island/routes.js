/** Squares and strings of moves, and the buttons and keys that steer. */

import { h } from "../../lib/dom.js";

/** @import { AnimalState } from "../../messages.js" */
/** @typedef {[number, number]} Square a row and a column */

/** @type {Record<string, {word: string, arrow: string, offset: Square}>} */
const MOVES = {
  L: { word: "Left", arrow: "←", offset: [0, -1] },
  U: { word: "Up", arrow: "↑", offset: [-1, 0] },
  D: { word: "Down", arrow: "↓", offset: [1, 0] },
  R: { word: "Right", arrow: "→", offset: [0, 1] },
};

/** @type {(a: Square, b: Square) => number} */
export const distance = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);

/** @type {(a: Square, b: Square) => boolean} */
export const same = (a, b) => distance(a, b) === 0;

/** @type {(square: Square, size: number) => boolean} */
export const isLand = (square, size) => square.every((at) => at >= 0 && at < size);

/** @type {(moves: string) => string} */
export const arrows = (moves) => [...moves].map((move) => MOVES[move].arrow).join("");

/**
 * Returns the square to which the moves lead.
 * @param {Square} start
 * @param {string} moves
 * @param {number} [scale] the length of a step
 * @returns {Square}
 */
export function after([row, col], moves, scale = 1) {
  for (const move of moves) {
    row += MOVES[move].offset[0] * scale;
    col += MOVES[move].offset[1] * scale;
  }
  return [row, col];
}

/**
 * Returns the squares of a route, including its start.
 * @param {Square} start
 * @param {string} moves
 */
export function trail(start, moves) {
  return [start, ...[...moves].map((_, at) => after(start, moves.slice(0, at + 1)))];
}

/**
 * Returns the squares that an animal has walked. A drowned one's state has its last square on land.
 * @param {AnimalState} animal
 */
export function walkedTrail({ row, col, walked, fate }) {
  return trail(after([row, col], fate === "drowned" ? walked.slice(0, -1) : walked, -1), walked);
}

/**
 * Returns a move that brings one square closer to another.
 * @param {Square} from
 * @param {Square} to
 */
export function towards(from, to) {
  return [..."RUDL"].find((move) => distance(after(from, move), to) < distance(from, to)) ?? "";
}

/**
 * Returns the cats after one has been put down on a square, or picked up. A third moves the first.
 * @param {Square[]} cats
 * @param {Square} square
 */
export function toggleCat(cats, square) {
  const others = cats.filter((cat) => !same(cat, square));
  return others.length < cats.length ? others : [...cats.slice(-1), square];
}

/**
 * Reads "3,5", "3 5" or "(3, 5)", and returns nothing for anything else.
 * @param {string} text
 * @returns {Square | undefined}
 */
export function readSquare(text) {
  const found = text.match(/^[\s([]*(-?\d{1,6})[\s,;.]+(-?\d{1,6})[\s)\]]*$/);
  return found ? [Number(found[1]), Number(found[2])] : undefined;
}

/**
 * Returns the four arrow buttons and the one that undoes.
 * @param {(move: string) => void} steer
 * @param {() => void} undo
 */
export function steeringButtons(steer, undo) {
  /** @type {(label: string, mark: string, onclick: () => void) => HTMLElement} */
  const button = (label, mark, onclick) =>
    h("button", { type: "button", class: "arrow", "aria-label": label, onclick }, mark);
  const moves = Object.entries(MOVES);
  return [
    ...moves.map(([move, { word, arrow }]) => button(word, arrow, () => steer(move))),
    button("Undo", "⌫", undo),
  ];
}

/**
 * Returns the keys that do what those buttons do, for `onKeys`.
 * @param {(move: string) => void} steer
 * @param {() => void} undo
 */
export function steeringKeys(steer, undo) {
  /** @type {Record<string, () => void>} */
  const keys = { backspace: undo, delete: undo };
  for (const [move, { word }] of Object.entries(MOVES)) {
    keys[`arrow${word.toLowerCase()}`] = keys[move.toLowerCase()] = () => steer(move);
  }
  return keys;
}
