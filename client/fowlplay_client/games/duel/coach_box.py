"""The coach's box beside a duel: a hint when asked, and the lessons of the guided duel."""

from collections.abc import Callable

from rich.text import Text

from fowlplay_client import DuelState, Fire, Room, Special, Turn, Update
from fowlplay_client.games.duel.lessons import STEPS, Lesson, Lessons, Signs
from fowlplay_client.games.duel.text import hint
from fowlplay_client.screens.palette import MUTED, YOLK, chip
from fowlplay_client.screens.widgets import TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_protocol.coach import Advice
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
        self._lessons = Lessons(room.state, room.seat or 0, SIGNS) if guided else None
        self._advice: Advice | None = None
        self._hint_wanted_at: int | None = None  # the ply

    @property
    def is_teaching(self) -> bool:
        lesson = self._lesson
        return lesson is not None and lesson.step != "done"

    def apply_update(self, update: Update[DuelState]) -> None:
        if self._lessons:
            self._lessons.apply_update(update.events, update.state)
            lesson = self._lesson
            if (
                lesson
                and self.is_teaching
                and not lesson.action
                and update.state.turn == self._room.seat
            ):
                self._ask()

    def give_hint(self) -> None:
        self._hint_wanted_at = self._room.state.ply
        if not self._advice_now:
            self._ask()
        self.draw()

    def skip_lessons(self) -> None:
        self._lessons = None
        self.draw()

    def draw(self) -> None:
        state, title, text = self._room.state, "Coach", Text()
        if state.phase == "playing" and self._hint_wanted_at == state.ply:
            text = self._hint_text()
        elif self._lessons and (lesson := self._lesson):
            text = self._lesson_text(lesson)
            if lesson.step != "done":
                number = min(self._lessons.progress + 1, len(STEPS))
                title = f"{number} of {len(STEPS)}: {lesson.step}"
        self.show(text)
        self.display = bool(text)
        if title != self.border_title:
            self.border_title = title

    def _hint_text(self) -> Text:
        advice, mine = self._advice_now, self._room.state.chickens[self._room.seat or 0]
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
            self._advice = await self._room.hint()
        except CLIENT_ERRORS as error:
            if self._hint_wanted_at == self._room.state.ply:  # a lesson does without
                self._hint_wanted_at = None
                self._say(error_text(error))
        self.draw()

    @property
    def _advice_now(self) -> Advice | None:
        return self._advice if self._advice and self._advice.ply == self._room.state.ply else None

    @property
    def _lesson(self) -> Lesson | None:
        advice = self._advice_now
        return self._lessons.now(advice.action if advice else None) if self._lessons else None
