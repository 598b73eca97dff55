// The load: node main.mjs SERVER URL. Each line of input is a command, and gets a line in reply.
// Any refusal, lost connection or disagreement with a script ends the process with an error.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Churn } from "./churn.mjs";
import { Player, plain } from "./fowlplay.mjs";
import { Lifetime } from "./lifetime.mjs";
import { Duel, inParallel, playPaced } from "./playing.mjs";
import { SCRIPTS, digest } from "./scripts.mjs";

const [name, url] = process.argv.slice(2);
const server = await import(`./${name}.mjs`);
const finished = [];
const lifetime = new Lifetime(url, finished);
const churn = new Churn();
let duels = [];
let opened = 0;
let returning;

const total = (field) => duels.reduce((sum, duel) => sum + duel[field], 0);

const commands = {
  async seat({ count, spectators = 0 }) {
    await inParallel(count, 50, async () => {
      const script = SCRIPTS[opened++ % SCRIPTS.length];
      const duel = new Duel(script, await server.open(url));
      await inParallel(spectators, 50, async () => duel.add(await server.watch(url, duel.room)));
      duels.push(duel);
    });
  },

  /** Every duel takes that many turns: at `rate` a second in all, or as fast as they can. */
  async play({ turns = Infinity, rate }) {
    const [sent, delivered] = [total("sent"), total("delivered")];
    const start = performance.now();
    const before = process.cpuUsage();
    let timing;
    if (rate) timing = await playPaced(duels, turns, rate);
    else await Promise.all(duels.map((duel) => duel.playAtOnce(turns)));
    const seconds = (performance.now() - start) / 1000;
    const { user, system } = process.cpuUsage(before);
    for (const duel of duels) duel.check();
    const counts = { turns: total("sent") - sent, messages: total("delivered") - delivered };
    return { ...counts, seconds, load_cpu: (user + system) / 1e6, ...timing };
  },

  async clear() {
    await inParallel(duels.length, 50, (index) => server.close(duels[index]));
    for (const { room, script, sent } of duels) finished.push({ room, script, sent });
    duels = [];
  },

  count_turns: () => ({ turns: [...finished, ...duels].reduce((sum, { sent }) => sum + sent, 0) }),

  // The rest are for Fowlplay alone.

  expect_disconnect() {
    server.expectDisconnect(duels);
    lifetime.expectDisconnect();
  },

  /** Compares every stored update of an even sample of the games, the last included. */
  async audit({ sample }) {
    const games = [...finished, ...duels];
    const count = Math.min(sample, games.length);
    const reader = await new Player(url).connect();
    await inParallel(count, 4, async (index) => {
      const { room, script, sent } = games.at(-1 - Math.floor((index * games.length) / count));
      const updates = [];
      for (let page = { more: true }; page.more; updates.push(...page.updates)) {
        page = await reader.ask("history", { room, after: updates.at(-1)?.seq ?? 0 });
      }
      assert.ok(updates.every(({ seq }, at) => seq === at + 1), `a gap in ${room}`);
      const played = updates.filter(({ state }) => state.ply > 0);
      const stored = played.map(({ state }) => digest(plain(state)));
      assert.deepEqual(stored, script.digests.slice(1, sent + 1), `the history of ${room}`);
    });
    reader.close();
    return { games: count };
  },

  expect_restart() {
    server.expectDisconnect([]);
    returning = Promise.all(duels.flatMap((duel) => duel.seats.map((seat) => seat.comeBack())));
  },

  async await_return() {
    const retries = await returning;
    const at = Date.now() / 1000;
    for (const duel of duels) {
      duel.check();
      assert.deepEqual(duel.seats.map(({ seat }) => seat), [0, 1]);
    }
    return { at, most_retries: Math.max(...retries) };
  },

  start_churn: ({ count }) => churn.start(url, count),
  stop_churn: () => churn.stop(),
  short_games: ({ count }) => lifetime.play(count),
  time_queries: () => lifetime.timeQueries(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { command, ...fields } = JSON.parse(line);
  console.log(JSON.stringify((await commands[command](fields)) ?? {}));
}
process.exit();
