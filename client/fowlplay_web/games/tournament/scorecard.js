/** An entrant's rounds, and how they add up to the tie-breaks. */

import { persist } from "../../lib/connection.js";
import { dialog, h } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { brief, table } from "../../parts/lists.js";
import { TIE_BREAKS } from "./parts.js";

/** @import { RoundScore } from "../../messages.js" */

const VERDICTS = ["lost", "drew", "won"];

/** @type {Record<string, (round: RoundScore) => number | null>} what a round adds to each column */
const SHARES = {
  points: ({ points }) => points,
  buchholz_cut: ({ buchholz, cut }) => (cut ? null : buchholz),
  buchholz: ({ buchholz }) => buchholz,
  sonneborn_berger: ({ buchholz, points }) => buchholz && buchholz * (points ?? 0),
};

/**
 * @param {string} code the tournament's
 * @param {string} name
 */
export async function showScorecard(code, name) {
  const { rounds, tie_breaks } = await persist({ type: "scorecard", room: code, name });
  const columns = ["points", ...tie_breaks].map((column) => SHARES[column]);
  const ties = tie_breaks.map((column) => brief(...TIE_BREAKS[column]));
  const headings = [brief("Round", "#"), "Rival", brief("Points", "Pts"), ...ties];
  /** @type {(first: number | string, title: (string | Node)[], cells: (number | string)[]) => HTMLElement} */
  const row = (first, title, cells) =>
    h(
      "tr",
      {},
      h("td", {}, first),
      h("th", { scope: "row" }, title),
      cells.map((cell) => h("td", {}, cell)),
    );
  const rows = rounds.map((round) => {
    const shares = columns.map((share) => share(round) ?? "-");
    return row(round.round, rivalOf(round), shares);
  });
  const sums = columns.map((share) => rounds.reduce((sum, each) => sum + (share(each) ?? 0), 0));
  dialog(
    name,
    table("ratings scorecard", headings, [...rows, row("", ["In all"], sums)]),
    h("p", { class: "note" }, sentence("tournament.tie_breaks", null, { tie_breaks })),
  );
}

/** @param {RoundScore} round */
function rivalOf({ rival, room, reason, points }) {
  const name = h("bdi", {}, rival ?? "No duel");
  const verdict = rival && points !== null && `${VERDICTS[points * 2]}: `;
  const how = h("span", { class: "soft" }, verdict, reason?.replaceAll("_", " ") ?? "playing");
  return [room ? h("a", { href: `#${room}/watch` }, name) : name, how];
}
