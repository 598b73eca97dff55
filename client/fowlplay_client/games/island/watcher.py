"""What the screens and plain mode both work out for a watcher of the public island."""

from itertools import product

from fowlplay_client import IslandState
from fowlplay_client.games.island.route import distance, route_of
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.narration import sentence

BEST_SHOWN = 5


class Watcher:
    """A watcher's own animal and points. A state has the points only while they can change."""

    def __init__(self, opened: OpenRoom) -> None:
        self._client, self._room = opened.client, opened.room
        self._snapshot: object = None
        self.points = self._stake = 0
        self.note(self._room.state)

    def note(self, state: IslandState) -> None:
        if (mine := self._room.mine) is not self._snapshot:
            self._snapshot, self.points = mine, (mine or {}).get("points", 0)
        for leader in state.leaders:
            if leader.name == self._client.name:
                self.points, self._stake = leader.points, leader.stake or 0

    def animal(self, state: IslandState) -> AnimalState | None:
        return next((each for each in state.animals if each.player == self._client.name), None)

    def own_news(self, state: IslandState) -> str:
        if not (own := self.animal(state)):
            return ""
        return sentence("public.own", state, pay=self._stake, fate=own.fate, walked=own.walked)


def footprints(state: IslandState) -> set[Square]:
    return {at for each in state.animals if each.walked for at in route_of(each, state).trail}


def long_grass(state: IslandState) -> set[Square]:
    """Returns the squares where a cat might hide, before any clue."""
    squares = product(range(state.size), range(state.size))
    return {at for at in squares if distance(at, state.bridge) <= state.cat_reach}
