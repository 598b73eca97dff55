/** The view of a party, from its waiting room to its winner. */

import { announce, attempt, h, svg } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { everyMoment, secondsLeft } from "../../lib/timers.js";
import { downloadRow } from "../../parts/downloads.js";
import { addPlayersButton, pauseAndFinish, startButton } from "../../parts/hosted.js";
import { invitePanel } from "../../parts/invite.js";
import { face, icon } from "../island/art.js";
import { routeLine, tile } from "../island/board.js";
import { Layout } from "../island/layout.js";
import { same, walkedTrail } from "../island/routes.js";
import { Chooser } from "./chooser.js";
import { scoreRows } from "./scores.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { PartyState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

const HURRY_SECONDS = 5;
const LAST_STEP_MS = 2500; // to see the last fates, before the winner covers the board

/**
 * @param {Room<PartyState>} room
 * @param {ViewOptions} options
 */
export function view(room, options) {
  const { mode, signal } = options;
  const layout = new Layout(mode, "Scores");
  const { board, element } = layout;
  element.classList.add("party");
  const chooser = mode === "live" ? new Chooser(room, board, drawPlan, signal) : undefined;
  const podium = h("div", { class: "party-podium card", hidden: true });
  board.element.after(podium);
  const keepers = h("p", { class: "party-keepers", tabindex: 0 });
  layout.controls.append(keepers);

  function say() {
    const { state } = room;
    if (state.ms_left === null || mode === "replay") return layout.say(...progress(room));
    const seconds = secondsLeft(room, state.ms_left);
    const draft = chooser?.draft;
    const task = draft?.choice ? "Lock it in, or change your mind." : draft?.task;
    layout.say(`${seconds} s`, task ?? progress(room)[1], seconds <= HURRY_SECONDS);
  }

  function drawPodium() {
    podium.hidden = room.state.phase !== "over" || Boolean(room.state.called_off);
    if (!podium.hidden) podium.replaceChildren(...winners(room));
  }

  function drawPlan() {
    const { state, seat } = room;
    const plan = chooser?.draft ?? chooser?.chosen;
    const walks = state.animals.map((one) => routeLine(walkedTrail(one), one.seat !== seat));
    board.mark(safeSquares(state), walks, state.stage !== "scores" && plan?.marks());
    board.element.classList.toggle("drawable", Boolean(chooser?.draft));
    chooser?.draw();
    say();
  }

  room.onChange((events) => {
    const { state, seat } = room;
    element.dataset.phase = state.phase;
    const animals = state.round ? state.animals : gathered(state);
    board.show({ ...state, animals }, events, (animal) => animal.seat === seat, "You");
    layout.showRows(scoreRows(room));
    keepers.textContent = comingKeepers(room);
    keepers.hidden = !keepers.textContent;
    const hasJustEnded = events.some(({ kind }) => kind === "ended");
    if (hasJustEnded) setTimeout(drawPodium, LAST_STEP_MS);
    else drawPodium();
    drawPlan();
    if (events.some(({ kind }) => kind === "round_began")) announce(chooser?.draft?.task ?? "");
  });
  everyMoment(say, signal);
  if (!chooser) return element;

  // A finished choice is sent in the timer's last second, so that it is not lost.
  everyMoment(() => {
    const isDue = secondsLeft(room, room.state.ms_left ?? 0) <= 1 && !room.isPaused;
    if (isDue && chooser.draft?.choice) attempt(() => chooser.send());
  }, signal);
  const [rules] = sentence("rules.party").split("\n");
  const invite = h(
    "div",
    { class: "party-invite column" },
    room.state.phase === "waiting" && invitePanel(room),
    h("p", { class: "soft" }, rules),
  );
  board.element.after(invite);
  const afterwards = h(
    "div",
    { class: "line" },
    h("a", { class: "button", href: `#${room.code}/replay` }, "Replay"),
    h("a", { class: "button primary", href: "#/party/host" }, "New party"),
  );
  const scores = downloadRow("scores", () => ({ table: "scores", room: room.code }));
  const downloads = h("ul", { class: "list" }, scores);
  addPlayersButton(room, options);
  const hosting = [startButton(room, signal), pauseAndFinish(room)];
  layout.controls.append(chooser.element, ...hosting, downloads, afterwards);
  room.onChange(() => {
    invite.hidden = room.state.phase !== "waiting";
    afterwards.hidden = room.state.phase !== "over";
    downloads.hidden = afterwards.hidden || room.state.round === null;
  });
  return element;
}

/**
 * Returns the players who have come so far, as animals that stand in rows on the island.
 * @param {PartyState} state
 */
function gathered({ members, host_plays }) {
  return members.flatMap((name, seat) => {
    const at = host_plays ? seat : seat - 1;
    const [row, col] = [2 + Math.floor(at / 6), 1 + (at % 6)];
    return name && at >= 0 ? [{ name, seat, row, col, fate: null, walked: "" }] : [];
  });
}

/**
 * Returns who hides the cats in the rounds to come, and when the player does.
 * @param {Room<PartyState>} room
 */
function comingKeepers({ state, seat }) {
  if (state.phase !== "playing") return "";
  const at = seat === null ? -1 : state.keepers.indexOf(seat);
  const own = at < 0 ? "" : `Your cats: round ${(state.round ?? 0) + at + 1}. `;
  return own + sentence("keepers", state, { keepers: [...new Set(state.keepers)] });
}

/**
 * Returns the marks on the squares where no cat can be.
 * @param {PartyState} state
 */
function safeSquares({ safe, bridge, animals }) {
  return safe
    .filter((square) => !same(square, bridge))
    .map((square) => {
      const isStart = animals.some(({ row, col }) => same([row, col], square));
      return tile(square, "safe", !isStart && svg("text", { class: "safe-word" }, "safe"));
    });
}

/** @param {Room<PartyState>} room */
function winners({ state, seat }) {
  const first = state.scores.filter(({ place }) => place === 1).map((score) => score.seat);
  const faces = first.slice(0, 5).map((each) => icon(face(state.members[each] ?? "", each)));
  const words =
    first.length > 1
      ? "A shared win!"
      : first[0] === seat
        ? "You win!"
        : `${state.members[first[0]]} wins!`;
  return [h("div", {}, faces), h("h2", {}, `★ ${words} ★`)];
}

/**
 * Returns the status line of anybody who has nothing to choose.
 * @param {Room<PartyState>} room
 * @returns {[string, string]}
 */
function progress(room) {
  const { state, seat } = room;
  const stage = sentence("party.stage", state);
  if (state.phase === "over") return [state.called_off ? "Called off" : "The end", stage];
  if (state.phase === "waiting") {
    const start = room.may("start") ? "Start when all are in." : "The host will start.";
    return [`${state.scores.length} here`, `${start} The computer fills empty seats.`];
  }
  if (state.paused) return ["Paused", stage];
  if (state.stage === "scores") return [`${state.round} of ${state.rounds}`, stage];
  if (state.stage === "walking") {
    const own = state.animals.find((animal) => animal.seat === seat);
    const stand_ins = state.scores
      .filter((one) => one.idle && one.seat === seat)
      .map((one) => one.seat);
    const words =
      own?.fate && !stand_ins.length
        ? sentence("event.fate", null, own)
        : sentence("event.walk_began", state, { stand_ins });
    return [state.step ? `Step ${state.step}` : "Go", words];
  }
  return ["Planning", `Round ${state.round} of ${state.rounds}. ${stage}`];
}
