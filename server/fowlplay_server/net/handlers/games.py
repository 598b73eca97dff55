"""The request for a player's unfinished games."""

from math import inf

from fowlplay_protocol import requests
from fowlplay_protocol.replies import OwnGame, OwnGames
from fowlplay_server.net.handlers.devices import is_in_reach
from fowlplay_server.net.session import Session

MOST_GAMES = 100  # of those with a deadline, and as many of the rest
_LATEST_SEATS = 1000  # among which those are sought. Each try at a puzzle takes one
_LINE_US, _ROOM_US = 3, 100  # the price of a stored line, and of one that is read from its room


async def games(session: Session, request: requests.Games) -> OwnGames:
    manager, player = session.manager, session.player.id
    store, calendar = manager.store, manager.calendar
    codes = await store.recent_rooms_of(player, _LATEST_SEATS, MOST_GAMES)
    found = [game for code in codes if (game := await manager.own_game(code, session.player))]
    slow = await store.deadlines.games_of(player, MOST_GAMES)
    for code, game, phase, my_turn, about, due in slow:
        date = round(calendar.date(calendar.now(due)))
        found.append(OwnGame(code, game, phase, bool(my_turn), about, date, resting=True))
    session.payer.charge_cpu(_LINE_US * len(slow) + _ROOM_US * len(codes), 0, manager.clock.now())
    if session.only_room:
        found = [game for game in found if await is_in_reach(session, game.room)]
    return OwnGames(sorted(found, key=lambda game: (not game.my_turn, game.due or inf)))
