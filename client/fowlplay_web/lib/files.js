/** Hands the player a file that was made in the page. */

import { h } from "./dom.js";

const KEEP_MS = 60_000; // some browsers ask before they start to read it

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
