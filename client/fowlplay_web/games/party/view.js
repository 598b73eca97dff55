/** The view of a party, from its waiting room to its winner. */

import { announce, h, svg } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { secondsLeft } from "../../lib/timers.js";
import { downloadRow } from "../../parts/downloads.js";
import { pauseAndFinish, playersButton, startButton, tellOfLastRound } from "../../parts/hosted.js";
import { invitePanel } from "../../parts/invite.js";
import { face, icon } from "../island/art.js";
import { board, routeLine, tile } from "../island/board.js";
import { afterwards, layout, rowList } from "../island/layout.js";
import { same, walkedTrail } from "../island/routes.js";
import { Chooser } from "./chooser.js";
import { scoreRows } from "./scores.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { PartyState } from "../../messages.js" */
/** @import { Status } from "../island/layout.js" */
/** @import { ViewOptions } from "../index.js" */

const HURRY_SECONDS = 5;
const LAST_STEP_MS = 2500; // to see the last fates, before the winner covers the board

/**
 * @param {Room<PartyState>} room
 * @param {ViewOptions} options
 */
export function view(room, { mode, signal }) {
  const isLive = mode === "live";
  const chooser = isLive ? new Chooser(room, signal) : undefined;
  const start = isLive ? startButton(room, signal) : undefined;
  if (isLive) tellOfLastRound(room);
  room.onChange((events) => {
    if (events.some(({ kind }) => kind === "round_began")) announce(chooser?.draft?.task ?? "");
  });

  /** @returns {Status} */
  function status() {
    const { ms_left } = room.state;
    if (ms_left === null || mode === "replay") return progress(room);
    const seconds = secondsLeft(room, ms_left);
    const draft = chooser?.draft;
    const task = draft?.choice ? "Lock it in, or change your mind." : draft?.task;
    return [`${seconds} s`, task ?? progress(room)[1], seconds <= HURRY_SECONDS];
  }

  function controls() {
    const { code, state } = room;
    const scores = h(
      "ul",
      { class: "list" },
      downloadRow("scores", { table: "scores", room: code }),
    );
    return [
      chooser?.buttons(),
      start?.(),
      pauseAndFinish(room),
      state.phase === "over" && [
        state.round !== null && scores,
        afterwards(code, "#/party/host", "New party"),
      ],
    ];
  }

  function body() {
    const { state, seat, events } = room;
    const plan = chooser?.draft ?? chooser?.chosen;
    const walks = state.animals.map((one) => routeLine(walkedTrail(one), one.seat !== seat));
    const isEnding =
      events.some(({ kind }) => kind === "ended") && secondsLeft(room, LAST_STEP_MS) > 0;
    const hasWinner = state.phase === "over" && !state.called_off && !isEnding;
    const keepers = comingKeepers(room);
    const island = board(state.round ? state : { ...state, animals: gathered(state) }, {
      events,
      marks: [safeSquares(state), walks, state.stage !== "scores" && plan?.marks()],
      isOwn: (animal) => animal.seat === seat,
      tag: "You",
      onPoint: chooser?.point,
      isDrawable: Boolean(chooser?.draft),
    });
    return layout(`party island-${mode}`, {
      phase: state.phase,
      status: status(),
      board: [
        hasWinner ? podium(room) : island,
        isLive && state.phase === "waiting" && invitation(room),
      ],
      list: rowList("Scores", scoreRows(room)),
      controls: [
        keepers && h("p", { class: "party-keepers", tabindex: 0 }, keepers),
        isLive && controls(),
      ],
    });
  }
  return { body, tools: isLive ? playersButton(room, signal) : undefined };
}

/** @param {Room<PartyState>} room */
function invitation(room) {
  const rules = h("p", { class: "soft" }, sentence("rules.party").split("\n")[0]);
  return h("div", { class: "party-invite column" }, invitePanel(room), rules);
}

/**
 * Returns the players who have come so far, as animals that stand in rows on the island.
 * @param {PartyState} state
 */
function gathered({ members, host_plays }) {
  return members.flatMap((name, seat) => {
    const at = host_plays ? seat : seat - 1;
    const [row, col] = [2 + Math.floor(at / 6), 1 + (at % 6)];
    return name && at >= 0 ? [{ name, seat, row, col, fate: null, walked: "", player: null }] : [];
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
  return (
    sentence("last_round", state) ||
    own + sentence("keepers", state, { keepers: [...new Set(state.keepers)] })
  );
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
function podium({ state, seat }) {
  const first = state.scores.filter(({ place }) => place === 1).map((score) => score.seat);
  const faces = first.slice(0, 5).map((each) => icon(face(state.members[each] ?? "", each)));
  const words =
    first.length > 1
      ? "A shared win!"
      : first[0] === seat
        ? "You win!"
        : `${state.members[first[0]]} wins!`;
  return h("div", { class: "party-podium card" }, h("div", {}, faces), h("h2", {}, `★ ${words} ★`));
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
