"""A TCP relay on loopback that fails in the ways a network does. Plain loopback never would.

    async with Relay(server.port) as relay, connect(relay.url, "Ann") as ann:
        relay.drop(DOWN)  # from now on the server's answers vanish
        ...
        relay.cut()
        relay.restore()

`stall`, `drop` and `refuse` hold for new links too, until `restore`.
"""

import asyncio
import socket
from contextlib import suppress

UP, DOWN = "to the server", "to the client"
LOOPBACK = "127.0.0.1"


class Link:
    """One client's connection, and the relay's own to the server."""

    def __init__(self, client, server):
        self.client, self.server = client, server
        self.request = None  # the first bytes from the client, which hold the URL and the headers
        self.orphaned = False  # the client is gone, and the server must not hear of it

    def cut(self):
        self.client.transport.abort()
        self.server.transport.abort()


class Relay:
    """`buffer` shrinks the receive buffer on the server's side, so that a stall is felt soon."""

    def __init__(self, target_port, buffer=None):
        self.target_port = target_port
        self.links = []  # the open ones, oldest first
        self.arrivals = []  # when each client came, on the loop's clock, even if it was refused
        self.dropped = {UP: 0, DOWN: 0}  # bytes
        self.carried = {UP: 0, DOWN: 0}
        self._buffer = buffer
        self._flowing = {UP: asyncio.Event(), DOWN: asyncio.Event()}
        self._tasks = set()
        self.restore()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, LOOPBACK, 0, backlog=1024)
        self.port = self._listener.sockets[0].getsockname()[1]
        self.url = f"ws://{LOOPBACK}:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.refuse()
        self.cut()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def cut(self):
        """Ends every link, on both sides. What was held up in it is lost."""
        while self.links:
            self.links.pop().cut()

    def cut_random(self, rng, count):
        """Ends up to `count` links, and returns how many."""
        chosen = rng.sample(self.links, min(count, len(self.links)))
        for link in chosen:
            self.links.remove(link)
            link.cut()
        return len(chosen)

    def cut_clients(self):
        """Ends every link for its client only. The server's side stays open, and is silent."""
        for link in self.links:
            link.orphaned = True
            link.client.transport.abort()

    def stall(self, *directions):
        """Holds data up, in both directions unless told which. Nothing is lost."""
        for direction in directions or (UP, DOWN):
            self._flowing[direction].clear()

    def drop(self, direction):
        """Throws data away. TCP never skips, so `cut` the links before you `restore`."""
        self._dropping.add(direction)

    def refuse(self):
        """Hangs up on new links at once. The open ones go on."""
        self._refusing = True

    def restore(self):
        self._refusing = False
        self._dropping = set()
        for flowing in self._flowing.values():
            flowing.set()

    def _accept(self, reader, writer):
        self.arrivals.append(asyncio.get_running_loop().time())
        if self._refusing:
            writer.transport.abort()
            return
        task = asyncio.create_task(self._carry(reader, writer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _carry(self, from_client, client):
        link = None
        try:
            from_server, server = await self._dial()
            self.links.append(link := Link(client, server))
            await asyncio.gather(
                self._pump(link, UP, from_client, server),
                self._pump(link, DOWN, from_server, client),
            )
        except OSError:
            pass  # the target is down, which the client learns by being hung up on
        finally:
            client.close()
            if link:
                link.server.close()
            if link in self.links:
                self.links.remove(link)

    async def _dial(self):
        plug = socket.socket(proto=socket.IPPROTO_TCP)  # named, or asyncio leaves Nagle on
        try:
            plug.setblocking(False)
            if self._buffer:
                plug.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, self._buffer)
            await asyncio.get_running_loop().sock_connect(plug, (LOOPBACK, self.target_port))
            # Dialling a closed port on loopback can, by chance, connect a socket to itself.
            if plug.getsockname() == plug.getpeername():
                raise ConnectionRefusedError
            return await asyncio.open_connection(sock=plug, limit=self._buffer or 2**16)
        except BaseException:
            plug.close()
            raise

    async def _pump(self, link, direction, source, sink):
        with suppress(OSError):
            while data := await source.read(2**16):
                link.request = link.request or data
                await self._flowing[direction].wait()
                if direction in self._dropping or link.orphaned:
                    self.dropped[direction] += len(data)
                elif not sink.is_closing():
                    self.carried[direction] += len(data)
                    sink.write(data)
                    await sink.drain()
        await self._flowing[direction].wait()  # a stalled network does not carry a hang-up either
        if not link.orphaned:
            sink.close()
