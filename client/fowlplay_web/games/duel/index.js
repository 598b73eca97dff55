/** The duel: puts its board, cards, status and controls together, for every mode. */

import { announce, attempt, fill, h, onKeys, set } from "../../lib/dom.js";
import { names, narrate, sentence } from "../../lib/narration.js";
import { Board, sideOf } from "./board.js";
import { cards, explain } from "./cards.js";
import { Coach } from "./coach.js";
import { activeChicken, button, endings, menuButton, pad } from "./controls.js";
import { ending } from "./ending.js";
import { capitalised, describeBoard, joined, positions, warnings } from "./words.js";

export { duelPage as page, joinForm } from "./setup.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { DuelState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

const LINES_KEPT = 30;

/**
 * @param {Room<DuelState>} room
 * @param {ViewOptions} options
 */
export async function view(room, options) {
  const { mode } = options;
  const { tournament } = room.state;
  if (tournament && mode !== "screen")
    (await import("../tournament/escort.js")).escort(room, tournament, options);
  const [board, description] = [new Board(), h("div", { class: "unseen" })];
  const [status, log] = [
    h("div", { class: "status", tabindex: mode === "live" && 0 }),
    h("div", { class: "log" }),
  ];
  const stage = h("div", { class: "stage" }, board.element, description);
  let [latest, ply] = ["", room.state.ply];
  let named = names(room.state);

  room.onChange((events) => {
    const { state, seat } = room;
    const said = joined(...events.map((event) => narrate(event, state)));
    const hasOldNames = named.some((name) => name && !names(state).includes(name));
    const hasJumped = state.ply !== ply && state.ply !== ply + 1; // as a replay can
    named = names(state);
    if (hasOldNames || hasJumped) fill(log);
    if (said || hasOldNames || state.ply !== ply) [latest, ply] = [said, state.ply];
    if (said) log.prepend(h("p", {}, said));
    log.children[LINES_KEPT]?.remove();
    board.show(state, seat, events);
    fill(
      description,
      describeBoard(state, seat).map((line) => h("p", {}, line)),
    );
  });

  const fighters = cards(room, options);
  const element = h("div", { class: `duel duel-${mode}` }, fighters, stage, status, log);
  const box = h("div", { class: "duel-box" }, element);
  if (mode !== "live") {
    room.onChange(() =>
      fill(
        status,
        chip(room, null),
        " ",
        room.state.phase === "playing" && warnings(room.state, null),
      ),
    );
    return box;
  }
  element.append(...controls(room, options, status, () => latest));
  if (room.state.phase === "waiting" && !room.state.score) {
    const invite = h(
      "div",
      { class: "inviting" },
      (await import("../../parts/invite.js")).invitePanel(room),
    );
    stage.append(invite);
    room.onChange(() => room.state.phase === "waiting" || invite.remove());
  }
  return box;
}

/**
 * Returns the label that says whose turn it is, or who has won.
 * @param {Room<DuelState>} room
 * @param {number | null} reader the seat that is called "you"
 */
function chip({ state, seat }, reader) {
  const side = state.phase === "playing" ? state.turn : (state.result?.winner ?? null);
  return h(
    "b",
    { class: joined("chip", side !== null && sideOf(side, seat)) },
    sentence("headline", state, { viewer: reader }),
  );
}

/**
 * Returns the most pressing thing to say of the duel.
 * @param {Room<DuelState>} room
 * @param {string} otherwise
 */
function situation({ state, seat, isPaused }, otherwise) {
  if (state.phase === "over") return sentence("result", state);
  if (state.phase === "playing")
    return isPaused ? sentence("paused") : warnings(state, seat) || otherwise;
  return sentence("duel.waiting", state);
}

/**
 * Returns the controls of a live duel. It also fills the status and the top bar, and speaks.
 * @param {Room<DuelState>} room
 * @param {ViewOptions} options
 * @param {HTMLElement} status
 * @param {() => string} latest gives the words for the last turn
 */
function controls(room, { path, signal, tools }, status, latest) {
  const coach = new Coach(room, path === "guide", draw);
  const turns = pad(room, coach, signal);
  const end = ending(room, draw, signal);
  const [line, caption] = [h("span"), h("small", { class: "caption" })];
  const urgent = button(
    "",
    () =>
      endings(room)
        .find(({ isUrgent }) => isUrgent)
        ?.run(),
    { class: "primary" },
  );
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

  function draw() {
    const { state, seat, presence } = room;
    const [isOver, isPlaying] = [state.phase === "over", state.phase === "playing"];
    const offered = endings(room).find(({ isUrgent }) => isUrgent);
    const advice = isPlaying ? coach.text : "";
    const warning = isPlaying ? warnings(state, seat) : "";
    const isToAct = activeChicken(room) && state.turn === seat;
    const prompt = isToAct && sentence("prompt", state, { viewer: seat });
    const text = situation(room, advice ? "" : joined(prompt, latest()));
    fill(set(urgent, { hidden: !offered }), offered?.label);
    fill(line, chip(room, seat), " ", joined(text, isOver ? end.news() : advice));
    set(status, { class: joined("status", advice && "coaching", isOver && "over") });
    const watchers = presence.watchers > 0 && `${presence.watchers} watching`;
    const terms = [capitalised(joined(state.rated && "rated", state.rules)), state.level, watchers];
    fill(
      caption,
      terms.map((term) => term && h("span", {}, term)),
    );
    turns.draw();

    const isMine = isPlaying && state.turn === seat;
    speak(
      "turn",
      joined(`${sentence("headline", state, { viewer: seat })}.`, isMine && positions(state, seat)),
      isMine && state.ply,
    );
    speak("warning", warning);
    speak(
      "away",
      presence.away.some((away) => away.seat !== seat) && isPlaying ? "A player is away." : "",
    );
    speak("coach", isOver ? end.news() : advice);
  }

  const help = () => explain(room);
  const sayPosition = () => announce(describeBoard(room.state, room.seat).join(" "));
  onKeys({ "?": help, p: sayPosition }, signal);
  fill(status, urgent, line);
  fill(
    tools,
    caption,
    button("?", help, { "aria-label": "Rules, breeds and keys" }),
    menuButton(room, coach, signal),
  );
  room.onChange(() => {
    if (activeChicken(room) && room.state.turn === room.seat) attempt(() => coach.startTurn());
    draw();
  });
  return [turns.element, end.element];
}
