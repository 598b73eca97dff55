/**
 * The page's one connection, which outlives its sockets. A request that is cut off is sent again,
 * which is safe because the server recognises a repeat.
 */

import { saveCookie } from "./cookie.js";
import { profile, remember, rename, replaceIdentity } from "./profile.js";
import { signIn } from "./tokens.js";

/** @import { Previewed, Replies, Request, Welcome } from "../messages.js" */

const QUIET_MS = 2000; // before it pings
const ANSWER_MS = 6000; // longer than a server makes a request wait for its share
const SLOW_MS = 40_000;
const WAKING_MS = 800; // for an answer after the page was hidden, when the socket is often dead
const LONGEST_RETRY_MS = 2000;
const SLOW = ["hint", "review", "export", "run", "check_breed", "enter", "entries"];
const PASSING = ["rate_limited", "unavailable"];

/** A request was turned down and changed nothing. Its message is fit to show. */
export class Refusal extends Error {
  name = "Refusal";

  /** @param {{code: string, message: string, limit?: string | null}} error */
  constructor({ code, message, limit }) {
    super(message);
    this.code = code;
    this.limit = limit;
  }

  /** Whether asking again in a moment may work. */
  get isPassing() {
    return PASSING.includes(this.code);
  }
}

/** Returns a key that makes a `create` or a `say` safe to repeat. `randomUUID` needs https. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Returns the address of the server that served this page, as the terminal client spells it. */
export function serverUrl() {
  return new URL(".", location.href).href.replace("http", "ws").slice(0, -1);
}

/** @typedef {{request: Request, resolve: (reply: any) => void, reject: (error: Refusal) => void}} Pending */

/**
 * It dispatches `update` and `notice` with the message as their `detail`, `reopen` when
 * subscriptions have to be made again, `status` when `lostAt` or `refusal` has changed,
 * `renamed` when the player has been given another name, and `switched` when another tab has
 * changed who the player is.
 */
class Connection extends EventTarget {
  /** @type {Welcome | undefined} */
  welcome;
  /** @type {Refusal | undefined} why the server will not take this identity */
  refusal;
  /** @type {number | undefined} when the link was lost, by `performance.now` */
  lostAt;
  /** When the server was last heard from. */
  heardAt = 0;
  /** How far the server's date is ahead of this device's, which may be set wrong. */
  aheadMs = 0;

  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  /** @type {string | undefined} a name to register under */
  #newName;
  /** The token of the identity that the profile had when this tab last looked. */
  #token = profile().identity?.token;
  #needsHello = false;
  #isReady = false;
  #nextId = 1;
  #failures = 0;
  #timer = 0;
  #wakingId = 0; // of the ping that has to show that the socket has outlived a sleep

  constructor() {
    super();
    const wake = () => this.#wake();
    document.addEventListener("visibilitychange", wake);
    document.addEventListener("resume", wake);
    addEventListener("pageshow", wake);
    addEventListener("online", wake);
    addEventListener("storage", () => this.#followOtherTabs());
  }

  /**
   * Sends a request, and resolves with its `ok`. A browser with no identity asks as a guest.
   * @template {Request} R
   * @param {R} request
   * @returns {Promise<Replies[R["type"]]>}
   */
  ask(request) {
    this.#followOtherTabs(); // a tab that was frozen is told late
    const id = this.#nextId++;
    /** @type {Promise<any>} */
    const reply = new Promise((resolve, reject) =>
      this.#pending.set(id, { request, resolve, reject }),
    );
    const needsHello = request.type !== "preview" || Boolean(profile().identity);
    if (!this.#socket || (needsHello && !this.#needsHello)) {
      this.#needsHello ||= needsHello;
      this.#open();
    } else if (this.#isReady) {
      this.#send({ id, ...request });
    }
    return reply;
  }

  /**
   * Takes a name, unless this browser has an identity already that is good for more than a seat.
   * @param {string} name
   */
  async register(name) {
    this.#newName = name;
    try {
      await this.restart();
    } finally {
      this.#newName = undefined;
    }
  }

  /** Connects afresh, as the profile's identity, and resolves once the server has accepted it. */
  restart() {
    this.#drop();
    this.#token = profile().identity?.token;
    return this.ask({ type: "ping" });
  }

  #followOtherTabs() {
    if (this.#token === profile().identity?.token) return;
    this.restart().catch(() => {}); // a refusal is shown as the `status`
    queueMicrotask(() => this.dispatchEvent(new Event("switched")));
  }

  #open() {
    this.#drop();
    const socket = new WebSocket(`${serverUrl()}/`, "fowlplay.json");
    socket.onopen = () => (this.#needsHello ? this.#sayHello(socket) : this.#begin(socket));
    socket.onclose = () => this.#lose();
    this.#socket = socket;
    this.#expectAnswer(ANSWER_MS);
  }

  /** Forgets the socket without waiting for it to close, which a dead one never does. */
  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = undefined;
    this.#isReady = false;
    this.#wakingId = 0;
  }

  #lose() {
    this.#drop();
    if (!(this.#needsHello || this.#pending.size)) return; // it has only asked for previews
    this.lostAt ??= performance.now();
    this.dispatchEvent(new Event("status"));
    const pause = Math.min(LONGEST_RETRY_MS, 100 * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.#open(), pause * (0.5 + Math.random() / 2));
  }

  /** @param {WebSocket} socket */
  async #sayHello(socket) {
    const { identity, guest } = profile();
    const isNew = this.#newName !== undefined && (!identity || identity.room);
    const isGuest = !identity && !isNew;
    const token = isNew ? undefined : (identity?.token ?? guest);
    const reply = await signIn(socket, this.#newName ?? "Guest", token);
    if (profile().identity?.token !== identity?.token) {
      this.#followOtherTabs();
    } else if (reply.type === "ok") {
      this.welcome = reply;
      this.aheadMs = reply.date * 1000 - Date.now();
      const isRenamed = !isNew && identity?.name && identity.name !== reply.name;
      if (isGuest) remember({ guest: reply.token });
      else if (isNew) replaceIdentity({ name: reply.name, token: reply.token });
      else rename(reply.name);
      this.#token = profile().identity?.token;
      saveCookie();
      this.#probeWhenQuiet();
      this.#begin(socket);
      if (isRenamed) this.dispatchEvent(new Event("renamed"));
    } else if (PASSING.includes(reply.code)) {
      this.#lose();
    } else if (isGuest && token && reply.code === "bad_token") {
      remember({ guest: undefined });
      this.#sayHello(socket);
    } else {
      const refusal = new Refusal(reply);
      this.#drop();
      this.#needsHello = false;
      this.lostAt = undefined;
      this.refusal = this.#newName === undefined ? refusal : undefined;
      for (const { reject } of this.#pending.values()) reject(refusal);
      this.#pending.clear();
      this.dispatchEvent(new Event("status"));
    }
  }

  /**
   * Renews the subscriptions, and then sends all that is unanswered.
   * @param {WebSocket} socket
   */
  #begin(socket) {
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    const unanswered = [...this.#pending];
    this.#isReady = true;
    this.#failures = 0;
    this.lostAt = this.refusal = undefined;
    if (this.#needsHello) this.dispatchEvent(new Event("reopen"));
    for (const [id, { request }] of unanswered) this.#send({ id, ...request });
    this.dispatchEvent(new Event("status"));
  }

  /** @param {object} message */
  #send(message) {
    this.#socket?.send(JSON.stringify(message));
  }

  /** @param {any} message */
  #receive(message) {
    this.heardAt = performance.now();
    if (message.id === this.#wakingId) this.#wakingId = 0;
    if (!this.#wakingId) this.#probeWhenQuiet(); // any other may have come before the socket died
    const pending = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.type === "ok") pending?.resolve(message);
    else if (message.type === "error") pending?.reject(new Refusal(message));
    else this.dispatchEvent(new CustomEvent(message.type, { detail: message }));
  }

  #probeWhenQuiet() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#probe(ANSWER_MS), QUIET_MS);
  }

  /** @param {number} ms */
  #probe(ms) {
    if (document.hidden) return; // timers are slowed there, and would find a sound link dead
    const isSlow = [...this.#pending.values()].some(({ request }) => SLOW.includes(request.type));
    if (this.#isReady) this.#send({ type: "ping", id: this.#wakingId || -1 });
    this.#expectAnswer(isSlow && ms > WAKING_MS ? SLOW_MS : ms);
  }

  /** @param {number} ms */
  #expectAnswer(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => document.hidden || this.#lose(), ms);
  }

  #wake() {
    if (document.hidden) return;
    if (this.#isReady) {
      this.#wakingId = this.#nextId++;
      this.#probe(WAKING_MS);
    } else if (this.lostAt !== undefined) this.#open();
    else if (this.#socket) this.#expectAnswer(ANSWER_MS);
  }
}

export const connection = new Connection();

/**
 * Like `connection.ask`, but asks again while the server is only busy, until the signal is aborted.
 * @template {Request} R
 * @param {R} request
 * @param {AbortSignal} [signal]
 * @param {(refusal: Refusal) => unknown} [onWait]
 * @returns {Promise<Replies[R["type"]]>}
 */
export async function persist(request, signal, onWait) {
  for (;;) {
    try {
      return await connection.ask(request);
    } catch (error) {
      if (!(error instanceof Refusal && error.isPassing) || signal?.aborted) throw error;
      onWait?.(error);
      if (error.limit === "trial") continue; // which goes on only while it is asked for
      await new Promise((resolve) => setTimeout(resolve, LONGEST_RETRY_MS));
    }
  }
}

/** @type {Promise<Previewed> | undefined} */
let overview;

/** Returns the server's breeds, rule sets, choices and limits. It needs no identity. */
export async function serverInfo() {
  overview ??= connection.ask({ type: "preview" });
  try {
    return (await overview).info;
  } catch (error) {
    overview = undefined;
    throw error;
  }
}

/**
 * Listens for the connection's messages or events until the signal is aborted.
 * @param {"update" | "notice" | "reopen" | "status"} type
 * @param {(message: any) => unknown} listener
 * @param {AbortSignal} signal
 */
export function listen(type, listener, signal) {
  const call = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
  connection.addEventListener(type, call, { signal });
}
