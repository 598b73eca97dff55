"""Catches the signals that would end the process with the terminal still in full-screen mode."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_ENDING = [sign for sign in signal.Signals if sign.name in ("SIGTERM", "SIGHUP", "SIGQUIT")]
_GRACE_SECONDS = 5


@contextmanager
def stopping_on_signals(stop: Callable[[str, int], None]) -> Iterator[None]:
    """Calls `stop` with a sentence and an exit status. A signal that is ignored stays ignored.

    The process ends after a few seconds in any case, because a terminal that has stopped reading
    blocks the event loop.
    """
    loop = asyncio.get_running_loop()

    def handle(number: int, frame: object) -> None:
        cause = f"Fowlplay was stopped by {signal.Signals(number).name}."
        loop.call_soon_threadsafe(stop, cause, 128 + number)
        deadline = threading.Timer(_GRACE_SECONDS, os._exit, [128 + number])
        deadline.daemon = True
        deadline.start()

    caught = [number for number in _ENDING if signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, handle) for number in caught}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
