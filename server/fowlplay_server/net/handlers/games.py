"""The request for a player's unfinished games."""

from contextlib import suppress
from math import inf

from fowlplay_protocol import requests
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.replies import OwnGame, OwnGames
from fowlplay_server.net.handlers.devices import is_in_reach
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.room import Room
from fowlplay_server.storage.store import NotOwner

MOST_GAMES = 100  # of those with a deadline, and as many of the player's latest seats
_LINE_US, _RESTORE_US = 3, 50  # the price of a line, and of reading a room for it


async def games(session: Session, request: requests.Games) -> OwnGames:
    manager, player = session.manager, session.player.id
    store, calendar = manager.store, manager.calendar
    codes = await store.recent_rooms_of(player, MOST_GAMES)
    found = [game for code in codes if (game := await _find(session, code))]
    slow = await store.deadlines.games_of(player, MOST_GAMES)
    for code, game, phase, my_turn, about, due in slow:
        date = round(calendar.date(calendar.now(due)))
        found.append(OwnGame(code, game, phase, bool(my_turn), about, date, resting=True))
    session.payer.charge_cpu(_LINE_US * len(found), 0, manager.clock.now())
    if session.only_room:
        found = [game for game in found if await is_in_reach(session, game.room)]
    return OwnGames(sorted(found, key=lambda game: (not game.my_turn, game.due or inf)))


async def _find(session: Session, code: str) -> OwnGame | None:
    """Reads a room that is not in memory from the store, since a list must not load it."""
    manager = session.manager
    with suppress(Refusal, NotOwner):  # it cannot be loaded for now, or has just moved
        if code in manager.rooms:
            async with manager.enter(code, session.payer) as live:
                return _describe(session, code, live.room)
        if stored := await manager.store.room(code):
            session.payer.charge_cpu(_RESTORE_US, len(stored.saved), manager.clock.now())
            return _describe(session, code, manager.restore(stored))
    return None


def _describe(session: Session, code: str, room: Room) -> OwnGame | None:
    if room.phase == "over" or (seat := room.seat_of(session.player)) is None:
        return None
    my_turn, about, due, clock_ms, is_away = room.progress(seat, session.manager.clock.now())
    date = None if due == inf else room.calendar.date(due)
    return OwnGame(
        code, room.game, room.phase, my_turn, about, date, clock_ms, is_away, room.resting
    )
