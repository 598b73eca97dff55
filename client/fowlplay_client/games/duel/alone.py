"""The ladder and the puzzles, for both the screens and plain mode: the ways in, and the words."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import asdict

from fowlplay_client import Client, DuelState, Room
from fowlplay_client.games.duel.open_duel import OpenDuel
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.text import read_number
from fowlplay_protocol.narration import seat_name, sentence
from fowlplay_protocol.progress import Rung

HINT_WARNING = "A hint costs the star that a win would earn."
TODAYS = "Today's puzzle"


class Onward(NamedTuple):
    """Where a win leads."""

    name: str
    open: Callable[[], Awaitable[OpenRoom]]


async def play_rung(
    launcher: Launcher, breed: str | None = None, rung: int | None = None, **options: Any
) -> OpenRoom:
    """Opens a duel against that rival of the ladder, or else the player's next one."""

    async def create(client: Client) -> Room[DuelState]:
        number = rung or (await client.progress()).next_rung
        return await client.create_duel(await launcher.breed(client, breed), rung=number, **options)

    return await launcher.create(create)


def read_puzzle(text: str) -> int | None:
    """Reads a puzzle's number, or "today" as None. Raises ValueError."""
    if text.strip().lower() == "today":
        return None
    if (number := read_number(text)) < 1:
        raise ValueError("The puzzles are numbered from 1.")
    return number


async def open_puzzle(launcher: Launcher, number: int | None = None) -> OpenRoom:
    """Opens that puzzle, or else today's."""
    return await launcher.create(Client.create_duel, puzzle="today" if number is None else number)


async def fetch_progress(opened: OpenDuel) -> None:
    """Asks where the player stands, if this duel is a rung or a puzzle of theirs."""
    state = opened.room.state
    if opened.mine and (state.rung or state.puzzle):
        with suppress(*CLIENT_ERRORS):  # the duel can be played without it
            opened.progress = await opened.client.progress()


def rival_row(rival: Rung, star: str = "★") -> str:
    mark = star if rival.star else "beaten" if rival.beaten else ""
    return f"{rival.rung:>2}. {rival.name:<16}{rival.breed:<13}{mark:<7}"


def title(state: DuelState) -> str:
    """Returns what a rung or a puzzle is called, and nothing for any other duel."""
    if puzzle := state.puzzle:
        return f"{sentence('puzzle.name', **asdict(puzzle))}: win in {puzzle.turns}"
    return f"Rung {state.rung}: {seat_name(state, state.computer or 0)}" if state.rung else ""


def headline(state: DuelState, viewer: int | None) -> str:
    if state.puzzle:
        return sentence("puzzle.headline", state, viewer=0, **asdict(state.puzzle))
    return sentence("headline", state, viewer=viewer)


def opening_words(opened: OpenDuel) -> str:
    """Returns a puzzle's goal, or a rival's line of character."""
    state: DuelState = opened.room.state
    if state.puzzle:
        return sentence("puzzle.goal", **asdict(state.puzzle))
    if not (state.rung and opened.progress):
        return ""
    rival = opened.progress.rivals[state.rung - 1]
    return f"{rival.name}: {rival.line}" + " This duel does not count." * (not state.counts)


def has_breeds(state: DuelState) -> bool:
    """Returns whether a chicken is not plain. A rung or a puzzle may be the first sight of one."""
    return any(chicken and chicken.breed != "plain" for chicken in state.chickens)


def earnings(opened: OpenDuel) -> str:
    """Returns what a win has earned: a rung and its star, or a daily puzzle's line to share."""
    state, progress = opened.room.state, opened.progress
    if not (progress and _has_won(opened)):
        return ""
    if state.puzzle:
        solved = sentence("puzzle.count", **asdict(progress))
        return share_line(opened) or solved * bool(state.puzzle.number)
    if not (state.rung and state.counts):
        return ""
    stars = [rival.star for rival in progress.rivals]
    won = sentence("ladder.won", rung=state.rung, star=stars[state.rung - 1] or not state.hinted)
    top = sentence("ladder.top", rung=state.rung, stars=sum(stars))
    return f"{won} {top}" if state.rung == len(stars) else won


def share_line(opened: OpenDuel) -> str:
    puzzle = opened.room.state.puzzle
    is_due = puzzle and puzzle.today and _has_won(opened)
    return (opened.progress.daily.share or "") if is_due and opened.progress else ""


def onward(launcher: Launcher, opened: OpenDuel) -> Onward | None:
    """Returns the rival or the puzzle that comes after a win."""
    state, progress = opened.room.state, opened.progress
    if not (progress and opened.mine and _has_won(opened)):
        return None
    there = type(launcher)(opened.server, launcher.name, launcher.ca_file)
    if puzzle := state.puzzle:
        is_in_turn = puzzle.number and not puzzle.today
        number = puzzle.number % progress.puzzles + 1 if is_in_turn else progress.next_puzzle
        return Onward(f"puzzle {number}", partial(open_puzzle, there, number))
    if not state.counts or state.rung == len(progress.rivals):
        return None
    rival = progress.rivals[state.rung]
    return Onward(rival.name, partial(play_rung, there, opened.mine.breed, rival.rung))


def _has_won(opened: OpenDuel) -> bool:
    result = opened.room.state.result
    return bool(result and opened.mine and result.winner == opened.room.seat)
