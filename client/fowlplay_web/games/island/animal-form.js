/** The form that brings an animal to an island. The board and the keys fill in its fields too. */

import { Refusal } from "../../lib/connection.js";
import { h, onKeys } from "../../lib/dom.js";
import { FARM_NAMES, face } from "./art.js";
import { onSquare, routeLine, tile } from "./board.js";
import {
  after,
  distance,
  isLand,
  readSquare,
  steeringButtons,
  steeringKeys,
  towards,
  trail,
} from "./routes.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { IslandState } from "../../messages.js" */
/** @import { Board } from "./board.js" */

/**
 * @param {Room<IslandState>} room
 * @param {Board} board
 * @param {HTMLElement[]} buttons go beside the form's own
 * @param {AbortSignal} signal
 */
export function animalForm(room, board, buttons, signal) {
  const { steps, size } = room.state;
  const name = h("input", { autocomplete: "off" });
  const start = h("input", { autocomplete: "off", placeholder: "0,0" });
  const moves = h("input", {
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    placeholder: "UDLR",
  });
  const typedMoves = () => moves.value.toUpperCase().replace(/[\s,;]/g, "");
  const drawnMoves = () =>
    typedMoves()
      .replace(/[^UDLR]/g, "")
      .slice(0, steps);

  /** @param {string} move */
  function steer(move) {
    start.value ||= start.placeholder;
    moves.value = (drawnMoves() + move).slice(0, steps);
    draw();
  }

  function undo() {
    if (!moves.value) start.value = "";
    moves.value = drawnMoves().slice(0, -1);
    draw();
  }

  function draw() {
    if (element.hidden) return;
    const at = readSquare(start.value);
    const ghost = face(name.value || name.placeholder, room.state.animals.length);
    board.mark(at && [routeLine(trail(at, drawnMoves())), tile(at, "cursor"), onSquare(at, ghost)]);
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const at = readSquare(start.value.trim() || start.placeholder);
    const message = "Give the start as a row and a column, such as 3,5.";
    if (!at) throw new Refusal({ code: "illegal_action", message });
    const animal = { name: name.value.trim() || name.placeholder, moves: typedMoves() };
    await room.act({ kind: "add_animal", row: at[0], col: at[1], ...animal });
    element.reset();
    draw();
  }

  /** @type {(label: string, input: HTMLElement) => HTMLElement} */
  const field = (label, input) => h("label", { class: "field" }, label, input);
  const element = h(
    "form",
    { "aria-label": "Add an animal", onsubmit, oninput: draw },
    h(
      "div",
      { class: "line" },
      field("Animal", name),
      field("Row,column", start),
      field(steps > 1 ? `${steps} moves` : "1 move", moves),
    ),
    h("div", { class: "line" }, steeringButtons(steer, undo)),
    h("div", { class: "line" }, h("button", { "aria-label": "Add animal" }, "Add"), buttons),
  );

  // A drag, or a tap beside the route's end, goes on with the route. Any other tap starts afresh.
  board.onPoint((square, isDrag) => {
    if (element.hidden) return;
    const at = readSquare(start.value);
    const gap = at ? distance(after(at, drawnMoves()), square) : Infinity;
    if (at && (isDrag || gap === 0 || (gap === 1 && drawnMoves().length < steps))) {
      for (let step = 0; step < gap; step++) steer(towards(after(at, drawnMoves()), square));
    } else if (isLand(square, size)) {
      [start.value, moves.value] = [String(square), ""];
      draw();
    }
  });
  const add = () => element.hidden || element.requestSubmit();
  onKeys({ ...steeringKeys(steer, undo), a: () => name.focus(), enter: add }, signal);
  room.onChange(() => {
    const taken = room.state.animals.map((animal) => animal.name.toLowerCase());
    const unused = FARM_NAMES.find((each) => !taken.includes(each.toLowerCase()));
    name.placeholder = unused ?? `Animal ${taken.length + 1}`;
    element.hidden = room.seat === null || room.state.phase !== "waiting";
    board.element.classList.toggle("drawable", !element.hidden);
    draw();
  });
  return element;
}
