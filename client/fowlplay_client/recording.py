"""A finished game, to go through again."""

from typing import NamedTuple

from fowlplay_client import DuelState, Update
from fowlplay_client.narration import seat_name
from fowlplay_protocol.replies import State


class Recording(NamedTuple):
    code: str
    updates: list[Update[State]]
    viewer: int | None = None  # the seat that the one who is looking had

    @property
    def frames(self) -> list[Update[State]]:
        """From the start of play: who arrived in which order makes dull viewing."""
        return [update for update in self.updates if update.state.phase != "waiting"]

    @property
    def title(self) -> str:
        state = self.updates[-1].state
        if isinstance(state, DuelState):
            return f"{seat_name(state, 0)} v {seat_name(state, 1)}"
        return f"Island with {', '.join(filter(None, state.members)) or 'nobody'}"
