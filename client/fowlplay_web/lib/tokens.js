/** Signs in without showing the token, to a server that knows it. See `tokens.py` for the reasons. */

import { hmac, sha256 } from "./sha256.js";

const ID_BYTES = 8;
const UNKNOWN = {
  type: "error",
  code: "bad_token",
  message: "This server does not know that token.",
};

/** @param {string} text */
const utf8 = (text) => [...new TextEncoder().encode(text)];
/** @param {number[]} bytes */
export const hex = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Returns a key's stand-in for one purpose, from which neither the key nor any other can be had.
 * @param {string} key
 * @param {string} purpose
 */
export function keyFor(key, purpose) {
  return hex(hmac(utf8(key), utf8(purpose)));
}

/**
 * Says hello as the token's player, or with none as a new one. It resolves with the `ok` or the
 * `error`, and never if the socket closes first.
 * @param {WebSocket} socket open, and with no other request in flight
 * @param {string} name
 * @param {string} [token]
 * @returns {Promise<any>}
 */
export async function signIn(socket, name, token) {
  const hello = { type: "hello", protocol: 1, name };
  if (!token) return ask(socket, hello);

  const nonce = randomHex(16);
  const token_id = hex(sha256(utf8(token)).slice(0, ID_BYTES));
  const challenge = { type: "challenge", token_id, nonce };
  const answer = await ask(socket, challenge);
  if (answer.type !== "ok") return answer;

  const { sign, mask } = exchange(token, nonce, answer.nonce);
  if (answer.proof !== hex(sign("proof"))) return UNKNOWN;
  return { ...(await ask(socket, { ...hello, sealed: hex(mask(utf8(token))) })), token };
}

/**
 * Says hello with a device code, as `signIn` does with a token.
 * @param {WebSocket} socket
 * @param {string} code
 * @param {string} token a new one, which the code makes its player's
 */
export async function useCode(socket, code, token) {
  return ask(socket, { type: "hello", protocol: 1, name: "", code, token });
}

/** @param {number} bytes */
export const randomHex = (bytes) => hex([...crypto.getRandomValues(new Uint8Array(bytes))]);

/**
 * Returns the functions that sign a word, and that seal or open bytes, under two nonces.
 * @param {string} token
 * @param {string} ours
 * @param {string} theirs
 */
export function exchange(token, ours, theirs) {
  const hash = sha256(utf8(token));
  const sign = (/** @type {string} */ word) => hmac(hash, utf8(`${word} ${ours} ${theirs}`));
  const mask = (/** @type {number[]} */ bytes) => {
    const blocks = Array.from({ length: (bytes.length >> 5) + 1 }, (_, n) => sign(`seal${n}`));
    return bytes.map((byte, i) => byte ^ blocks[i >> 5][i % 32]);
  };
  return { sign, mask };
}

/**
 * @param {WebSocket} socket
 * @param {object} request
 * @returns {Promise<any>}
 */
function ask(socket, request) {
  socket.send(JSON.stringify({ id: 0, ...request }));
  return new Promise((resolve) => {
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      if (reply.id === 0) resolve(reply);
    };
  });
}
