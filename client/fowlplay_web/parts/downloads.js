/** Saves a table of results, as the server has written it. */

import { persist, Refusal } from "../lib/connection.js";
import { h } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { listRow } from "./lists.js";

/** @import { Export } from "../messages.js" */

const FORMATS = /** @type {const} */ ([
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["json", "JSON"],
]);
const RESTARTS = 3;

/**
 * Returns a list's row with a button for each format.
 * @param {string} title
 * @param {Pick<Export, "table" | "room" | "rules">} which
 */
export function downloadRow(title, which) {
  const buttons = FORMATS.map(([format, label]) => {
    const onclick = () => save({ type: "export", format, ...which });
    return h("button", { "aria-label": `Download ${title} as ${label}`, onclick }, label);
  });
  return listRow(title, `Download ${title}`, "", ...buttons);
}

/** @param {Export} request */
async function save(request) {
  const { room, rules, table, format } = request;
  const text = await allPages(request);
  const content = format === "xlsx" ? Uint8Array.from(atob(text), (c) => c.charCodeAt(0)) : text;
  download(`fowlplay-${room ?? rules}-${table}.${format}`, content);
}

/**
 * Starts again if the server has lost the table, as it may when the link is cut.
 * @param {Export} request
 * @returns {Promise<string>}
 */
async function allPages(request, restarts = RESTARTS) {
  try {
    let page = await persist(request);
    let text = page.text;
    while (page.next !== null) {
      page = await persist({ ...request, after: page.next });
      text += page.text;
    }
    return text;
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "stale" && restarts)) throw error;
    return allPages(request, restarts - 1);
  }
}
