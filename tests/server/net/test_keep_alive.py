"""When `KeepAlive` checks its sockets, on a loop whose time the test moves."""

import asyncio

import pytest

from fowlplay_server.net.keep_alive import KeepAlive


class Loop:
    def __init__(self):
        self.now, self.timers = 0.0, []

    def time(self):
        return self.now

    def call_at(self, *timer):
        self.timers.append(timer)

    def run_until(self, end, late=0.0):
        while self.timers and self.timers[0][0] <= end:
            when, callback, *args = self.timers.pop(0)
            self.now = max(self.now, when) + late
            callback(*args)


class Socket:
    def __init__(self, loop):
        self.loop, self.checked_at = loop, []

    def check_alive(self):
        self.checked_at.append(self.loop.now)


@pytest.fixture
def loop(monkeypatch):
    loop = Loop()
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: loop)
    return loop


@pytest.mark.parametrize("late", [0, 0.03])
def test_each_is_checked_every_seven_seconds_from_when_it_came(loop, late):
    keep_alive, first, second = KeepAlive(), Socket(loop), Socket(loop)

    keep_alive.add(first)
    loop.run_until(2.01, late)
    keep_alive.add(second)
    loop.run_until(22, late)

    assert first.checked_at == pytest.approx([7, 14, 21], abs=0.05)
    assert second.checked_at == pytest.approx([9, 16], abs=0.05)
    assert len(loop.timers) == 1


def test_a_stall_is_not_counted_as_silence(loop):
    KeepAlive().add(socket := Socket(loop))

    loop.now = 60
    loop.run_until(70)

    assert socket.checked_at == pytest.approx([67], abs=0.15)


def test_it_rests_without_sockets_and_starts_again(loop):
    keep_alive, gone, later = KeepAlive(), Socket(loop), Socket(loop)

    keep_alive.add(gone).discard(gone)
    loop.run_until(1)
    assert not loop.timers
    keep_alive.add(later)
    loop.run_until(10)

    assert (len(gone.checked_at), len(later.checked_at)) == (0, 1)
