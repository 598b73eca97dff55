// What boardgame.io's client sends, over the same socket.io, without its store and its own run of
// the rules. Like that client, it has new connections for each match.
import { io } from "socket.io-client";

async function lobby(url, path, body) {
  const response = await fetch(`${url.replace("ws:", "http:")}/games/duel/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function viewer(url, matchID, playerID, credentials) {
  const options = { transports: ["websocket"], forceNew: true, reconnection: false };
  const socket = io(`${url}/duel`, options);
  let latest;
  const me = {
    socket,
    state: () => latest.G,
    act(ply, action) {
      const payload = { type: "act", args: [ply, action], playerID, credentials };
      socket.emit("update", { type: "MAKE_MOVE", payload }, latest._stateID, matchID, playerID);
    },
  };
  socket.on("update", (_, state) => {
    latest = state;
    me.onTurn();
  });
  socket.on("disconnect", (reason) => {
    if (reason !== "io client disconnect") throw new Error(`boardgame.io: ${reason}`);
  });
  socket.emit("sync", matchID, playerID, credentials, 2);
  latest = await new Promise((resolve, reject) => {
    socket.once("sync", (_, { state }) => resolve(state));
    socket.once("connect_error", reject);
  });
  return me;
}

export async function open(url) {
  const { matchID } = await lobby(url, "create", { numPlayers: 2 });
  const seats = [];
  for (const playerID of ["0", "1"]) {
    const joined = await lobby(url, `${matchID}/join`, { playerID, playerName: `Hen ${playerID}` });
    seats.push(await viewer(url, matchID, playerID, joined.playerCredentials));
  }
  return { room: matchID, seats };
}

export const watch = (url, room) => viewer(url, room);

export function close({ viewers }) {
  for (const { socket } of viewers) socket.disconnect();
}
