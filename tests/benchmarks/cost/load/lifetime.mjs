// Very many short games through one Fowlplay process, and the queries that might slow with them.
import assert from "node:assert/strict";
import { Player, close, open } from "./fowlplay.mjs";
import { Duel, inParallel, percentile } from "./playing.mjs";
import { SCRIPTS, cutShort } from "./scripts.mjs";

const SHORT = SCRIPTS.map((script) => cutShort(script, 4));
const STANDING_ROOMS = 20;
const QUERIES = 200;

export class Lifetime {
  #matched = new Map();
  #standing = [];

  constructor(url, finished) {
    Object.assign(this, { url, finished });
  }

  /** One game in ten is rated, between new players, and one in ten is public. */
  async play(count) {
    await inParallel(count, 100, async (index) => {
      if (index % 10 === 0) await Promise.all([this.#queue(), this.#queue()]);
      else close(await this.#finish(await open(this.url, { public: index % 10 === 1 })));
    });
    return { games: this.finished.length };
  }

  /** Median round trips in microseconds, with nothing else going on. `info` reads nothing. */
  async timeQueries() {
    while (this.#standing.length < STANDING_ROOMS) {
      this.#standing.push(await open(this.url, { public: true, clock: null }));
    }
    const [asker] = this.#standing[0].seats;
    const game = (index) => this.finished[Math.floor((index * this.finished.length) / QUERIES)];
    const times = { info: [], list: [], history: [], leaderboard: [] };
    for (let index = 0; index < QUERIES; index++) {
      for (const [type, answer, fields] of [
        ["info", "breeds"],
        ["list", "rooms"],
        ["history", "updates", { room: game(index).room, after: 0 }],
        ["leaderboard", "ratings"],
      ]) {
        const start = performance.now();
        const reply = await asker.ask(type, fields);
        times[type].push((performance.now() - start) * 1000);
        assert.ok(reply[answer].length > 0, `an empty ${type}`);
      }
    }
    const medians = Object.entries(times).map(([type, all]) => [`${type}_us`, percentile(all, 0.5)]);
    return Object.fromEntries(medians);
  }

  expectDisconnect() {
    for (const { seats } of this.#standing) for (const seat of seats) seat.close();
  }

  async #finish(table) {
    const duel = new Duel(SHORT[this.finished.length % SHORT.length], table);
    await duel.playAtOnce();
    duel.check();
    this.finished.push({ room: duel.room, script: duel.script, sent: duel.sent });
    return duel;
  }

  /** The server picks the pairs, so whoever reaches a room second plays it for both. */
  async #queue() {
    const player = await new Player(this.url).connect();
    const matched = new Promise((resolve) => {
      player.onNotice = ({ kind, room }) => kind === "matched" && resolve(room);
    });
    const room = (await player.ask("queue")).room ?? (await matched);
    await player.enter("join", { room });
    await player.started();
    const rival = this.#matched.get(room);
    if (!rival) return void this.#matched.set(room, player);
    this.#matched.delete(room);
    const seats = player.seat === 0 ? [player, rival] : [rival, player];
    await this.#finish({ room, seats });
    for (const seat of seats) seat.close();
  }
}
