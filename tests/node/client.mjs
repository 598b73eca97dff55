// A whole duel against the computer, written from docs/protocol.md alone.
// npm install && node client.mjs ws://127.0.0.1:8765
import { decode, encode } from "@msgpack/msgpack";
import WebSocket from "ws";

const socket = new WebSocket(process.argv[2]);
let lastId = 0;
let seat;

function ask(type, fields) {
  socket.send(encode({ type, id: ++lastId, ...fields }));
}

function play({ room, state }) {
  if (state.phase === "over") {
    console.log(JSON.stringify({ room, ply: state.ply, ...state.result }));
    socket.close();
  } else if (state.phase === "playing" && state.turn === seat) {
    const [me, rival] = [state.chickens[seat], state.chickens[1 - seat]];
    const inSight = me.aim.some(([row, col]) => row === rival.row && col === rival.col);
    const action = inSight ? { kind: "fire" } : state.legal[state.ply % 7 % state.legal.length];
    ask("act", { room, action, ply: state.ply });
  }
}

socket.on("open", () => {
  ask("hello", { protocol: 1, name: "Node" });
  ask("create", { game: "duel", options: { opponent: "computer", level: "easy" } });
});

socket.on("message", (data) => {
  const message = decode(data);
  if (message.type === "error") throw new Error(message.message);
  if (message.type === "ok" && message.state) seat = message.seat;
  if (message.state) play(message);
});
