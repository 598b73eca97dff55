"""Servers, relays, clients and terminals that share one event loop and end with their test."""

import asyncio
import itertools
import os
import re
import sqlite3
import sys
import time
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path

import msgpack
from websockets.asyncio.client import connect as open_socket

from fowlplay_client import Invite, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import host_duel
from tests.client.screens.driving import playing
from tests.support import stored
from tests.support.processes import FOWLPLAY, PATIENCE, ServerProcess
from tests.support.relay import Relay

JOIN_LINE = r"\./fowlplay join (\S+)"


async def until(holds, explain=lambda: "it never happened"):
    give_up_at = time.monotonic() + PATIENCE
    while not (found := holds()):
        assert time.monotonic() < give_up_at, explain()
        await asyncio.sleep(0.01)
    return found


async def side_by_side(*scenarios):
    """For those that mostly wait: together they take as long as the longest."""
    async with asyncio.TaskGroup() as group:
        for scenario in scenarios:
            group.create_task(scenario)


async def play(room, action):
    """Waits for the player's turn, and takes it."""
    await until(lambda: room.my_turn)
    return await room.act(action)


async def start_duel(first, second, **options):
    """The same duel, as each of two clients follows it."""
    room = await first.create_duel(**options)
    rival = await second.join(room.code)
    await until(lambda: room.state.phase == "playing")
    return room, rival


class Rig(AsyncExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self._numbers = itertools.count()

    def new_folder(self):
        return self.folder / str(next(self._numbers))

    async def server(self, *flags, tamper=None, **how):
        """`tamper` names a function of tampered.py."""
        server = Server(self, flags)
        await server.start(tamper, **how)
        return server

    async def relay(self, port, **options):
        return await self.enter_async_context(Relay(port, **options))

    async def client(self, way, name="Ann", token=None):
        """`way` is a server or a relay, as it is below."""
        return await self.enter_async_context(connect(way.url, name, token=token))

    async def duel(self, way, rivals_way=None, **options):
        ann, bob = await self.client(way, "Ann"), await self.client(rivals_way or way, "Bob")
        return await start_duel(ann, bob, **options)

    async def wire(self, way, name=None):
        socket = await self.enter_async_context(open_socket(way.url, proxy=None))
        wire = Wire(socket)
        if name:
            wire.welcome = await wire.ask("hello", protocol=1, name=name)
        return wire

    async def terminal(self, *arguments, home=None):
        """A `fowlplay` command in plain mode, with a person at its keyboard."""
        home = home or self.new_folder()
        keyboard, stdin = os.openpty()
        self.callback(os.close, keyboard)
        process = await asyncio.create_subprocess_exec(
            *FOWLPLAY,
            *map(str, arguments),
            "--plain",
            stdin=stdin,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            env=os.environ | {"FOWLPLAY_HOME": str(home)},
        )
        os.close(stdin)
        terminal = Terminal(process, keyboard, home)
        self.push_async_callback(terminal.close)
        return terminal

    async def terminal_duel(self, way, rivals_way, rivals_name="Bob"):
        """Ann at a terminal, to move, and her rival's room."""
        ann = await self.terminal("host", "--server", way.url, "--name", "Ann")
        code = Invite.parse((await ann.sees(JOIN_LINE))[1]).code
        rival = await (await self.client(rivals_way, rivals_name)).join(code)
        await ann.sees("Your turn")
        return ann, rival

    async def screen_duel(self, way, rivals_way, name="Ann"):
        """The full screen, to be entered with `async with`, and the rival's room."""
        launcher = GameLauncher(way.url, name)
        opened = await host_duel(launcher, "plain")
        rival = await (await self.client(rivals_way, "Bob")).join(opened.room.code)
        return playing(launcher, opened), rival


class Server:
    """Its relays follow it over a restart, so no test needs a port to stay free."""

    def __init__(self, rig, flags):
        self.data = rig.new_folder()
        self._rig, self._flags = rig, flags
        self._relays = []

    async def start(self, tamper=None, **how):
        script = [sys.executable, "-P", Path(__file__).with_name("tampered.py")]
        how |= {"under": script, "env": {"TAMPER": tamper}} if tamper else {}
        starting = asyncio.create_task(
            asyncio.to_thread(ServerProcess, self.data, *self._flags, **how)
        )

        @self._rig.push_async_callback
        async def kill():  # also if the test fails while it is still starting
            (await starting).kill()

        self.process = await asyncio.shield(starting)
        self.url, self.pid = self.process.url, self.process.popen.pid
        for relay in self._relays:
            relay.target_port = self.process.port
            relay.restore()

    def stop(self, signal):
        for relay in self._relays:
            relay.refuse()
        self.process.popen.send_signal(signal)
        return asyncio.to_thread(self.process.wait)

    async def relay(self, **options):
        self._relays.append(relay := await self._rig.relay(self.process.port, **options))
        return relay

    def stored(self, query, *values):
        with self._database() as db:
            return stored.rows(db, query, *values)

    def logged(self):
        with self._database() as db:
            return stored.logged(db)

    def _database(self):
        return closing(sqlite3.connect(f"{(self.data / 'fowlplay.db').as_uri()}?mode=ro", uri=True))

    async def metric(self, name):
        """The sum of the lines of /metrics that start so."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.process.port)
        with closing(writer):
            writer.write(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n")
            page = (await reader.read()).decode()
        assert page.startswith("HTTP/1.1 200")
        return sum(float(line.split()[-1]) for line in page.splitlines() if line.startswith(name))


class Wire:
    """A bare connection, which keeps every byte that it is sent."""

    def __init__(self, socket):
        self.socket = socket
        self.heard = []

    async def ask(self, type, /, **fields):
        return await self.reply_to(msgpack.packb({"type": type, "id": 1, **fields}))

    async def reply_to(self, frame):
        await self.socket.send(frame)
        while (message := await self.hear())["type"] not in ("ok", "error"):
            pass
        return message

    async def hear(self):
        self.heard.append(await self.socket.recv())
        return msgpack.unpackb(self.heard[-1])


class Terminal:
    def __init__(self, process, keyboard, home):
        self.process, self.home = process, home
        self.text = ""
        self._keyboard = keyboard

    def type(self, *lines):
        os.write(self._keyboard, "".join(f"{line}\n" for line in lines).encode())

    async def sees(self, pattern):
        """Reads on to the next line that matches, and returns the match."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while line := (await self.process.stdout.readline()).decode():
                    self.text += line
                    if found := re.search(pattern, line):
                        return found
        raise AssertionError(f"no {pattern!r} in:\n{self.text}")

    async def exit_status(self):
        async with asyncio.timeout(PATIENCE):
            self.text += (await self.process.stdout.read()).decode()
            return await self.process.wait()

    async def close(self):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                self.process.kill()
        await self.exit_status()
