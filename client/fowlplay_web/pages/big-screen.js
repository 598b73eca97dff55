/** Any room, for a projector: how to join while it waits, and then the game. */

import { animate, h, onKeys } from "../lib/dom.js";
import { bar } from "../lib/forms.js";
import { names, narrate, sentence } from "../lib/narration.js";
import { startButton } from "../parts/hosted.js";
import { invitePanel } from "../parts/invite.js";

/** @import { Game } from "../games/index.js" */
/** @import { Room } from "../lib/room.js" */
/** @import { GameEvent } from "../messages.js" */

const MOST_LETTERS = 110; // on the headline's two lines

/**
 * @param {Room} room
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export async function show(room, game, signal) {
  const { body } = await game.view(asSpectator(room), { mode: "screen", path: "screen", signal });
  const start = "host" in room.state ? startButton(/** @type {Room<any>} */ (room), signal) : null;
  let latest = "";
  room.onChange((events) => {
    const { rematch } = room;
    if (rematch?.started && !signal.aborted) location.replace(`#${rematch.next}/screen`);
    latest = headline(room, events) || latest;
  });
  const enlarge = () => document.documentElement.requestFullscreen();
  const canEnlarge = document.fullscreenEnabled;
  if (canEnlarge) onKeys({ f: enlarge }, signal);

  return () => {
    const isWaiting = room.state.phase === "waiting";
    const top = bar(
      sentence(isWaiting ? "invitation" : "title.short", room.state),
      start?.(),
      room.seat !== null && h("a", { class: "button", href: `#${room.code}` }, "Your seat"),
      canEnlarge && h("button", { class: "enlarge", onclick: enlarge }, "Full screen"),
    );
    const playing = () => [body(), h("p", { class: "latest", role: "status" }, latest)];
    return h("div", { class: "room big-screen" }, top, isWaiting ? waitingPanel(room) : playing());
  };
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
  while (told.length > 1 && told.join(" ").length > MOST_LETTERS) told.shift();
  return result || told.join(" ");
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
  const { state } = room;
  const joined = players(state);
  const applicants = "applicants" in state ? state.applicants : 0;
  const onnew = (/** @type {Element} */ item) =>
    animate(item, [{ scale: 0 }, { scale: 1.2 }, { scale: 1 }], { duration: 300 });
  const items = joined.map((name) => h("li", { key: name, onnew, translate: "no" }, name));
  return h(
    "div",
    { class: "waiting" },
    "entry" in state && state.entry === "closed"
      ? h("p", { class: "card invite large closed" }, sentence("entry", null, { entry: "closed" }))
      : invitePanel(room, { large: true }),
    h(
      "section",
      { class: "joined" },
      h(
        "h2",
        {},
        `${joined.length} here`,
        applicants > 0 && `, ${applicants} waiting for the host`,
      ),
      h("ul", { class: joined.length > 36 ? "throng" : joined.length > 10 && "crowd" }, items),
    ),
  );
}
