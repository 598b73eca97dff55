"""The real rooms, sessions, codec and database, with no sockets and a clock that tests turn.

    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel")["room"]
    bob.ok("join", room=room)
    bob.drop()
    server.clock.advance(60)
    ann.act(room, "claim")
    assert ann.state(room)["result"] == {"winner": 0, "reason": "abandoned"}

It is synchronous: the server has a loop of its own, which each call runs until nothing is left to
do. Every message is also held to the promises that always apply (see `Connection._check`).
"""

import asyncio
import itertools
import sqlite3
from collections import defaultdict, deque
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import msgpack
import pytest

from fowlplay_protocol import codec
from fowlplay_protocol.duel import Move
from fowlplay_server.duel.jobs import PuzzleDefence, WalledOffTurn
from fowlplay_server.games import GAMES
from fowlplay_server.limits import Limits
from fowlplay_server.net.request_queue import RequestQueue
from fowlplay_server.net.service import Service
from fowlplay_server.party.computer import ChooseStandIns
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.storage.sqlite.database_file import open_database
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.tournament.pairing import PairRound
from tests.support import stored
from tests.support.fake_time import FakeClock, SteppedLoop

ADDRESS = "192.0.2.1"  # only ever a label
# The clock stands still between requests, so a share of the CPU would never fill up again.
FREE_WORK = {f"cpu_percent_{whose}": 100 for whose in ("per_player", "per_address", "for_reads")}


class ScriptedEngine:
    """Plays `script` (an exception in it is raised), then moves. `pause` makes it slow."""

    def __init__(self):
        self.script = deque()
        self.asked = []
        self.started = []
        self._paused = None

    def pause(self):
        self._paused = asyncio.Event()

    def resume(self):
        self._paused.set()
        self._paused = None

    async def choose(self, job, payer):
        self.asked.append(job)
        if self._paused:
            await self._paused.wait()
        if isinstance(job, ChooseStandIns | WalledOffTurn | PairRound | PuzzleDefence):
            return job(1)
        answer = self.script.popleft() if self.script else Move()
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def analyse(self, job, payer):
        if self._paused:
            await self._paused.wait()
        return job()

    build_file = analyse

    async def run_code(self, job, lane, payer, author):
        return job()

    def forget(self, room):
        pass

    def warm_up(self, job):
        pass

    def start_worker(self, module):
        self.started.append(module)


class Server:
    """A server on the file at `path`. Keywords are fields of `Limits`."""

    def __init__(self, path, seed=0, games=GAMES, **limits):
        self.path, self.games = path, games
        self.limits = Limits(**FREE_WORK | limits)
        self.loop = SteppedLoop()
        self.clock = FakeClock(self.loop)
        self.engine = ScriptedEngine()
        self.rng = Random(seed)
        self.connections = []
        self._start()
        self._reader = sqlite3.connect(path)

    def connect(self, address=ADDRESS):
        """A connection that has not said hello."""
        return Connection(self, address)

    def player(self, name="Ann", token=None, address=ADDRESS, **fields):
        connection = self.connect(address)
        connection.welcome = connection.ok("hello", protocol=1, name=name, token=token, **fields)
        return connection

    def settle(self):
        self.clock.advance(0)

    def restart(self, downtime=0, **limits):
        """As after SIGKILL: work in flight is lost, and nobody is told or tidied up after."""
        self._kill()
        self.clock.reboot(downtime)
        self.limits = replace(self.limits, **limits)
        self._start()

    @contextmanager
    def failing_disk(self):
        """Inside, SQLite refuses every write."""
        self._db.execute("PRAGMA query_only = ON")
        yield
        self._db.execute("PRAGMA query_only = OFF")

    def damage(self, statement, *values):
        """Changes the file behind the server's back."""
        self._db.execute(statement, values)

    def stored(self, query, *values):
        """Rows as another process would read them, so only what is committed."""
        return stored.rows(self._reader, query, *values)

    def logged(self):
        return stored.logged(self._reader)

    def close(self):
        self._reader.close()
        self._kill()
        self.loop.close()

    def _start(self):
        async def start():
            self.service = Service(self.manager, self.games)
            await self.service.start()

        self._db = open_database(self.path, "normal")
        self._db.execute("PRAGMA busy_timeout = 5000")  # this loop would not wait to try again
        self._db.execute("PRAGMA synchronous = OFF")  # no test here cuts the power
        self.manager = RoomManager(
            SqliteStore(self._db), self.engine, self.limits, self.clock, self.rng
        )
        self.loop.finish(start())
        self.settle()

    def _kill(self):
        for connection in self.connections:
            connection.open = False
        self.connections = []
        self._db.close()
        while tasks := asyncio.all_tasks(self.loop):
            for task in tasks:
                task.cancel()
            self.loop.settle()


class Connection:
    """One client's end. It speaks in plain maps, as a client in another language would."""

    def __init__(self, server, address):
        self.open = True
        self.silent = False  # its link is dead, and nobody has noticed yet
        self.unread_bytes = 0
        self.lag = 0  # the round trip that the server has measured
        self.welcome = None
        self.received, self.sizes = [], []
        self._server, self._address = server, address
        self._ids = itertools.count(1)
        self._unanswered = 0
        self._latest = {}  # by room, the last snapshot or update
        self._unread = defaultdict(list)
        socket = SimpleNamespace(
            send=self._receive,
            push=lambda room, message, is_urgent=False: self._receive(message),
            flush_room=bool,
            hold=self._receive,
            flush=bool,
            space=lambda: server.limits.buffered_bytes - self.unread_bytes,
            disconnect=self._disconnect,
            ping=self._ping,
            fell_silent=lambda: self.silent,
            lag=lambda: self.lag,
            measure_lag=bool,
        )
        self._requests = RequestQueue(server.service, address, socket, on_empty=bool)
        server.connections.append(self)

    # Asking

    def send(self, type, /, **fields):
        """Queues a request and returns its id. Nothing runs yet, so that requests can race."""
        id = next(self._ids)
        self._queue(msgpack.packb({"type": type, "id": id, **fields}))
        return id

    def reply(self, id):
        self._server.settle()
        return next(m for m in reversed(self.received) if m.get("id") == id)

    def ask(self, type, /, **fields):
        return self.reply(self.send(type, **fields))

    def ok(self, type, /, **fields):
        reply = self.ask(type, **fields)
        assert reply["type"] == "ok", reply
        return reply

    def refused(self, type, /, **fields):
        """The code of the refusal."""
        reply = self.ask(type, **fields)
        assert reply["type"] == "error", reply
        return reply["code"]

    def speak_json(self):
        """From now on the server reads JSON from it. What it is sent is msgpack until framed."""
        self._requests.session.decode = codec.decode_json

    def raw(self, data):
        """The reply to any frame at all: bytes and text go as they are, the rest as msgpack."""
        self._queue(data if isinstance(data, bytes | str) else msgpack.packb(data))
        self._server.settle()
        return next(m for m in reversed(self.received) if m["type"] in ("ok", "error"))

    def act(self, room, kind, ply=None, **details):
        """The reply to an action. A turn answers the last state seen, unless `ply` is given."""
        if ply is None and kind in ("move", "fire", "turn", "special"):
            ply = self.state(room).get("ply", 0)
        return self.ask("act", room=room, action={"kind": kind, **details}, ply=ply)

    # Reading

    def state(self, room):
        return self._latest[room]["state"]

    def seq(self, room):
        return self._latest[room]["seq"]

    def updates(self):
        """Those that have come since the last call."""
        return self._unread.pop("update", [])

    def notices(self):
        """Those that have come since the last call."""
        return self._unread.pop("notice", [])

    def history(self, room):
        """Every page."""
        updates, more = [], True
        while more:
            page = self.ok("history", room=room, after=updates[-1]["seq"] if updates else 0)
            updates, more = updates + page["updates"], page["more"]
        return updates

    # Coming and going

    def drop(self):
        """Cuts the link. What was sent before still arrives, and its replies are lost."""
        self._disconnect()
        self._server.settle()

    def again(self, *rooms):
        """Another connection of the same player, which has joined `rooms`."""
        twin = self._server.player(self.welcome["name"], self.welcome["token"], self._address)
        for room in rooms:
            twin.ok("join", room=room)
        return twin

    def _disconnect(self):
        if self.open:
            self.open = False
            self._server.loop.call_soon(self._requests.add, None, self._server.clock.now())

    async def _ping(self):
        return self.open and not self.silent

    def _queue(self, data):
        assert self.open, "this connection has ended"
        self._unanswered += 1
        self._server.loop.call_soon(self._requests.add, data, self._server.clock.now())

    def _receive(self, data):
        if not self.open:
            return
        message = msgpack.unpackb(data)
        try:
            self._check(message, len(data))
        except AssertionError as error:  # raised here, the server would catch it
            self._server.loop.faults.append(error)
        self.received.append(message)
        self.sizes.append(len(data))
        self._unread[message["type"]].append(message)
        if "state" in message and "room" in message:
            self._latest[message["room"]] = message

    def _check(self, message, size):
        assert size <= 256 * 1024, f"a message of {size} bytes"
        if message["type"] in ("ok", "error"):
            self._unanswered -= 1
            assert self._unanswered >= 0, f"a reply too many: {message}"
        if message["type"] == "update":
            assert message["room"] in self._latest, "an update before its snapshot"
            assert message["seq"] == self.seq(message["room"]) + 1, "seq did not rise by one"
        if "state" in message and message.get("room", "ISLAND") != "ISLAND":
            rows = self._server.stored("SELECT seq FROM latest WHERE code = ?", message["room"])
            assert rows and rows[0][0] >= message["seq"], "sent before its commit"


def start_duel(server, **options):
    """Ann in seat 0, Bob in seat 1, and their room, with no updates unread."""
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel", options=options)["room"]
    bob.ok("join", room=room)
    ann.updates()
    return ann, bob, room


def open_island(host, animals=(("Duck", 0, 0, "RRRR"),), **options):
    """A waiting island with the sample's cats and the host's `animals`, with no updates unread."""
    options = {"cats": [[3, 5], [4, 1]], **options}
    room = host.ok("create", game="island", options=options)["room"]
    for name, row, col, moves in animals:
        added = host.act(room, "add_animal", name=name, row=row, col=col, moves=moves)
        assert added["type"] == "ok", added
    host.updates()
    return room


@pytest.fixture
def start_server(tmp_path):
    """Starts a server with the given limits."""
    with ExitStack() as stack:
        paths = (tmp_path / f"{number}.db" for number in itertools.count())
        yield lambda **limits: stack.enter_context(closing(Server(next(paths), **limits)))


@pytest.fixture
def server(start_server):
    return start_server()
