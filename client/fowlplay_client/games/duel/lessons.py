"""The coach's advice, and the lesson of the guided duel that goes with it."""

from typing import NamedTuple

from fowlplay_client import DuelState, Room
from fowlplay_protocol.coach import Advice
from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.narration import sentence

HITS_TO_LAND = 3
"""The guide advises every turn until the player has landed this many hits."""


class Signs(NamedTuple):
    """What the lessons call things, which depends on how the board is drawn."""

    you: str
    your_aim: str
    its_fuse: str


def lesson(
    state: DuelState, seat: int, advised: TurnAction | None, signs: Signs, was_hit: bool = False
) -> str:
    """Returns the lesson for this turn. The catalogue's entry chooses it from these fields."""
    mine, rival = state.chickens[seat], state.chickens[1 - seat]
    assert mine and rival
    return sentence(
        "lesson",
        state,
        viewer=seat,
        was_hit=was_hit,
        advised=advised and advised.__struct_config__.tag,
        shared_fuse=not set(mine.fuse).isdisjoint(rival.fuse),
        hits=rival.hits_taken,
        done=rival.hits_taken >= HITS_TO_LAND,
        **signs._asdict(),
    )


class Coach:
    """The server's advice for this turn and, given `signs`, the lesson that goes with it."""

    def __init__(self, room: Room[DuelState], signs: Signs | None) -> None:
        self.signs = signs
        self._room = room
        self._advice: Advice | None = None
        self._hits_taken: int | None = None  # as of the last lesson

    @property
    def advice(self) -> Advice | None:
        return self._advice if self._advice and self._advice.ply == self._room.state.ply else None

    @property
    def hits(self) -> int:
        rival = self._room.state.chickens[1 - (self._room.seat or 0)]
        return rival.hits_taken if rival else 0

    @property
    def is_teaching(self) -> bool:
        return bool(self.signs) and self._room.state.phase == "playing" and self.hits < HITS_TO_LAND

    def next_lesson(self) -> str:
        """Returns the lesson for this turn, and nothing once the last one has been returned."""
        if not (signs := self.signs):
            return ""
        if not self.is_teaching:
            self.signs = None
        advised = self.advice.action if self.advice else None
        state, seat = self._room.state, self._room.seat or 0
        mine, before = state.chickens[seat], self._hits_taken
        self._hits_taken = mine.hits_taken if mine else 0
        return lesson(state, seat, advised, signs, before not in (None, self._hits_taken))

    async def fetch_advice(self) -> None:
        self._advice = await self._room.hint()
