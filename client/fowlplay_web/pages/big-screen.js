/** Any room, for a projector: how to join while it waits, and then the game. */

import { animate, fill, h, onKeys } from "../lib/dom.js";
import { bar } from "../lib/forms.js";
import { names, narrate, sentence } from "../lib/narration.js";
import { startButton } from "../parts/hosted.js";
import { invitePanel } from "../parts/invite.js";

/** @import { Game } from "../games/index.js" */
/** @import { Room } from "../lib/room.js" */
/** @import { GameEvent } from "../messages.js" */

const MOST_SENTENCES = 3;

/**
 * @param {Room} room
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export async function show(room, game, signal) {
  const [title, tools] = [h("span"), h("span", { class: "row" })];
  const view = await game.view(asSpectator(room), {
    mode: "screen",
    path: "screen",
    signal,
    tools,
  });
  view.classList.add("game");
  const waiting = room.state.phase === "waiting" ? waitingPanel(room) : h("div");
  const latest = h("p", { class: "latest", role: "status" });

  room.onChange((events) => {
    const { state, rematch } = room;
    const isWaiting = state.phase === "waiting";
    if (rematch?.started && !signal.aborted) location.replace(`#${rematch.next}/screen`);
    waiting.hidden = !isWaiting;
    view.hidden = latest.hidden = isWaiting;
    fill(title, sentence(isWaiting ? "invitation" : "title.short", state));
    const words = headline(room, events);
    if (words) fill(latest, words);
  });

  const enlarge = () => document.documentElement.requestFullscreen();
  const canEnlarge = document.fullscreenEnabled;
  if (canEnlarge) onKeys({ f: enlarge }, signal);
  const top = bar(
    title,
    tools,
    "host" in room.state && startButton(/** @type {Room<any>} */ (room), signal),
    room.seat !== null && h("a", { class: "button", href: `#${room.code}` }, "Your seat"),
    canEnlarge && h("button", { class: "enlarge", onclick: enlarge }, "Full screen"),
  );
  return h("div", { class: "room big-screen" }, top, waiting, view, latest);
}

/**
 * Returns the room without the player's seat and secret choice, since everybody sees this screen.
 * @param {Room} room
 * @returns {Room}
 */
function asSpectator(room) {
  const hidden = { seat: null, mine: null, onChange: room.onChange.bind(room) };
  return Object.setPrototypeOf(hidden, room);
}

/**
 * Returns what has just happened, if there is anything to say.
 * @param {Room} room
 * @param {GameEvent[]} events
 */
function headline({ state }, events) {
  const result = state.phase === "over" && sentence("result", state);
  const told = events.map((event) => narrate(event, state)).filter(Boolean);
  return result || told.slice(-MOST_SENTENCES).join(" ");
}

/**
 * Returns the names of those who will play, with bots marked.
 * @param {Room["state"]} state
 */
function players(state) {
  if ("standings" in state)
    return state.standings.map(({ name, bot }) => (bot ? `bot: ${name}` : name));
  const staysOut = "host_plays" in state && !state.host_plays;
  return names(state)
    .slice(staysOut ? 1 : 0)
    .flatMap((name) => name ?? []);
}

/** @param {Room} room */
function waitingPanel(room) {
  const [count, list, invite] = [h("h2"), h("ul"), invitePanel(room, { large: true })];
  invite.append(h("p", { class: "closed-notice" }, sentence("entry", null, { entry: "closed" })));
  /** @type {string[]} */
  let shown = [];
  room.onChange(() => {
    const { state } = room;
    const joined = players(state);
    const applicants = "applicants" in state ? state.applicants : 0;
    const items = joined.map((name) => h("li", {}, name));
    fill(count, `${joined.length} here`, applicants > 0 && `, ${applicants} waiting for the host`);
    fill(list, items).className = joined.length > 36 ? "throng" : joined.length > 10 ? "crowd" : "";
    invite.classList.toggle("closed", "entry" in state && state.entry === "closed");
    for (const item of items.filter((_, at) => !shown.includes(joined[at])))
      animate(item, [{ scale: 0 }, { scale: 1.2 }, { scale: 1 }], { duration: 300 });
    shown = joined;
  });
  const members = h("section", { class: "joined" }, count, list);
  return h("div", { class: "waiting" }, invite, members);
}
