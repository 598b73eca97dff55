/** Carries a player between browsers and terminals, by the key of `fowlplay identity export`. */

import { connection, Refusal, serverUrl } from "../lib/connection.js";
import { attempt, confirm, dialog, h, reroute } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { profile, replaceIdentity } from "../lib/profile.js";
import { signIn } from "../lib/tokens.js";
import { listRow } from "./lists.js";

/** @import { Profile } from "../lib/profile.js" */

const PREFIX = "fowlplay-key-1:";
const KEY_BYTES = 4096;
const ANSWER_MS = 10_000;

export function identityCard() {
  const { identity, earlier = [] } = profile();
  const rows = earlier.map(({ name, token }) => {
    const onclick = async () => become(await lookUp(token));
    const back = h("button", { "aria-label": `Switch to ${name}`, onclick }, "Switch");
    return listRow(token, name, "was you before, and is kept", back);
  });
  return h(
    "section",
    { class: "card column" },
    h("h2", {}, "On another device"),
    h("p", {}, "A key carries your name and record to another browser or to the terminal."),
    h(
      "div",
      { class: "row" },
      identity && h("button", { onclick: () => showKey(identity.token) }, "Show my key"),
      h("button", { onclick: askForKey }, "Use a key"),
      identity && h("button", { onclick: () => startAnew(identity.name) }, "Be a new player"),
    ),
    h("ul", { class: "list" }, rows),
  );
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
    h("p", {}, "In another browser, pick You and then Use a key. In a terminal, run:"),
    h("code", {}, "fowlplay identity import"),
  );
}

export function askForKey() {
  const pasted = h("textarea", { rows: 4, autocomplete: "off", spellcheck: "false" });
  let problem = "";
  const onchange = async () => {
    pasted.value = (await file.files?.[0]?.slice(0, KEY_BYTES).text()) ?? "";
  };
  /** @type {HTMLInputElement} */
  const file = h("input", { type: "file", onchange });

  const switchPlayer = async () => become(await lookUp(readToken(pasted.value)));
  const use = () => attempt(switchPlayer, (message) => (problem = message));

  dialog(
    "Use a key",
    h(
      "p",
      {},
      "The server's operator can issue one, and another browser shows yours under You. In a terminal, run:",
    ),
    h("code", {}, `fowlplay identity export --server ${serverUrl()}`),
    h("label", { class: "field" }, "Paste the key", pasted),
    h("label", { class: "field" }, "Or pick its file", file),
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
  const message = `That is not a whole key: one starts with ${PREFIX}`;
  throw new Refusal({ code: "bad_message", message });
}

/**
 * Asks whose token it is, on a socket of its own so that a wrong one changes nothing.
 * @param {string} token
 * @returns {Promise<Profile["identity"]>}
 */
function lookUp(token) {
  const socket = new WebSocket(`${serverUrl()}/`, "fowlplay.json");
  setTimeout(() => socket.close(), ANSWER_MS);
  return new Promise((resolve, reject) => {
    const message = "The server did not answer, so nothing has changed. Try again.";
    socket.onclose = () => reject(new Refusal({ code: "unavailable", message }));
    socket.onopen = async () => {
      const reply = await signIn(socket, "", token);
      if (reply.type === "ok") resolve({ name: reply.name, token });
      else reject(new Refusal(reply));
      socket.close();
    };
  });
}

/** @param {Profile["identity"]} identity */
async function become(identity) {
  replaceIdentity(identity);
  await connection.restart();
  reroute();
}
