"""A player's games while they look at something else, for both the screens and plain mode."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

from fowlplay_client import Client, Invite, Refusal, Unreachable
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom, forget
from fowlplay_client.session.profile import Bookmark, Identity, read_profile
from fowlplay_client.session.text import span
from fowlplay_protocol.errors import Code
from fowlplay_protocol.replies import OwnGame

POLL_SECONDS = 2.0
_ANSWER_SECONDS = 3
_RETRY_SECONDS = 20  # before a server that could not be reached is tried again
NO_ANSWER = "its server is not answering"


class Listed(NamedTuple):
    """A line of the player's list of games."""

    identity: Identity
    game: OwnGame

    @property
    def rank(self) -> tuple[bool, ...]:
        return not self.game.away, not self.game.my_turn, self.game.about == NO_ANSWER

    @property
    def about(self) -> str:
        game = self.game
        left = "" if game.due is None else span((game.due - time.time()) * 1000)
        if game.away:
            return f"BE BACK IN {left}, {game.about}"
        turn = "YOUR TURN" if game.my_turn else ""
        return ", ".join(filter(None, [f"{turn} {left}".strip(), game.about]))


class OwnGames:
    """Lists the player's unfinished games, as their servers tell them, and keeps rooms open.

    A seat belongs to the player and not to a screen, so a room that they turn away from stays
    connected, and nobody finds them away.
    """

    def __init__(self, launcher: Launcher, tell: Callable[[str, str], object] | None = None):
        """`tell` gets a room's code and a sentence, when that room wants the player."""
        self.kept: list[OpenRoom] = []
        launcher.kept = self.kept
        self.shown: OpenRoom | None = None  # the room that the player is in
        self.failure: Exception | None = None  # why the player's own server last gave no list
        self._launcher, self._tell = launcher, tell or (lambda code, news: None)
        self._told: dict[str, str] = {}
        self._games: dict[Identity, list[OwnGame]] = {}
        self._clients: dict[Identity, Client] = {}
        self._retry_at: dict[Identity, float] = {}
        self._connections = AsyncExitStack()
        self._asking = asyncio.Lock()

    @property
    def listed(self) -> list[Listed]:
        """The most pressing first. A game in which this machine has two seats is listed once."""
        here = {opened.client.player for opened in self.kept}
        seats = sorted(self._games.items(), key=lambda seat: seat[0].player in here)
        lines = {game.room: Listed(who, game) for who, games in seats for game in games}
        for opened in self.kept:
            if opened.news != opened.news_seen:  # it has ended, or a rematch is on offer
                client, code = opened.client, opened.room.code
                who = Identity(opened.server, client.name, client.player, client.token)
                lines[code] = Listed(who, OwnGame(code, "", "over", False, opened.news, None))
        return sorted(lines.values(), key=lambda line: line.rank)

    async def follow(self) -> None:
        while True:
            with suppress(*CLIENT_ERRORS):  # a menu reports a damaged profile
                await self.refresh()
            self.tell_news()
            await asyncio.sleep(POLL_SECONDS)

    def tell_news(self) -> None:
        """Tells what has changed in the open rooms that are over, which no server lists."""
        for opened in self.open_rooms:
            if (news := opened.news) != self._told.setdefault(opened.room.code, news):
                self._told[opened.room.code] = news
                self._tell(opened.room.code, news)

    async def refresh(self) -> None:
        """Asks the player's server, the one that they last used, and those with bookmarks."""
        async with self._asking:
            profile, launcher = read_profile(), self._launcher
            by_player = {identity.player: identity for identity in reversed(profile.identities)}
            named = (launcher._identities(at)[:1] for at in (launcher.server, *profile.servers[:1]))
            own = {each.player for first in named for each in first}
            own |= {opened.client.player for opened in self.open_rooms}
            players = (own | {bookmark.player for bookmark in profile.bookmarks}) & by_player.keys()
            asked = [by_player[player] for player in players]
            self._games = {who: games for who, games in self._games.items() if who in asked}
            await asyncio.gather(*(self._ask(i, profile.bookmarks, i.player in own) for i in asked))

    async def refresh_progress(self) -> None:
        """Asks how far the player has come, if `refresh` has reached their server."""
        launcher, progress = self._launcher, None
        for who in launcher._identities(launcher.server)[:1]:
            with suppress(Refusal, Unreachable, TimeoutError):
                if client := self._clients.get(who):
                    progress = await asyncio.wait_for(client.progress(), _ANSWER_SECONDS)
        launcher.progress = progress

    @property
    def open_rooms(self) -> list[OpenRoom]:
        return [*self.kept, *filter(None, [self.shown])]

    async def _ask(self, who: Identity, bookmarks: list[Bookmark], is_own: bool) -> None:
        if time.monotonic() < self._retry_at.get(who, 0):
            return
        marked = {b.code: b for b in bookmarks if b.player == who.player}
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                if who not in self._clients:
                    connecting = self._launcher._connect_as(who)
                    self._clients[who] = await self._connections.enter_async_context(connecting)
                games = await (client := self._clients[who]).games()
                for code in marked.keys() - {game.room for game in games}:
                    forget(marked[code])
                if not is_own:  # another name's or terminal's games, unless they are being played
                    games = [game for game in games if not (await client.peek(game.room)).present]
                before, self._games[who] = self._games.get(who), games
                if before is not None and is_own:
                    await self._tell_changes(client, before, games)
        except (Refusal, Unreachable, TimeoutError) as error:
            if who.server == self._launcher.server:
                self.failure = Unreachable(str(error) or "The server is not answering.")
            # Bookmarks stay: the server may be back later, even if another has its address now.
            is_unknown = isinstance(error, Refusal) and error.code == Code.BAD_TOKEN
            unasked = [OwnGame(code, "", "playing", False, NO_ANSWER, None) for code in marked]
            self._games[who] = [] if is_unknown else unasked
            if is_unknown or isinstance(error, Unreachable):
                self._clients.pop(who, None)
            if who not in self._clients:
                self._retry_at[who] = time.monotonic() + _RETRY_SECONDS

    async def _tell_changes(self, client: Client, old: list[OwnGame], new: list[OwnGame]) -> None:
        known = {game.room: game for game in old}
        for game in new:
            was = known.get(game.room)
            is_my_turn = game.my_turn and not (was and was.my_turn)
            has_started = game.phase == "playing" and not (was and was.phase == "playing")
            if is_my_turn or has_started:
                is_here = any(opened.holds(game.room) for opened in self.open_rooms)
                if is_here or not (await client.peek(game.room)).present:  # on another device
                    news = "Your turn" if is_my_turn else "Your game has started"
                    self._tell(game.room, f"{news}: {game.about}.")

    def keep(self, opened: OpenRoom) -> None:
        self.kept.append(opened)
        opened.news_seen = self._told[opened.room.code] = opened.news

    async def resume(self, line: Listed) -> OpenRoom:
        """Returns to a game, whether it was kept open or begun on another device."""
        who, code = line.identity, line.game.room
        launcher = type(self._launcher)(who.server, None, self._launcher.ca_file)
        launcher.kept = self.kept
        if kept := launcher.kept_room(Invite(None, code)):
            return kept
        seats = sum(game.room == code for games in self._games.values() for game in games)
        is_marked = any(bookmark.code == code for bookmark in read_profile().bookmarks)
        opened = await launcher.join(Invite(who.server, code), identity=who if seats == 1 else None)
        opened.keeps_seat |= not is_marked  # the other device may still be waiting in it
        if who.server and line.game.game == "duel" and line.game.phase == "waiting":
            opened.invites = [Invite(who.server, code)]
        return opened

    def take_back(self, opened: OpenRoom) -> list[OpenRoom]:
        """Notes that the player is in this room. Returns the kept ones that can now be closed."""
        self.shown = opened
        if opened in self.kept:
            self.kept.remove(opened)
            opened.come_back()
        done = [each for each in self.kept if each.room.state.phase == "over"]
        self.kept[:] = [each for each in self.kept if each not in done]
        return done

    async def close(self, by_choice: bool = True) -> None:
        """Closes the kept rooms. After a crash it only disconnects, which keeps their seats."""
        for opened in self.kept:
            with suppress(*CLIENT_ERRORS):
                await (opened.close() if by_choice else opened.connection.aclose())
        await self._connections.aclose()
