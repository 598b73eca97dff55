/** The best ratings under each rule set. */

import { connection, serverInfo } from "../lib/connection.js";
import { attempt, h, refill } from "../lib/dom.js";
import { page, radios } from "../lib/forms.js";
import { profile, rememberChoice } from "../lib/profile.js";
import { downloadRow } from "../parts/downloads.js";
import { capitalized, Pager, ratingsTable } from "../parts/lists.js";

/** @import { LeaderboardPage, Rating } from "../messages.js" */

const LEGEND = "Rule set";
const REFRESH_MS = 5000;

/** @param {AbortSignal} signal */
export async function show(signal) {
  const name = profile().identity?.name;
  const ownRatings = async () => (name ? (await connection.ask({ type: "record" })).ratings : []);
  const sets = (await serverInfo()).rules.map((each) => each.name);
  const table = h("div", { class: "column" });
  let rules = await playedRules(sets, await ownRatings());
  rememberChoice(LEGEND, rules);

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

  /** @param {LeaderboardPage} best */
  function draw({ ratings }) {
    const nobody = "Nobody has a rating under these rules yet. Only quick matches count.";
    refill(table, [
      ratings.length ? ratingsTable("Player", ratings, label, name) : h("p", {}, nobody),
    ]);
  }

  const pager = new Pager(fetchPage, draw);
  const field = radios(
    LEGEND,
    sets.map((each) => [each, capitalized(each)]),
    rules,
    (chosen) => {
      rules = chosen;
      attempt(() => pager.load([]));
    },
  );
  attempt(() => pager.load([]));
  const refresh = () => document.hidden || pager.isBusy || pager.load().catch(() => {});
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh()), REFRESH_MS);
  const save = downloadRow("all ratings", () => ({ table: "leaderboard", rules }));
  const play = h("a", { class: "button primary", href: "#/duel/match" }, "Play a quick match");
  return page("Leaderboard", field, table, pager.element, h("ul", { class: "list" }, save), play);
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
