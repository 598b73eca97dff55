"""An event loop and a clock that move only when a test tells them to."""

import asyncio
import itertools
from dataclasses import dataclass

from fowlplay_server.clock import Clock


class SteppedLoop(asyncio.SelectorEventLoop):
    """An event loop that knows when it has run out of work."""

    def __init__(self):
        self.faults = []
        self._busy = False
        super().__init__()
        self.set_exception_handler(lambda _, context: self.faults.append(context))

    def call_soon(self, *args, **kwargs):
        self._busy = True
        return super().call_soon(*args, **kwargs)

    def step(self):
        """One pass: only the callbacks that are ready now."""
        self._busy = False
        self.stop()
        self.run_forever()

    def settle(self):
        while self._busy:
            self.step()
        faults, self.faults = self.faults, []
        assert not faults, faults

    def finish(self, coroutine):
        task = self.create_task(coroutine)
        self.settle()
        return task.result()


@dataclass
class _Timer:
    clock: "FakeClock"
    key: tuple[float, int]

    def cancel(self):
        self.clock.timers.pop(self.key, None)


class FakeClock(Clock):
    def __init__(self, loop):
        self.timers = {}
        self.cpu_used = 0  # work is free, unless a test adds to this
        self._loop = loop
        self._order = itertools.count()
        self._now, self._booted = 1000.0, 1_800_000_000.0

    def now(self):
        return self._now

    def cpu(self):
        return self.cpu_used

    def date(self):
        return self._booted + self._now

    def call_at(self, when, callback):
        key = when, next(self._order)
        self.timers[key] = callback
        return _Timer(self, key)

    def advance(self, seconds):
        """Fires what falls due, each at its own time, and lets the server finish in between."""
        end = self._now + seconds
        self._loop.settle()
        for _ in range(100_000):
            if not self.timers or (key := min(self.timers))[0] > end:
                self._now = max(self._now, end)
                return
            self._now = max(self._now, key[0])
            self._loop.call_soon(self.timers.pop(key))
            self._loop.settle()
        raise AssertionError("the timers never stop")

    def step(self):
        """Runs one pass of the loop, with the timers that are due now."""
        for key in sorted(key for key in self.timers if key[0] <= self._now):
            self._loop.call_soon(self.timers.pop(key))
        self._loop.step()

    def jump(self, seconds):
        """Time passes and no timer fires yet, as on a loop that is running late."""
        self._now += seconds

    def reboot(self, downtime):
        """The date goes on, while `now` starts again and means nothing."""
        self.timers.clear()
        self._booted, self._now = self.date() + downtime - 50, 50.0
