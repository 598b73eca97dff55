/** The dialog that shows a device code: the player's own, or a host's for a seat. */

import { connection, Refusal } from "../lib/connection.js";
import { attempt, dialog, h, once } from "../lib/dom.js";
import { profile } from "../lib/profile.js";
import { askInvite } from "../lib/sharing.js";
import { exchange, hex, randomHex } from "../lib/tokens.js";
import { qrCode } from "./invite.js";

const CODE_MS = 600_000;

/**
 * @param {string} [room] with `name`, a seat in a room that the player hosts
 * @param {string} [name]
 */
export async function showCode(room, name) {
  const { code, link, qr } = await askCode(room, name);
  const what = room
    ? `It gives ${name}'s seat in this room, and nothing else. Show it only to them.`
    : "Whoever uses it can play and chat as you.";
  const again = () => {
    box.close();
    return showCode(room, name);
  };
  const share = () => navigator.share({ url: link }).catch(() => {}); // cancelled
  let isOld = false;
  setTimeout(() => attempt(() => (isOld = true)), CODE_MS);
  const box = dialog(room ? `A code for ${name}` : "Your code", () =>
    isOld
      ? h("button", { class: "primary", onclick: again }, "It has expired. Get a new one")
      : [
          h(
            "div",
            { class: "device-qr" },
            once("qr", () => qrCode(qr)),
          ),
          h("p", { class: "device-code", translate: "no" }, code),
          h("p", {}, `Scan it, or type it under You. It works once, for ten minutes. ${what}`),
          h("p", { class: "invite-link" }, link),
          "share" in navigator && h("button", { onclick: share }, "Share the link"),
        ],
  );
}

/**
 * @param {string} [room]
 * @param {string} [name]
 * @returns {Promise<{code: string, link: string, qr: string[]}>}
 */
async function askCode(room, name) {
  const page = await pageForOthers(room);
  const [token, nonce] = [profile().identity?.token ?? "", randomHex(16)];
  const proof = hex(exchange(token, nonce, "").sign("code"));
  const reply = await connection.ask({ type: "device_code", nonce, proof, page, room, name });
  const sealed = (reply.sealed.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
  try {
    return JSON.parse(String.fromCharCode(...exchange(token, nonce, reply.nonce).mask(sealed)));
  } catch {
    throw new Refusal({ code: "bad_message", message: "The code was changed on its way here." });
  }
}

/**
 * Returns this page's address as another device needs it. A host's own is often a loopback one.
 * @param {string} [room]
 */
async function pageForOthers(room) {
  const { hosted = [] } = profile();
  if (!room && hosted.length) {
    const { games } = await connection.ask({ type: "games" });
    room = games.find((game) => hosted.includes(game.room))?.room;
  }
  return room ? (await askInvite(room)).links[0].split("#")[0] : new URL(".", location.href).href;
}
