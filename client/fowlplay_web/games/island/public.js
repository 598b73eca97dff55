/** The public island, where a watcher reads the clues and sends an animal of their own. */

import { connection } from "../../lib/connection.js";
import { announce, dialog, h, onKeys, svg, toast } from "../../lib/dom.js";
import { form } from "../../lib/forms.js";
import { joined, narrate, sentence } from "../../lib/narration.js";
import { profile } from "../../lib/profile.js";
import { secondsLeft } from "../../lib/timers.js";
import { invitePanel } from "../../parts/invite.js";
import { board, FATE_MARKS, onSquare } from "./board.js";
import { clues } from "./clues.js";
import { layout, rowList } from "./layout.js";
import { Route } from "./route.js";
import { same, steeringButtons, steeringKeys, trail } from "./routes.js";

/** @import { Room } from "../../lib/room.js" */
/** @import { IslandState } from "../../messages.js" */
/** @import { ViewOptions } from "../index.js" */
/** @import { Status } from "./layout.js" */
/** @import { Square } from "./routes.js" */

const BEST_SHOWN = 5;
const HURRY_SECONDS = 3;

/**
 * @param {Room<IslandState>} room
 * @param {ViewOptions} options
 */
export function publicIsland(room, { mode, signal }) {
  const isLive = mode === "live";
  const isOwn = (/** @type {string | null} */ name) => isLive && name === connection.welcome?.name;
  const ownAnimal = () => room.state.animals.find(({ player }) => isOwn(player));
  /** The route, for as long as it can be changed and sent. */
  const draft = () => (isLive && room.state.wave && !ownAnimal() ? route : undefined);
  /** @type {Route | undefined} */
  let route;
  /** @type {unknown} */
  let snapshot;
  let [points, stake, told, latest] = [0, 0, "", ""];

  room.onChange((events) => {
    const { state, mine } = room;
    // A state has a watcher's points only while they can change.
    if (mine !== snapshot) [snapshot, points] = [mine, mine?.points ?? 0];
    const own = state.leaders.find(({ name }) => isOwn(name));
    if (own) [points, stake] = [own.points, own.stake ?? 0];
    const isAstray = state.wave && !state.starts.some((start) => route && same(start, route.start));
    if (route?.state.round !== state.round || isAstray) route = firstRoute(room);
    if (ownNews() !== told) announce(ownNews());
    told = ownNews();
    for (const event of events) latest = narrate(event, state) || latest;
    if (draft() && events.some(({ kind }) => kind === "started")) announce(description(state));
  });

  function ownNews() {
    const own = ownAnimal();
    return own ? sentence("public.own", room.state, { ...own, pay: stake }) : "";
  }

  function task() {
    const { state } = room;
    const drawn = draft();
    if (state.phase === "over") return ownNews() || "A new island is coming.";
    if (!state.wave) return ownNews() || sentence("public.closed", state);
    if (drawn?.arrives) return verdict(drawn, state);
    if (!drawn?.moves)
      return ownNews() || joined(sentence("public.clue", state), drawn && sentence("public.ask"));
    const left = state.steps - drawn.moves.length;
    return sentence("public.drawing", state, { end: drawn.end, left });
  }

  /** @param {(drawn: Route) => unknown} edit */
  function change(edit) {
    const drawn = draft();
    if (!drawn) return;
    edit(drawn);
    announce(drawn.moves ? task() : `You start at ${drawn.start}.`);
  }

  /** @type {(square: Square, isDrag: boolean) => void} */
  const point = (square, isDrag) =>
    change((drawn) => {
      const isStart = !isDrag && room.state.starts.some((start) => same(start, square));
      if (isStart) Object.assign(drawn, { start: square, moves: "" });
      else drawn.pick(square);
    });
  const steer = (/** @type {string} */ move) => change((drawn) => drawn.steer(move));
  const undo = () => change((drawn) => drawn.undo());

  function nextStart() {
    const { starts } = room.state;
    const at = starts.findIndex((start) => route && same(start, route.start));
    point(starts[(at + 1) % starts.length], false);
  }

  async function send() {
    const drawn = draft();
    if (!drawn) return;
    if (!drawn.arrives) return toast(drawn.moves ? drawn.lacking : sentence("public.ask"));
    const [row, col] = drawn.start;
    await room.act({ kind: "add_animal", name: "", row, col, moves: drawn.moves });
  }
  onKeys({ ...steeringKeys(steer, undo), " ": nextStart, enter: send }, signal);

  /** @returns {Status} */
  function status() {
    const { phase, ms_left } = room.state;
    const own = ownAnimal();
    if (own?.fate) return [FATE_MARKS[own.fate], task()];
    if (ms_left === null || own?.walked) return [phase === "over" ? "Over" : "Run!", task()];
    const seconds = secondsLeft(room, ms_left);
    return [`${seconds} s`, task(), Boolean(draft()?.moves) && seconds <= HURRY_SECONDS];
  }

  function controls() {
    const drawn = draft();
    const sending = { class: "primary", "aria-disabled": String(!drawn?.arrives), onclick: send };
    return h(
      "div",
      { class: joined("line", !drawn && "idle") },
      h("button", { class: "arrow", "aria-label": "Other flag", onclick: nextStart }, "⚑"),
      steeringButtons(steer, undo).slice(0, -1), // a step back undoes one
      h("button", sending, "Send"),
    );
  }

  /** Returns the points that the watcher's animal has just won or lost, which float away. */
  function prize(/** @type {boolean} */ isWon) {
    const words = isWon ? `+${stake}` : `−${room.state.penalty}`;
    return onSquare([4, 2], svg("text", { class: joined("prize", isWon && "won") }, words));
  }

  /** Returns the best scores. The watcher's own comes first, unless it is among them. */
  function scores() {
    const { leaders, animals } = room.state;
    const best = leaders.slice(0, BEST_SHOWN);
    const rows = best.map(({ name, points }, at) => {
      const fate = animals.find(({ player }) => player === name)?.fate;
      return scoreRow(`${at + 1}. ${isOwn(name) ? "You" : name}`, points, fate, isOwn(name));
    });
    const isLeftOut = isLive && !best.some(({ name }) => isOwn(name));
    if (!isLeftOut) return rows;
    // A name makes a new player, so it is offered only while a guest has nothing to lose.
    const isNameless = !(profile().identity || points || ownAnimal());
    const naming = h("li", { key: "naming" }, h("button", { onclick: askName }, "Add your name"));
    return [isNameless ? naming : scoreRow("You", points, ownAnimal()?.fate, true), ...rows];
  }

  function body() {
    const { state, events } = room;
    const own = ownAnimal();
    const shown = own && !own.fate ? route : draft();
    return layout(`public island-${mode}`, {
      status: status(),
      board: board(state, {
        events,
        marks: [clues(state, shown), own?.fate && prize(own.fate === "escaped")],
        isOwn: ({ player }) => isOwn(player),
        tag: "You",
        onPoint: point,
        isDrawable: Boolean(draft()),
      }),
      list: h(
        "div",
        { class: "public-side" },
        isLive && h("p", { class: "public-news" }, latest),
        waves(state),
        h("p", { class: "unseen" }, description(state)),
        rowList("Scores", scores()),
      ),
      controls: isLive ? controls() : invitePanel(room, { large: true }),
    });
  }
  return { body };
}

function askName() {
  const asking = dialog(
    "Your name in the scores",
    form("Save", null, () => asking.close()),
  );
}

/**
 * Returns an island's route: what was sent before a reload, or else an empty one.
 * @param {Room<IslandState>} room
 */
function firstRoute({ state, mine }) {
  if (mine?.round === state.round) return new Route(state, [mine.row, mine.col], mine.moves);
  return state.wave ? new Route(state, state.starts[1], "") : undefined;
}

/**
 * Says what a finished route risks, and what it would pay in the next wave.
 * @param {Route} route
 * @param {IslandState} state
 */
function verdict({ start, moves }, state) {
  const crosses = (/** @type {Square[]} */ squares) =>
    trail(start, moves).some((at) => squares.some((each) => same(each, at)));
  const risks = { meets_cat: crosses(state.cats), is_risky: crosses(state.grass) };
  return sentence("public.ready", state, { ...risks, pay: state.pays[(state.wave ?? 0) - 1] });
}

/** @type {(state: IslandState) => string} what the board shows, for a screen reader */
const description = ({ starts, shivers, bridge, grass }) =>
  joined(
    starts.length > 0 && `Start at ${starts.join(" or ")}. The bridge is at ${bridge}.`,
    grass.length > 0 && `Long grass at ${grass.join(" and ")}.`,
    shivers.length > 0 && `Shivers at ${shivers.join(" and ")}.`,
  );

/**
 * Returns what each wave pays, with the next one marked.
 * @param {IslandState} state
 */
function waves({ pays, penalty, wave }) {
  const items = pays.map((pay, at) => {
    const current = { "aria-current": at + 1 === wave && "step" };
    const kind = at + 1 < (wave ?? Infinity) && "gone";
    return h("li", { ...current, class: kind }, `Wave ${at + 1} `, h("strong", {}, `+${pay}`));
  });
  const loss = h("li", { class: "loss" }, "Eaten ", h("strong", {}, `−${penalty}`));
  return h("ul", { class: "public-waves", "aria-label": "Points" }, items, loss);
}

/**
 * @param {string} name
 * @param {number} points
 * @param {keyof FATE_MARKS | null | undefined} fate
 * @param {boolean} isOwn
 */
function scoreRow(name, points, fate, isOwn) {
  return h(
    "li",
    { key: name, class: isOwn && "own" },
    h("bdi", { class: "words", translate: !isOwn && "no" }, name),
    fate && h("span", { class: "note", title: fate }, FATE_MARKS[fate]),
    h("strong", {}, points),
  );
}
