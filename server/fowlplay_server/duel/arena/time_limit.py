"""Gives a bot's turn a time limit, on every platform."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


class OutOfTime(BaseException):
    """Raised for the caller and inside the bot, where `except Exception` does not catch it."""


def within(seconds: float, work: Callable[[], T]) -> T:
    """Returns the result of `work`, or stops it and raises `OutOfTime`. 0 seconds is no limit.

    The work runs in a thread, which can be left behind if it is asleep or refuses to stop.
    Time in the debugger is free.
    """
    if not seconds:
        return work()
    result: Future[T] = Future()

    def run() -> None:
        _stdin = sys.stdin  # Python aborts at exit if it closes stdin while a bot waits in input()
        try:
            result.set_result(work())
        except BaseException as error:
            if not result.done():
                result.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    frame = sys._current_frames().get(thread.ident or 0)
    if frame and not result.done():
        modules = {each.f_globals.get("__name__") for each, _ in traceback.walk_stack(frame)}
        if "bdb" not in modules:
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(OutOfTime))
            raise OutOfTime
    return result.result()
