/** The best ratings under each rule set. */

import { connection, serverInfo } from "../lib/connection.js";
import { attempt, fill, h } from "../lib/dom.js";
import { choices, page } from "../lib/forms.js";
import { profile } from "../lib/profile.js";
import { capitalized, Pager, ratingsTable } from "../parts/lists.js";

/** @import { LeaderboardPage, Rating } from "../messages.js" */

export async function show() {
  const name = profile().identity?.name;
  const [info, record] = await Promise.all([
    serverInfo(),
    name ? connection.ask({ type: "record" }) : undefined,
  ]);
  const table = h("div", { class: "column" });
  let rules = "";

  /** @param {Rating} rating */
  function label(rating) {
    const tag = rating.bot ? "bot" : rating.name === name && "you";
    return [h("bdi", {}, rating.name), tag && h("small", {}, tag)];
  }

  /** @param {LeaderboardPage} best */
  function draw({ ratings }) {
    const isListed = ratings.some((each) => each.name === name);
    const own = isListed ? [] : (record?.ratings.filter((each) => each.rules === rules) ?? []);
    const rows = [...ratings, ...own].sort((one, other) => one.rank - other.rank);
    const nobody = "Nobody has a rating under these rules yet. Only quick matches count.";
    fill(table, rows.length ? ratingsTable("Player", rows, label, name) : h("p", {}, nobody));
  }

  const pager = new Pager((after) => connection.ask({ type: "leaderboard", rules, after }), draw);
  const field = choices(
    "Rule set",
    info.rules.map((each) => [each.name, capitalized(each.name)]),
    (chosen) => {
      rules = chosen;
      attempt(() => pager.load([]));
    },
  );
  const play = h("a", { class: "button primary", href: "#/duel/match" }, "Play a quick match");
  return page("Leaderboard", field.element, table, pager.element, play);
}
