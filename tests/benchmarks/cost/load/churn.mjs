// Duels that take a turn every 2 s. When one ends, its players disconnect and new ones replace them.
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "./fowlplay.mjs";
import { Duel, inParallel } from "./playing.mjs";
import { SCRIPTS, cutShort } from "./scripts.mjs";

const TURN_MS = 2000;
// The first games have every length, so that rooms end steadily from the start.
const FIRST = Array.from({ length: 74 }, (_, at) => cutShort(SCRIPTS[0], at + 2));

export class Churn {
  #counts = { turns: 0, games: 0 };
  #isStopping = false;
  #tables;

  async start(url, count) {
    const duels = [];
    await inParallel(count, 50, async (index) => {
      duels.push(new Duel(FIRST[index % FIRST.length], await open(url)));
    });
    this.#tables = Promise.all(duels.map((duel, at) => this.#play(url, duel, at / count)));
  }

  async stop() {
    const counts = { ...this.#counts };
    this.#isStopping = true;
    await this.#tables;
    return counts;
  }

  async #play(url, duel, offset) {
    for (let due = performance.now() + offset * TURN_MS; !this.#isStopping; due += TURN_MS) {
      await sleep(Math.max(0, due - performance.now()));
      await duel.playAtOnce(1);
      this.#counts.turns += 1;
      if (duel.sent < duel.script.actions.length) continue;
      duel.check();
      for (const seat of duel.seats) seat.close();
      duel = new Duel(SCRIPTS[this.#counts.games++ % SCRIPTS.length], await open(url));
    }
  }
}
