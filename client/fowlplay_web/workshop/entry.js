/** The tournament for which a pupil is writing: its rules, their classmates, and their own entry. */

import { connection, persist, Refusal } from "../lib/connection.js";
import { h, redraw } from "../lib/dom.js";
import { profile, remember } from "../lib/profile.js";
import { everyMoment } from "../lib/timers.js";

/** @import { Enter, Previewed, Standing, TournamentState } from "../messages.js" */
/** @import { Draft, Kind } from "./draft.js" */
/** @typedef {Previewed & {standing: Standing, state: TournamentState}} Seen */

const LOOK_MS = 10_000;

/**
 * Returns a tournament as it stands, unless the code is of none.
 * @param {string | undefined} room
 * @param {AbortSignal} signal
 */
async function look(room, signal) {
  try {
    const seen = room ? await persist({ type: "preview", room }, signal) : undefined;
    return seen?.state?.game === "tournament" ? /** @type {Seen} */ (seen) : undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

export class Entry {
  /** @type {Pick<Enter, "breed" | "by_hand">} */
  #how = {};
  #signal;

  /**
   * @param {Seen} seen
   * @param {AbortSignal} signal
   */
  constructor(seen, signal) {
    this.seen = seen;
    this.code = seen.standing.room;
    this.#signal = signal;
    remember({ writingFor: this.code });
    everyMoment(() => document.hidden || connection.lostAt || this.refresh(), signal, LOOK_MS);
  }

  /**
   * Finds the tournament in the address, or else a running one that the player has come from or is in.
   * @param {string} code
   * @param {AbortSignal} signal
   */
  static async find(code, signal) {
    let seen = await look(code || profile().writingFor, signal);
    if (!seen || (!code && seen.state.phase === "over")) {
      const { games } = await persist({ type: "games" }, signal);
      seen = await look(games.find(({ game }) => game === "tournament")?.room, signal);
    }
    return seen && new Entry(seen, signal);
  }

  async refresh() {
    this.seen = (await look(this.code, this.#signal)) ?? this.seen;
    redraw();
  }

  /** The classmates whose entries can be played, which takes a seat in the tournament. */
  get rivals() {
    const { standing, state } = this.seen;
    const others = state.standings.filter(({ name }) => name !== connection.welcome?.name);
    return standing.seat === null ? [] : others.filter((one) => one.entered).map((one) => one.name);
  }

  /**
   * Returns a sentence on where the entry stands, and the label of the button if there is one.
   * @param {Record<Kind, Draft>} drafts
   */
  #news(drafts) {
    const { standing, state } = this.seen;
    /** @type {Record<Kind, number | null> | undefined} */
    const entry = standing.mine?.entry;
    if (state.phase === "over") return ["The tournament is over."];
    const isWaiting = standing.seat === null && standing.mine?.applicants;
    if (standing.seat === null && !standing.free_seat && !isWaiting) return [standing.why_no_seat];
    if (standing.seat === 0 && !state.host_plays) return ["You host this tournament."];
    if (!entry) return ["Your code is not in the tournament yet.", "Enter"];
    const isBehind = Object.values(drafts).some(
      ({ kind, revision, isSaved }) =>
        entry[kind] !== null && !(isSaved && entry[kind] === revision),
    );
    if (isBehind) return ["The tournament has your code from before these changes.", "Enter again"];
    if (isWaiting) return ["Sent. It is entered once the host lets you in.", "Enter again"];
    const next = entry.bot === null ? "Be there for your duels." : "You can close the lid.";
    return [`Entered. ${next}`, "Enter again"];
  }

  /**
   * @param {Record<Kind, Draft>} drafts
   * @param {(request: Enter) => unknown} enter
   */
  card(drafts, enter) {
    const [news, label] = this.#news(drafts);
    /** @type {[string, Pick<Enter, "breed" | "by_hand">][]} */
    const ways = [
      ["my bot and my breed", {}],
      ["my breed, played by me", { by_hand: true }],
    ];
    for (const { name } of this.seen.info.breeds)
      ways.push([`my bot, as ${name}`, { breed: name }]);
    const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
      this.#how = ways[target.selectedIndex][1];
    };
    const options = ways.map(([text]) => h("option", {}, text));
    const onclick = () => enter({ type: "enter", room: this.code, ...this.#how });
    return h(
      "div",
      { class: "row entry" },
      label && h("button", { onclick }, label),
      label && h("select", { "aria-label": "What to enter", onchange }, options),
      h("p", { class: "note", role: "status" }, news),
    );
  }
}
