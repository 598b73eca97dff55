"""Two games that the core has never heard of: the tutorial's Nim, and a series of it.

A series is a room whose children are games of Nim, played until somebody has won two.
"""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from fowlplay_protocol.events import Ended, Started
from fowlplay_server.games import GAMES
from fowlplay_server.net.plugin import GamePlugin
from fowlplay_server.rooms.room import Child, Room, illegal

TUTORIAL = (Path(__file__).parents[2] / "docs/develop/adding-a-game.md").read_text(encoding="utf-8")
*_PARTS, PLAY_PY = re.findall(r"```python\n(.*?)```", TUTORIAL, re.DOTALL)
NIM_PY = "\n\n".join(_PARTS)

_nim = {"__name__": __name__}
# Other tests take every subclass of Event in this process for a part of the protocol.
exec(NIM_PY.replace("(Event,", '(Struct, tag_field="kind",'), _nim)


class Saved(_nim["SavedNim"]):
    parent: str | None = None
    wins: list[int] = []  # noqa: RUF012 - in a series, the seat that won each game
    games: list[str] = []  # noqa: RUF012 - and their codes


class Nim(_nim["Nim"]):
    saved_type = Saved

    @property
    def winner(self):
        return None if self.grains else (len(self._saved.takes) - 1) % 2

    @property
    def parent(self):
        return self._saved.parent


class SeriesState(Struct, tag_field="game", tag="series"):
    phase: str
    games: list[str]
    wins: list[int]


class Series(Room):
    game = "series"
    actions = ()
    state = SeriesState
    saved_type = Saved

    @property
    def winner(self):
        return next((seat for seat in (0, 1) if self._saved.wins.count(seat) == 2), None)

    @property
    def phase(self):
        if self._saved.called_off or self.winner is not None:
            return "over"
        return "playing" if all(self.seats) else "waiting"

    def view(self, now):
        return SeriesState(self.phase, self._saved.games, self._saved.wins)

    def act(self, player, request, now):
        raise illegal("Play in the series' games.")

    def children(self, code):
        if self.phase != "playing":
            return {}
        game = Child("nim", msgspec.msgpack.encode(Saved(self.seats, parent=code)))
        return {f"game {len(self._saved.wins) + 1}": game}

    def children_changed(self, found, now):
        if not found:
            return []
        ((code, child),) = found.values()
        if code not in self._saved.games:
            self._saved.games.append(code)
            return [Started()]
        if child.winner is None:
            return []
        self._saved.wins.append(child.winner)
        self._since = now
        return [Ended(self.winner, "won") if self.phase == "over" else Started()]


WITH_TOYS = [*GAMES, GamePlugin(Nim), GamePlugin(Series)]
