/** Saves a table of results or a tournament's entries, as the server has written it. */

import { persist, Refusal } from "../lib/connection.js";
import { h } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { listRow } from "./lists.js";

/** @import { AskEntries, Export } from "../messages.js" */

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
  download(`fowlplay-${room ?? rules}-${table}.${format}`, format === "xlsx" ? bytes(text) : text);
}

/** @param {string} room a tournament, whose entries are saved as a zip of a class folder */
export async function saveEntries(room) {
  download(`fowlplay-${room}-entries.zip`, bytes(await allPages({ type: "entries", room })));
}

/** @param {string} base64 */
const bytes = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

/**
 * Starts again if the server has lost the table, as it may when the link is cut.
 * @param {Export | AskEntries} request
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
