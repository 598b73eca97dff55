"""The guided duel's lessons, chosen by what the player did, and the coach's advice."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from fowlplay_client import DuelState, Fire, Move, Room, Turn, Update
from fowlplay_protocol.coach import Advice
from fowlplay_protocol.duel import ChickenState, Facing, TurnAction
from fowlplay_protocol.events import Event, Fired, Moved, Turned
from fowlplay_protocol.narration import sentence

Step = Literal["move", "turn", "edge", "line up", "fire", "dodge", "done"]

STEPS: tuple[Step, ...] = ("move", "turn", "edge", "line up", "fire", "dodge")
_TURNS_FOR_THE_EDGE = 7
_TURNS_FOR_A_DODGE = 4  # the computer may never oblige
_TURNS_FOR_GOODBYE = 2


class Lesson(NamedTuple):
    step: Step
    words: str
    action: TurnAction | None = None  # to take now


class Signs(NamedTuple):
    """What the lessons call things, which depends on how the board is drawn."""

    you: str
    your_aim: str
    its_aim: str


class Lessons:
    def __init__(self, state: DuelState, seat: int, signs: Signs) -> None:
        self._state, self._seat, self._signs = state, seat, signs
        self._learnt: dict[Step, int] = {}  # and in which of the player's turns

    @property
    def progress(self) -> int:
        return len(self._learnt.keys() & STEPS)

    def apply_update(self, events: Iterable[Event], state: DuelState) -> None:
        was_aimed_at, self._state = self._is_aimed_at, state
        for event in events:
            match event:
                case Moved(self._seat, start, end) if start != end:
                    self._learn("move")
                    if math.dist(start, end) == 1 and self._faces_the_edge:
                        self._learn("edge")
                    if was_aimed_at and not self._is_aimed_at:
                        self._learn("dodge")
                case Turned(self._seat):
                    self._learn("turn")
                case Fired(self._seat, hit=True):
                    self._learn("move", "turn", "edge", "line up", "fire")
        if self._since("turn") >= _TURNS_FOR_THE_EDGE:
            self._learn("edge")
        if self._since("fire") >= (0 if "dodge" in self._learnt else _TURNS_FOR_A_DODGE):
            self._learn("done")

    def now(self, advised: TurnAction | None = None) -> Lesson | None:
        """Returns the current lesson, if any. `advised` is the coach's choice for this turn."""
        mine, rival, learnt = self._mine, self._rival, self._learnt

        def lesson(step: Step, key: str, action: TurnAction | None) -> Lesson:
            return Lesson(step, sentence(f"lesson.{key}", **self._signs._asdict()), action)

        if self._state.phase == "over" or self._since("done") >= _TURNS_FOR_GOODBYE:
            return None
        if "done" in learnt:
            return lesson("done", "done", None)
        in_my_sights = (rival.row, rival.col) in mine.aim
        if in_my_sights and "fire" not in learnt:
            return lesson("fire", "fire", Fire())
        if self._is_aimed_at and not (in_my_sights or self._faces_the_edge):
            return lesson("dodge", "flee", Move())
        if self._is_aimed_at and "fire" in learnt:
            return lesson("dodge", "turn_aside", Turn(self._way_aside))
        if "fire" in learnt:
            return lesson("dodge", "watch", advised)
        if "move" not in learnt and not self._faces_the_edge:
            return lesson("move", "move", Move())
        if "turn" not in learnt or (self._faces_the_edge and "edge" not in learnt):
            return lesson("turn", "turn", Turn(self._way_to_rival))
        if "edge" not in learnt:
            return lesson("edge", "edge", Move())
        return lesson("line up", "wait" if isinstance(advised, Fire) else "line_up", advised)

    def _learn(self, *steps: Step) -> None:
        for step in steps:
            self._learnt.setdefault(step, self._turns)

    def _since(self, step: Step) -> int:
        return self._turns - self._learnt[step] if step in self._learnt else -1

    @property
    def _turns(self) -> int:
        return (self._state.ply + 1 - self._seat) // 2

    @property
    def _mine(self) -> ChickenState:
        return self._chicken(self._seat)

    @property
    def _rival(self) -> ChickenState:
        return self._chicken(1 - self._seat)

    @property
    def _is_aimed_at(self) -> bool:
        return (self._mine.row, self._mine.col) in self._rival.aim

    @property
    def _faces_the_edge(self) -> bool:
        return not self._room_to_go()[self._mine.facing]

    @property
    def _way_to_rival(self) -> Facing:
        """The new direction that gains most on the rival and is not blocked by the edge."""
        down, across = self._rival.row - self._mine.row, self._rival.col - self._mine.col
        gains: dict[Facing, int] = {"down": down, "up": -down, "right": across, "left": -across}
        ways = [way for way, room in self._room_to_go().items() if room]
        return max((way for way in ways if way != self._mine.facing), key=gains.__getitem__)

    @property
    def _way_aside(self) -> Facing:
        """The direction across the rival's line of fire that has the most room."""
        level = self._mine.row == self._rival.row
        ways: tuple[Facing, ...] = ("up", "down") if level else ("left", "right")
        return max(ways, key=self._room_to_go().__getitem__)

    def _room_to_go(self) -> dict[Facing, int]:
        row, col, last = self._mine.row, self._mine.col, self._state.size - 1
        return {"down": last - row, "up": row, "right": last - col, "left": col}

    def _chicken(self, seat: int) -> ChickenState:
        chicken = self._state.chickens[seat]
        assert chicken
        return chicken


class Coach:
    """The server's advice for this turn and, given `signs`, the lesson that goes with it."""

    def __init__(self, room: Room[DuelState], signs: Signs | None) -> None:
        self.lessons = Lessons(room.state, room.seat or 0, signs) if signs else None
        self._room = room
        self._advice: Advice | None = None

    @property
    def advice(self) -> Advice | None:
        return self._advice if self._advice and self._advice.ply == self._room.state.ply else None

    @property
    def lesson(self) -> Lesson | None:
        advised = self.advice.action if self.advice else None
        return self.lessons.now(advised) if self.lessons else None

    @property
    def lesson_needs_advice(self) -> bool:
        lesson = self.lesson
        return lesson is not None and lesson.step != "done" and not lesson.action

    def apply_update(self, update: Update[DuelState]) -> None:
        if self.lessons:
            self.lessons.apply_update(update.events, update.state)

    async def fetch_advice(self) -> None:
        self._advice = await self._room.hint()
