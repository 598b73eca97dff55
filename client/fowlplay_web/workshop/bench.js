/** What a player is doing in the workshop: their drafts, their last run, and what went wrong in it. */

import { persist, Refusal } from "../lib/connection.js";
import { attempt, redraw } from "../lib/dom.js";
import { profile, rememberChoice } from "../lib/profile.js";
import { workshopKey } from "../lib/sharing.js";
import { outcomeOf } from "./run.js";

/** @import { View } from "../lib/dom.js" */
/** @import { CheckBreed, Checked, Enter, Fault, Replies, Run } from "../messages.js" */
/** @import { Draft, Kind } from "./draft.js" */
/** @import { Entry } from "./entry.js" */

export const TRYING = "Trying your breed against the usual ones…";

export class Bench {
  /** @type {Kind} the one in the editor */
  kind = profile().choices?.Workshop === "breed" ? "breed" : "bot";
  /** @type {Pick<Run, "level" | "rival">} */
  against = { level: "easy" };
  /** @type {Fault | null} */
  fault = null;
  /** @type {View | undefined} */
  replay;
  /** @type {{found: Checked, code: string} | undefined} the breed's last check, and the code then */
  checked;
  wantsReference = false;
  /** What the server is being waited for, and why it has refused. */
  doing = "";
  problem = "";
  /** How far a long wait has got, in the server's words. */
  soFar = "";

  /** @type {Entry | undefined} */
  #entry;
  /** The code that was last run or entered. */
  #tried = { bot: "", breed: "" };
  /** @type {string | undefined} the duel that the player has gone to play */
  #byHand;
  /** What `doing` said when the present work began. */
  #started = "";
  #work = new AbortController();
  #playback = new AbortController();

  /** @param {Record<Kind, Draft>} drafts */
  constructor(drafts) {
    this.drafts = drafts;
  }

  /**
   * @param {Entry | undefined} entry
   * @param {AbortSignal} signal the page's
   */
  open(entry, signal) {
    this.#entry = entry;
    if (!entry?.rivals.includes(this.against.rival ?? "") && this.against.rival)
      this.against = { level: "easy" };
    const room = this.#byHand;
    this.#byHand = undefined;
    if (room) attempt(() => this.#showReplay(room, this.#work.signal));
    signal.addEventListener("abort", () => {
      this.#begin("");
      this.#dropReplay();
    });
  }

  get isLifted() {
    return Boolean(this.#entry?.seen.state.any_breed);
  }

  /**
   * @param {Kind} kind
   * @param {number | null} [line]
   */
  turnTo(kind, line) {
    this.kind = kind;
    rememberChoice("Workshop", kind);
    redraw();
    if (line) queueMicrotask(() => this.drafts[kind].editor.goTo(line));
  }

  /**
   * Returns the line of the fault, for as long as that line is as it was.
   * @param {Kind} kind
   */
  faultyLine(kind) {
    const line = this.fault?.file === `${kind}.py` && this.fault.line;
    const textIn = (/** @type {string} */ code) => code.split("\n")[Number(line) - 1];
    return line && textIn(this.drafts[kind].editor.code) === textIn(this.#tried[kind])
      ? line
      : null;
  }

  run(by_hand = false) {
    return this.#try("Running…", async (signal) => {
      const rules = this.#entry?.seen.state.rules;
      const tournament = this.against.rival && this.#entry?.code;
      const request = { ...this.against, by_hand, tournament, rules };
      const { room, fault } = await this.#ask({ type: "run", ...request }, signal);
      this.fault = fault;
      this.wantsReference = false;
      if (!room) return this.#dropReplay();
      if (by_hand) {
        this.#byHand = room;
        location.hash = `${room}/workshop`;
        return;
      }
      await this.#showReplay(room, signal);
      if (this.kind !== "breed" || this.fault || this.checked?.code === this.#tried.breed) return;
      this.doing = TRYING;
      redraw();
      this.#takeCheck(await this.#ask({ type: "check_breed", rules }, signal));
    });
  }

  /** @param {Enter} request */
  enter(request) {
    return this.#try("Checking your code…", async (signal) => {
      const checked = await this.#ask(request, signal);
      this.#takeCheck(checked);
      if (checked.fault) this.problem = "That was not entered.";
      await this.#entry?.refresh();
    });
  }

  /** @param {Checked} found */
  #takeCheck(found) {
    this.fault = found.fault;
    if (found.breed) this.checked = { found, code: this.#tried.breed };
  }

  /**
   * Drops whatever was being waited for, and returns the signal of the new work.
   * @param {string} doing
   */
  #begin(doing) {
    this.#work.abort();
    this.#work = new AbortController();
    [this.doing, this.problem, this.soFar] = [doing, "", ""];
    return this.#work.signal;
  }

  /**
   * Saves both drafts, has the server work on them, and brings the outcome into view.
   * @param {string} doing
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  async #try(doing, work) {
    const { bot, breed } = this.drafts;
    const isRepeat = this.#tried.bot === bot.editor.code && this.#tried.breed === breed.editor.code;
    if (this.doing && this.#started === doing && isRepeat) return;
    const signal = this.#begin(doing);
    [this.fault, this.#started] = [null, doing];
    this.#tried = { bot: bot.editor.code, breed: breed.editor.code };
    try {
      await Promise.all([bot.save(), breed.save()]);
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      this.problem = error.message;
    }
    if (signal.aborted) return;
    this.doing = "";
    if (this.fault || this.problem) this.#reveal(".workshop section > :is(.fault, .problem)");
  }

  /**
   * @template {Run | CheckBreed | Enter} R
   * @param {R} request
   * @param {AbortSignal} signal
   * @returns {Promise<Replies[R["type"]]>}
   */
  async #ask(request, signal) {
    const reply = await persist({ ...request, key: workshopKey() }, signal, (why) => {
      if (why.limit === "trial") this.soFar = why.message;
      redraw();
    });
    signal.throwIfAborted();
    return reply;
  }

  /**
   * @param {string} room
   * @param {AbortSignal} signal
   */
  async #showReplay(room, signal) {
    this.#dropReplay();
    const { fault, view } = await outcomeOf(room, this.#playback.signal);
    if (signal.aborted) return;
    [this.fault, this.replay] = [fault, view];
    if (!fault && this.kind === "bot") this.#reveal(".replaying");
  }

  #dropReplay() {
    this.#playback.abort();
    this.#playback = new AbortController();
    this.replay = undefined;
  }

  /** @param {string} selector of what a phone has below the editor */
  #reveal(selector) {
    redraw();
    queueMicrotask(() => document.querySelector(selector)?.scrollIntoView({ block: "nearest" }));
  }
}
