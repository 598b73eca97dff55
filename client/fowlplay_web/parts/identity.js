/** Carries a player between browsers and terminals, by a device code or by a key. */

import { connection, Refusal, serverUrl } from "../lib/connection.js";
import { attempt, confirm, dialog, h, reroute } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { profile, remember, replaceAddress, replaceIdentity } from "../lib/profile.js";
import { msUntil } from "../lib/timers.js";
import { randomHex, signIn, useCode } from "../lib/tokens.js";
import { listRow } from "./lists.js";

/** @import { Profile } from "../lib/profile.js" */

const PREFIX = "fowlplay-key-1:";
const KEY_BYTES = 4096;
const ANSWER_MS = 10_000;
const HOURS_MS = 2 * 3_600_000;
const CODE = /^(?:.*#\/code\/)?(\w{5}-?\w{5})\.?$/;

let newToken = randomHex(32); // kept until it is used, so that a code can be tried again

export function identityCard() {
  const { identity, earlier = [] } = profile();
  const rows = earlier.map(({ name, token, room }) => {
    const onclick = async () => become(await lookUp(token), Boolean(room));
    const back = h("button", { "aria-label": `Switch to ${name}`, onclick }, "Switch");
    return listRow(token, name, room ? "a seat in one room" : "was you before, and is kept", back);
  });
  const whole = !identity?.room && identity;
  const showCode = async () => (await import("./device-code.js")).showCode();
  return h(
    "section",
    { class: "card column" },
    h("h2", {}, "On another device"),
    h("p", {}, "A code brings your name and your games to another browser or to the terminal."),
    h(
      "div",
      { class: "row" },
      whole && h("button", { class: "primary", onclick: showCode }, "Show a code"),
      h("button", { onclick: askForKey }, "Use a code or key"),
      whole && h("button", { onclick: () => showKey(whole.token) }, "Show my key"),
      identity && h("button", { onclick: () => startAnew(identity.name) }, "Be a new player"),
    ),
    h("ul", { class: "list" }, rows),
  );
}

/** Offers the key to a player who has something to lose, and whom Safari would forget. */
export async function offerKey() {
  const { identity } = profile();
  const { games } = await connection.ask({ type: "games" });
  const isSlow = games.some(({ due }) => due !== null && msUntil(due) > HOURS_MS);
  const hasMuch = isSlow || (await connection.ask({ type: "record" })).games.length > 0;
  if (!identity || !hasMuch || document.querySelector("dialog")) return;
  const onclick = () => {
    box.close();
    showKey(identity.token);
  };
  const box = dialog(
    "Keep your name",
    h("p", {}, "Safari forgets you after seven days away. Your key brings back your games."),
    h("button", { class: "primary", onclick }, "Show my key"),
  );
  box.addEventListener("close", () => remember({ hasSeenKeyOffer: true }));
}

/** @param {string} token */
function showKey(token) {
  const encoded = btoa(JSON.stringify([serverUrl(), token]));
  const key = PREFIX + encoded.replaceAll("+", "-").replaceAll("/", "_");
  const shown = h("textarea", { readonly: true, rows: 5, "aria-label": "Your key" }, key);
  let outcome = "";
  const copy = () => {
    shown.select();
    const isCopied = document.execCommand("copy"); // the clipboard API needs https
    outcome = isCopied ? "Copied." : "It is selected. Copy it as you would any text.";
  };
  dialog(
    "Your key",
    h("p", { class: "problem" }, "This is a password: whoever has it can play and chat as you."),
    shown,
    () =>
      h(
        "div",
        { class: "row" },
        h("button", { class: "primary", onclick: copy }, "Copy"),
        h("button", { onclick: () => download("fowlplay.key", `${key}\n`) }, "Save to a file"),
        h("p", { role: "status" }, outcome),
      ),
    h("p", {}, "In another browser, pick You and then Use a code or key. In a terminal, run:"),
    h("code", {}, "fowlplay identity import"),
  );
}

export function askForKey() {
  const pasted = h("textarea", { rows: 2, autocomplete: "off", spellcheck: "false" });
  let problem = "";
  const onchange = async () => {
    pasted.value = (await file.files?.[0]?.slice(0, KEY_BYTES).text()) ?? "";
  };
  /** @type {HTMLInputElement} */
  const file = h("input", { type: "file", onchange });

  async function switchPlayer() {
    const [, code] = pasted.value.replace(/\s/g, "").match(CODE) ?? [];
    await become(await (code ? useDeviceCode(code) : lookUp(readToken(pasted.value))), !!code);
  }
  const use = () => attempt(switchPlayer, (message) => (problem = message));

  dialog(
    "Use a code or key",
    h(
      "p",
      {},
      "Your other browser shows a code under You. A room's host or the server's operator can give you one. In a terminal, run:",
    ),
    h("code", {}, `fowlplay identity code --server ${serverUrl()}`),
    h("label", { class: "field" }, "The code or key", pasted),
    h("label", { class: "field" }, "Or pick a key's file", file),
    () => h("p", { class: "problem", role: "alert" }, problem),
    h("button", { class: "primary", onclick: use }, "Be that player"),
  );
}

/** @param {string} name */
async function startAnew(name) {
  const question = `You will pick a new name. ${name} is kept on this page, to switch back to.`;
  if (await confirm(question, "Be a new player")) await become(undefined);
}

/**
 * Returns the token in a key, which mail may have wrapped or quoted.
 * @param {string} text
 * @returns {string}
 */
function readToken(text) {
  const [, encoded = ""] = text.replace(/[\s>"']/g, "").split(PREFIX);
  try {
    const [, token] = JSON.parse(atob(encoded.replaceAll("-", "+").replaceAll("_", "/")));
    if (typeof token === "string" && token) return token;
  } catch {
    // It is refused below.
  }
  const message = `That is not a whole key or code: a key starts with ${PREFIX} and a code has ten letters and digits.`;
  throw new Refusal({ code: "bad_message", message });
}

/** @param {string} code */
export async function useDeviceCode(code) {
  const identity = await lookUp(newToken, code);
  newToken = randomHex(32);
  return identity;
}

/**
 * Asks whose token it is, on a socket of its own so that a wrong one changes nothing.
 * @param {string} token
 * @param {string} [code] a device code, if the token is new
 * @returns {Promise<Profile["identity"]>}
 */
function lookUp(token, code) {
  const socket = new WebSocket(`${serverUrl()}/`, "fowlplay.json");
  setTimeout(() => socket.close(), ANSWER_MS);
  return new Promise((resolve, reject) => {
    const message = "The server did not answer, so nothing has changed. Try again.";
    socket.onclose = () => reject(new Refusal({ code: "unavailable", message }));
    socket.onopen = async () => {
      const reply = await (code === undefined
        ? signIn(socket, "", token)
        : useCode(socket, code, token));
      if (reply.type === "ok")
        resolve({ name: reply.name, token, room: reply.only_room ?? undefined });
      else if (reply.code !== "bad_token") reject(new Refusal(reply));
      else reject(new Refusal({ ...reply, code: "not_allowed" })); // the present identity is sound
      socket.close();
    };
  });
}

/**
 * @param {Profile["identity"]} identity
 * @param {boolean} [goesToGame] to the one that needs the player most, if there is any
 */
export async function become(identity, goesToGame = false) {
  replaceIdentity(identity);
  await connection.restart();
  if (goesToGame) {
    const { games } = await connection.ask({ type: "games" });
    const room = games[0]?.room ?? identity?.room;
    replaceAddress(room ? `#${room}` : "#/you");
  }
  reroute();
}
