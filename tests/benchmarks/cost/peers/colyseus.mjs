// The classic duel on Colyseus: node colyseus.mjs PORT [commit|group DATABASE]
import { Room, Server } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { opening, refusal, takeTurn } from "../rules.mjs";

const [port, storage, file] = process.argv.slice(2);
const logs = storage && (await import("./turn-log.mjs"));
const log = storage && { commit: logs.commitEach, group: logs.commitGroups }[storage](file);

const Chicken = schema({ row: "uint8", col: "uint8", facing: "string", hp: "uint8" });
const Duel = schema({
  ply: "uint16",
  quiet: "uint8",
  reason: "string",
  winner: "int8",
  chickens: [Chicken],
});

class DuelRoom extends Room {
  seats = [];

  onCreate() {
    const { chickens, ...rest } = opening();
    this.state = new Duel().assign(rest);
    this.state.chickens.push(...chickens.map((chicken) => new Chicken().assign(chicken)));
    // A turn's patch goes out at once, and no timer runs between turns.
    this.patchRate = null;
    this.onMessage("act", (client, message) => {
      const code = this.refusal(client, message);
      if (code) return client.send("refused", code);
      takeTurn(this.state, message.action);
      if (!log) return this.broadcastPatch();
      const stored = [JSON.stringify(message.action), JSON.stringify(this.state)];
      log([this.roomId, message.ply, ...stored], () => this.broadcastPatch());
    });
  }

  onJoin(client, options) {
    if (!options.watch && this.seats.length < 2) this.seats.push(client.sessionId);
  }

  refusal(client, message) {
    const seat = this.seats.indexOf(client.sessionId);
    if (seat < 0) return "not_seated";
    if (this.seats.length < 2) return "illegal_action";
    return refusal(this.state, seat, message?.ply, message?.action);
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("duel", DuelRoom);
await server.listen(Number(port), "127.0.0.1");
console.log(`listening on ${port}`);
