// A light Fowlplay client. It counts a running duel's updates and decodes only the one that is
// checked, so that one core of load can keep the server busy.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Packr } from "msgpackr";
import WebSocket from "ws";

const codec = new Packr({ useRecords: false, variableMapSize: true });
const UPDATE = Buffer.from("\xa4type\xa6update", "latin1");
const PATIENCE_MS = 6000;
const idle = [];
let players = 0;

class Dropped extends Error {}

export class Player {
  onTurn = null;
  onNotice = null;
  onDrop = (how) => {
    throw new Error(`Fowlplay dropped a connection: ${how}`);
  };
  #number = players++;
  #asked = new Map();
  #id = 0;
  #socket;
  #token;
  #latest;
  #onUpdate = null;

  /** Given several URLs with commas, players take them in turn. */
  constructor(urls) {
    const all = urls.split(",");
    this.url = all[this.#number % all.length];
  }

  async connect() {
    // Many source addresses, so that closed connections never use up the ports of one.
    const localAddress = `127.0.0.${2 + (this.#number % 200)}`;
    const socket = new WebSocket(this.url, { localAddress, perMessageDeflate: false });
    let cause = "";
    const impatience = setTimeout(() => {
      cause = "no answer to hello in time";
      socket.terminate();
    }, PATIENCE_MS);
    this.#socket = socket;
    socket.on("message", (data) => this.#receive(data));
    socket.on("error", (error) => (cause = error.message)); // "close" follows
    socket.on("close", (code, reason) => {
      for (const { reject } of this.#asked.values()) reject(new Dropped("no reply"));
      this.#asked.clear();
      this.onDrop(`${code} ${reason} ${cause}, player ${this.#number}, room ${this.room}`);
    });
    try {
      await once(socket, "open").catch((error) => Promise.reject(new Dropped(error.message)));
      const hello = { protocol: 1, name: `Hen ${this.#number}`, token: this.#token ?? null };
      this.#token = (await this.ask("hello", hello)).token;
    } finally {
      clearTimeout(impatience);
    }
    return this;
  }

  /** Waits to be dropped, then takes its seat again with the pauses of the real client. */
  async comeBack() {
    const { onDrop } = this;
    await new Promise((resolve) => (this.onDrop = resolve));
    for (let tries = 0; ; tries++) {
      await sleep((0.3 + 0.7 * Math.random()) * Math.min(4000, 200 * 2 ** tries));
      try {
        await this.connect();
        await this.enter("join", { room: this.room });
        this.onDrop = onDrop;
        return tries;
      } catch (error) {
        if (!(error instanceof Dropped)) throw error;
      }
    }
  }

  close() {
    this.onDrop = () => {};
    this.#socket.close();
  }

  ask(type, fields) {
    const id = ++this.#id;
    this.#socket.send(codec.pack({ type, id, ...fields }));
    return new Promise((resolve, reject) => this.#asked.set(id, { resolve, reject }));
  }

  /** Sends a request that is answered with a snapshot. */
  async enter(type, fields) {
    this.#latest = null;
    const snapshot = await this.ask(type, fields);
    this.#latest ??= snapshot;
    this.room = snapshot.room;
    this.seat = snapshot.seat;
  }

  async started() {
    while (this.#decoded().state.phase === "waiting") {
      await new Promise((resolve) => (this.#onUpdate = resolve));
    }
    this.#onUpdate = null;
  }

  act(ply, action) {
    this.#socket.send(codec.pack({ type: "act", id: 0, room: this.room, ply, action }));
  }

  state() {
    return plain(this.#decoded().state);
  }

  #decoded() {
    return Buffer.isBuffer(this.#latest) ? codec.unpack(this.#latest) : this.#latest;
  }

  #receive(data) {
    if (data.includes(UPDATE)) {
      this.#latest = data;
      this.#onUpdate?.();
      this.onTurn?.();
      return;
    }
    const message = codec.unpack(data);
    if (message.type === "error") throw new Error(`${message.code}: ${message.message}`);
    if (message.type === "notice") this.onNotice?.(message);
    else if (message.id) {
      this.#asked.get(message.id).resolve(message);
      this.#asked.delete(message.id);
    }
  }
}

export function plain({ ply, chickens, result }) {
  return { ply, chickens, reason: result?.reason ?? "", winner: result?.winner ?? -1 };
}

export async function open(url, options = {}) {
  const seats = idle.pop() ?? (await Promise.all([0, 1].map(() => new Player(url).connect())));
  await seats[0].enter("create", { game: "duel", options });
  await seats[1].enter("join", { room: seats[0].room });
  await seats[0].started();
  return { room: seats[0].room, seats };
}

export async function watch(url, room) {
  const viewer = await new Player(url).connect();
  await viewer.enter("watch", { room });
  return viewer;
}

/** The players keep their connections for the next duel. */
export function close({ seats, viewers }) {
  for (const viewer of viewers) viewer.onTurn = null;
  for (const spectator of viewers.slice(2)) spectator.close();
  idle.push(seats);
}

/** From here on, the server may go away. */
export function expectDisconnect(duels) {
  for (const player of [...idle.splice(0).flat(), ...duels.flatMap((duel) => duel.viewers)]) {
    player.onDrop = () => {};
  }
}
