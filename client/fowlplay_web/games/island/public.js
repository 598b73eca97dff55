/** The public island, where a watcher backs an animal. The server knows of neither pick nor score. */

import { announce, h, onKeys, toast } from "../../lib/dom.js";
import { sentence } from "../../lib/narration.js";
import { secondsLeft } from "../../lib/timers.js";
import { face, icon } from "./art.js";
import { board, FATE_MARKS, routeLine } from "./board.js";
import { layout, rowList } from "./layout.js";
import { arrows, same, walkedTrail } from "./routes.js";
import { tally } from "./shared.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { IslandState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */

const KEYS = "1234567890";

/**
 * @param {Room<IslandState>} room
 * @param {ViewOptions} options
 */
export function publicIsland(room, { mode, signal }) {
  const isLive = mode === "live";
  const score = { escapes: 0, picks: 0 };
  let routes = ""; // they identify the round, since a restarted server reuses its numbers
  let [backed, isScored] = [-1, false];

  /** @param {number} index */
  function back(index) {
    if (!isLive || !room.state.animals[index]) return;
    if (room.state.ms_left === null) return toast(sentence("backing.late"));
    backed = index;
    announce(sentence("backing.pick", null, room.state.animals[index]));
  }

  room.onChange(() => {
    const { state } = room;
    if (routes !== String(state.routes))
      [routes, backed, isScored] = [String(state.routes), -1, false];
    const fate = state.animals[backed]?.fate;
    if (!fate || isScored) return;
    isScored = true;
    score.picks += 1;
    score.escapes += Number(fate === "escaped");
  });
  onKeys(Object.fromEntries([...KEYS].map((key, index) => [key, () => back(index)])), signal);

  function body() {
    const { state, events } = room;
    const pick = state.animals[backed];
    const told = pick && sentence("backing.pick", null, pick);
    const rows = state.animals.map((_, index) => {
      const parts = routeRow(state, index, index === backed);
      const backing = { "aria-pressed": String(index === backed), onclick: () => back(index) };
      return h(
        "li",
        { key: `${routes} ${index}` },
        isLive ? h("button", backing, parts) : h("div", {}, parts),
      );
    });
    return layout(`public island-${mode}`, {
      status:
        state.ms_left === null
          ? [state.phase === "over" ? "Results" : `Step ${state.step}`, told || tally(state)]
          : [`${secondsLeft(room, state.ms_left)} s`, told || sentence("backing.ask")],
      board: board(state, {
        events,
        marks: pick && routeLine(walkedTrail(pick)),
        isOwn: (animal) => animal === pick,
        tag: "★",
        onPoint: (square, isDrag) =>
          isDrag || back(state.animals.findIndex(({ row, col }) => same([row, col], square))),
      }),
      list: rowList("Routes", rows),
      controls: isLive && h("p", {}, sentence("backing.score", null, score)),
    });
  }
  return { body };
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
