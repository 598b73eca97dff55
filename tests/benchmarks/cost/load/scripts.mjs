// The games that every server is given, the same on every run.
import { STEPS, aim, opening, takeTurn } from "../rules.mjs";

// Nearly equal lengths keep every duel of a wave in play until the wave ends.
const [SHORTEST, LONGEST] = [77, 80];
const GAMES = 32;

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const pick = (items) => items[Math.floor(random() * items.length)];

/** All that the servers must agree on, as one comparable string. */
export function digest({ ply, chickens, reason, winner }) {
  const birds = [0, 1].map((seat) => chickens[seat]).map((c) => [c.row, c.col, c.facing, c.hp]);
  return JSON.stringify([ply, birds, reason, winner]);
}

const [MOVE, FIRE] = [{ kind: "move" }, { kind: "fire" }];

/** A keen but careless player, who mostly walks towards the rival and shoots on sight. */
function choose({ ply, chickens }) {
  const [me, rival] = [chickens[ply % 2], chickens[1 - (ply % 2)]];
  const gap = (facing) => {
    const [row, col] = aim({ row: me.row, col: me.col, facing });
    return Math.abs(row - rival.row) + Math.abs(col - rival.col);
  };
  const others = Object.keys(STEPS).filter((direction) => direction !== me.facing);
  if (gap(me.facing) === 0 && random() < 0.9) return FIRE;
  // A stride is two squares, so a shot that is one square off needs a detour.
  if (gap(me.facing) % 2 || random() < 0.2) {
    return pick([MOVE, MOVE, MOVE, { kind: "turn", direction: pick(others) }]);
  }
  const direction = others.reduce((a, b) => (gap(b) < gap(a) ? b : a));
  return gap(direction) < gap(me.facing) ? { kind: "turn", direction } : MOVE;
}

function withDigests(actions) {
  const state = opening();
  const digests = [digest(state)];
  for (const action of actions) {
    takeTurn(state, action);
    digests.push(digest(state));
  }
  return { actions, digests };
}

function write() {
  const scripts = [];
  while (scripts.length < GAMES) {
    const [state, actions] = [opening(), []];
    while (!state.reason && state.ply < LONGEST) {
      actions.push(choose(state));
      takeTurn(state, actions.at(-1));
    }
    if (state.ply >= SHORTEST && state.reason) scripts.push(withDigests(actions));
  }
  return scripts;
}

export const SCRIPTS = write();

/** The first turns of a script, after which the side to move resigns. */
export function cutShort({ actions }, turns) {
  const script = withDigests(actions.slice(0, turns));
  const [ply, birds] = JSON.parse(script.digests.at(-1));
  script.actions.push({ kind: "resign" });
  script.digests.push(JSON.stringify([ply, birds, "resigned", 1 - (ply % 2)]));
  return script;
}
