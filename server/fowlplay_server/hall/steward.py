"""Does what a room needs when no player asks: deadlines, ticks, the computer's turns, notices."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from math import inf
from typing import Protocol, TypeVar

from fowlplay_protocol.duel import Level, TurnAction
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.requests import Act
from fowlplay_server.clock import Clock
from fowlplay_server.duel import SavedGame
from fowlplay_server.hall.live_room import LiveRoom
from fowlplay_server.rooms.room import COMPUTER, Question
from fowlplay_server.storage.store import Elsewhere, NoLease, StorageError

log = logging.getLogger(__name__)

T = TypeVar("T")

_RETRY_SECONDS = 1
_MOST_FAILURES = 3


class Thinker(Protocol):
    async def choose(self, saved: SavedGame, level: Level, seed: int) -> TurnAction: ...

    async def analyse(self, job: Callable[[], T]) -> T: ...


class Steward:
    """It goes in by the same door as the players, so what it does is stored and sent alike."""

    def __init__(
        self,
        enter: Callable[[str], AbstractAsyncContextManager[LiveRoom]],
        thinker: Thinker,
        clock: Clock,
    ) -> None:
        self._enter = enter
        self.thinker = thinker
        self._clock = clock
        self._tasks: set[asyncio.Task[None]] = set()
        self._stopped = False

    def plan(self, live: LiveRoom) -> None:
        """Sets the room's alarm, and sets the computer thinking if it is its turn."""
        if self._stopped:
            return
        now = self._clock.now()
        if live.has_ended:
            when = inf
        elif live.retry_at > now:
            when = live.retry_at
        else:
            when = live.room.deadline()
            if not live.thinking and (question := live.room.question()):
                live.thinking = self._start(self._play_computer(live, question))
        if live.announce_at is not None:
            when = min(when, live.announce_at)
        # An early alarm only plans again, which is cheaper than a new timer for every turn.
        if when < (live.alarm[0] if live.alarm else inf):
            if live.alarm:
                live.alarm[1].cancel()
            live.alarm = when, self._clock.call_at(when, lambda: self._ring(live))

    def release(self, live: LiveRoom) -> None:
        if live.alarm:
            live.alarm[1].cancel()

    def may_be_due(self, live: LiveRoom) -> bool:
        """The alarm is never later than anything that the room waits for."""
        return live.alarm is None or live.alarm[0] <= self._clock.now()

    async def catch_up(self, live: LiveRoom) -> None:
        """Does what is due. It runs before every command, so none gets in after its deadline."""
        if self._stopped:
            return
        now, room = self._clock.now(), live.room
        if not live.has_ended and live.retry_at <= now:
            try:
                if live.failures >= _MOST_FAILURES:
                    await live.change(lambda now: room.call_off("server_error", now))
                    live.failures = 0
                elif room.deadline() <= now:
                    if not (room.forfeits and await live.notice_outage()):
                        await live.change(room.expire)
                    live.failures = 0
            except Exception as error:
                live.roll_back()
                self._note_failure(live, error)
        if live.announce_at is not None and live.announce_at <= now:
            live.announce_presence()

    def later(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        def ring() -> None:
            if not self._stopped:
                self._start(work())

        async def work() -> None:
            try:
                await chore()
            except NoLease:
                pass
            except StorageError as error:
                log.warning("a chore has to wait: %s", error)
            except Exception:
                log.exception("a chore failed")

        self._clock.call_at(self._clock.now() + seconds, ring)

    def every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        """Does `chore` at once, since a server may not live long, and then again and again."""

        async def again() -> None:
            try:
                await chore()
            finally:
                self.later(seconds, again)

        self.later(0, again)

    async def stop(self) -> None:
        """From now on no deadline falls, so a shutdown cannot cost anybody a game."""
        self._stopped = True
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _ring(self, live: LiveRoom) -> None:
        live.alarm = None
        if not self._stopped:
            self._start(self._visit(live.code))

    async def _visit(self, code: str) -> None:
        try:
            async with self._enter(code):
                pass
        except (Refusal, Elsewhere, NoLease):  # it has been forgotten since, or handed over
            pass
        except StorageError as error:
            log.warning("room %s cannot be read: %s", code, error)
        except Exception:
            log.exception("room %s failed", code)

    async def _play_computer(self, live: LiveRoom, question: Question) -> None:
        try:
            action = await self.thinker.choose(*question)
            async with self._enter(live.code) as current:
                if current.room.question() == question:  # its rival may have resigned meanwhile
                    turn = Act(live.code, action, question.game.ply)
                    await current.act(COMPUTER, turn, lambda seq: None)
                live.thinking, live.failures = None, 0
        except (Elsewhere, NoLease):
            pass
        except Exception as error:
            self._note_failure(live, error)
            live.thinking = None
            await self._visit(live.code)

    def _note_failure(self, live: LiveRoom, error: Exception) -> None:
        """A disk can recover, so it is tried for ever. A fault in the game is given up on."""
        live.retry_at = self._clock.now() + _RETRY_SECONDS
        if isinstance(error, StorageError):
            log.error("room %s waits for the database: %s", live.code, error)
        else:
            live.failures += 1
            log.error("room %s failed", live.code, exc_info=error)

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
