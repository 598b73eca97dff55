// What colyseus.js sends, without its cost: it could not keep its server busy from one core.
// Patches are kept, and go through Colyseus's own decoder when the state is checked.
// A connection belongs to one room, so each duel has new ones.
import { once } from "node:events";
import { Reflection } from "@colyseus/schema";
import { Packr } from "msgpackr";
import WebSocket from "ws";

const [JOIN_ROOM, LEAVE_ROOM, ROOM_DATA, ROOM_STATE, ROOM_STATE_PATCH] = [10, 12, 13, 14, 15];
const codec = new Packr({ useRecords: false, variableMapSize: true });
const ACT = Buffer.from([ROOM_DATA, ...codec.pack("act")]);

async function viewer(url, path, options = {}) {
  const response = await fetch(`${url.replace("ws:", "http:")}/matchmake/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(options),
  });
  const { room, sessionId, error } = await response.json();
  if (error) throw new Error(error);
  const address = `${url}/${room.processId}/${room.roomId}?sessionId=${sessionId}`;
  const socket = new WebSocket(address, { perMessageDeflate: false });
  const unread = [];
  let decoder;
  const me = {
    room: room.roomId,
    act: (ply, action) => socket.send(Buffer.concat([ACT, codec.pack({ ply, action })])),
    state() {
      for (const data of unread.splice(0)) decoder.decode(data, { offset: 1 });
      return decoder.state;
    },
    leave() {
      socket.removeAllListeners("close");
      socket.send(Buffer.of(LEAVE_ROOM));
      return once(socket, "close");
    },
  };
  socket.on("close", (code) => {
    throw new Error(`Colyseus dropped a connection: ${code}`);
  });
  return new Promise((resolve) => {
    socket.on("message", (data) => {
      if (data[0] === ROOM_STATE_PATCH) {
        unread.push(data);
        me.onTurn();
      } else if (data[0] === ROOM_STATE) {
        unread.push(data);
        resolve(me);
      } else if (data[0] === JOIN_ROOM) {
        // A reconnection token and the serializer's name come first, each after its length.
        const name = 2 + data[1];
        decoder = Reflection.decode(data, { offset: name + 1 + data[name] });
        socket.send(Buffer.of(JOIN_ROOM));
      } else throw new Error(`Colyseus said ${data}`);
    });
  });
}

export async function open(url) {
  const first = await viewer(url, "create/duel");
  return { room: first.room, seats: [first, await viewer(url, `joinById/${first.room}`)] };
}

export const watch = (url, room) => viewer(url, `joinById/${room}`, { watch: true });

export const close = ({ viewers }) => Promise.all(viewers.map((me) => me.leave()));
