"""Formats and reads small values that both the screens and plain mode use."""

import re

from msgspec.structs import asdict

from fowlplay_client import Turn
from fowlplay_protocol.coach import Mark, MissedWin
from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.narration import counted, sentence
from fowlplay_protocol.progress import Progress
from fowlplay_protocol.replies import RoomSummary, State
from fowlplay_protocol.text import quoted

SQUARE = r"[(\[]?\s*(-?\d{1,6})\s*[,;\s]\s*(-?\d{1,6})\s*[)\]]?"


def room_players(room: RoomSummary, between: str = ", ") -> str:
    """Returns who is in a listed room. The server names only the first few of a crowd."""
    count, names = room.seated, between.join(room.players)
    if count > len(room.players) > 0:
        names += f" and {count - len(room.players)} more"
    return f"{count}: {names}" if count > 2 and names else names


def room_line(room: RoomSummary, between: str = ", ") -> str:
    """Returns who is in a listed room, and on what terms they play."""
    about = ", ".join(filter(None, [room.about, "no free seat" * room.shut]))
    return room_players(room, between) + (about and f" ({about})")


def square(at: Square) -> str:
    return f"{at[0]},{at[1]}"


def minutes(ms: int) -> str:
    """Formats a clock as M:SS. It rounds up, so 0:00 means that the time really has run out."""
    whole, seconds = divmod(-(-ms // 1000), 60)
    return f"{whole}:{seconds:02}"


def span(ms: float) -> str:
    """Formats the time left to a deadline. From an hour up it rounds down, to promise no more."""
    hours, mins = divmod(int(max(0, ms)) // 60_000, 60)
    if hours >= 24:
        return f"{hours // 24}d {hours % 24}h"
    return f"{hours}h {mins}m" if hours else minutes(int(max(0, ms)))


def read_number(text: str) -> int:
    if re.fullmatch(r"[-+]?\d{1,9}", text.strip()):
        return int(text)
    raise ValueError(f"{quoted(text)} is not a whole number.")


def read_square(text: str) -> Square:
    """Reads `3,5`, `3 5` or `(3, 5)`. Raises ValueError."""
    if found := re.fullmatch(SQUARE, text.strip()):
        return int(found[1]), int(found[2])
    raise ValueError(f"{quoted(text)} is not a square: give its row and column, such as 3,5.")


def action_words(action: TurnAction) -> str:
    """Returns an action as it is typed in plain mode, such as `turn up`."""
    return f"turn {action.direction}" if isinstance(action, Turn) else type(action).__name__.lower()


def ladder_standing(progress: Progress | None) -> str:
    if progress is None:
        return "a ladder of ten rivals"
    rival, stars = progress.rivals[progress.next_rung - 1], sum(r.star for r in progress.rivals)
    place = "all beaten" if rival.beaten else f"rung {rival.rung}: {rival.name}"
    return place + f", {counted(stars, 'star')}" * bool(stars)


def daily_standing(progress: Progress | None) -> str:
    if progress is None:
        return "the same for everybody"
    daily = progress.daily
    task = "solved" if daily.solved else f"win in {daily.turns}"
    return task + f", streak {daily.streak}" * bool(daily.streak)


def describe_missed_win(missed: MissedWin) -> str:
    return sentence("review.missed_win", number=missed.ply + 1, turns=missed.turns)


def describe_mark(mark: Mark, state: State) -> tuple[str, str]:
    """Returns what a marked turn cost, and what would have been better."""
    actions = {"played": action_words(mark.played), "better": action_words(mark.better)}
    fields = asdict(mark) | actions | {"number": mark.ply + 1}
    return sentence("review.mark", state, **fields), sentence("review.better", **fields)
