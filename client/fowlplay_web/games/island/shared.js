/** The view of an island to which its members bring animals. */

import { dialog, h, once, svg } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { redrawIn, secondsLeft } from "../../lib/timers.js";
import { playersButton, startButton } from "../../parts/hosted.js";
import { invitePanel } from "../../parts/invite.js";
import { animalForm } from "./animal-form.js";
import { face, icon } from "./art.js";
import { board, FATE_MARKS, routeLine } from "./board.js";
import { afterwards, layout, rowList } from "./layout.js";
import { arrows, walkedTrail } from "./routes.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Room } from "../../lib/room.js" */
/** @import { AnimalState, IslandState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

const MOST_ON_A_SCREEN = 24;
const PAGE_MS = 8000;

/**
 * @param {Room<IslandState>} room
 * @param {ViewOptions} options
 */
export function sharedIsland(room, { mode, path, signal }) {
  const isLive = mode === "live";
  const form = isLive ? animalForm(room, signal) : undefined;
  const start = isLive ? startButton(room, signal, form) : undefined;
  /** @type {(animal: AnimalState) => boolean} */
  const isOwn = ({ seat }) => seat !== null && seat === room.seat && isShared(room.state);

  function controls() {
    const { phase } = room.state;
    const onclick = () => dialog("Invite", invitePanel(room));
    const [next, label] = path === "sample" ? ["samples", "Sample runs"] : ["host", "New island"];
    return [
      phase === "waiting" && invitePanel(room),
      form?.isOpen() && form.view(h("button", { type: "button", onclick }, "Invite"), start?.()),
      phase === "over" && afterwards(room.code, `#/island/${next}`, label),
    ];
  }

  /** @param {AnimalState} animal */
  function changeButton(animal) {
    const changing = { "aria-label": `Change ${animal.name}`, onclick: () => form?.change(animal) };
    return form?.isOpen() && animal.seat === room.seat && h("button", changing, "Change");
  }

  function body() {
    const { state, events } = room;
    const trails = () =>
      svg(
        "g",
        {},
        state.animals.map((animal) => routeLine(walkedTrail(animal), true)),
      );
    // A projector cannot scroll, so a list that is too long for it takes turns.
    const pages = mode === "screen" ? Math.ceil(state.animals.length / MOST_ON_A_SCREEN) : 1;
    const turn = pages > 1 ? Math.floor((performance.now() - room.stateAt) / PAGE_MS) % pages : 0;
    if (pages > 1) redrawIn(PAGE_MS / 8);
    const list = () => {
      const listed = [...state.animals].sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
      const first = turn * MOST_ON_A_SCREEN;
      return rowList(
        "Animals",
        (pages > 1 ? listed.slice(first, first + MOST_ON_A_SCREEN) : listed).map((animal) =>
          animalRow(animal, state, isOwn(animal), changeButton(animal)),
        ),
      );
    };
    const drawing = form?.isOpen() && {
      marks: form.marks(),
      onPoint: form.point,
      isDrawable: true,
    };
    return layout(`island-${mode}`, {
      phase: state.phase,
      status: form?.hasDraft()
        ? ["Gathering", "Add it, so that it walks too."]
        : status(room, isLive),
      board: board(state, { events, isOwn, marks: once("trails", trails, state), ...drawing }),
      list: once(`list ${turn}`, list, state),
      controls: isLive && controls(),
    });
  }
  return { body, tools: isLive ? playersButton(room, signal) : undefined };
}

/** @type {(state: IslandState) => boolean} */
const isShared = ({ members }) => members.filter(Boolean).length > 1;

/**
 * Returns how many animals have met each fate.
 * @param {IslandState} state
 */
export function tally({ animals }) {
  const counts = Object.keys(FATE_MARKS).flatMap((fate) => {
    const count = animals.filter((animal) => animal.fate === fate).length;
    return count ? [`${count} ${fate}`] : [];
  });
  return counts.length ? `${counts.join(", ")}.` : "Off they go!";
}

/**
 * @param {Room<IslandState>} room
 * @param {boolean} isLive
 * @returns {[string, string]}
 */
function status(room, isLive) {
  const { state, seat, events } = room;
  const start = events.find((event) => event.kind === "started");
  const seconds = isLive && start && secondsLeft(room, start.countdown_ms);
  if (state.called_off) return ["Called off", sentence("result", state)];
  if (state.phase === "over") return ["Results", tally(state)];
  if (state.step) return [`Step ${state.step} of ${state.steps}`, tally(state)];
  if (state.phase === "playing")
    return [seconds ? `${seconds} s` : "Ready", "The walk is about to begin."];
  if (seat === null || !isLive) return ["Gathering", "Animals are being added."];
  if (!state.animals.some((animal) => animal.seat === seat))
    return ["Gathering", "Tap a square for your animal, and draw its moves."];
  return ["Gathering", `Add more, or ${room.may("start") ? "start" : "wait for the host"}.`];
}

/**
 * @param {AnimalState} animal
 * @param {IslandState} state
 * @param {boolean} isOwn
 * @param {Child} button
 */
function animalRow(animal, state, isOwn, button) {
  const owner = animal.seat !== null && isShared(state) && state.members[animal.seat];
  const words = animal.fate
    ? sentence("event.fate", null, animal)
    : `${animal.name} at ${animal.row},${animal.col}`;
  const notes = [arrows(animal.walked.slice(-8)), isOwn ? "yours" : owner && `with ${owner}`];
  return h(
    "li",
    { key: animal.name, class: isOwn && "own" },
    icon(face(animal.name, state.animals.indexOf(animal))),
    h("span", { class: `words ${animal.fate ?? ""}` }, words),
    h("span", { class: "note" }, notes.filter(Boolean).join(" ")),
    button,
  );
}
