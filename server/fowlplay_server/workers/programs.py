"""`Programs`, which stores users' code and has workers run it. The event loop never does."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable, Iterable
from math import inf
from typing import Any, TypeVar, cast

from msgspec import msgpack

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import Program
from fowlplay_sandbox import build
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.storage.store import Store
from fowlplay_server.workers.code_jobs import Attached, CodeJob
from fowlplay_server.workers.engine import Engine, Lane
from fowlplay_server.workers.process_pool import WorkerLost

log = logging.getLogger(__name__)

T = TypeVar("T")

FROM_FILES: dict[str, Program] = {}
"""Programs that this process has read from files, by version. Each is stored when it is used."""

_MOST_CACHED = 256
_STORED_FOR_SECONDS = 3600  # well within the time for which a store keeps an unused program


class Programs:
    def __init__(self, store: Store, engine: Engine) -> None:
        self._store, self._engine = store, engine
        self._cache: OrderedDict[str, Program] = OrderedDict()
        self._stored_at: dict[str, float] = {}  # of those from files
        self._building: asyncio.Future[None] | None = None
        self._is_built = False

    async def put(self, program: Program) -> str:
        await self._store.programs.put(version := program.version, msgpack.encode(program))
        return version

    async def get(self, version: str) -> Program | None:
        if program := FROM_FILES.get(version):
            now = asyncio.get_running_loop().time()
            if now > self._stored_at.get(version, -inf) + _STORED_FOR_SECONDS:
                await self._store.programs.put(version, msgpack.encode(program))
                self._stored_at[version] = now
        elif program := self._cache.get(version):
            self._cache.move_to_end(version)
        elif data := await self._store.programs.get(version):
            program = self._cache[version] = msgpack.decode(data, type=Program)
            if len(self._cache) > _MOST_CACHED:
                self._cache.popitem(last=False)
        return program

    def is_ready(self) -> bool:
        """Says whether the sandbox is built. If it is not, the build begins."""
        self._is_built = self._is_built or build.is_built()
        if not self._is_built and self._building and self._building.done():
            error, self._building = self._building.exception(), None
            log.error("%s", error)
            raise Refusal(
                Code.NOT_ALLOWED, "The server cannot build its sandbox. Its log says why."
            )
        if not (self._is_built or self._building):
            log.info("building the sandbox, once")
            self._building = asyncio.ensure_future(asyncio.to_thread(build.ensure_built))
        return self._is_built

    async def run(self, job: Callable[[], T], versions: Iterable[str], payer: Payer | None) -> T:
        """Runs a job that a player asked for, such as a breed's trial. It may raise `Crashed`."""
        if not self.is_ready():
            reason = "The sandbox is being built. That takes about half a minute, and only once."
            raise Refusal(Code.UNAVAILABLE, reason)
        return cast(T, await self.run_for(None, CodeJob(job, list(versions)), "trials", payer))

    async def run_for(self, room: str | None, job: CodeJob, lane: Lane, payer: Payer | None) -> Any:
        """Runs a room's job. One lane's jobs for one room all go to the same worker."""
        attached = await self._attach(job, room)
        try:
            return _unless_failed(await self._engine.run_code(attached, lane, payer, job.author))
        except WorkerLost:
            raise Refusal(Code.UNAVAILABLE, "The sandbox is busy. Try again in a moment.") from None

    async def analyse(self, job: Callable[[], T], versions: Iterable[str], payer: Payer) -> T:
        """Is `Engine.analyse` for a job that may need programs."""
        if versions := sorted(versions):
            job = (await self._attach(CodeJob(job, versions), None)).__call__
        return cast(T, _unless_failed(await self._engine.analyse(job, payer)))

    async def _attach(self, job: CodeJob, room: str | None) -> Attached:
        found = {version: await self.get(version) for version in job.versions}
        while any(found.values()) and not self.is_ready():
            assert self._building
            await asyncio.wait([self._building])
        return Attached(job.work, {version: it for version, it in found.items() if it}, room)


def _unless_failed(answer: object) -> object:
    if isinstance(answer, Exception):
        raise answer
    return answer
