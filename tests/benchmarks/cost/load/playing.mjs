// Plays scripts, on any server. A server's module gives it viewers, which have
//   act(ply, action)   for a seat
//   onTurn()           set here, and called once for each update that arrives
//   state()            the latest state, in the shape of rules.mjs
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { digest } from "./scripts.mjs";

export class Duel {
  sent = 0;
  delivered = 0;
  #allowed = 0;
  #seenByBoth = 0;
  #sentAt = 0;
  #latencies = null;
  #done = null;
  #stop = 0;

  constructor(script, { room, seats }) {
    Object.assign(this, { script, room, seats, viewers: [] });
    for (const seat of seats) this.add(seat);
  }

  add(viewer) {
    const seated = this.seats.includes(viewer);
    viewer.seen = 0;
    viewer.onTurn = () => {
      viewer.seen += 1;
      this.delivered += 1;
      if (seated) this.#seatSaw();
      if (this.delivered === this.#stop * this.viewers.length) this.#done();
    };
    this.viewers.push(viewer);
  }

  /** Resolves once every viewer has seen that many more turns, or the end. */
  expect(turns, latencies = null) {
    this.#stop = Math.min(this.sent + turns, this.script.actions.length);
    this.#latencies = latencies;
    return new Promise((resolve) => (this.#done = resolve));
  }

  allow(turns) {
    this.#allowed = Math.min(this.#allowed + turns, this.#stop);
    this.#act();
  }

  playAtOnce(turns = Infinity) {
    const done = this.expect(turns);
    this.allow(turns);
    return done;
  }

  check() {
    for (const viewer of this.viewers) {
      assert.equal(viewer.seen, this.sent, `updates seen in ${this.room}`);
      assert.equal(digest(viewer.state()), this.script.digests[this.sent]);
    }
  }

  #seatSaw() {
    const seen = Math.min(this.seats[0].seen, this.seats[1].seen);
    if (seen > this.#seenByBoth) this.#latencies?.push(performance.now() - this.#sentAt);
    this.#seenByBoth = seen;
    this.#act();
  }

  #act() {
    if (this.sent === this.#allowed || this.#seenByBoth < this.sent) return;
    const ply = this.sent++;
    this.#sentAt = performance.now();
    this.seats[ply % 2].act(ply, this.script.actions[ply]);
  }
}

/** Gives the duels a turn each in rotation, by the clock, however slowly the server answers. */
export async function playPaced(duels, turns, rate) {
  const latencies = [];
  const pauses = monitorEventLoopDelay({ resolution: 1 });
  const done = Promise.all(duels.map((duel) => duel.expect(turns, latencies)));
  const start = performance.now();
  let given = 0;
  pauses.enable();
  const timer = setInterval(() => {
    const due = ((performance.now() - start) * rate) / 1000;
    while (given < due) duels[given++ % duels.length].allow(1);
  }, 1);
  await done;
  clearInterval(timer);
  pauses.disable();
  return {
    p50_ms: percentile(latencies, 0.5),
    p99_ms: percentile(latencies, 0.99),
    load_pause_ms: pauses.max / 1e6,
  };
}

export function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1];
}

/** Runs job(0) to job(count - 1), `width` at a time. */
export async function inParallel(count, width, job) {
  let next = 0;
  const lane = async (_, index) => {
    while (next < count) await job(next++, index);
  };
  await Promise.all(Array.from({ length: width }, lane));
}
