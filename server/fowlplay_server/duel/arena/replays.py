"""Shows an arena's game as a server would: to a bot, and in a replay file."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from fowlplay_protocol import replay_file
from fowlplay_protocol.duel import DuelState, Level, Result, TurnAction
from fowlplay_protocol.events import Ended, Event, Started
from fowlplay_protocol.replies import Update
from fowlplay_server.duel import Game, referee
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.saved import SavedDuel
from fowlplay_server.limits import Limits
from fowlplay_server.player import Player


def view(
    game: Game, seats: Sequence[Player], level: Level | None = None, ending: Result | None = None
) -> DuelState:
    """Builds the state with a real room, so that it is the one that a server would send."""
    saved = game.save()
    duel = SavedDuel(
        rules=game.rules,
        shot=game.shot,
        public=False,
        seats=list(seats),
        breeds=[chicken.breed for chicken in saved.chickens],
        first_seat=0,
        level=level,
        game=saved,
        ending=ending,
    )
    if duel.is_refereed:
        duel.report = referee.report_on(game)
    return DuelRoom(msgspec.msgpack.encode(duel), 0, Limits(), now=0).view(now=0)


def save(
    path: Path, game: Game, names: Sequence[str], actions: Sequence[TurnAction], result: Result
) -> None:
    """Plays the actions in a new game, and writes its replay file."""
    seats = [Player(f"seat {seat}", name) for seat, name in enumerate(names)]
    updates: list[Update[DuelState]] = []

    def add(events: list[Event], ending: Result | None = None) -> None:
        updates.append(Update("ARENA", len(updates) + 1, events, view(game, seats, ending=ending)))

    add([Started()])
    for action in actions:
        add(referee.play(game, action)[0])
    if not game.result:
        add([Ended(result.winner, result.reason)], result)
    path.write_bytes(replay_file.encode("ARENA", updates))
