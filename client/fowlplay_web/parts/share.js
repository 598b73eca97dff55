/** Sends a link to somebody. */

import { dialog, h } from "../lib/dom.js";
import { joined } from "../lib/narration.js";
import { askInvite } from "../lib/sharing.js";

/**
 * Shares a room's link, by which others can reach this server.
 * @param {string} words
 * @param {string} code
 * @param {string} [path] follows the code in the address
 */
export async function share(words, code, path = "") {
  return shareLink(words, (await askInvite(code)).links[0] + path);
}

/**
 * Opens the device's own list of apps, or else copies the words and the link, and shows them.
 * @param {string} words
 * @param {string} [url]
 */
export async function shareLink(words, url) {
  try {
    await navigator.share({ text: words, url });
  } catch (error) {
    if (error instanceof DOMException && error.name !== "NotAllowedError") return; // cancelled
    const [text, note] = [
      h("p", { class: "card" }, joined(words, url)),
      h("p", { role: "status" }),
    ];
    dialog("Send this", text, note);
    getSelection()?.selectAllChildren(text);
    // `navigator.clipboard` needs https, and this does not.
    note.append(document.execCommand("copy") ? "It is copied." : "It is selected: copy it.");
  }
}
