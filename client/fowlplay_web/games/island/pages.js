/** The pages that open an island: the host's form, and the sample runs. */

import { connection, newKey, Refusal, serverInfo } from "../../lib/connection.js";
import { h } from "../../lib/dom.js";
import { choices, createRoom, form, page } from "../../lib/forms.js";
import { accessChoices } from "../../parts/hosted.js";
import { face, icon } from "./art.js";
import { Board } from "./board.js";
import { isLand, readSquare } from "./routes.js";

/** @import { Square } from "./routes.js" */

const SAMPLE_ISLAND = {
  size: 9,
  cats: [
    [3, 5],
    [4, 1],
  ],
};
const SAMPLE_ANIMALS = [
  { name: "Duck", row: 1, col: 1 },
  { name: "Mouse", row: 2, col: 2 },
  { name: "Turtle", row: 5, col: 5 },
];
const SAMPLE_MOVES = [
  ["DDDD", "RRUL", "URRR"],
  ["UURR", "RRRD", "LDRL"],
];

export async function hostPage() {
  const sizes = /** @type {number[]} */ ((await serverInfo()).choices.island.size);
  const board = new Board();
  const cats = [1, 2].map(() => h("input", { placeholder: "random", oninput: draw }));
  const steps = h("input", { type: "number", value: 4, required: true });
  let size = sizes[0];

  function draw() {
    const squares = cats.map((input) => readSquare(input.value)).filter((square) => !!square);
    /** @type {Square} */
    const bridge = [Math.floor(size / 2), size - 1];
    board.show({ game: "island", size, bridge, cats: squares, animals: [], round: null });
  }

  // A tap puts a cat down or picks it up, and a third cat moves the first.
  board.onPoint((square, isDrag) => {
    if (isDrag || !isLand(square, size)) return;
    const placed = cats.map((input) => input.value).filter(Boolean);
    const others = placed.filter((text) => text !== String(square));
    const next = others.length < placed.length ? others : [...placed.slice(-1), String(square)];
    for (const [index, input] of cats.entries()) input.value = next[index] ?? "";
    draw();
  });
  const sizeField = choices(
    "Size",
    sizes.map((each) => [each, `${each} × ${each}`]),
    (chosen) => {
      size = chosen;
      draw();
    },
  );
  const hidden = choices("The cats are", [
    [false, "In plain sight"],
    [true, "Hidden until they eat"],
  ]);
  const access = accessChoices();

  function create() {
    const isRandom = cats.every((input) => !input.value.trim());
    const squares = cats.map((input) => readSquare(input.value));
    const message = "Give both cats a row and a column, such as 3,5, or leave both empty.";
    if (!(isRandom || squares.every(Boolean)))
      throw new Refusal({ code: "invalid_options", message });
    return createRoom("island", {
      size,
      cats: isRandom ? null : squares,
      steps: steps.valueAsNumber,
      hidden_cats: hidden.value,
      ...access.options(),
    });
  }

  const catFields = cats.map((input, index) =>
    h("label", { class: "field" }, `Cat ${index + 1}`, input),
  );
  const help = h("p", { class: "soft" }, "Tap two squares for the cats, or leave it to chance.");
  const fields = [
    sizeField.element,
    h("div", { class: "island-setup" }, board.element, h("div", { class: "column" }, catFields)),
    help,
    hidden.element,
    h("label", { class: "field" }, "Moves for each animal", steps),
    ...access.fields,
  ];
  const samples = h("a", { href: "#/island/samples" }, "Or watch a sample run");
  return page("Host an island", form("Open the island", fields, create), samples);
}

export function samplesPage() {
  let isOpening = false;

  /** @param {string[]} moves */
  async function run(moves) {
    if (isOpening) return;
    isOpening = true;
    try {
      const { room } = await connection.ask({
        type: "create",
        game: "island",
        options: SAMPLE_ISLAND,
        key: newKey(),
      });
      for (const [index, animal] of SAMPLE_ANIMALS.entries()) {
        await connection.ask({
          type: "act",
          room,
          action: { kind: "add_animal", ...animal, moves: moves[index] },
        });
      }
      await connection.ask({ type: "act", room, action: { kind: "start" } });
      location.hash = `${room}/sample`;
    } finally {
      isOpening = false;
    }
  }

  const cards = SAMPLE_MOVES.map((moves, number) => {
    const rows = SAMPLE_ANIMALS.map(({ name, row, col }, index) =>
      h(
        "li",
        {},
        icon(face(name, index)),
        h("span", { class: "words" }, `${name} at ${row},${col}`),
        moves[index],
      ),
    );
    const button = h(
      "button",
      { class: "primary", onclick: () => run(moves) },
      `Run sample ${number + 1}`,
    );
    return h("div", { class: "card column" }, h("ul", { class: "island-list" }, rows), button);
  });
  const { size, cats } = SAMPLE_ISLAND;
  const about = `An island of ${size} × ${size}, with cats at ${cats.join(" and ")}. Who gets away?`;
  return page("Sample runs", h("p", {}, about), cards);
}
