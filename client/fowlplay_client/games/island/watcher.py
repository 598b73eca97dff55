"""What the screens and plain mode both work out for a watcher of the public island."""

from fowlplay_client import IslandState
from fowlplay_client.games.island.route import Route, route_of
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


def verdict(route: Route, state: IslandState) -> str:
    """Says what a finished route risks, and what it would pay in the next wave."""
    trail, pay = set(route.trail), state.pays[(state.wave or 0) - 1]
    meets_cat, is_risky = (not trail.isdisjoint(each) for each in (state.cats, state.grass))
    return sentence("public.ready", state, pay=pay, meets_cat=meets_cat, is_risky=is_risky)
