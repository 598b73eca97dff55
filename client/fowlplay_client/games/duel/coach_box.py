"""The coach's box beside a duel: a hint when asked, and the lessons of the guided duel."""

from collections.abc import Callable

from rich.text import Text

from fowlplay_client import DuelState, Fire, Room, Special, Turn, Update
from fowlplay_client.games.duel.lessons import STEPS, Coach, Lesson, Signs
from fowlplay_client.games.duel.text import hint
from fowlplay_client.screens.palette import MUTED, YOLK, chip
from fowlplay_client.screens.widgets import TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_protocol.duel import ChickenState, Facing, TurnAction
from fowlplay_protocol.text import printable

SIGNS = Signs(you="1", your_aim="+", its_aim="!")
_ARROW_KEYS: dict[Facing, str] = {"left": "←", "up": "↑", "down": "↓", "right": "→"}


def key_for(action: TurnAction, chicken: ChickenState) -> str:
    if isinstance(action, Fire | Special):
        return "space" if isinstance(action, Fire) else "e"
    return _ARROW_KEYS[action.direction if isinstance(action, Turn) else chicken.facing]


class CoachBox(TextView):
    DEFAULT_CSS = """
    CoachBox { padding: 0 1; border: round $primary; border-title-style: bold; }
    """

    def __init__(self, room: Room[DuelState], guided: bool, say: Callable[[Text], None]) -> None:
        super().__init__()
        self.display = False
        self._room, self._say = room, say
        self._coach = Coach(room, SIGNS if guided else None)
        self._hint_wanted_at: int | None = None  # the ply

    @property
    def is_teaching(self) -> bool:
        lesson = self._coach.lesson
        return lesson is not None and lesson.step != "done"

    def apply_update(self, update: Update[DuelState]) -> None:
        self._coach.apply_update(update)
        if update.state.turn == self._room.seat and self._coach.lesson_needs_advice:
            self._ask()

    def give_hint(self) -> None:
        self._hint_wanted_at = self._room.state.ply
        if not self._coach.advice:
            self._ask()
        self.draw()

    def skip_lessons(self) -> None:
        self._coach.lessons = None
        self.draw()

    def draw(self) -> None:
        state, title, text = self._room.state, "Coach", Text()
        if state.phase == "playing" and self._hint_wanted_at == state.ply:
            text = self._hint_text()
        elif self._coach.lessons and (lesson := self._coach.lesson):
            text = self._lesson_text(lesson)
            if lesson.step != "done":
                number = min(self._coach.lessons.progress + 1, len(STEPS))
                title = f"{number} of {len(STEPS)}: {lesson.step}"
        self.show(text)
        self.display = bool(text)
        if title != self.border_title:
            self.border_title = title

    def _hint_text(self) -> Text:
        advice, mine = self._coach.advice, self._room.state.chickens[self._room.seat or 0]
        if not (advice and mine):
            return Text("The coach is thinking…", MUTED)
        key = chip(key_for(advice.action, mine), YOLK)
        return Text.assemble((hint(advice), f"bold {YOLK}"), " ", key, "\n", printable(advice.why))

    def _lesson_text(self, lesson: Lesson) -> Text:
        mine = self._room.state.chickens[self._room.seat or 0]
        if lesson.action and mine and self._room.my_turn:
            key = chip(key_for(lesson.action, mine), YOLK)
            return Text.assemble(lesson.words, ("\nPress ", f"bold {YOLK}"), key)
        return Text(lesson.words + "\n" * (lesson.step != "done"))  # the box keeps its height

    def _ask(self) -> None:
        self.run_worker(self._fetch_advice(), exclusive=True)

    async def _fetch_advice(self) -> None:
        try:
            await self._coach.fetch_advice()
        except CLIENT_ERRORS as error:
            if self._hint_wanted_at == self._room.state.ply:  # a lesson can do without advice
                self._hint_wanted_at = None
                self._say(error_text(error))
        self.draw()
