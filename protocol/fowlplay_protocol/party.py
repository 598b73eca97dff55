"""An island party on the wire: its options, actions and state."""

from fowlplay_protocol.common import Action, Square
from fowlplay_protocol.island import IslandState


class PlaceCats(Action, frozen=True, tag="place_cats"):
    round: int
    cats: tuple[Square, Square]


class PlanRoute(Action, frozen=True, tag="plan_route"):
    round: int
    moves: str


PartyAction = PlaceCats | PlanRoute


class PartyState(IslandState, frozen=True, kw_only=True, tag="party"):
    pass
