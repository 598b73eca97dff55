"""Decides when to ring the terminal's bell: when a long wait ends with the player's turn."""

import time
from collections.abc import Callable

from fowlplay_client import DuelState

LONG_WAIT_SECONDS = 10


class Bell:
    def __init__(self, seat: int | None, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._seat = seat
        self._waiting_since: float | None = None
        self._had_started = False

    def rings_for(self, state: DuelState) -> bool:
        """Returns whether to ring for this state. It has to be given every state.

        The start of a duel rings for both players, because a clock may be running.
        """
        if self._seat is None or state.phase == "over":
            return False
        playing, now = state.phase == "playing", self.clock()
        since = now if self._waiting_since is None else self._waiting_since
        mine = playing and state.turn == self._seat
        wait_is_over = mine or (playing and not self._had_started)
        self._waiting_since = None if mine else now if wait_is_over else since
        self._had_started = playing
        return wait_is_over and now - since >= LONG_WAIT_SECONDS
