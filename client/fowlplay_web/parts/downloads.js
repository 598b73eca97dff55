/** Saves a table of results, as the server has written it. */

import { persist } from "../lib/connection.js";
import { h } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { listRow } from "./lists.js";

/** @import { Export } from "../messages.js" */

/**
 * Returns a list's row with a button for each format.
 * @param {string} title
 * @param {() => Pick<Export, "table" | "room" | "rules">} which
 */
export function downloadRow(title, which) {
  const buttons = /** @type {const} */ (["csv", "json"]).map((format) => {
    const onclick = () => save({ type: "export", format, ...which() });
    const label = format.toUpperCase();
    return h("button", { "aria-label": `Download ${title} as ${label}`, onclick }, label);
  });
  return listRow(`Download ${title}`, "", ...buttons);
}

/** @param {Export} request */
async function save(request) {
  let page = await persist(request);
  let text = page.text;
  while (page.next !== null) {
    page = await persist({ ...request, after: page.next });
    text += page.text;
  }
  const { room, rules, table, format } = request;
  download(`fowlplay-${room ?? rules}-${table}.${format}`, text);
}
