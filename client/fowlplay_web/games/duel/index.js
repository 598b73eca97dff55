/** The duel: puts its board, cards, status and controls together, for every mode. */

import { announce, attempt, h, onKeys } from "../../lib/dom.js";
import { capitalised, joined, narrate, sentence } from "../../lib/narration.js";
import { share } from "../../parts/share.js";
import { isExplanation, lately, sideOf, yard } from "./board.js";
import { cards, explain } from "./cards.js";
import { Coach } from "./coach.js";
import { activeChicken, button, endings, menuButton, pad } from "./controls.js";
import { ending } from "./ending.js";
import { daysATurn, deadlines, describeBoard, positions, warnings } from "./words.js";

export { duelPage as page, joinForm } from "./setup.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { DuelState, GameEvent } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

/**
 * @param {Room<DuelState>} room
 * @param {ViewOptions} options
 */
export async function view(room, options) {
  const { mode } = options;
  const { tournament, rung, puzzle } = room.state;
  if (tournament && mode !== "screen")
    (await import("../tournament/escort.js")).escort(room, tournament, options);
  const fighters = cards(room, mode);
  const isAlone = mode === "live" && (rung || puzzle);
  const alone = isAlone ? (await import("./alone.js")).alone(room) : undefined;
  const playing = mode === "live" ? controls(room, options, alone) : undefined;
  const isInviting = () => mode === "live" && room.state.phase === "waiting" && !room.state.score;
  const invite = isInviting() ? await import("../../parts/invite.js") : undefined;

  function body() {
    const { state, seat } = room;
    const updates = lately(room);
    const told = updates.map(({ state, events }) => tell(events, state)).filter(Boolean);
    const duel = h(
      "div",
      { class: `duel duel-${mode}` },
      fighters(),
      h(
        "div",
        { class: "stage" },
        yard(updates, seat),
        h(
          "div",
          { class: "unseen" },
          describeBoard(state, seat).map((line) => h("p", {}, line)),
        ),
        isInviting() && h("div", { class: "inviting" }, invite?.invitePanel(room)),
      ),
      playing?.status(updates) ??
        h(
          "div",
          { class: "status" },
          chip(room, null),
          " ",
          state.phase === "playing" && warnings(state, null),
        ),
      h(
        "div",
        { class: "log" },
        told.map((said) => h("p", {}, said)),
      ),
      playing?.buttons(),
    );
    return h("div", { class: "game duel-box" }, duel);
  }
  return { body, tools: playing?.tools, title: alone?.title, hasNoChat: Boolean(puzzle) };
}

/** @type {(events: GameEvent[], state: DuelState) => string} */
const tell = (events, state) => joined(...events.map((event) => narrate(event, state)));

/**
 * Whether an event is worth telling even after a quick reply: how a hit came about, or hit points
 * that were lost in any other way than one for a hit.
 * @param {GameEvent} event
 */
const isSurprise = (event) =>
  isExplanation(event) ||
  (event.kind === "hit" && (event.damage !== 1 || event.absorbed > 0)) ||
  (event.kind === "idled" && event.damage > 0);

/**
 * Returns the events to tell under the board: the last turn's, and the surprises of the one before.
 * After the end there is room only for how it came about.
 * @param {Room<DuelState>["recent"]} updates
 * @param {number | null} seat
 */
function story(updates, seat) {
  const [{ state }] = updates;
  const eventsAt = (/** @type {number} */ ply) =>
    updates.filter((update) => update.state.ply === ply).map(({ events }) => events);
  const before = eventsAt(state.ply - 1).flat();
  const latest = eventsAt(state.ply).find((events) => tell(events, state)) ?? [];
  const isRefuted = state.puzzle && state.result?.winner !== seat;
  if (state.result && !isRefuted) return latest.filter(isExplanation);
  return [...before.filter(isSurprise), ...latest];
}

/**
 * Returns the label that says whose turn it is, or who has won.
 * @param {Room<DuelState>} room
 * @param {number | null} reader the seat that is called "you"
 */
function chip({ state, seat }, reader) {
  const side = state.phase === "playing" ? state.turn : (state.result?.winner ?? null);
  const isSolver = state.puzzle && reader !== null;
  return h(
    "b",
    { class: joined("chip", side !== null && sideOf(side, seat)) },
    sentence(isSolver ? "puzzle.headline" : "headline", state, { viewer: reader, ...state.puzzle }),
  );
}

/**
 * Returns the most pressing thing to say of a duel that is not over.
 * @param {Room<DuelState>} room
 * @param {string} otherwise
 */
function situation(room, otherwise) {
  const { state, seat, isPaused } = room;
  if (state.phase === "playing")
    return isPaused
      ? sentence("paused")
      : joined(deadlines(room), warnings(state, seat)) || otherwise;
  return sentence("duel.waiting", state);
}

/**
 * Returns the views that only a live duel has: its status, its buttons and the top bar's. It also speaks.
 * @param {Room<DuelState>} room
 * @param {ViewOptions} options
 * @param {import("./alone.js").Alone} [alone]
 */
function controls(room, options, alone) {
  const { path, signal } = options;
  const coach = new Coach(room, path === "guide", alone);
  const turns = pad(room, coach, signal);
  const end = ending(room, options, alone);
  const menu = menuButton(room, coach, signal);
  /** @type {Record<string, string>} */
  const spoken = {};

  /**
   * Announces each change of a topic, after the frame has told the events.
   * @param {string} topic
   * @param {string} text
   * @param {unknown} [version]
   */
  function speak(topic, text, version = "") {
    if (spoken[topic] !== text + version) setTimeout(() => signal.aborted || announce(text));
    spoken[topic] = text + version;
  }

  /** @param {Room<DuelState>["recent"]} updates */
  function status(updates) {
    const { state, seat, presence } = room;
    const [isOver, isPlaying] = [state.phase === "over", state.phase === "playing"];
    const isMine = isPlaying && state.turn === seat;
    const advice = isPlaying ? coach.text : "";
    const opening = isPlaying && seat !== null ? (alone?.opening() ?? "") : "";
    const news = isOver ? end.news() : advice;
    speak(
      "turn",
      joined(`${sentence("headline", state, { viewer: seat })}.`, isMine && positions(state, seat)),
      isMine && state.ply,
    );
    speak("warning", isPlaying ? warnings(state, seat) : "");
    speak(
      "away",
      presence.away.some((away) => away.seat !== seat) && isPlaying ? "A player is away." : "",
    );
    speak("deadline", isPlaying ? deadlines(room).replace(/\d+:\d+/, "a short while") : "");
    speak("opening", opening);
    speak("coach", news);

    const urgent = endings(room).find(({ isUrgent }) => isUrgent);
    const isPassedOn = Boolean(state.days) && isPlaying && seat !== null && !isMine;
    const prompt = isMine && activeChicken(room) && sentence("prompt", state, { viewer: seat });
    const events = story(updates, seat);
    const lead = opening || (!(advice || events.some(isExplanation)) && prompt);
    const told = tell(events, state);
    const hasToldEnd = events.some(({ kind }) => kind === "ended");
    const text = isOver
      ? joined(told, !hasToldEnd && sentence("result", state))
      : situation(room, joined(lead, !advice && told));
    return h(
      "div",
      { class: joined("status", advice && "coaching", isOver && "over"), tabindex: 0 },
      urgent && button(urgent.label, urgent.run, { key: urgent.key, class: "primary" }),
      !urgent && isPassedOn && button("Share “your move”", tellRival, { class: "primary" }),
      h(
        "span",
        {},
        chip(room, seat),
        " ",
        isOver && alone ? joined(news, text) : joined(text, news),
      ),
    );
  }

  const tellRival = () => share(`Your move in ${sentence("title", room.state)}:`, room.code);

  function tools() {
    const { state, presence } = room;
    const watchers = presence.watchers > 0 && `${presence.watchers} watching`;
    const terms = [
      state.puzzle
        ? sentence("puzzle.name", null, state.puzzle)
        : capitalised(joined(state.rated && "rated", state.rules)),
      !alone && (state.level ?? daysATurn(state)),
      watchers,
    ];
    return [
      h(
        "small",
        { class: "caption" },
        terms.map((term) => term && h("span", {}, term)),
      ),
      button("?", help, { "aria-label": "Rules, breeds and keys" }),
      menu(),
    ];
  }

  const help = () => explain(room);
  const sayPosition = () => announce(describeBoard(room.state, room.seat).join(" "));
  onKeys({ "?": help, p: sayPosition }, signal);
  room.onChange(() => {
    if (activeChicken(room) && room.state.turn === room.seat) attempt(() => coach.startTurn());
  });
  return { status, tools, buttons: () => [turns(), end.buttons()] };
}
