"""The coach's box beside a duel: hints, the rules in a first duel, and the guide's lessons."""

from collections.abc import Callable

from rich.text import Text

from fowlplay_client import DuelState, Fire, Room, Special, Turn
from fowlplay_client.games.duel.alone import has_breeds, opening_words
from fowlplay_client.games.duel.lessons import HITS_TO_LAND, Coach, Signs
from fowlplay_client.games.duel.open_duel import OpenDuel
from fowlplay_client.games.duel.picture import THIN_ARROWS
from fowlplay_client.games.duel.text import hint
from fowlplay_client.screens.palette import MUTED, YOLK, chip
from fowlplay_client.screens.widgets import TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.profile import edit_profile
from fowlplay_protocol.duel import ChickenState, TurnAction
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import printable

SIGNS = Signs(you="1", your_aim="+", its_fuse="2")
_TURNS_FOR_THE_INTRO = 6


def key_for(action: TurnAction, chicken: ChickenState) -> str:
    if isinstance(action, Fire | Special):
        return "space" if isinstance(action, Fire) else "e"
    return THIN_ARROWS[action.direction if isinstance(action, Turn) else chicken.facing]


class CoachBox(TextView):
    DEFAULT_CSS = """
    CoachBox { padding: 0 1; border: round $primary; border-title-style: bold; }
    """

    def __init__(self, opened: OpenDuel, say: Callable[[Text], None]) -> None:
        super().__init__()
        self.display = False
        self._room: Room[DuelState] = opened.room
        self._opened, self._say = opened, say
        self._coach = Coach(self._room, SIGNS if opened.guided else None)
        self._intro = opened.intro
        self._lesson = ""  # it stays until the advice for the next turn has come
        self._hint_wanted_at: int | None = None  # the ply

    @property
    def is_teaching(self) -> bool:
        return self._coach.is_teaching

    def start_turn(self) -> None:
        if self.is_teaching:
            self._ask()
        else:
            self._lesson = self._coach.next_lesson()

    def give_hint(self) -> None:
        self._hint_wanted_at = self._room.state.ply
        if not self._coach.advice:
            self._ask()
        self.draw()

    def skip_lessons(self) -> None:
        self._coach.signs, self._lesson = None, ""
        with edit_profile() as profile:
            profile.guided_room = None
        self.draw()

    def draw(self) -> None:
        state, title, text = self._room.state, "Coach", Text()
        more = None
        if self._room.chat:  # it needs the same space, and goes first
            self._intro = ""
        if state.phase == "playing" and self._hint_wanted_at == state.ply:
            text = self._hint_text()
        elif self.is_teaching:
            title, text = f"Hits: {self._coach.hits} of {HITS_TO_LAND}", self._lesson_text()
        elif self._intro and self._is_early:
            title, text = sentence("rules_name", state).capitalize(), Text(self._intro)
            more = "? explains more"
        elif state.phase == "playing" and state.ply < 2 and (words := opening_words(self._opened)):
            title, text = "Your goal" if state.puzzle else "Your rival", Text(printable(words))
            more = "? explains breeds" if has_breeds(state) else None
        elif state.phase != "over":
            text = Text(self._lesson)
        self.show_or_hide(text)
        if title != self.border_title:
            self.border_title, self.border_subtitle = title, more

    def _hint_text(self) -> Text:
        advice, mine = self._coach.advice, self._room.state.chickens[self._room.seat or 0]
        if not (advice and mine):
            return Text(sentence("hint.thinking"), MUTED)
        key = chip(key_for(advice.action, mine), YOLK)
        return Text.assemble((hint(advice), f"bold {YOLK}"), " ", key, "\n", printable(advice.why))

    def _lesson_text(self) -> Text:
        advice, mine = self._coach.advice, self._room.state.chickens[self._room.seat or 0]
        if advice and mine:
            key = chip(key_for(advice.action, mine), YOLK)
            return Text.assemble(self._lesson, ("\nPress ", f"bold {YOLK}"), key)
        return Text(self._lesson + "\n")  # the box keeps its height

    def _ask(self) -> None:
        self.run_worker(self._fetch_advice(), exclusive=True)

    async def _fetch_advice(self) -> None:
        try:
            await self._coach.fetch_advice()
        except CLIENT_ERRORS as error:
            if self._hint_wanted_at == self._room.state.ply:  # a lesson can do without advice
                self._hint_wanted_at = None
                self._say(error_text(error))
        if self.is_teaching:
            self._lesson = self._coach.next_lesson()
        self.draw()

    @property
    def _is_early(self) -> bool:
        state = self._room.state
        return state.phase != "over" and state.ply < _TURNS_FOR_THE_INTRO
