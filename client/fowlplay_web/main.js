/** Shows the page that the address names, and says when the link is lost. */

import { games } from "./games/index.js";
import { connection, Refusal } from "./lib/connection.js";
import { restoreCookie } from "./lib/cookie.js";
import { byId, fill, h, live, redraw, toast } from "./lib/dom.js";
import { sentence } from "./lib/narration.js";
import { profile } from "./lib/profile.js";
import { takeHostKey } from "./lib/sharing.js";
import { redrawIn } from "./lib/timers.js";
import { home } from "./pages/home.js";
import { errorPage, problemPage } from "./pages/problems.js";
import { roomPage } from "./pages/room.js";
import { costOfAbsence, notePage, seatsBar } from "./parts/seats.js";

/** @import { Page } from "./lib/dom.js" */

const WORRY_MS = 1000; // a shorter break is not worth a word
const GONE_MS = 10_000;
const RETRY_MS = 2000;

/** @type {Record<string, () => Promise<{show: (signal: AbortSignal, part: string) => Promise<Page>}>>} */
const pages = {
  code: () => import("./pages/code.js"),
  help: () => import("./pages/help.js"),
  ladder: () => import("./pages/ladder.js"),
  leaderboard: () => import("./pages/leaderboard.js"),
  lobby: () => import("./pages/lobby.js"),
  puzzle: () => import("./pages/puzzle.js"),
  workshop: () => import("./workshop/page.js"),
  you: () => import("./pages/you.js"),
};

let current = new AbortController();

/**
 * Addresses are `#CODE`, `#CODE/replay`, `#CODE/screen`, `#/lobby` and `#/duel/host`, for example.
 * What a chat app has left on the end of one is ignored.
 * @param {AbortSignal} signal
 */
async function build(signal) {
  const [code, name = "", part = ""] = location.hash
    .slice(1)
    .split(/[^\w/-]/)[0]
    .replace(/[_-]+$/, "")
    .split("/");
  if (code) return roomPage(code, name, signal, (refusal) => show(problemPage(refusal)));
  if (Object.hasOwn(games, name)) return (await games[name]()).page(part, signal);
  return Object.hasOwn(pages, name) ? (await pages[name]()).show(signal, part) : home(signal);
}

async function route() {
  takeHostKey();
  current.abort();
  current = new AbortController();
  const { signal } = current;
  try {
    const element = await build(signal);
    if (!signal.aborted) show(element);
    if (!location.hash) offerKey();
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Refusal) {
      show(problemPage(error));
      if (error.isPassing) setTimeout(() => signal.aborted || route(), RETRY_MS);
    } else {
      show(errorPage(error, signal));
      throw error;
    }
  }
}

/** @param {Page} page */
function show(page) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  const element = live(fill(byId("page")), typeof page === "function" ? page : () => page);
  const heading = element.querySelector("h1");
  notePage(heading && location.hash ? `${heading.textContent} · Fowlplay` : "Fowlplay");
  heading?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Without https no cookie keeps the identity, and Safari erases it after seven days. */
function offerKey() {
  const { identity, hasSeenKeyOffer } = profile();
  const isAtRisk = navigator.vendor.startsWith("Apple") && location.protocol === "http:";
  if (isAtRisk && identity && !identity.room && !hasSeenKeyOffer)
    import("./parts/identity.js").then((part) => part.offerKey()).catch(() => {});
}

function linkStatus() {
  if (connection.lostAt === undefined) return "";
  const ms = performance.now() - connection.lostAt;
  if (ms < GONE_MS) redrawIn((ms > WORRY_MS ? GONE_MS : WORRY_MS) - ms);
  const cause = navigator.onLine ? (ms < GONE_MS ? "link" : "link.gone") : "link.offline";
  // A screen reader would otherwise read each second of a countdown.
  return ms > WORRY_MS && [sentence(cause), " ", h("b", { "aria-live": "off" }, costOfAbsence())];
}

connection.addEventListener("status", () => {
  redraw();
  if (connection.refusal) show(problemPage(connection.refusal));
});
connection.addEventListener("renamed", () => {
  toast(`The server's operator has renamed you to ${connection.welcome?.name}.`);
  if (!/^#\w/.test(location.hash)) route(); // a room brings its own names up to date
});
live(byId("link-status"), linkStatus);
live(byId("seats"), seatsBar);
connection.addEventListener("switched", route);
connection.addEventListener("update", (event) => {
  const { state } = /** @type {CustomEvent} */ (event).detail;
  if (state.phase === "over" && !state.tournament) offerKey();
});
restoreCookie()
  .then((isRestored) => isRestored && connection.restart())
  .catch(() => {}) // a refusal is shown as the `status`
  .then(() => {
    addEventListener("hashchange", route);
    route();
  });
