/** The player's own page: ratings, past games, mutes and identity. */

import { connection } from "../lib/connection.js";
import { h } from "../lib/dom.js";
import { page } from "../lib/forms.js";
import { capitalised, sentence } from "../lib/narration.js";
import { profile } from "../lib/profile.js";
import { alertSwitch } from "../parts/alerts.js";
import { identityCard } from "../parts/identity.js";
import { listRow, Pager, ratingsTable } from "../parts/lists.js";

/** @import { Muted, PastGame } from "../messages.js" */

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export async function show() {
  const { identity, guest } = profile();
  const pager = new Pager((after) => connection.ask({ type: "record", after }));
  if (identity ? !identity.room : guest) await pager.load();

  /** @param {Muted} muted */
  function muteRow({ player, name }) {
    const onclick = async () => {
      await connection.ask({ type: "mute", player, on: false });
      await pager.load();
    };
    const unmute = h("button", { "aria-label": `Unmute ${name}`, onclick }, "Unmute");
    return listRow(player, name, "", unmute);
  }

  return () => {
    const { ratings = [], games = [], muted = [] } = pager.page ?? {};
    const mutes =
      muted.length > 0 && section("Muted", h("ul", { class: "list" }, muted.map(muteRow)));
    const why = "You have no name here yet. You pick one when you first play.";
    if (!identity) return page("You", h("p", {}, why), identityCard(), mutes);
    const seat = h("a", { href: `#${identity.room}` }, "You have this player's seat in one room.");
    if (identity.room) return page(identity.name, seat, identityCard());
    return page(
      identity.name,
      section(
        "Ratings",
        ratings.length
          ? ratingsTable("Rules", ratings, ({ rules }) => capitalised(rules))
          : h("p", {}, "None yet. ", h("a", { href: "#/duel/match" }, "Play a quick match"), "."),
      ),
      identityCard(),
      alertSwitch(),
      mutes,
      section(
        "Past games",
        games.length
          ? h("ul", { class: "list" }, games.map(gameRow))
          : h("p", {}, "You have finished no game on this server."),
      ),
      pager.buttons(),
    );
  };
}

/** @type {(title: string, body: HTMLElement) => HTMLElement} */
const section = (title, body) => h("section", { class: "column" }, h("h2", {}, title), body);

/** @param {PastGame} past */
function gameRow({ room, game, at, verdict, about, rating_change: change }) {
  const points = change === null ? "" : ` (${change < 0 ? "" : "+"}${change})`;
  return listRow(
    room,
    `${capitalised(verdict)}${points}: ${about}`,
    `${sentence("title.short", null, { game })} · ${DATE.format(at * 1000)}`,
    h("a", { class: "button", href: `#${room}` }, "Open"),
    h("a", { class: "button", href: `#${room}/replay` }, "Replay"),
  );
}
