"""`connect`, and the `Client` that it returns."""

import asyncio
import base64
import json
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from fowlplay_client.library.connection import Server
from fowlplay_client.library.room import Room
from fowlplay_client.library.subscriptions import Subscription, Subscriptions
from fowlplay_client.library.workshop import Workshop
from fowlplay_protocol import codec, replies, requests, social, tokens
from fowlplay_protocol.coach import ReviewPage
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.duel import DuelState
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.island import IslandState
from fowlplay_protocol.party import PartyState
from fowlplay_protocol.progress import Progress
from fowlplay_protocol.replies import State, Update
from fowlplay_protocol.text import printable
from fowlplay_protocol.tournament import TournamentState

_EXPORT_RESTARTS = 3
_LOBBY_ROOMS_PER_SECOND = 500  # that `lobby` fetches beyond the first page, on average


@asynccontextmanager
async def connect(
    server: Server,
    name: str,
    *,
    token: str | None = None,
    ca_file: Path | str | None = None,
    bot: bool = False,
    code: str | None = None,
) -> AsyncIterator["Client"]:
    """Connects as a new player called `name`, or as the one with that `token` or device `code`.

    Raises `Unreachable` or `Refusal` if that fails. After that, it reconnects by itself.
    """
    if token and code is not None:
        raise ValueError("Give a token or a code, not both.")
    client = Client(server, ca_file)
    await client._connection.open(name, token, bot, code)
    try:
        yield client
    finally:
        await client._subscriptions.close()


class Client:
    """One player on one server. Every request raises `Refusal` if the server turns it down."""

    def __init__(self, server: Server, ca_file: Path | str | None) -> None:
        self._subscriptions = Subscriptions(server, ca_file)
        self._connection = self._subscriptions.connection

    @property
    def player(self) -> str:
        return self._connection.welcome.player

    @property
    def name(self) -> str:
        return self._connection.welcome.name

    @property
    def token(self) -> str:
        """The secret that identifies the player. Keep it as you would a password."""
        return self._connection.welcome.token

    @property
    def only_room(self) -> str | None:
        """The one room in which the token is good, if it came from a host's code for a seat."""
        return self._connection.welcome.only_room

    @property
    def connected(self) -> bool:
        """It is False during a reconnect, and once the connection has ended."""
        return self._connection.connected

    async def info(self) -> replies.ServerInfo:
        return await self._connection.request(requests.Info(), replies.ServerInfo)

    async def device_code(self, room: str | None = None, name: str = "") -> str:
        """Returns a code for `connect` that works once, for ten minutes.

        It stands for this player or, if they host `room`, for the seat that `name` has there.
        """
        exchange = tokens.Exchange(tokens.hash_token(self.token), tokens.new_nonce(), "")
        request = requests.AskDeviceCode(
            exchange.client_nonce, exchange.code_proof, None, room, name
        )
        reply = await self._connection.request(request, replies.Sealed)
        with suppress(ValueError, msgspec.DecodeError):
            opened = exchange._replace(server_nonce=reply.nonce).mask(bytes.fromhex(reply.sealed))
            return printable(msgspec.json.decode(opened, type=replies.DeviceCode).code)
        raise Refusal(Code.BAD_MESSAGE, "The code was changed on its way here.")

    async def create_duel(self, breed: str | None = None, **options: Any) -> Room[DuelState]:
        return await self._create("duel", options, breed)

    async def create_island(self, **options: Any) -> Room[IslandState]:
        return await self._create("island", options, None)

    async def create_party(self, **options: Any) -> Room[PartyState]:
        return await self._create("party", options, None)

    async def create_tournament(
        self, breed: str | None = None, **options: Any
    ) -> Room[TournamentState]:
        return await self._create("tournament", options, breed)

    async def quick_match(
        self,
        breed: str | None = None,
        rules: str = "classic",
        on_others: Callable[[list[str]], object] = lambda rules: None,
    ) -> Room[DuelState]:
        """Waits for a rival, for a rated duel. Cancel it to leave the queue.

        `on_others` is told the other rule sets under which somebody waits, as they change.
        """
        queue, kinds = requests.Queue(rules, breed), ("matched", "unqueued", "others_waiting")
        with self._subscriptions.subscribe(queue, kinds, undo=requests.Unqueue()) as subscription:
            while not (answer := await subscription.receive()).get("room"):
                if answer.get("kind") == "unqueued":
                    raise Refusal(Code.NOT_ALLOWED, str(answer.get("message")))
                on_others(codec.read(answer.get("rules", []), list[str]))
        return await self.join(answer["room"])

    async def rematch(self, code: str, breed: str | None = None) -> Room[DuelState]:
        """Offers a rematch, or takes the one on offer. Without `breed`, the player keeps theirs."""
        return await self._subscriptions.enter(requests.AskRematch(code, breed))

    async def retry(self, code: str, ply: int) -> Room[DuelState]:
        """Opens one of the `missed_wins` of a duel's review as a puzzle."""
        return await self._subscriptions.enter(requests.Retry(code, ply, secrets.token_hex(8)))

    async def progress(self) -> Progress:
        """Returns how far this player has come on the ladder and with the puzzles."""
        return await self._connection.request(requests.AskProgress(), Progress)

    async def join(self, code: str, breed: str | None = None) -> Room[Any]:
        """Takes a seat, or returns to one."""
        return await self._subscriptions.enter(requests.Join(code, breed))

    async def watch(self, code: str = PUBLIC_ISLAND) -> Room[Any]:
        return await self._subscriptions.enter(requests.Watch(code))

    async def games(self) -> list[replies.OwnGame]:
        """Returns unfinished games, yours to move first. Each `due` is by this machine's date."""
        games = (await self._connection.request(requests.Games(), replies.OwnGames)).games
        return [replace(g, due=g.due and g.due - self._connection.ahead) for g in games]

    async def peek(self, code: str) -> replies.Standing:
        """Returns where this player stands in a room, without entering it."""
        return await self._connection.request(requests.Peek(code), replies.Standing)

    async def rooms(self) -> list[replies.RoomSummary]:
        """Returns all the public rooms."""
        return await self._all_rooms(
            await self._connection.request(requests.ListRooms(), replies.RoomPage)
        )

    async def lobby(self) -> AsyncIterator[list[replies.RoomSummary]]:
        """Yields the public rooms now, and again whenever they change.

        A list of many pages is fetched less often, and once for all the changes since the last.
        """
        follow, stop = requests.FollowLobby(), requests.FollowLobby(on=False)
        with self._subscriptions.subscribe(follow, ("lobby",), undo=stop) as subscription:
            while True:
                page = codec.read_reply(await subscription.receive(), replies.RoomPage)
                while page.next is not None and subscription.inbox:
                    page = codec.read_reply(await subscription.receive(), replies.RoomPage)
                rooms = await self._all_rooms(page)
                pause = (len(rooms) - len(page.rooms)) / _LOBBY_ROOMS_PER_SECOND
                yield rooms
                await asyncio.sleep(pause)

    async def leaderboard(self, rules: str = "classic", most: int = 100) -> list[social.Rating]:
        """Returns the best ratings, all as they stood at one moment."""
        if most > requests.LONGEST_LEADERBOARD_PAGE:
            text = await self.export("leaderboard", format="json", rules=rules)
            return codec.read(json.loads(text)[:most], list[social.Rating])
        request = requests.Leaderboard(rules, most=max(most, 1))
        ratings = (await self._connection.request(request, social.LeaderboardPage)).ratings
        return ratings[:most]

    async def record(self, after: int | None = None) -> social.RecordPage:
        """Returns this player's ratings and past games. For older ones, pass the page's `next`."""
        return await self._connection.request(requests.Record(after), social.RecordPage)

    async def export(
        self,
        table: requests.TableName,
        code: str | None = None,
        *,
        format: Literal["csv", "json"] = "csv",
        rules: str = "classic",
    ) -> str:
        """Returns the text of a file of results: a table of that room, or the leaderboard."""
        return await self._all_pages(requests.Export(table, format, code, rules))

    async def workbook(
        self, table: requests.TableName, code: str | None = None, *, rules: str = "classic"
    ) -> bytes:
        """Like `export`, but returns an Excel file."""
        return base64.b64decode(await self._all_pages(requests.Export(table, "xlsx", code, rules)))

    async def _all_pages(self, first: requests.Export, restarts: int = _EXPORT_RESTARTS) -> str:
        """Starts again if the server has lost the table, as it may when the link is cut."""
        texts, page = [], replies.ExportPage("", 0)
        try:
            while page.next is not None:
                request = replace(first, after=page.next)
                page = await self._connection.request(request, replies.ExportPage)
                texts.append(page.text)
        except Refusal as refusal:
            if refusal.code != Code.STALE or not restarts:
                raise
            return await self._all_pages(first, restarts - 1)
        return "".join(texts)

    async def mute(self, player: str, on: bool = True) -> None:
        """Blocks or unblocks all chat from that player to this one."""
        await self._connection.request(requests.Mute(player, on), dict)

    async def _all_rooms(self, page: replies.RoomPage) -> list[replies.RoomSummary]:
        rooms = list(page.rooms)
        while page.next is not None:
            page = await self._connection.request(requests.ListRooms(page.next), replies.RoomPage)
            rooms += page.rooms
        return rooms

    async def history(self, code: str, after: int = 0) -> list[Update[State]]:
        """Returns a room's updates with a seq above `after`."""
        updates: list[Update[State]] = []
        while True:
            page = await self._connection.request(
                requests.History(code, after), replies.HistoryPage
            )
            updates += (codec.read_update(code, update) for update in page.updates)
            if not (page.more and page.updates):
                return updates
            after = updates[-1].seq

    async def review(self, code: str) -> AsyncIterator[ReviewPage]:
        """Yields the coach's marks on a finished duel, page by page. It waits for a busy coach."""
        ply: int | None = 0
        refusals = 0
        while ply is not None:
            try:
                page = await self._connection.request(requests.Review(code, ply), ReviewPage)
            except Refusal as refusal:
                refusals += 1
                if refusal.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED) or refusals > 30:
                    raise
                await asyncio.sleep(1)
            else:
                ply, refusals = page.next, 0
                yield page

    async def share(
        self,
        code: str,
        secret: str,
        port: int | None = None,
        host: str | None = None,
        tunnel: str | None = None,
        public_url: str | None = None,
    ) -> replies.Shared:
        """Has this machine's own server let friends reach a room. It waits for a tunnel to open."""
        request = requests.Share(code, secret, port, host, tunnel, public_url)
        while True:
            try:
                shared = await self._connection.request(request, replies.Shared)
                break
            except Refusal as refusal:
                if refusal.code != Code.UNAVAILABLE:
                    raise
            await asyncio.sleep(0.3)
        # A server that has exited for want of clients has ended the hosting.
        self._subscriptions.active.append(Subscription(request))
        return shared

    async def invitation(self, code: str, page: str) -> replies.Invitation:
        """Returns a room's links: at `page`, unless the server has a public address."""
        return await self._connection.request(requests.AskInvite(code, page), replies.Invitation)

    async def load_breed(self, path: Path, secret: str) -> replies.LoadedBreed:
        """Has this machine's own server check and offer the breed in a file."""
        request = requests.LoadBreed(str(path), secret)
        return await self._connection.request(request, replies.LoadedBreed)

    def workshop(self, secret: str | None = None) -> Workshop:
        """Returns the requests about people's code. `secret` is for this machine's own server."""
        return Workshop(self._connection, secret)

    async def _create(self, game: str, options: dict[str, Any], breed: str | None) -> Room[Any]:
        request = requests.Create(game, options, breed, key=secrets.token_hex(8))
        return await self._subscriptions.enter(request)
