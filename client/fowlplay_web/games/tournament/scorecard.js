/** An entrant's rounds, and how they add up to the tie-breaks. */

import { persist } from "../../lib/connection.js";
import { dialog, h } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { brief, table } from "../../parts/lists.js";
import { figureHeadings } from "./parts.js";

/** @import { RoundScore } from "../../messages.js" */

const VERDICTS = ["lost", "drew", "won"];

/**
 * @param {string} code the tournament's
 * @param {string} name
 */
export async function showScorecard(code, name) {
  const { rounds, tie_breaks, sums } = await persist({ type: "scorecard", room: code, name });
  const headings = [brief("Round", "#"), "Rival", ...figureHeadings(tie_breaks)];
  /** @type {(first: number | string, title: (string | Node)[], cells: (number | null)[]) => HTMLElement} */
  const row = (first, title, cells) =>
    h(
      "tr",
      {},
      h("td", {}, first),
      h("th", { scope: "row" }, title),
      cells.map((cell) => h("td", {}, cell ?? "-")),
    );
  const rows = rounds.map((round) => row(round.round, rivalOf(round), round.adds));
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
