/** Draws the chickens, each in a box of 100 by 100. No two breeds have the same outline. */

import { svg } from "../../lib/dom.js";

/** @import { ChickenState } from "../../messages.js" */
/** @typedef {[path: string, fill?: string]} Shape a line, if it has no fill */

/**
 * @typedef {object} Look
 * @property {string} colour
 * @property {string} [body] its outline, unless it is round
 * @property {Shape[]} [behind]
 * @property {Shape[]} [over] drawn on the body, under the face
 * @property {string} [legs]
 */

const [RED, YELLOW, WHITE, INK] = ["#e0402e", "#f9ab27", "#fffaf0", "#33241a"];
const TAIL = "M26 68Q2 62 5 40q8 0 12 6 0-9 6-12l8 16z";
const LEGS = "M40 84v12h-6m26-12v12h6";
/** @type {Shape} */
const COMB = ["M37 30c-12-9-4-22 5-16 1-14 17-13 17 0 11-5 16 9 4 16z", RED];

/** @type {Record<string, Look>} */
const LOOKS = {
  plain: { colour: WHITE, behind: [COMB] },
  fried: {
    colour: "#dd9232",
    body: "M41 27q9-8 18 0 12-2 15 10 12 4 8 16 7 11-4 18 0 13-13 12-7 10-15 5-9 5-16-5-13 0-12-13-10-7-4-17-3-13 8-16 3-12 15-10z",
    behind: [["M45 30V17c-13-1-7-19 5-10 12-9 18 9 5 10v13z", WHITE]],
    over: [["M33 42l3-2m12-5h3M29 69l2 2m11 8h3m17-2l2-1"]],
  },
  buffalo: {
    colour: "#a96a45",
    behind: [["M32 44Q4 36 15 6q4 20 24 22zM68 44Q96 36 85 6q-4 20-24 22z", WHITE]],
    over: [["M29 35q-3-13 10-12 11-13 22 0 13-1 10 12-6 9-13 3-8 8-16 0-7 6-13-3z", "#54321f"]],
  },
  kungpao: {
    colour: "#ee5a48",
    behind: [
      ["M40 28Q34 6 72 4 56 12 60 28z", "#4fae45"],
      ["M24 38 3 22l13-5z", WHITE],
    ],
    over: [["M29 32h42l8 12H21z", WHITE]],
  },
  rocket: {
    colour: "#d7dce6",
    body: "M50 3q36 28 27 79H23Q14 31 50 3z",
    behind: [
      ["M24 58 6 78v14l20-10h48l20 10V78L76 58z", RED],
      ["M34 82l5 14 6-6 5 9 5-9 6 6 5-14z", YELLOW],
    ],
    over: [["M50 3q16 13 23 31H27q7-18 23-31z", RED]],
    legs: "",
  },
  rubber: {
    colour: "#ffe03a",
    body: "M50 17c30 0 33 32 22 46q-8 8-6 12 8 14-16 14T34 75q2-4-6-12c-11-14-8-46 22-46z",
    behind: [["M36 22 33 6l11 6 6-10 6 10 11-6-3 16z", RED]],
    over: [["M33 71h34v7H33z", RED]],
  },
  frozen: {
    colour: "#bfeaff",
    body: "M26 26h48q8 0 8 8v46q0 8-8 8H26q-8 0-8-8V34q0-8 8-8z",
    behind: [["M30 28l5-16 9 10 6-19 7 19 8-10 5 16z", "#6fc3f2"]],
    over: [["M26 26h48q8 0 8 8v4l-8 6-7-8-9 5-8-5-9 7-7-7-8 9-8-7v-4q0-8 8-8z", WHITE]],
  },
  spring: {
    colour: "#ffb5cf",
    body: "M50 24c40 0 42 52 0 52s-40-52 0-52z",
    behind: [["M50 26Q26 24 26 6q22-2 24 20Q52 4 74 6q0 18-24 20z", "#6fd055"]],
    legs: "M50 76l14 4-28 5 28 5-28 5h28",
  },
  weathercock: {
    colour: "#57bfa9",
    behind: [["M50 26V4"], ["M14 5l8 8-8 8h16l6-5h34v7l20-10L70 3v7H36l-6-5z", "#f2c14b"]],
    legs: "M50 86v10M28 96h44",
  },
};

/** @type {Record<string, Shape[]>} */
const FACES = {
  side: [
    ["M72 63c9 0 9 16 1 16s-7-11-1-16z", RED],
    ["M75 48l21 8-21 9z", YELLOW],
    [circle(62, 51, 3), INK],
    ["M31 57q3 16 19 11"],
  ],
  down: [
    ["M50 66c10 8 6 17 0 17s-10-9 0-17z", RED],
    ["M39 58h22L50 74z", YELLOW],
    [circle(37, 51, 3) + circle(63, 51, 3), INK],
  ],
  up: [["M50 80 35 63q3-8 9-4 6-11 12 0 6-4 9 4zM45 62l5 16 5-16"]],
};

/**
 * Returns the path of a circle.
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
function circle(x, y, r) {
  return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
}

/**
 * Returns the look of a player's own breed: half an eggshell for a hat, and a colour by its name.
 * @param {string} breed
 * @returns {Look}
 */
function ownLook(breed) {
  const hue = [...breed].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  const shell = "M24 40Q26 6 50 6t26 34l-9-7-8 8-9-8-9 8-8-8z";
  return { colour: `hsl(${hue} 70% 72%)`, over: [[shell, WHITE]] };
}

/**
 * @param {string} breed
 * @param {ChickenState["facing"]} facing
 * @param {boolean} [isOut] whether it has no hit points left
 */
export function drawChicken(breed, facing, isOut = false) {
  const look = Object.hasOwn(LOOKS, breed) ? LOOKS[breed] : ownLook(breed);
  const { colour, body = circle(50, 56, 32), behind = [], over = [], legs = LEGS } = look;
  const isSideways = !isOut && (facing === "left" || facing === "right");
  /** @type {Shape[]} */
  const face = isOut
    ? [...FACES.down.slice(0, 2), ["M32 46l10 10m0-10L32 56m26-10l10 10m0-10L58 56"]]
    : FACES[isSideways ? "side" : facing];
  /** @type {Shape[]} */
  const shapes = [[legs], [isSideways ? TAIL : "", colour], ...behind, [body, colour], ...over];
  return svg(
    "g",
    { class: "plumage", transform: facing === "left" && "matrix(-1 0 0 1 100 0)" },
    [...shapes, ...face].map(([d, fill = "none"]) => d && svg("path", { d, fill })),
  );
}

/**
 * Returns a picture of a breed, to stand beside its name.
 * @param {string} breed
 */
export function portrait(breed) {
  const attributes = { class: "portrait", viewBox: "0 0 100 100", "aria-hidden": "true" };
  return svg("svg", attributes, drawChicken(breed, "right"));
}
