/** The form that brings an animal to an island. The board and the keys fill in its fields too. */

import { connection, Refusal } from "../../lib/connection.js";
import { attempt, byId, h, onKeys } from "../../lib/dom.js";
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

/** @import { Child } from "../../lib/dom.js" */
/** @import { Room } from "../../lib/room.js" */
/** @import { AnimalState, IslandState } from "../../messages.js" */
/** @import { Square } from "./routes.js" */

const CORNER = "0,0";

/**
 * @param {Room<IslandState>} room
 * @param {AbortSignal} signal
 */
export function animalForm(room, signal) {
  const { steps, size } = room.state;
  const typed = { name: "", start: "", moves: "" };
  let problem = "";
  const hasDraft = () => isOpen() && Boolean(typed.name.trim() || typed.moves);
  const isOpen = () => room.seat !== null && room.state.phase === "waiting";
  const typedMoves = () => typed.moves.toUpperCase().replace(/[\s,;]/g, "");
  const drawnMoves = () =>
    typedMoves()
      .replace(/[^UDLR]/g, "")
      .slice(0, steps);

  function suggestedName() {
    const taken = room.state.animals.map((animal) => animal.name.toLowerCase());
    const unused = FARM_NAMES.find((each) => !taken.includes(each.toLowerCase()));
    return unused ?? `Animal ${taken.length + 1}`;
  }

  /** @param {string} move */
  function steer(move) {
    typed.start ||= CORNER;
    typed.moves = (drawnMoves() + move).slice(0, steps);
  }

  function undo() {
    if (!typed.moves) typed.start = "";
    typed.moves = drawnMoves().slice(0, -1);
  }

  /**
   * A drag, or a tap beside the route's end, goes on with the route. Any other tap starts afresh.
   * @param {Square} square
   * @param {boolean} isDrag
   */
  function point(square, isDrag) {
    const at = readSquare(typed.start);
    const gap = at ? distance(after(at, drawnMoves()), square) : Infinity;
    if (at && (isDrag || gap === 0 || (gap === 1 && drawnMoves().length < steps))) {
      for (let step = 0; step < gap; step++) steer(towards(after(at, drawnMoves()), square));
    } else if (isLand(square, size)) {
      [typed.start, typed.moves] = [String(square), ""];
    }
  }

  async function send() {
    const at = readSquare(typed.start.trim() || CORNER);
    const message = "Give the start as a row and a column, such as 3,5.";
    if (!at) throw new Refusal({ code: "illegal_action", message });
    const animal = { name: typed.name.trim() || suggestedName(), moves: typedMoves() };
    await room.act({ kind: "add_animal", row: at[0], col: at[1], ...animal });
    typed.name = typed.start = typed.moves = "";
  }

  /** Returns whether the animal is in. If it is not, the form says why. */
  async function add() {
    problem = "";
    await attempt(send, (message) => (problem = message));
    return !problem;
  }

  const isEmpty = () => !hasDraft() && !typed.start;

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    return isOpen() && !isEmpty() && add();
  }

  /**
   * Takes one of the player's animals off the island and back into the form.
   * @param {AnimalState} animal
   */
  async function change({ name, row, col }) {
    if (hasDraft() && !(await add())) return;
    const { mine } = await connection.ask({ type: "peek", room: room.code });
    await room.act({ kind: "remove_animal", name });
    Object.assign(typed, {
      name,
      start: `${row},${col}`,
      moves: mine?.moves?.[name] ?? typed.moves,
    });
  }

  function marks() {
    const at = readSquare(typed.start);
    const ghost = face(typed.name || suggestedName(), room.state.animals.length);
    return at && [routeLine(trail(at, drawnMoves())), tile(at, "cursor"), onSquare(at, ghost)];
  }

  /** @type {(label: string, name: keyof typeof typed, placeholder: string, more?: object) => HTMLElement} */
  const field = (label, name, placeholder, more) => {
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      typed[name] = target.value;
    };
    const input = h("input", {
      autocomplete: "off",
      value: typed[name],
      placeholder,
      oninput,
      ...more,
    });
    return h("label", { class: "field" }, label, input);
  };

  /** @param {Child[]} buttons go beside the form's own */
  function view(...buttons) {
    const capitals = { autocapitalize: "characters", spellcheck: "false" };
    const adding = { "aria-label": "Add animal", "aria-disabled": String(isEmpty()) };
    const onnew = (/** @type {Element} */ alert) => alert.scrollIntoView({ block: "nearest" });
    return h(
      "form",
      { "aria-label": "Add an animal", onsubmit },
      problem && h("p", { class: "problem", role: "alert", onnew }, problem),
      h(
        "div",
        { class: "line" },
        field("Animal", "name", suggestedName(), { id: "animal" }),
        field("Row,column", "start", CORNER),
        field(steps > 1 ? `${steps} moves` : "1 move", "moves", "UDLR", capitals),
      ),
      h("div", { class: "line" }, steeringButtons(steer, undo)),
      h("div", { class: "line" }, h("button", adding, "Add"), buttons),
    );
  }

  onKeys(
    { ...steeringKeys(steer, undo), a: () => byId("animal")?.focus(), enter: onsubmit },
    signal,
  );
  return { isOpen, hasDraft, add, change, point, marks, view };
}
