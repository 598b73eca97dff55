"""A room as one client follows it."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar, cast

from msgspec.structs import replace

from fowlplay_client.library.connection import Connection, Message
from fowlplay_client.library.inbox import Inbox
from fowlplay_protocol import codec
from fowlplay_protocol.coach import Advice
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.common import HOST_SEAT
from fowlplay_protocol.duel import DuelState, TurnAction
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Joined, Left, Removed
from fowlplay_protocol.replies import Accepted, Away, Presence, Snapshot, Standing, State, Update
from fowlplay_protocol.requests import (
    Act,
    AnyAction,
    AskScorecard,
    Check,
    Hint,
    Leave,
    Peek,
    ReadChat,
    Say,
    Unwatch,
    Watch,
)
from fowlplay_protocol.social import Chat, ChatLine, Rematch, Speaker
from fowlplay_protocol.tournament import Pairing, Scorecard, TournamentState

S = TypeVar("S", bound=State)

_CHAT_LINES = 500
_UNREAD_NEWS = 5000  # of each kind


class LinkChange(NamedTuple):
    """The connection has broken or is back. The library reconnects by itself."""

    connected: bool


Aside = Presence | LinkChange | ChatLine | Rematch
"""News about a room that does not change its game."""


class Room(Generic[S]):
    """A room that a client has joined or is watching.

    `seq`, `state` and `presence` are always the newest known. `seat` is None for a watcher.
    `received_at` is when `state` came, by `time.monotonic`.
    """

    def __init__(
        self, link: Connection, snapshot: Snapshot, seat: int | None, on_close: Callable[[], object]
    ) -> None:
        self.code = snapshot.room
        self.seat = seat
        self.seq = snapshot.seq
        self.state = cast(S, snapshot.state)
        self.presence = snapshot.presence
        self.mine = snapshot.mine
        self.rematch = snapshot.rematch
        self.chat: list[ChatLine] = []
        self.connected = True
        self.hidden = False
        self._cut_off_at: float | None = None  # when this client's own link broke
        self._chat_loaded = False
        self._connection = link
        self._on_close = on_close
        self.received_at = self._counted_at = self._presence_at = time.monotonic()
        self._spent_ms = 0.0  # by the side to move, between `state` and `_counted_at`
        self._turn_in_flight = False
        self._news: Inbox[Update[S] | Aside | None] = Inbox(_UNREAD_NEWS)
        self.skip_updates()
        self._advanced = asyncio.Event()
        self._closed = False
        self._failure: Exception | None = None

    @property
    def my_turn(self) -> bool:
        state = self.state
        return isinstance(state, DuelState) and state.phase == "playing" and state.turn == self.seat

    @property
    def is_host(self) -> bool:
        """Whether this player opened the island, party or tournament, or stands in for who did."""
        host = getattr(self.state, "host", None)
        return host is not None and self.seat in (HOST_SEAT, host)

    @property
    def offers(self) -> tuple[str, ...]:
        """What the server would now accept from this player beside a turn, such as "draw"."""
        if self.seat is None:
            return self.state.offers[-1]
        return self.state.offers[
            self.seat if isinstance(self.state, DuelState) else not self.is_host
        ]

    @property
    def my_pairing(self) -> Pairing | None:
        """This player's pairing in the current round of a tournament."""
        pairings = self.state.pairings if isinstance(self.state, TournamentState) else []
        return next((p for p in pairings if self._connection.welcome.name in p.players), None)

    async def act(self, action: AnyAction) -> int:
        """Acts on `state`, and returns the action's seq once `state` shows it. Raises `Refusal`.

        If the connection breaks, it waits for the reconnect. The action happens exactly once.
        """
        is_turn = isinstance(action, TurnAction)
        if is_turn and self._turn_in_flight:
            raise Refusal(Code.STALE, "Your last action is still on its way.")
        self._turn_in_flight |= is_turn
        try:
            request = Act(self.code, action, self._ply())
            accepted = await self._connection.request(request, Accepted)
            while self.seq < accepted.seq and not self._closed:
                self._advanced.clear()
                await self._advanced.wait()
            return accepted.seq
        finally:
            self._turn_in_flight &= not is_turn

    async def check(self, action: AnyAction) -> None:
        """Raises the `Refusal` that `act` would, and changes nothing."""
        await self._connection.request(Check(self.code, action, self._ply()), dict)

    async def hint(self) -> Advice:
        """Returns the coach's advice for this turn, in a duel against the computer."""
        return await self._connection.request(Hint(self.code), Advice)

    async def applicants(self, *, declined: bool = False) -> list[str]:
        """Returns the names that wait for approval. The host gets all, and an applicant theirs."""
        standing = await self._connection.request(Peek(self.code), Standing)
        return list((standing.mine or {}).get("declined" if declined else "applicants", []))

    async def scorecard(self, name: str) -> Scorecard:
        """Returns the rounds of a tournament's entrant, and what each adds to their tie-breaks."""
        return await self._connection.request(AskScorecard(self.code, name), Scorecard)

    async def say(self, text: str) -> None:
        await self._connection.request(Say(self.code, text, key=secrets.token_hex(8)), dict)

    async def load_chat(self) -> None:
        """Adds what was said earlier to `chat` and the news. From then on no line is missed."""
        self._chat_loaded = True
        before = {line.line for line in self.chat}
        lines = (await self._connection.request(ReadChat(self.code), Chat)).lines
        present = {line.line: line for line in lines}  # a speaker may have been renamed or removed
        gone = before - present.keys()
        self._amend_chat([present.get(e.line, e) for e in self.chat if e.line not in gone])
        for line in lines:
            self._on_chat_line(line)

    async def leave(self) -> None:
        """Stops following the room. This frees the seat if the game has not started."""
        await self._connection.request(Leave(self.code), dict)
        self._close(None)

    async def unwatch(self) -> None:
        """Stops following the room, and keeps the seat."""
        await self._connection.request(Unwatch(self.code), dict)
        self._close(None)

    async def hide(self, on: bool = True) -> None:
        """Says whether the game is out of the player's sight. They cannot lose it unseen."""
        self.hidden = on
        if self.connected:  # otherwise the reconnect says so
            await self._connection.request(Watch(self.code, on), dict)

    def skip_updates(self) -> None:
        """Replaces the unread updates with one that has the state, as on arrival."""
        self._news.drop(Update)
        self._news.put(Update(self.code, self.seq, [], self.state))

    async def updates(self) -> AsyncIterator[Update[S]]:
        """Yields the state on arrival, then each update, up to the one that ends the game."""
        async for news in self.news():
            if isinstance(news, Update):
                yield news
                if news.state.phase == "over" and self.code != PUBLIC_ISLAND:
                    return

    async def news(self) -> AsyncIterator[Update[S] | Aside]:
        """Yields each update and each other piece of news once, until the room is left."""
        while (news := await self._news.get()) is not None:
            yield news
        self._news.put(None)
        if self._failure:
            raise self._failure

    def clock_ms(self, seat: int) -> int | None:
        """Returns the time on a seat's clock now, counted on from the server's last message."""
        state = self.state
        if not isinstance(state, DuelState) or state.clocks is None:
            return None
        self._count_time_spent()
        return max(0, round(state.clocks[seat] - (self._spent_ms if seat == state.turn else 0)))

    def away_ms(self, seat: int) -> int | None:
        """Returns how long an absent player has left to come back, if that is being counted.

        While the link is down that includes this player, for whom it is an estimate.
        """
        if seat == self.seat and self._cut_off_at and (limit := self.presence.away_seconds):
            return self._count_down(limit * 1000, self._cut_off_at)
        away = next((away for away in self.presence.away if away.seat == seat), Away(seat))
        ms = away.claim_ms if away.ms_left is None else away.ms_left
        return self._count_down(ms, self._presence_at)

    def claim_ms(self) -> int | None:
        """Returns how long it is until `Claim` would win, if this player's rival is away."""
        ms = next((away.claim_ms for away in self.presence.away if away.seat != self.seat), None)
        is_playing = self.seat is not None and self.connected
        return self._count_down(ms, self._presence_at) if is_playing else None

    def _count_down(self, ms: float | None, since: float) -> int | None:
        if ms is None or self.state.phase != "playing":
            return None
        return max(0, round(ms - (time.monotonic() - since) * 1000))

    def _clock_runs(self) -> bool:
        """A clock stands still in a paused room, but a broken link may be this player's own."""
        state, is_paused = self.state, not (self.connected or self._cut_off_at)
        if not (isinstance(state, DuelState) and state.phase == "playing") or is_paused:
            return False
        return not any(away.clock_held and away.seat == state.turn for away in self.presence.away)

    def due_ms(self) -> int | None:
        """Returns the time until a duel's `due`, even if this machine's date is wrong."""
        if not isinstance(self.state, DuelState) or self.state.due is None:
            return None
        return max(0, round((self.state.due - time.time() - self._connection.ahead) * 1000))

    @property
    def _has_applied(self) -> bool:
        return self.seat is None and "applicants" in (self.mine or {})

    def _ply(self) -> int | None:
        return self.state.ply if isinstance(self.state, DuelState) else None

    # `Subscriptions` calls the methods below as messages come in.

    async def _reload_chat(self) -> None:
        if self._chat_loaded:
            with suppress(Refusal):
                await self.load_chat()

    def _on_update(self, update: Update[State]) -> None:
        if update.seq == self.seq + 1:  # one that comes after a gap is fetched again, in order
            name = self._connection.welcome.name
            for event in update.events:
                if event == Removed(name) or (isinstance(event, Left) and event.name == name):
                    self.seat = None
                elif isinstance(event, Joined) and event.name == name and self._has_applied:
                    self.seat = event.seat
            self._set_state(update)

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        """Applies a snapshot, even at the same seq, because the clocks may have been put back."""
        self._set_state(Update(self.code, snapshot.seq, [], snapshot.state))
        if self._has_applied:  # the host may have admitted them meanwhile
            self.seat = snapshot.seat
        self.mine = snapshot.mine
        self._on_presence(snapshot.presence)
        self._on_rematch(snapshot.rematch)
        self._set_connected(True)

    def _set_state(self, update: Update[State]) -> None:
        is_news = update.seq != self.seq
        self.seq, self.state = update.seq, cast(S, update.state)
        self._spent_ms = 0
        self.received_at = self._counted_at = time.monotonic()
        if is_news:
            self._news.put(cast(Update[S], update))
            self._advanced.set()

    def _on_notice(self, notice: Message) -> None:
        match notice.get("kind"):
            case "presence":
                self._on_presence(codec.read(notice, Presence))
            case "chat":
                self._on_chat_line(codec.read(notice, ChatLine))
            case "speaker":
                self._on_speaker(codec.read(notice, Speaker))
            case "paused":
                self._set_connected(False)
            case "resumed":
                again = codec.read_update(self.code, notice | {"events": []})
                if again.seq == self.seq:  # the same game, with its clocks put back
                    self._set_state(again)
                    if again.state.phase == "over":  # with other names
                        self._news.put(self.presence)
                self._set_connected(True)
            case "rematch":
                self._on_rematch(codec.read(notice, Rematch))

    def _on_chat_line(self, line: ChatLine) -> None:
        if all(line.line != known.line for known in self.chat):
            self.chat = sorted([*self.chat, line], key=lambda said: said.at)[-_CHAT_LINES:]
            self._news.put(line)

    def _on_speaker(self, who: Speaker) -> None:
        kept = [line for line in self.chat if who.name or line.player != who.player]
        self._amend_chat([replace(e, name=who.name) if e.player == who.player else e for e in kept])

    def _amend_chat(self, lines: list[ChatLine]) -> None:
        if lines != self.chat:
            self.chat = lines
            self._news.put(self.presence)  # so that a screen draws the room again

    def _on_rematch(self, rematch: Rematch | None) -> None:
        if rematch and rematch != self.rematch:
            self.rematch = rematch
            self._news.put(rematch)

    def _on_presence(self, presence: Presence) -> None:
        self._count_time_spent()
        self.presence, self._presence_at = presence, time.monotonic()
        self._news.put(presence)

    def _set_connected(self, connected: bool, cut_off_at: float | None = None) -> None:
        if connected != self.connected and not self._closed:
            self._count_time_spent()
            self.connected, self._cut_off_at = connected, cut_off_at
            self._news.put(LinkChange(connected))

    def _count_time_spent(self) -> None:
        """Adds up the time spent so far, before a change that may stop or start a clock."""
        now = time.monotonic()
        if self._clock_runs():
            self._spent_ms += (now - self._counted_at) * 1000
        self._counted_at = now

    def _close(self, failure: Exception | None) -> None:
        if not self._closed:
            self._closed, self._failure, self.connected = True, failure, False
            self._cut_off_at = None
            self._on_close()
            self._news.put(None)
            self._advanced.set()
