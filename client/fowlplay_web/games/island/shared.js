/** The view of an island to which its members bring animals. */

import { dialog, h } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { everyMoment, secondsLeft } from "../../lib/timers.js";
import { addPlayersButton, startButton } from "../../parts/hosted.js";
import { invitePanel } from "../../parts/invite.js";
import { animalForm } from "./animal-form.js";
import { face, icon } from "./art.js";
import { FATE_MARKS, routeLine } from "./board.js";
import { Layout } from "./layout.js";
import { arrows, walkedTrail } from "./routes.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { AnimalState, IslandState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

/**
 * @param {Room<IslandState>} room
 * @param {ViewOptions} options
 */
export function sharedIsland(room, options) {
  const { mode, path, signal } = options;
  const layout = new Layout(mode, "Animals");
  const isLive = mode === "live";
  /** @type {(animal: AnimalState) => boolean} */
  const isOwn = ({ seat }) => seat !== null && seat === room.seat && isShared(room.state);
  let countdownMs = 0;
  const say = () =>
    layout.say(...status(room, isLive, isLive ? secondsLeft(room, countdownMs) : 0));

  room.onChange((events) => {
    const { state } = room;
    for (const event of events) if (event.kind === "started") countdownMs = event.countdown_ms;
    layout.board.show(state, events, isOwn);
    layout.board.mark(state.animals.map((animal) => routeLine(walkedTrail(animal), true)));
    const listed = [...state.animals].sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
    layout.showRows(listed.map((animal) => animalRow(animal, state, isOwn(animal))));
    layout.element.dataset.phase = state.phase;
    say();
  });
  if (!isLive) return layout.element;

  everyMoment(say, signal);
  const onclick = () => dialog("Invite", invitePanel(room));
  const invite = h("button", { type: "button", onclick }, "Invite");
  if (room.state.phase === "waiting") layout.controls.append(invitePanel(room));
  const again = path === "sample" ? ["samples", "Sample runs"] : ["host", "New island"];
  const afterwards = h(
    "div",
    { class: "line" },
    h("a", { class: "button", href: `#${room.code}/replay` }, "Replay"),
    h("a", { class: "button primary", href: `#/island/${again[0]}` }, again[1]),
  );
  addPlayersButton(room, options);
  const form = animalForm(room, layout.board, [invite, startButton(room, signal)], signal);
  layout.controls.append(form, afterwards);
  room.onChange(() => {
    afterwards.hidden = room.state.phase !== "over";
  });
  return layout.element;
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
 * @param {number} seconds until the first step
 * @returns {[string, string]}
 */
function status(room, isLive, seconds) {
  const { state, seat } = room;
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
 */
function animalRow(animal, state, isOwn) {
  const owner = animal.seat !== null && isShared(state) && state.members[animal.seat];
  const words = animal.fate
    ? sentence("event.fate", null, animal)
    : `${animal.name} at ${animal.row},${animal.col}`;
  const notes = [arrows(animal.walked.slice(-8)), isOwn ? "yours" : owner && `with ${owner}`];
  return h(
    "li",
    { class: isOwn && "own" },
    icon(face(animal.name, state.animals.indexOf(animal))),
    h("span", { class: `words ${animal.fate ?? ""}` }, words),
    h("span", { class: "note" }, notes.filter(Boolean).join(" ")),
  );
}
