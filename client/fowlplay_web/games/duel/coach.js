/** The coach: hints, the rules in a first duel, the guided duel's lessons, and the review. */

import { connection } from "../../lib/connection.js";
import { attempt, confirm, dialog, h, redraw } from "../../lib/dom.js";
import { openRoom } from "../../lib/forms.js";
import { joined, sentence } from "../../lib/narration.js";
import { profile, rememberChoice, replaceAddress } from "../../lib/profile.js";
import { includes, yard } from "./board.js";
import { actionWords, positions } from "./words.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { Advice, DuelState, Mark, MissedWin } from "../../messages.js" */

const HITS_TO_LAND = 3; // the guide advises every turn until the player has landed this many
const TURNS_FOR_THE_INTRO = 6;

export class Coach {
  /** @type {Advice | undefined} */
  #advice;
  #askedAt = -1;
  #hintWantedAt = -1;
  #hitsTaken = 0; // as of the last lesson
  #lesson = ""; // it stays until the advice for the next turn has come

  /**
   * @param {Room<DuelState>} room
   * @param {boolean} isGuided
   * @param {import("./alone.js").Alone} [alone]
   */
  constructor(room, isGuided, alone) {
    this.room = room;
    this.alone = alone;
    if (isGuided && room.seat !== null) rememberChoice("guided", room.code);
    this.isGuided = profile().choices?.guided === room.code; // by whatever link they come back
    this.#hitsTaken = this.#ownHitsTaken;
    const key = `first ${room.state.rules} duel`;
    if (room.seat !== null && !profile().choices?.[key]) rememberChoice(key, room.code);
    this.isFirstOfItsRules = !this.isGuided && profile().choices?.[key] === room.code;
  }

  /** The advice for this turn, if it has been asked for and has come. */
  get advice() {
    return this.#advice?.ply === this.room.state.ply ? this.#advice : undefined;
  }

  get #hits() {
    return this.room.state.chickens[this.room.seat ? 0 : 1]?.hits_taken ?? 0;
  }

  get #ownHitsTaken() {
    return this.room.state.chickens[this.room.seat ?? 0]?.hits_taken ?? 0;
  }

  get isTeaching() {
    return this.isGuided && this.#hits < HITS_TO_LAND;
  }

  /** What it has to say now, which may be nothing. */
  get text() {
    const [{ ply, rules, rung }, { advice }] = [this.room.state, this];
    const hint = advice && sentence("hint", null, { action: actionWords(advice.action) });
    if (this.#hintWantedAt === ply)
      return advice ? `${hint} ${advice.why}` : sentence("hint.thinking");
    if (this.isTeaching) return joined(this.#lesson, hint);
    const isGreeted = rung && this.alone?.opening(); // the rules can wait a turn for that
    const isNew = this.isFirstOfItsRules && ply < TURNS_FOR_THE_INTRO && !isGreeted;
    return isNew ? sentence(`intro.${rules}`) : this.#lesson;
  }

  /** Prepares the lesson, once for each of the player's turns. */
  async startTurn() {
    if (this.#askedAt === this.room.state.ply) return;
    this.#askedAt = this.room.state.ply;
    const isTeaching = this.isTeaching;
    const doWithout = () => {};
    if (isTeaching) await attempt(() => this.#fetchAdvice(), doWithout);
    this.#lesson = this.isGuided ? this.#nextLesson() : "";
    if (!isTeaching) this.isGuided = false;
  }

  async giveHint() {
    if (this.alone?.isStarAtStake() && !(await confirm(sentence("event.hinted"), "Take a hint")))
      return;
    this.#hintWantedAt = this.room.state.ply;
    try {
      if (!this.advice) await this.#fetchAdvice();
    } catch (error) {
      this.#hintWantedAt = -1;
      throw error;
    }
  }

  skipLessons() {
    [this.isGuided, this.#lesson, this.#advice] = [false, "", undefined];
    rememberChoice("guided", null);
    replaceAddress(`#${this.room.code}`);
  }

  async #fetchAdvice() {
    this.#advice = await connection.ask({ type: "hint", room: this.room.code });
  }

  #nextLesson() {
    const [{ state }, seat] = [this.room, this.room.seat ?? 0];
    const [mine, rival] = [state.chickens[seat], state.chickens[1 - seat]];
    const was_hit = this.#ownHitsTaken > this.#hitsTaken;
    this.#hitsTaken = this.#ownHitsTaken;
    return sentence("lesson", state, {
      viewer: seat,
      was_hit,
      advised: this.advice?.action.kind,
      shared_fuse: mine?.fuse.some((egg) => includes(rival?.fuse ?? [], egg)),
      hits: this.#hits,
      done: !this.isTeaching,
      you: seat + 1,
      your_aim: "aim (+)",
      its_fuse: 2 - seat,
    });
  }
}

/**
 * Opens the review of a finished duel: where it was lost, and the board before each marked turn.
 * @param {Room<DuelState>} room
 */
export async function review(room) {
  let status = "The coach is looking at the duel…";
  /** @type {import("../../lib/dom.js").View | undefined} */
  let viewer;
  /** @type {MissedWin[]} */
  const missed = [];
  const box = dialog("Review", () => [
    h("p", { role: "status" }, status),
    h(
      "ul",
      { class: "list" },
      missed.map((win) => missedWin(room.code, win)),
    ),
    viewer?.(),
  ]);
  box.classList.add("growing");
  /** @type {Mark[]} */
  const marks = [];

  async function load() {
    /** @type {number | null} */
    let ply = 0;
    while (ply !== null && box.isConnected) {
      /** @type {import("../../messages.js").ReviewPage} */
      const page = await connection.ask({ type: "review", room: room.code, ply });
      marks.push(...page.marks);
      missed.push(...page.missed_wins.filter(({ seat }) => seat === room.seat));
      ply = page.next;
      if (ply !== null) status = `The coach is at turn ${ply} of ${page.turns}…`;
      else status = page.summary ?? (marks.length ? "" : sentence("review.no_marks"));
      redraw();
    }
    if (marks.length && box.isConnected) viewer = await markViewer(room, marks);
  }
  await attempt(load, (message) => (status = message));
}

/**
 * Returns the offer to play a position again, as a puzzle. Back then leads to the duel.
 * @param {string} room
 * @param {MissedWin} win
 */
function missedWin(room, { ply, turns }) {
  const onclick = async () => {
    location.hash = await openRoom({ type: "retry", room, ply });
  };
  const words = h("div", {}, sentence("review.missed_win", null, { number: ply + 1, turns }));
  return h("li", { key: ply }, words, h("button", { class: "primary", onclick }, "Try it"));
}

/**
 * @param {Room<DuelState>} room
 * @param {Mark[]} marks
 */
async function markViewer({ code, seat }, marks) {
  /** @type {Map<number, DuelState>} */
  const states = new Map();
  for (let more = true; more; ) {
    const page = await connection.ask({ type: "history", room: code, after: states.size });
    for (const { seq, state } of page.updates) {
      for (const chicken of state.chickens) if (chicken) chicken.fuse ??= []; // an older release's
      states.set(seq, state);
    }
    more = page.more;
  }
  const firstOwn = marks.findIndex((mark) => mark.seat === seat);
  let index = Math.max(0, firstOwn);
  /** @type {(label: string, by: number) => HTMLElement} */
  const step = (label, by) => {
    const onclick = () => {
      index = (index + by + marks.length) % marks.length;
    };
    return h("button", { onclick }, label);
  };

  return () => {
    const mark = marks[index];
    const state = /** @type {DuelState} */ (states.get(mark.seq - 1));
    const [played, better] = [mark.played, mark.better].map(actionWords);
    const fields = { ...mark, played, better, number: mark.ply + 1 };
    const count = h(
      "span",
      {},
      `Turn ${fields.number}`,
      h("br"),
      `${index + 1} of ${marks.length}`,
    );
    return h(
      "div",
      { class: "column review" },
      yard([{ state, events: [] }], seat, positions(state, seat)),
      marks.length > 1 && h("div", { class: "row" }, step("Earlier", -1), count, step("Later", 1)),
      h(
        "p",
        { role: "status" },
        h("b", {}, sentence("review.mark", state, fields)),
        ` ${sentence("review.better", state, fields)} ${mark.why}`,
      ),
    );
  };
}
