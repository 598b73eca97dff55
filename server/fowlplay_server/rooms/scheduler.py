"""Does what a room needs when no player asks: deadlines, the computer's turns and notices."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from functools import partial
from math import inf

from fowlplay_protocol.errors import Refusal
from fowlplay_server.clock import Clock
from fowlplay_server.player import COMPUTER
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.room import WorkerJob
from fowlplay_server.storage.store import NoLease, NotOwner, StorageError
from fowlplay_server.workers.code_jobs import CodeJob
from fowlplay_server.workers.engine import Engine
from fowlplay_server.workers.programs import Programs

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
_REQUEST_SECONDS = 0.05  # before a forfeit is tried again, if a request may yet prevent it
_MOST_FAILURES = 3


class Scheduler:
    """Keeps one timer for each room, and enters the room when it fires.

    It enters rooms as a player's request does, so its changes are stored and sent in the same way.
    """

    def __init__(
        self,
        enter: Callable[[str], AbstractAsyncContextManager[LiveRoom]],
        sync_children: Callable[[LiveRoom, float], Awaitable[None]],
        engine: Engine,
        programs: Programs,
        clock: Clock,
    ) -> None:
        self._enter = enter
        self._sync_children = sync_children
        self._engine = engine
        self._programs = programs
        self._clock = clock
        self._tasks: set[asyncio.Task[None]] = set()
        self._stopped = self._expects_computer = False

    def plan(self, live: LiveRoom) -> None:
        """Sets the room's timer, and starts the computer thinking if it is its turn."""
        if self._stopped:
            return
        room, now = live.room, self._clock.now()
        if live.retry_at > now:
            when = live.retry_at
        else:
            children = room.children(live.code)
            if children and not children.items() <= live.children_read.items():
                live.children_due_at = live.children_rest_until
            when = live.children_due_at
            if not live.has_ended:
                when = min(when, room.deadline())
                if not live.computer_task and (job := room.worker_job()):
                    live.computer_task = self._start(self._play_computer(live, job))
                elif not self._expects_computer and COMPUTER in room.seats:
                    self._expects_computer = True
                    self._engine.start_worker(type(room).__module__)
        when = min(when, live.presence_due_at)
        # A timer that fires early only plans again, which is cheaper than a new one for every turn.
        if when < (live.timer[0] if live.timer else inf):
            self.cancel_timer(live)
            live.timer = when, self._clock.call_at(when, partial(self._on_timer, live))

    def cancel_timer(self, live: LiveRoom) -> None:
        if live.timer:
            live.timer[1].cancel()
            live.timer = None

    def may_be_due(self, live: LiveRoom) -> bool:
        """A quick test before `catch_up`. The timer is never later than anything that is due."""
        return live.timer is None or live.timer[0] <= self._clock.now()

    async def catch_up(self, live: LiveRoom) -> None:
        """Does what is due. It runs before every command, so none gets in after its deadline."""
        if self._stopped:
            return
        now = self._clock.now()
        if live.retry_at <= now:
            try:
                await self._advance(live, now)
            except Exception as error:
                live.roll_back()
                self._note_failure(live, error)
        if live.presence_due_at <= now:
            live.announce_presence()

    async def stop(self) -> None:
        """Lets no more deadlines fall, so that a shutdown cannot cost anybody a game."""
        self._stopped = True
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _advance(self, live: LiveRoom, now: float) -> None:
        room = live.room
        if live.failures >= _MOST_FAILURES and live.has_ended:  # its children cannot be read
            live.children_due_at = inf
        elif live.failures >= _MOST_FAILURES:
            await live.apply(partial(room.call_off, "server_error"))
        elif live.children_due_at > now and (live.has_ended or room.deadline() > now):
            return
        if live.children_due_at <= now:
            await self._sync_children(live, now)
        is_due = not live.has_ended and room.deadline() <= now
        if is_due and (not room.forfeits or await self._may_forfeit(live)):
            await live.apply(room.expire)
        live.failures = 0

    async def _may_forfeit(self, live: LiveRoom) -> bool:
        """Says whether a missed deadline is a player's own doing, and not the server's."""
        players = set(live.room.people().values())
        if live.audience.has_request_from_before(live.room.deadline(), players):
            live.retry_at = self._clock.now() + _REQUEST_SECONDS
            return False
        return not await live.detect_outage()

    def _on_timer(self, live: LiveRoom) -> None:
        if not self._stopped:
            self._start(self._catch_up_within_share(live, live.timer))

    async def _catch_up_within_share(self, live: LiveRoom, timer: object) -> None:
        """Does what is due, once the room's opener is within their share. A forfeit never waits."""
        if live.own_payer and not live.room.forfeits:
            await live.own_payer.wait_for_shares(writes=True)
        if live.timer is timer:  # otherwise it has been evicted, or has a newer timer
            live.timer = None
            await self.enter_to_catch_up(live.code)

    async def enter_to_catch_up(self, code: str) -> None:
        try:
            async with self._enter(code):
                pass
        except (Refusal, NotOwner, NoLease):  # it has been deleted since, or handed over
            pass
        except StorageError as error:
            log.warning("room %s cannot be read: %s", code, error)
        except Exception:
            log.exception("room %s failed", code)

    async def _play_computer(self, live: LiveRoom, job: WorkerJob | CodeJob) -> None:
        try:
            if isinstance(job, CodeJob):
                answer = await self._programs.run_for(live.code, job, "bots", live.own_payer)
            else:
                answer = await self._engine.choose(job, live.own_payer)
            if (seconds := live.room.seconds_to_wait(self._clock.now())) > 0:
                await self._clock.sleep(seconds)
            async with self._enter(live.code) as current:
                if current.room.worker_job() == job:  # its rival may have resigned meanwhile
                    await current.apply(partial(current.room.job_done, answer))
                live.computer_task, live.failures = None, 0
        except (NotOwner, NoLease):
            pass
        except Exception as error:
            self._note_failure(live, error)
            live.computer_task = None
            await self.enter_to_catch_up(live.code)

    def _note_failure(self, live: LiveRoom, error: Exception) -> None:
        """Plans a retry. A disk can recover, so only faults in the game count towards giving up."""
        live.retry_at = self._clock.now() + _RETRY_SECONDS
        if isinstance(error, StorageError):
            log.error("room %s waits for the database: %s", live.code, error)
        else:
            live.failures += 1
            log.error("room %s failed", live.code, exc_info=error)

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task
