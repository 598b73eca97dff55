/** The player's own page: ratings, past games, mutes and identity. */

import { connection } from "../lib/connection.js";
import { fill, h } from "../lib/dom.js";
import { page } from "../lib/forms.js";
import { sentence } from "../lib/narration.js";
import { profile } from "../lib/profile.js";
import { identityCard } from "../parts/identity.js";
import { capitalized, listRow, Pager, ratingsTable } from "../parts/lists.js";

/** @import { Muted, PastGame, RecordPage } from "../messages.js" */

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export async function show() {
  const { identity, guest } = profile();
  const [ratings, games, mutes] = [0, 1, 2].map(() => h("section", { class: "column" }));

  /** @param {RecordPage} record */
  function draw(record) {
    fill(
      ratings,
      h("h2", {}, "Ratings"),
      record.ratings.length
        ? ratingsTable("Rules", record.ratings, ({ rules }) => capitalized(rules))
        : h("p", {}, "None yet. ", h("a", { href: "#/duel/match" }, "Play a quick match"), "."),
    );
    fill(
      games,
      h("h2", {}, "Past games"),
      !record.games.length && h("p", {}, "You have finished no game on this server."),
      h("ul", { class: "list" }, record.games.map(gameRow)),
    );
    fill(mutes, h("h2", {}, "Muted"), h("ul", { class: "list" }, record.muted.map(muteRow)));
    mutes.hidden = !record.muted.length;
  }

  /** @param {Muted} muted */
  function muteRow({ player, name }) {
    const onclick = async () => {
      await connection.ask({ type: "mute", player, on: false });
      await pager.load();
    };
    return listRow(name, "", h("button", { "aria-label": `Unmute ${name}`, onclick }, "Unmute"));
  }

  const pager = new Pager((after) => connection.ask({ type: "record", after }), draw);
  if (identity || guest) await pager.load();
  if (identity) return page(identity.name, ratings, identityCard(), mutes, games, pager.element);
  const why = h("p", {}, "You have no name here yet. You pick one when you first play.");
  return page("You", why, identityCard(), mutes);
}

/** @param {PastGame} past */
function gameRow({ room, game, at, verdict, about, rating_change: change }) {
  const points = change === null ? "" : ` (${change < 0 ? "" : "+"}${change})`;
  return listRow(
    `${capitalized(verdict)}${points}: ${about}`,
    `${sentence("title.short", null, { game })} · ${DATE.format(at * 1000)}`,
    h("a", { class: "button", href: `#${room}` }, "Open"),
    h("a", { class: "button", href: `#${room}/replay` }, "Replay"),
  );
}
