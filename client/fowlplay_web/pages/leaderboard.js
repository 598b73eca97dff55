/** The best ratings under each rule set. */

import { connection, serverInfo } from "../lib/connection.js";
import { attempt, h } from "../lib/dom.js";
import { page, radios } from "../lib/forms.js";
import { capitalised } from "../lib/narration.js";
import { profile } from "../lib/profile.js";
import { everyMoment } from "../lib/timers.js";
import { downloadRow } from "../parts/downloads.js";
import { Pager, ratingsTable } from "../parts/lists.js";

/** @import { Rating } from "../messages.js" */

const REFRESH_MS = 5000;

/** @param {AbortSignal} signal */
export async function show(signal) {
  const name = profile().identity?.name;
  const ownRatings = async () => (name ? (await connection.ask({ type: "record" })).ratings : []);
  const sets = (await serverInfo()).rules.map((each) => each.name);
  let rules = await playedRules(sets, await ownRatings());

  /** @param {number | undefined} after */
  async function fetchPage(after) {
    const best = await connection.ask({ type: "leaderboard", rules, after });
    if (best.ratings.some((each) => each.name === name)) return best;
    const own = (await ownRatings()).filter((each) => each.rules === rules);
    return { ...best, ratings: [...best.ratings, ...own].sort((a, b) => a.rank - b.rank) };
  }

  /** @param {Rating} rating */
  function label(rating) {
    const tag = rating.bot ? "bot" : rating.name === name && "you";
    return [h("bdi", {}, rating.name), tag && h("small", {}, tag)];
  }

  const pager = new Pager(fetchPage);
  const choose = (/** @type {string} */ chosen) => {
    rules = chosen;
    return pager.load([]);
  };
  attempt(() => pager.load([]));
  const refresh = () => document.hidden || pager.isBusy || pager.load().catch(() => {});
  everyMoment(refresh, signal, REFRESH_MS);
  const nobody = "Nobody has a rating under these rules yet. Only quick matches count.";
  return () => {
    const ratings = pager.page?.ratings;
    return page(
      "Leaderboard",
      radios(
        "Rule set",
        sets.map((each) => [each, capitalised(each)]),
        rules,
        choose,
      ),
      ratings &&
        (ratings.length ? ratingsTable("Player", ratings, label, name) : h("p", {}, nobody)),
      pager.buttons(),
      h("ul", { class: "list" }, downloadRow("all ratings", { table: "leaderboard", rules })),
      h("a", { class: "button primary", href: "#/duel/match" }, "Play a quick match"),
    );
  };
}

/**
 * Returns the rule set that the player has played most or, failing that, that has most players.
 * @param {string[]} sets
 * @param {Rating[]} own
 */
async function playedRules(sets, own) {
  const games = (/** @type {Rating} */ { wins, losses, draws }) => wins + losses + draws;
  if (own.length) return [...own].sort((a, b) => games(b) - games(a))[0].rules;
  const pages = await Promise.all(
    sets.map((rules) => connection.ask({ type: "leaderboard", rules })),
  );
  const counts = pages.map(({ ratings }) => ratings.length);
  return sets[counts.indexOf(Math.max(...counts))];
}
