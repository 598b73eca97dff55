// The classic duel between plain chickens, for both peers and for writing the scripts.
// It changes a state in place, which suits Colyseus's Schema and boardgame.io's drafts alike.
const SIZE = 10;
const STRIDE = 2;
const RANGE = 2;
const QUIET_TURNS = 60;
export const STEPS = { up: [-1, 0], right: [0, 1], down: [1, 0], left: [0, -1] };

export const opening = () => ({
  ply: 0,
  quiet: 0,
  reason: "",
  winner: -1,
  chickens: [
    { row: 0, col: 0, facing: "right", hp: 10 },
    { row: SIZE - 1, col: SIZE - 1, facing: "left", hp: 10 },
  ],
});

export function aim({ row, col, facing }) {
  const [down, right] = STEPS[facing];
  return [row + RANGE * down, col + RANGE * right];
}

/** Why this turn may not be taken, or nothing if it may. */
export function refusal(state, seat, ply, action) {
  if (ply !== state.ply) return "stale";
  if (seat !== state.ply % 2) return "not_your_turn";
  if (state.reason) return "illegal_action";
  if (action?.kind === "move" || action?.kind === "fire") return undefined;
  if (action?.kind !== "turn" || !Object.hasOwn(STEPS, action.direction)) return "bad_message";
  return action.direction === state.chickens[seat].facing ? "illegal_action" : undefined;
}

export function takeTurn(state, action) {
  const seat = state.ply % 2;
  const me = state.chickens[seat];
  const rival = state.chickens[1 - seat];
  let hit = false;
  if (action.kind === "move") move(me, rival);
  else if (action.kind === "turn") me.facing = action.direction;
  else {
    const [row, col] = aim(me);
    hit = row === rival.row && col === rival.col;
    if (hit) rival.hp -= 1;
  }
  state.ply += 1;
  state.quiet = hit ? 0 : state.quiet + 1;
  if (rival.hp === 0) {
    state.reason = "knockout";
    state.winner = seat;
  } else if (state.quiet === QUIET_TURNS) {
    state.reason = "round_limit";
    if (me.hp !== rival.hp) state.winner = me.hp > rival.hp ? seat : 1 - seat;
  }
}

function move(me, rival) {
  const [down, right] = STEPS[me.facing];
  let { row, col } = me;
  for (let step = 0; step < STRIDE; step++) {
    const [r, c] = [row + down, col + right];
    if (r < 0 || r >= SIZE || c < 0 || c >= SIZE || (r === rival.row && c === rival.col)) break;
    [row, col] = [r, c];
  }
  me.row = row;
  me.col = col;
}
