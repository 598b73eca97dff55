/** The public island, where a watcher backs an animal. The server knows of neither pick nor score. */

import { announce, fill, h, onKeys, toast } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { everyMoment, secondsLeft } from "../../lib/timers.js";
import { face, icon } from "./art.js";
import { FATE_MARKS, routeLine } from "./board.js";
import { Layout } from "./layout.js";
import { arrows, same, walkedTrail } from "./routes.js";
import { tally } from "./shared.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { GameEvent, IslandState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

const KEYS = "1234567890";

/**
 * @param {Room<IslandState>} room
 * @param {ViewOptions} options
 */
export function publicIsland(room, { mode, signal }) {
  const layout = new Layout(mode, "Routes");
  layout.element.classList.add("public");
  const score = { escapes: 0, picks: 0 };
  let routes = ""; // they identify the round, since a restarted server reuses its numbers
  let [backed, isScored] = [-1, false];
  /** @type {HTMLElement[]} */
  let rows = [];

  /** @param {number} index */
  function back(index) {
    if (!room.state.animals[index]) return;
    if (room.state.ms_left === null) return toast(sentence("backing.late"));
    backed = index;
    announce(sentence("backing.pick", null, room.state.animals[index]));
    draw([]);
  }

  function say() {
    const { state } = room;
    const pick = backed >= 0 && sentence("backing.pick", null, state.animals[backed]);
    const stage = state.phase === "over" ? "Results" : `Step ${state.step}`;
    if (state.ms_left === null) layout.say(stage, pick || tally(state));
    else layout.say(`${secondsLeft(room, state.ms_left)} s`, pick || sentence("backing.ask"));
  }

  /** @param {GameEvent[]} events */
  function draw(events) {
    const { state } = room;
    if (routes !== String(state.routes)) {
      [routes, backed, isScored] = [String(state.routes), -1, false];
      rows = state.animals.map((_, index) =>
        mode === "live" ? h("button", { onclick: () => back(index) }) : h("div"),
      );
      layout.showRows(rows.map((row) => h("li", {}, row)));
    }
    const pick = state.animals[backed];
    if (pick?.fate && !isScored) {
      isScored = true;
      score.picks += 1;
      score.escapes += Number(pick.fate === "escaped");
    }
    for (const [index, row] of rows.entries()) {
      fill(row, routeRow(state, index, index === backed));
      if (mode === "live") row.ariaPressed = String(index === backed);
    }
    layout.board.show(state, events, (animal) => animal === pick, "★");
    layout.board.mark(pick && routeLine(walkedTrail(pick)));
    if (mode === "live") fill(layout.controls, h("p", {}, sentence("backing.score", null, score)));
    say();
  }

  room.onChange(draw);
  everyMoment(say, signal);
  if (mode === "live") {
    onKeys(Object.fromEntries([...KEYS].map((key, index) => [key, () => back(index)])), signal);
    layout.board.onPoint((square, isDrag) => {
      if (!isDrag) back(room.state.animals.findIndex(({ row, col }) => same([row, col], square)));
    });
  }
  return layout.element;
}

/**
 * Returns an animal's face and name, and its fate or the moves to come, in fours.
 * @param {IslandState} state
 * @param {number} index
 * @param {boolean} isBacked
 */
function routeRow({ animals, routes }, index, isBacked) {
  const { name, row, col, fate, walked } = animals[index];
  const ahead = arrows(routes[index].slice(walked.length)).padStart(routes[index].length, "·");
  const fours = (ahead.match(/.{1,4}/g) ?? []).map((four) => h("span", {}, four));
  return [
    h("kbd", { "aria-hidden": "true" }, KEYS[index]),
    icon(face(name, index)),
    h("span", { class: "kind" }, name),
    h("span", { class: "unseen" }, ` at ${row},${col} `),
    fate
      ? h("span", { class: `words ${fate}` }, `${FATE_MARKS[fate]} ${fate}`)
      : h("span", { class: "fours" }, fours),
    isBacked && h("span", { class: "star", "aria-hidden": "true" }, "★"),
  ];
}
