"""A duel's state as lines of text."""

from collections.abc import Callable

from fowlplay_client import DuelState
from fowlplay_client.plain.boards import SEAT_LETTERS, duel_board
from fowlplay_client.session.text import minutes, square
from fowlplay_protocol.duel import ChickenState


def describe_duel(
    state: DuelState, viewer: int | None, clock_ms: Callable[[int], int | None] = lambda seat: None
) -> str:
    """The board, and all that is on it in words too, for those who listen to it."""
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
