// The classic duel on boardgame.io, in its default in-memory store: node boardgame.mjs PORT
import { createRequire } from "node:module";
import { opening, refusal, takeTurn } from "../rules.mjs";

// Its entry points are folders, which only require() resolves.
const require = createRequire(import.meta.url);
const { INVALID_MOVE } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");

const duel = {
  name: "duel",
  minPlayers: 2,
  maxPlayers: 2,
  disableUndo: true,
  setup: opening,
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    act({ G, playerID }, ply, action) {
      if (refusal(G, Number(playerID), ply, action)) return INVALID_MOVE;
      takeTurn(G, action);
    },
  },
  endIf: ({ G }) => (G.reason ? { reason: G.reason, winner: G.winner } : undefined),
};

const server = Server({ games: [duel], origins: [Origins.LOCALHOST] });
// run() hands its port to listen(), so this is the way to name a host.
await server.run({ port: { port: Number(process.argv[2]), host: "127.0.0.1" } });
console.log(`listening on ${process.argv[2]}`);
