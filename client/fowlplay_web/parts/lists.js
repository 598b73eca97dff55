/** What the lobby, the leaderboard and a player's record have in common. */

import { fill, h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Rating } from "../messages.js" */

/**
 * The buttons that turn the pages of a list. Only the page that is shown is ever fetched.
 * @template {{next: any}} Page
 */
export class Pager {
  #back = h("button", { onclick: () => this.#turn(this.#cursors.slice(0, -1)) }, "Previous");
  #on = h("button", { onclick: () => this.#turn([...this.#cursors, this.#next]) }, "Next");
  #number = h("span", { role: "status" });
  element = h("div", { class: "pager", hidden: true }, this.#back, this.#number, this.#on);
  isBusy = false;
  /** @type {any[]} the `after` of each page from the second to the one that is shown */
  #cursors = [];
  /** @type {any} */
  #next;
  #fetch;
  #draw;

  /**
   * @param {(after: any) => Promise<Page>} fetch
   * @param {(page: Page) => void} draw
   */
  constructor(fetch, draw) {
    this.#fetch = fetch;
    this.#draw = draw;
  }

  get isAtFirst() {
    return !this.#cursors.length;
  }

  /** Fetches the page that is shown again. `load([])` goes to the first. */
  async load(cursors = this.#cursors) {
    this.isBusy = true;
    try {
      const page = await this.#fetch(cursors.at(-1));
      this.#cursors = cursors;
      this.show(page);
    } finally {
      this.isBusy = false;
    }
  }

  /** @param {Page} page */
  show(page) {
    this.#draw(page);
    this.#next = page.next;
    this.#back.disabled = this.isAtFirst;
    this.#on.disabled = page.next === null;
    this.element.hidden = this.#back.disabled && this.#on.disabled;
    const number = `Page ${this.#cursors.length + 1}`;
    if (this.#number.textContent !== number) fill(this.#number, number);
  }

  /** @param {any[]} cursors */
  async #turn(cursors) {
    await this.load(cursors);
    this.element.previousElementSibling?.scrollIntoView();
  }
}

/**
 * @param {string} heading of the column that tells the rows apart
 * @param {Rating[]} ratings
 * @param {(rating: Rating) => Child | Child[]} label
 * @param {string} [ownName] whose row is marked
 */
export function ratingsTable(heading, ratings, label, ownName) {
  const headings = [
    brief("Rank", "#"),
    heading,
    "Rating",
    brief("Won"),
    brief("Lost"),
    brief("Drew"),
  ];
  const rows = ratings.map((each) =>
    h(
      "tr",
      { class: each.name === ownName && "own" },
      h("td", {}, each.rank),
      h("th", { scope: "row" }, label(each)),
      h("td", {}, h("b", {}, each.rating), each.provisional && "?"),
      [each.wins, each.losses, each.draws].map((count) => h("td", {}, count)),
    ),
  );
  const isUnsure = ratings.some(({ provisional }) => provisional);
  const note = isUnsure && h("caption", {}, "? is provisional: too few games to be sure.");
  return table("ratings", headings, rows, note);
}

/**
 * @param {string} className
 * @param {Child[]} headings
 * @param {HTMLElement[]} rows
 * @param {Child} [caption]
 */
export function table(className, headings, rows, caption) {
  const head = h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)));
  return h("table", { class: className }, caption, h("thead", {}, head), h("tbody", {}, rows));
}

/**
 * Returns a column's heading in short.
 * @param {string} title
 */
export function brief(title, text = title[0]) {
  return h("abbr", { title }, text);
}

/**
 * Returns a row of a list: a title above a remark, and then buttons.
 * @param {Child | Child[]} title
 * @param {string} remark
 * @param {Child[]} buttons
 */
export function listRow(title, remark, ...buttons) {
  const words = h("div", {}, h("b", {}, title), h("small", { class: "soft" }, remark));
  return h("li", {}, words, buttons);
}

/** @param {string} word */
export function capitalized(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
