"""What a duel's screen says above and below the board, and in its notice."""

from rich.text import Text

from fowlplay_client import DuelState
from fowlplay_client.games.duel.open_duel import awaits_rematch
from fowlplay_client.games.duel.panel import verdict
from fowlplay_client.games.duel.picture import side_of
from fowlplay_client.games.duel.text import quiet_warning
from fowlplay_client.screens.palette import MUTED, YOLK, chip
from fowlplay_protocol.narration import seat_name, sentence
from fowlplay_protocol.social import RecordPage
from fowlplay_protocol.text import printable

_ENDINGS_BY_A_TURN = ("knockout", "round_limit", "exhausted")


def heading_text(state: DuelState) -> str:
    kind = " ".join(["rated"] * state.rated + ["egg"] * (state.rules == "eggs") + ["duel"])
    against = f" against the computer ({printable(state.level)})" if state.level else ""
    turn = _turn_number(state)
    return f"{kind.capitalize()}{against}" + (f", turn {turn}" if turn else "")


def _turn_number(state: DuelState) -> int:
    """Returns the turn being played or the one in which the duel ended, and 0 before the start."""
    if state.phase == "waiting" or None in state.chickens:
        return 0
    ended_by_a_turn = state.result and state.result.reason in _ENDINGS_BY_A_TURN
    return state.ply if ended_by_a_turn else state.ply + 1


def status_text(state: DuelState, seat: int | None, latest: str) -> tuple[Text, str]:
    if awaits_rematch(state):
        return chip("WAITING", MUTED), "The rematch starts when both are here, with seats swapped."
    if state.phase == "waiting":
        return chip("WAITING", MUTED), "The duel starts when a second player joins."
    if state.phase == "over":
        return chip(verdict(state, seat), YOLK), sentence("result", state)
    colour, mover = side_of(state.turn, seat).colour, state.chickens[state.turn]
    if state.turn != seat:
        return chip(f"{printable(seat_name(state, state.turn))} to move", colour), latest
    if state.ply < len(state.chickens):
        latest = "Press the way you face to move, or another way to turn."
    elif mover and mover.idle_warning:
        latest = f"{sentence('warning.idle')} {latest}"
    return chip("YOUR TURN", colour), latest


def notice_text(state: DuelState, seat: int | None, rating: str, rematch: str) -> Text:
    lines = []
    if state.result:
        lines.append(Text(" ".join(verdict(state, seat)), f"bold {YOLK}"))
        lines += [Text(printable(line)) for line in (_score(state, seat), rating) if line]
    elif state.phase == "playing":
        lines += map(Text, _warnings(state, seat))
    if rematch:
        lines.append(Text(printable(rematch), "bold"))
    return Text("\n").join(lines)


def new_rating(record: RecordPage, code: str, rules: str) -> str:
    """Empty if the duel did not count."""
    change = next((game.rating_change for game in record.games if game.room == code), None)
    rating = next((rating for rating in record.ratings if rating.rules == rules), None)
    if change is None or rating is None:
        return ""
    return f"Rating {rating.rating} ({change:+})" + ", provisional" * rating.provisional


def _score(state: DuelState, seat: int | None) -> str:
    if state.score is None:
        return ""
    ahead, behind = sorted(state.score, reverse=True)
    leader = state.score.index(ahead)
    if ahead == behind:
        return f"Level at {ahead}-{behind}"
    if seat is None:
        return f"{seat_name(state, leader)} leads {ahead}-{behind}"
    return f"You lead {ahead}-{behind}" if leader == seat else f"You trail {behind}-{ahead}"


def _warnings(state: DuelState, seat: int | None) -> list[str]:
    notes = []
    if state.draw_offer is not None:
        who = printable(seat_name(state, state.draw_offer))
        notes.append("You offer a draw." if state.draw_offer == seat else f"{who} offers a draw.")
    if warning := quiet_warning(state):
        notes.append(warning)
    return notes
