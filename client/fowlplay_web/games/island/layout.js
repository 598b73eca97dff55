/** The parts of an island's or a party's view: a status line, the board, a list and the controls. */

import { h } from "../../lib/dom.js";
import { joined } from "../../lib/narration.js";

/** @import { Child } from "../../lib/dom.js" */
/** @typedef {[chip: string, words: string, isUrgent?: boolean]} Status the chip names the stage */

const MOST_IN_A_COLUMN = 14; // on a big screen

/**
 * @param {string} kinds the classes that it has besides "island"
 * @param {{phase?: string, status: Status, board: Child, list: Child, controls: Child}} parts
 */
export function layout(kinds, { phase, status: [chip, words, isUrgent], board, list, controls }) {
  const stage = h("strong", { class: joined("chip", isUrgent && "urgent") }, chip);
  return h(
    "div",
    { class: `game island ${kinds}`, "data-phase": phase },
    h("p", { class: "island-status" }, stage, h("span", {}, words)),
    board,
    list,
    h("div", { class: "island-controls" }, controls),
  );
}

/**
 * @param {string} name
 * @param {Child[]} rows
 */
export function rowList(name, rows) {
  const isLong = rows.length > MOST_IN_A_COLUMN;
  const style = `--rows: ${Math.ceil(rows.length / (isLong ? 2 : 1))}`;
  const kinds = joined("island-list", isLong && "long");
  return h("ul", { class: kinds, style, tabindex: 0, "aria-label": name }, rows);
}

/**
 * Returns the links that follow a finished game.
 * @param {string} code
 * @param {string} href of what to do next
 * @param {string} label
 */
export function afterwards(code, href, label) {
  const replay = h("a", { class: "button", href: `#${code}/replay` }, "Replay");
  return h("div", { class: "line" }, replay, h("a", { class: "button primary", href }, label));
}
