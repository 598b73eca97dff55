/** What the lobby, the leaderboard and a player's record have in common. */

import { h, redraw } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Rating } from "../messages.js" */

/**
 * A list that comes in pages. Only the page that is shown is ever fetched.
 * @template {{next: any}} Page
 */
export class Pager {
  /** @type {Page | undefined} */
  page;
  isBusy = false;
  /** @type {any[]} the `after` of each page from the second to the one that is shown */
  #cursors = [];
  #fetch;

  /** @param {(after: any) => Promise<Page>} fetch */
  constructor(fetch) {
    this.#fetch = fetch;
  }

  get isAtFirst() {
    return !this.#cursors.length;
  }

  /** Fetches the page that is shown again. `load([])` goes to the first. */
  async load(cursors = this.#cursors) {
    this.isBusy = true;
    try {
      this.page = await this.#fetch(cursors.at(-1));
      this.#cursors = cursors;
      redraw();
    } finally {
      this.isBusy = false;
    }
  }

  /** Returns the buttons that turn the pages, which belong right after the list. */
  buttons() {
    const [cursors, next] = [this.#cursors, this.page?.next ?? null];
    /** @type {(label: string, disabled: boolean, to: any[]) => HTMLElement} */
    const button = (label, disabled, to) => {
      const onclick = async (/** @type {{target: Element}} */ { target }) => {
        await this.load(to);
        target.parentElement?.previousElementSibling?.scrollIntoView();
      };
      return h("button", { disabled, onclick }, label);
    };
    if (this.isAtFirst && next === null) return null;
    return h(
      "div",
      { class: "pager" },
      button("Previous", this.isAtFirst, cursors.slice(0, -1)),
      h("span", { role: "status" }, `Page ${cursors.length + 1}`),
      button("Next", next === null, [...cursors, next]),
    );
  }
}

/**
 * @param {string} heading of the column that tells the rows apart
 * @param {Rating[]} ratings
 * @param {(rating: Rating) => Child} label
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
 * @param {string} key
 * @param {string} title
 * @param {string} remark
 * @param {Child[]} buttons
 */
export function listRow(key, title, remark, ...buttons) {
  const words = h(
    "div",
    {},
    h("b", {}, h("bdi", {}, title)),
    h("small", { class: "soft" }, remark),
  );
  return h("li", { key }, words, buttons);
}
