// Puts servers' WebSockets through their paces with `ws`, and prints what it saw.
// node transport.mjs CA_FILE URL...
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { decode, encode } from "@msgpack/msgpack";
import WebSocket from "ws";

const [caFile, ...urls] = process.argv.slice(2);
const ca = readFileSync(caFile);
const hello = encode({ type: "hello", id: 1, protocol: 1, name: "Node" });
const PART = { fin: false };

async function open(url) {
  const socket = new WebSocket(url, { ca });
  const messages = on(socket, "message");
  socket.next = async () => decode((await messages.next()).value[0]);
  socket.closed = once(socket, "close").then(([code, reason]) => [code, String(reason)]);
  await once(socket, "open");
  return socket;
}

function sendInParts(socket, size) {
  const padded = (length) => encode({ type: "info", id: 2, pad: "x".repeat(length) });
  const message = padded(size - (padded(1000).length - 1000));
  for (let at = 0; at < size; at += 1000) socket.send(message.subarray(at, at + 1000), PART);
  socket.send(new Uint8Array());
}

const trials = {
  async fragments(socket) {
    const pongs = [];
    socket.on("pong", (data) => pongs.push(data[0]));
    socket.send(new Uint8Array(), PART);
    for (const [index, byte] of hello.entries()) {
      socket.send(Uint8Array.of(byte), PART);
      socket.send(new Uint8Array(), PART);
      if (index < 3) socket.ping(Uint8Array.of(index));
    }
    socket.send(new Uint8Array());
    const { type } = await socket.next();
    while (pongs.length < 3) await once(socket, "pong");
    return { type, pongs };
  },

  async textSplitInsideALetter(socket) {
    const letter = Buffer.from("é");
    socket.send(letter.subarray(0, 1), { binary: false, fin: false });
    socket.send(letter.subarray(1), { binary: false });
    return (await socket.next()).message;
  },

  async sizeLimit(socket) {
    sendInParts(socket, 16384);
    const { id } = await socket.next();
    sendInParts(socket, 16385);
    return { answered: id, code: (await socket.closed)[0] };
  },

  async ping(socket) {
    socket.pong("unasked");
    socket.ping("p".repeat(125));
    return String((await once(socket, "pong"))[0]);
  },

  async clientCloses(socket) {
    socket.close(4000, "bye");
    return socket.closed;
  },

  async pipeline(socket) {
    socket.send(hello);
    await socket.next();
    // Each `create` waits for a commit, so the requests behind it pile up.
    for (let id = 0; id < 2000; id++) {
      socket.send(encode({ type: id % 200 ? "unqueue" : "create", id, game: "duel" }));
    }
    let inOrder = 0;
    while (inOrder < 2000) {
      const { type, id } = await socket.next();
      if (type === "ok" && id === inOrder) inOrder++;
      else if (type !== "notice") break;
    }
    return inOrder;
  },
};

async function run(url, [name, trial]) {
  const socket = await open(url);
  const seen = await trial(socket);
  socket.close();
  await socket.closed;
  return [name, seen];
}

const runAll = (url) => Promise.all(Object.entries(trials).map((trial) => run(url, trial)));
console.log(JSON.stringify((await Promise.all(urls.map(runAll))).map(Object.fromEntries)));

const staying = await Promise.all(urls.map(open));
console.log("ready for the servers to stop");
const lastWords = async (socket) => [(await socket.next()).kind, ...(await socket.closed)];
console.log(JSON.stringify(await Promise.all(staying.map(lastWords))));
