"""The text around a party's board: the timer, what to do, and the scoreboard."""

import math
from collections.abc import Set

from rich.text import Text
from textual.containers import Vertical, VerticalScroll

from fowlplay_client import PartyState
from fowlplay_client.games.island.picture import FATE_MARKS, STEP_ARROWS, coat
from fowlplay_client.games.party.plan import CatsPlan, Plan, RoutePlan, next_keepers
from fowlplay_client.screens.palette import ALARM, BLUE, CHALK, MUTED, ORANGE, YOLK, chip
from fowlplay_client.screens.widgets import TextView, column
from fowlplay_client.session.text import square
from fowlplay_protocol.island import HOST_SEAT
from fowlplay_protocol.narration import counted, seat_name, sentence
from fowlplay_protocol.party import Score
from fowlplay_protocol.text import printable

_HURRY_SECONDS = 5
_BAR = 24
_MOST_NAMED = 3
_BESIDE_THE_NAME = 23  # columns of a scoreboard's line


def task(state: PartyState, plan: Plan, idle: bool) -> tuple[Text, str]:
    """Returns the status line of a player who has yet to choose."""
    if isinstance(plan, CatsPlan):
        label, words = chip("HIDE THE CATS", ORANGE), "Where will they run? Press space, or click."
    else:
        keeper = seat_name(state, state.keeper or 0)
        label, words = chip("RUN", YOLK), f"Draw a route to the bridge. {keeper} hides two cats."
    if idle:
        words = "Be quick: you missed a round, so the others wait less."
    return label, "Press enter to lock it in." if plan.choice else words


def progress(state: PartyState, viewer: int | None, latest: str) -> tuple[Text, str]:
    """Returns the status line of anybody who has nothing to choose. `latest` is the last event."""
    if state.phase == "waiting":
        start = "Press s to start" if viewer in (HOST_SEAT, state.host) else "The host starts"
        return chip("GATHERING", MUTED), f"{latest} {start}; the computer fills in.".lstrip()
    words = sentence("party.stage", state)
    if state.phase == "over":
        return chip("CALLED OFF" if state.called_off else "PARTY OVER", YOLK), words
    if state.paused:
        return chip("PAUSED", MUTED), words
    if state.stage == "scores":
        return chip("SCORES", YOLK), words
    if state.stage == "walking":
        return chip(f"STEP {state.step}" if state.step else "GO", BLUE), latest
    plays = any(score.seat == viewer for score in state.scores)
    return chip("READY" if plays else "PLANNING", MUTED), words


def timer(left: float, whole: float) -> Text:
    full = math.ceil(_BAR * left / max(whole, left, 1))
    colour = ALARM if left <= _HURRY_SECONDS else BLUE
    seconds = (f"{math.ceil(left):>3} s ", f"bold {colour}")
    return Text.assemble(seconds, ("━" * full, colour), ("╌" * (_BAR - full), MUTED))


def standing(state: PartyState, viewer: int | None) -> Text:
    """Returns the line that replaces the timer while it is not running."""
    if state.round is None:
        return Text(f"{len(state.scores)} here, for {counted(state.rounds or 0, 'round')}", "bold")
    leaders = [score.seat for score in state.scores if score.place == 1]
    if state.phase == "over" and not state.called_off:
        name = "YOU WIN" if viewer in leaders else f"{seat_name(state, leaders[0])} wins"
        return chip(f"★ {printable(name) if len(leaders) == 1 else 'A shared win'} ★", YOLK)
    for score in state.scores:
        if score.seat == viewer:
            points = counted(score.points, "point")
            return Text(f"Place {score.place} of {len(state.scores)}, {points}", "bold")
    return Text(f"Round {state.round} of {state.rounds}", "bold")


def briefing(state: PartyState, plan: Plan | None) -> Text:
    """Returns two lines: the player's role and what it pays, and their choice so far."""
    escape, meal = f"an escape pays {state.escape_points}", f"a meal pays {state.meal_points}"
    if isinstance(plan, RoutePlan):
        route = " ".join(plan.moves.translate(STEP_ARROWS).ljust(state.steps, "·"))
        return Text.assemble(chip("ANIMAL", BLUE), f" {escape}\nRoute ", (route, f"bold {YOLK}"))
    if isinstance(plan, CatsPlan):
        cats = " and ".join([*map(square, plan.cats), "?", "?"][:2])
        return Text.assemble(chip("KEEPER", ORANGE), f" {meal}\nCats ", (cats, f"bold {YOLK}"))
    if state.round is None:
        return Text("One player hides two cats. The\nothers run for the bridge.", MUTED)
    return Text(f"{escape.capitalize()},\nand {meal}.", MUTED)


def keepers(state: PartyState, viewer: int | None) -> str:
    """Returns who hides the cats in the next few rounds, and when the viewer does."""
    if state.round and viewer in state.keepers[1:] and viewer != state.keepers[0]:
        round = state.round + 1 + state.keepers.index(viewer)
        return printable(f"You hide in round {round}. {next_keepers(state, 1)}")
    return printable(next_keepers(state, _MOST_NAMED))


class Scoreboard(Vertical):
    """Everybody's place and points. The viewer's row stays in sight, however far down it is."""

    DEFAULT_CSS = """
    Scoreboard { height: 1fr; }
    Scoreboard TextView { text-wrap: nowrap; text-overflow: clip; }
    """

    def __init__(self) -> None:
        self._headings, self._rows, self._own_row = TextView(), TextView(), TextView()
        self.scroller = VerticalScroll(self._rows, can_focus=False)
        super().__init__(self._headings, self.scroller, self._own_row)
        self._shown: tuple[PartyState, int | None, Set[int]] | None = None

    def on_mount(self) -> None:
        self.watch(self.scroller, "scroll_y", self._draw)

    def on_resize(self) -> None:
        self._draw()

    def show(self, state: PartyState, viewer: int | None, away: Set[int] = frozenset()) -> None:
        self._shown = state, viewer, away
        self._draw()

    def _draw(self) -> None:
        if self._shown is None:
            return
        state, viewer, away = self._shown
        width = max(8, min(24, self.size.width - (_BESIDE_THE_NAME if state.round else 7)))
        rows = [_row(score, state, viewer, score.seat in away, width) for score in state.scores]
        headings = Text(f"{'Place':<{width + 2}}Animal Points", MUTED)
        self._headings.show_or_hide(headings if state.round else "")
        self._rows.show(Text("\n").join(rows))
        top, height = round(self.scroller.scroll_y), self.size.height - bool(state.round)
        hidden = [
            row
            for at, (row, score) in enumerate(zip(rows, state.scores, strict=True))
            if score.seat == viewer and not top <= at < top + height
        ]
        self._own_row.show_or_hide(Text().join(hidden))


def _row(score: Score, state: PartyState, viewer: int | None, away: bool, width: int) -> Text:
    """Returns a scoreboard row. The animal's number follows the name, so as not to look a rank."""
    mine = score.seat == viewer
    style = f"bold {YOLK}" if mine else CHALK
    name = ("▸" if mine else " ") + column(seat_name(state, score.seat), width)
    note = _note(score, state, away)
    if not state.round:
        return Text.assemble((name, style), " ", note)
    token = Text("CATS", f"bold reverse {ORANGE}") if score.seat == state.keeper else Text("    ")
    for number, animal in enumerate(state.animals, 1):
        if animal.seat == score.seat:
            token = chip(f"{number:>2}", coat(number))
    place, points = f"{score.place:>2}.", f"{score.points:>5} "
    return Text.assemble((place + name, style), token, (points, style), note)


def _note(score: Score, state: PartyState, away: bool) -> Text:
    if state.phase == "over" and not state.called_off:
        return Text("★ winner" if score.place == 1 else "", f"bold {YOLK}")
    fate = next((animal.fate for animal in state.animals if animal.seat == score.seat), None)
    if score.gained:
        return Text(f"+{score.gained}", f"bold {YOLK}")
    if fate:
        return Text(f"{FATE_MARKS[fate]} {fate}")
    if state.stage == "planning" and score.ready:
        return Text("● ready", BLUE)
    if away or score.idle:
        return Text("away" if away else "idle", MUTED)
    if state.stage == "planning":
        return Text("choosing", MUTED)
    return Text("host" if state.round is None and score.seat == state.host else "", MUTED)
