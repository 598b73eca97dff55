/** The pages that open an island: the host's form, and the sample runs. */

import { connection, newKey, Refusal } from "../../lib/connection.js";
import { byId, h } from "../../lib/dom.js";
import { createRoom, page } from "../../lib/forms.js";
import { setupPage } from "../../lib/setup.js";
import { face, icon } from "./art.js";
import { board } from "./board.js";
import { isLand, readSquare, toggleCat } from "./routes.js";

/** @import { Answers, Kind } from "../../lib/setup.js" */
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

/**
 * Returns the squares in a text such as "3,5 4,1", with `undefined` for any part that is not one.
 * @param {string} text
 */
const readCats = (text) => (text.match(/-?\d+[\s,;.]+-?\d+|[^\s,;()[\]]+/g) ?? []).map(readSquare);

/** @returns {Kind} the field for the cats, whose answer is the text in its box */
function catsKind() {
  return {
    first: () => "",
    draw({ label, hint }, answers) {
      const placed = () => readCats(answers.cats).filter((square) => !!square);

      /** @type {(square: Square, isDrag: boolean) => void} a tap puts a cat down or picks it up */
      const onPoint = (square, isDrag) => {
        if (!isDrag && isLand(square, answers.size))
          answers.cats = toggleCat(placed(), square).join(" ");
      };

      const { size } = answers;
      /** @type {Square} */
      const bridge = [Math.floor(size / 2), size - 1];
      const oninput = (/** @type {any} */ { target }) => (answers.cats = target.value);
      const input = h("input", { id: "cats", placeholder: "random", value: answers.cats, oninput });
      const help = h("small", { class: "soft" }, `Tap two squares, or type them, ${hint}.`);
      return h(
        "div",
        { class: "island-setup" },
        board(
          { game: "island", size, bridge, cats: placed(), animals: [], round: null },
          { onPoint },
        ),
        h("label", { class: "field" }, label, input, help),
      );
    },
  };
}

export function hostPage() {
  /** @param {Answers} options */
  function create(options) {
    const cats = readCats(options.cats);
    if (!cats.length || (cats.length === 2 && cats.every(Boolean)))
      return createRoom("island", { ...options, cats: cats.length ? cats : null });
    byId("cats").focus();
    const message = "Give both cats a row and a column, such as 3,5 4,1, or give nothing.";
    throw new Refusal({ code: "invalid_options", message });
  }
  const samples = h("a", { href: "#/island/samples" }, "Or watch a sample run");
  return setupPage("island", create, { cats: catsKind() }, samples);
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
