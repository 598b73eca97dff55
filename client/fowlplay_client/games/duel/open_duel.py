"""The way from a finished duel to the next, for its players and its watchers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from fowlplay_client import DuelState, Room
from fowlplay_client.screens.widgets import Key
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.narration import seat_name


@dataclass(kw_only=True)
class _RematchVisit(OpenRoom):
    follows: str  # the finished duel's code


def awaits_rematch(state: DuelState) -> bool:
    return state.phase == "waiting" and state.score is not None


class Rematches:
    def __init__(self, opened: OpenRoom) -> None:
        self._opened = opened
        self._room: Room[DuelState] = opened.room
        self._before: Room[DuelState] | None = None
        self._on_our_way = False
        self._follows_unasked = not self._has_started  # an old duel was opened for its own sake

    @property
    def is_open(self) -> bool:
        """Whether there is a next duel to offer, take or follow."""
        room = self._room
        if room.state.phase != "over" or None in room.state.chickens or self._on_our_way:
            return False
        return room.seat is not None or self._has_started

    @property
    def is_due(self) -> bool:
        """Whether a watcher should now be taken along."""
        return self._room.seat is None and self._follows_unasked and self.is_open

    def keys(self) -> Iterator[Key]:
        if self.is_open:
            does = "next duel" if self._has_started else "accept" if self._offerer else "rematch"
            yield Key("enter", does, "rematch")

    def news(self) -> str:
        """Where the rematch stands, if there is anything to say."""
        room, rematch = self._room, self._room.rematch
        if awaits_rematch(room.state):
            rival = _rival(self._before or room) or "your rival"
            if self._before and _rival_has_gone(self._before):
                return f"{rival} has left, and is not seeing your offer."
            return f"Waiting for {rival} to accept a rematch." if room.seat is not None else ""
        if room.state.phase != "over":
            return ""
        if self._has_started:
            return "The rematch has started."
        if self._offerer:
            return f"{self._offerer} offers a rematch."
        if rematch and rematch.offered_by is None:
            if _rival_has_gone(room):
                return f"{_rival(room)} has left, so the offer has lapsed."
            return "The offer of a rematch was withdrawn."
        return f"{_rival(room)} has left." if _rival_has_gone(room) else ""

    def go(self) -> None:
        """Once, however often the key is pressed."""
        self._on_our_way, self._follows_unasked = True, False

    async def next_visit(self, launcher: Launcher) -> OpenRoom:
        try:
            after = await launcher.rematch(self._opened)
        except CLIENT_ERRORS:
            self._on_our_way = False
            raise
        return _RematchVisit(**vars(after), follows=self._room.code)

    async def keep_an_eye_on_the_rival(self) -> None:
        """An offer waits in the next room, and only the last one knows who is still there."""
        if isinstance(self._opened, _RematchVisit) and awaits_rematch(self._room.state):
            with suppress(*CLIENT_ERRORS):
                self._before = await self._opened.client.join(self._opened.follows)

    @property
    def _has_started(self) -> bool:
        return bool(self._room.rematch and self._room.rematch.started)

    @property
    def _offerer(self) -> str | None:
        """The name of somebody else whose offer stands."""
        seat = self._room.rematch.offered_by if self._room.rematch else None
        return (
            None if seat is None or seat == self._room.seat else seat_name(self._room.state, seat)
        )


def _rival(room: Room[DuelState]) -> str | None:
    chicken = None if room.seat is None else room.state.chickens[1 - room.seat]
    return chicken.name if chicken else None


def _rival_has_gone(room: Room[DuelState]) -> bool:
    return bool(_rival(room)) and any(away.seat != room.seat for away in room.presence.away)
