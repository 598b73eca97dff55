"""A duel's state as lines of text."""

from collections.abc import Callable

from msgspec.structs import asdict

from fowlplay_client import DuelState, Turn
from fowlplay_client.plain.boards import SEAT_LETTERS, duel_board
from fowlplay_client.session.text import minutes, square
from fowlplay_protocol.coach import Advice, Mark
from fowlplay_protocol.duel import ChickenState, TurnAction
from fowlplay_protocol.narration import sentence

_WARN_AT_TURNS_LEFT = 20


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


def action_words(action: TurnAction) -> str:
    """As plain mode takes it: `turn up`."""
    return f"turn {action.direction}" if isinstance(action, Turn) else type(action).__name__.lower()


def hint(advice: Advice) -> str:
    return sentence("hint", action=action_words(advice.action))


def describe_mark(mark: Mark, state: DuelState) -> tuple[str, str]:
    """Returns what a marked turn cost, and what would have been better."""
    actions = {"played": action_words(mark.played), "better": action_words(mark.better)}
    fields = asdict(mark) | actions | {"number": mark.ply + 1}
    return sentence("review.mark", state, **fields), sentence("review.better", **fields)


def quiet_warning(state: DuelState) -> str:
    """Returns a warning once the round limit is near, and nothing before."""
    is_near = state.quiet_turns_left is not None and state.quiet_turns_left <= _WARN_AT_TURNS_LEFT
    return sentence("warning.quiet", state) if is_near else ""
