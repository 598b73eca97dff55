/** The parts of an island's or a party's view: a status line, the board, a list and the controls. */

import { fill, h } from "../../lib/dom.js";
import { Board } from "./board.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Mode } from "../index.js" */

const MOST_IN_A_COLUMN = 14; // on a big screen

export class Layout {
  board = new Board();
  controls = h("div", { class: "island-controls" });
  #chip = h("strong", { class: "chip" });
  #words = h("span");

  /**
   * @param {Mode} mode
   * @param {string} listName
   */
  constructor(mode, listName) {
    this.list = h("ul", { class: "island-list", tabindex: 0, "aria-label": listName });
    const status = h("p", { class: "island-status" }, this.#chip, this.#words);
    const parts = [status, this.board.element, this.list, this.controls];
    this.element = h("div", { class: `island island-${mode}` }, parts);
  }

  /**
   * @param {string} chip a word or two on the stage of the game
   * @param {string} words
   * @param {boolean} [isUrgent]
   */
  say(chip, words, isUrgent = false) {
    if (this.#chip.textContent !== chip) fill(this.#chip, chip);
    if (this.#words.textContent !== words) fill(this.#words, words);
    this.#chip.classList.toggle("urgent", isUrgent);
  }

  /** @param {Child[]} rows */
  showRows(rows) {
    fill(this.list, rows);
    const columns = this.list.classList.toggle("long", rows.length > MOST_IN_A_COLUMN) ? 2 : 1;
    this.list.style.setProperty("--rows", String(Math.ceil(rows.length / columns)));
  }
}
