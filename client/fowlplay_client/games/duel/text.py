"""A duel's state as lines of text."""

from collections.abc import Callable

from fowlplay_client import DuelState
from fowlplay_client.plain.tables import text_grid
from fowlplay_client.session.text import action_words, minutes, square
from fowlplay_protocol.coach import Advice
from fowlplay_protocol.duel import ChickenState
from fowlplay_protocol.narration import sentence

SEAT_LETTERS = "AB"
_BEAKS = {"up": "^", "right": ">", "down": "v", "left": "<"}
_WARN_AT_TURNS_LEFT = 20


def duel_board(state: DuelState, seat: int | None) -> str:
    """Returns the board in ASCII.

    `A>` is seat 0 facing right, `o` is an egg, and `*` is where the shot of `seat` would land.
    """
    marks = dict.fromkeys(state.eggs, "o")
    for letter, chicken in zip(SEAT_LETTERS, state.chickens, strict=True):
        if chicken:
            marks[chicken.row, chicken.col] = letter + _BEAKS[chicken.facing]
    if seat is not None and (mine := state.chickens[seat]):
        for at in mine.aim:
            marks[at] = marks.get(at, "") + "*"
    return text_grid(state.size, marks, ".")


def describe_duel(
    state: DuelState,
    viewer: int | None = None,
    clock_ms: Callable[[int], int | None] = lambda seat: None,
) -> str:
    """Returns the board, and then all that is on it in words, for screen readers."""
    lines = [duel_board(state, viewer)]
    for seat, chicken in enumerate(state.chickens):
        if chicken:
            you = ", you" if seat == viewer else ", a bot" if chicken.bot else ""
            facts = ", ".join(_facts(chicken, clock_ms(seat)))
            lines.append(f"{SEAT_LETTERS[seat]}: {chicken.name} ({chicken.breed}{you}): {facts}")
    if state.eggs:
        lines.append(f"Eggs (o): {' '.join(map(square, state.eggs))}")
    return "\n".join(lines)


def _facts(chicken: ChickenState, clock_ms: int | None) -> list[str]:
    facts = [
        f"{chicken.hp}/{chicken.max_hp} HP",
        f"at {square((chicken.row, chicken.col))} facing {chicken.facing}",
        f"aims at {' '.join(map(square, chicken.aim)) or 'nothing'}",
        *chicken.status,
    ]
    if chicken.idle_warning:
        facts.append("idle")
    if chicken.special:
        facts.append(f"{chicken.special} x{chicken.specials_left}")
    if clock_ms is not None:
        facts.append(minutes(clock_ms))
    return facts


def hint(advice: Advice) -> str:
    return sentence("hint", action=action_words(advice.action))


def quiet_warning(state: DuelState) -> str:
    """Returns a warning once the round limit is near, and nothing before."""
    is_near = state.quiet_turns_left is not None and state.quiet_turns_left <= _WARN_AT_TURNS_LEFT
    return sentence("warning.quiet", state) if is_near else ""
