/**
 * The player's games, whatever page is shown: a seat belongs to the player, and not to a page.
 *
 * The server lists them. Those that do not rest are also followed, so that the player is never
 * away from them, and hears at once when one needs them.
 */

import { connection, Refusal } from "../lib/connection.js";
import { h, redraw, toast } from "../lib/dom.js";
import { joined, names, sentence } from "../lib/narration.js";
import { profile } from "../lib/profile.js";
import { isShown, Room } from "../lib/room.js";
import { msUntil, timeLeft } from "../lib/timers.js";
import { chime, keepAwake } from "./alerts.js";

/** @import { OwnGame } from "../messages.js" */

const BEGUN = "It has begun";
const POLL_MS = 5000;
const BUSY_POLL_MS = 30_000; // in a room or in the background, where nobody reads the list

/** @type {OwnGame[]} */
let games = [];
let [listedAt, askings, pollTimer] = [0, 0, 0];
/** @type {Map<string, {stop: AbortController, room?: Room}>} */
const followed = new Map();
/** @type {{code: string, signal: AbortSignal} | undefined} the player's room that the page is about */
let atHand;
/** @type {Map<string, {phase: string, words: string}>} by room, what it last had to tell the player */
const calls = new Map();
let pageTitle = document.title;

const codeAtHand = () => (atHand?.signal.aborted ? undefined : atHand?.code);
const isBigScreen = () => location.hash.endsWith("/screen");

/**
 * Follows the room that a page is about, even if it rests or is over. A rival then sees that the
 * player has not left, and can offer a rematch.
 * @param {string} code
 * @param {AbortSignal} signal the page's
 */
export function keepSeat(code, signal) {
  atHand = { code, signal };
  follow(code);
}

/** @param {string} title of a page that has just been shown */
export function notePage(title) {
  pageTitle = title;
  redraw();
  if (!connection.refusal) refresh();
}

/** Asks for the list, and follows the rooms that it calls for. */
async function refresh() {
  clearTimeout(pollTimer);
  const asking = ++askings;
  const listed = profile().identity
    ? await connection.ask({ type: "games" }).catch(() => ({ games }))
    : { games: [] };
  if (asking !== askings) return;
  const running = listed.games.filter(({ resting }) => !resting).map(({ room }) => room);
  for (const [code, { stop }] of followed) {
    if (running.includes(code) || code === codeAtHand()) continue;
    stop.abort();
    followed.delete(code);
  }
  for (const { room, phase, my_turn, due, resting } of listed.games) {
    const isQuiet = resting && !due; // the computer never minds waiting
    if (!followed.get(room)?.room) call(room, phase, my_turn ? "Your turn" : "", isQuiet);
  }
  if (listed.games !== games) [games, listedAt] = [listed.games, performance.now()];
  for (const code of calls.keys())
    if (!(followed.has(code) || games.some(({ room }) => room === code))) calls.delete(code);
  running.forEach(follow);
  pollTimer = setTimeout(refresh, document.hidden || codeAtHand() ? BUSY_POLL_MS : POLL_MS);
  redraw();
}

/** @param {string} code */
async function follow(code) {
  if (followed.has(code)) return;
  /** @type {{stop: AbortController, room?: Room}} */
  const entry = { stop: new AbortController() };
  followed.set(code, entry);
  try {
    entry.room = await Room.follow(code, entry.stop.signal);
    if (!entry.stop.signal.aborted) listenTo(entry.room);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    entry.stop.abort();
    followed.delete(code);
  }
}

/** @param {Room<any>} room */
function listenTo(room) {
  let [lastStage, lastTurn] = ["", room.state.turn];
  room.onChange((events) => {
    const { code, state, seat, rematch } = room;
    const [isSeen, isQuiet] = [
      isShown(code),
      typeof state.computer === "number" && !state.tournament,
    ];
    call(code, state.phase, isMyTurn(room) ? "Your turn" : rematchOffer(room), isQuiet);
    if (!isSeen && events.some(({ kind }) => kind === "ended")) toast(sentence("result", state));
    const stage = [state.phase, state.round, state.stage, seat, rematch?.offered_by].join();
    if (lastStage && (stage !== lastStage || (state.turn !== lastTurn && !isSeen))) refresh();
    [lastStage, lastTurn] = [stage, state.turn];
  });
}

/** @param {Room} room */
function isMyTurn({ state, seat }) {
  if (seat === null || state.phase !== "playing") return false;
  if (state.game === "duel") return state.turn === seat && !state.playing_out.includes(seat);
  const isPlanning = state.game === "party" && state.stage === "planning";
  return isPlanning && state.scores.some((score) => score.seat === seat && !score.ready);
}

/** @param {Room} room */
function rematchOffer({ state, seat, rematch }) {
  const by = rematch?.started ? seat : (rematch?.offered_by ?? seat);
  return by === seat ? "" : sentence("rematch", null, { offerer: names(state)[by ?? 0] });
}

/**
 * Notes what a room has to tell the player, and chimes if that is new. A start is told until it is seen.
 * @param {string} code
 * @param {string} phase
 * @param {string} news
 * @param {boolean} isQuiet
 */
function call(code, phase, news, isQuiet) {
  const before = calls.get(code);
  const hasBegun = phase === "playing" && (before?.phase !== phase || before.words === BEGUN);
  const words = isQuiet ? "" : news || (hasBegun && listedAt ? BEGUN : "");
  if (words && words !== before?.words && listedAt && !isBigScreen()) chime();
  calls.set(code, { phase, words });
}

/** Returns a link for each of the player's games, those that wait for them first. */
export const gameLinks = () => games.map(gameLink);

/** @param {OwnGame} own */
function gameLink({ room: code, game, phase, my_turn, about, due, clock_ms, away }) {
  const room = followed.get(code)?.room;
  const isMine = room && phase === "playing" ? isMyTurn(room) : my_turn;
  const usual = phase === "waiting" ? "Waiting" : game === "duel" ? "Their turn" : "Playing";
  const isRunning = my_turn && due !== null;
  const time =
    clock_ms === null || away
      ? due && timeLeft(msUntil(due))
      : timeLeft(clock_ms - (isRunning ? performance.now() - listedAt : 0), isRunning);
  return h(
    "a",
    {
      key: code,
      class: joined("button own-game", (isMine || away) && "primary"),
      href: `#${code}`,
    },
    h("b", {}, away ? "Come back" : isMine ? "Your turn" : usual),
    " ",
    h(
      "span",
      {},
      sentence("title.short", null, { game }),
      about.startsWith("v ") ? " " : ", ",
      about,
    ),
    " ",
    time && h("b", { role: "timer" }, time),
  );
}

/** The view of the bar above every page. It also keeps the title and the screen in step. */
export function seatsBar() {
  const rooms = [...followed.values()].flatMap(({ room }) => room ?? []);
  const own = rooms.find(({ code }) => code === codeAtHand());
  const isInGame = isShown(codeAtHand() ?? "");
  for (const [code, last] of calls)
    if (last.words === BEGUN && isShown(code) && !document.hidden) last.words = "";
  // Above a board, a slow duel's "Your turn" would be taken for this one's.
  const news = [...calls]
    .map(([code, { words }]) => (followed.has(code) || !isInGame) && words)
    .find(Boolean);
  const title = joined(news && `● ${news} ·`, pageTitle);
  if (document.title !== title) document.title = title;
  keepAwake(
    rooms.some(
      ({ code, state }) =>
        !("days" in state && state.days) &&
        (isShown(code) ? state.phase !== "over" : state.phase === "playing"),
    ),
  );

  if (isBigScreen() || document.querySelector(".home")) return null; // which lists them all
  if (own && !isShown(own.code) && rematchOffer(own))
    return h("a", { class: "button own-game primary", href: `#${own.code}` }, rematchOffer(own));
  const parent = own?.state.game === "duel" && own.state.tournament;
  const writingFor = document.querySelector(".workshop") && profile().writingFor;
  const others = games.filter(({ room, phase, resting, my_turn }) => {
    if (room === writingFor && !my_turn) return false; // the workshop has its own line for that
    const isPressing = phase === "playing" && room !== parent && !resting;
    return !isShown(room) && (isPressing || !isInGame); // a board needs the space
  });
  const more = h("a", { class: "button", href: "#" }, `${others.length - 1} more`);
  return others.length > 0 && [gameLink(others[0]), others.length > 1 && more];
}

/** Returns what a lost link may cost the player. A duel counts their absence from about then. */
export function costOfAbsence() {
  const rooms = [...followed.values()].flatMap(({ room }) => room ?? []);
  const running = rooms.filter(({ state }) => state.phase === "playing");
  const seconds = running.find(({ presence }) => presence.away_seconds)?.presence.away_seconds;
  const ms = (seconds ?? 0) * 1000 - (performance.now() - connection.heardAt);
  if (seconds && ms > 0) return `Be back within ${timeLeft(ms)}, or you may lose your duel.`;
  if (seconds) return "You may have lost your duel.";
  const isCharged = running.some((room) => "clocks" in room.state && room.state.clocks);
  return isCharged ? "Your clock may be running." : "";
}

connection.addEventListener("reopen", () => listedAt && refresh());
document.addEventListener("visibilitychange", () => {
  redraw();
  if (!(document.hidden || connection.refusal)) refresh();
});
