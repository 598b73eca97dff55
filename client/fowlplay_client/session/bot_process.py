"""Runs a bot in a process of its own, so that whatever it does costs it no more than a duel."""

import asyncio
import sys
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import msgspec

from fowlplay_client.session import bot_worker
from fowlplay_protocol.bots import BotError, NotABot
from fowlplay_protocol.duel import DuelState, TurnAction

TURN_SECONDS = 5
_LOAD_SECONDS = 15
_QUICK_SECONDS = 0.1


class BotProcess:
    """A bot's process. After a failure the next turn starts another, which reads the file again.

    Slow bots queue for `cores`, so that none runs out of time because the machine is crowded. A
    bot whose last turn was quick does not, or its clock would pay for the others' thinking.
    """

    def __init__(self, file: Path, cores: asyncio.Semaphore) -> None:
        self.file, self._cores = file, cores
        self._process: asyncio.subprocess.Process | None = None
        self._is_quick = False

    async def start(self) -> None:
        """Loads the bot. Raises `NotABot`, or `BotError` with a text for its author."""
        async with self._cores:
            try:
                self._process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", bot_worker.__name__, self.file),
                    stdin=PIPE,
                    stdout=PIPE,
                    stderr=DEVNULL,
                    start_new_session=True,  # so that Ctrl-C does not look like the bot's failure
                )
            except OSError as error:
                raise BotError(f"Its process could not be started: {error.strerror}.") from None
            await self._ask(b"", _LOAD_SECONDS, "to load")

    async def choose(self, state: DuelState) -> TurnAction:
        if self._process is None:
            await self.start()
        line = msgspec.json.encode(state) + b"\n"
        async with nullcontext() if self._is_quick else self._cores:
            began, self._is_quick = time.monotonic(), False
            answer = await self._ask(line, TURN_SECONDS, "for a turn")
            self._is_quick = time.monotonic() - began < _QUICK_SECONDS
        assert answer.action
        return answer.action

    async def _ask(self, line: bytes, seconds: float, what_for: str) -> bot_worker.Answer:
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            async with asyncio.timeout(seconds):
                process.stdin.write(line)
                if not (reply := await process.stdout.readline()):
                    raise BotError(f"Its process ended, with status {await process.wait()}.")
            answer = msgspec.json.decode(reply, type=bot_worker.Answer)
            if answer.error is not None:
                raise (BotError if answer.is_bot else NotABot)(answer.error)
        except BaseException as error:  # even if cancelled, or its late answer would be the next
            await self.stop()
            if isinstance(error, TimeoutError):
                raise BotError(f"It took more than {seconds} seconds {what_for}.") from None
            raise
        return answer

    async def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            with suppress(TimeoutError):  # a child of the bot may keep its pipe open
                await asyncio.wait_for(process.communicate(b""), 1)
