"""Reads squares and animals as people type them, and adds animals to an island."""

import asyncio
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from fowlplay_client import AddAnimal, IslandState, Refusal, Room
from fowlplay_client.moves_file import MAX_BYTES, parse_moves, read_moves
from fowlplay_client.session.files import exists
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.tasks import in_background
from fowlplay_client.session.text import SQUARE, read_number
from fowlplay_protocol.island import MOVE_LETTERS
from fowlplay_protocol.text import name_key, quoted

OFFSETS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
# Capital move letters, or a list with commas that has nothing of a path about it.
_TYPED_MOVES = r"[UDLR][UDLR\s]*|[^,./\\]+,[^./\\]*"


class Starter(NamedTuple):
    """An animal that has no moves yet."""

    name: str
    row: int = 0
    col: int = 0

    def with_moves(self, moves: str) -> AddAnimal:
        return AddAnimal(self.name, self.row, self.col, moves)


def read_starter(text: str) -> Starter:
    """Reads `Duck:1,1`, `Duck 1,1`, or `Duck` alone for 0,0. Raises ValueError."""
    text = text.strip()
    if found := re.fullmatch(rf"(.+?)\s*[:\s]\s*{SQUARE}", text):
        return Starter(found[1], int(found[2]), int(found[3]))
    if not text or ":" in text or re.search(r"\d\s*,|,\s*\d", text):
        raise ValueError(f"{quoted(text)} is not an animal: write it like Duck:1,1.")
    return Starter(text)


def split_moves(text: str) -> tuple[Starter, str]:
    """Splits `Duck 1,1 DDDD` into the animal and the text after it. Raises ValueError."""
    if found := re.fullmatch(rf"(.+?[:\s]\s*{SQUARE})[\s,:;]*(\D*)", text.strip()):
        return read_starter(found[1]), found[4]
    raise ValueError("Give a name, a start and the moves, such as: Duck 1,1 DDDD")


async def check_starter(
    island: Room[IslandState], starter: Starter, others: Sequence[Starter] = ()
) -> None:
    """Asks the server about a name and a start before the moves are known.

    Raises `Refusal`, or ValueError for the name of one of `others`, who are not there yet.
    """
    if name_key(starter.name) in {name_key(other.name) for other in others}:
        raise ValueError(f"There is already an animal called {quoted(starter.name)}.")
    await island.check(starter.with_moves(MOVE_LETTERS[0] * island.state.steps))


async def check_starters(island: Room[IslandState], starters: Sequence[Starter]) -> None:
    for index, starter in enumerate(starters):
        try:
            await check_starter(island, starter, starters[:index])
        except Refusal as refusal:
            raise Refusal(refusal.code, f"Animal {index + 1}: {refusal}", refusal.limit) from None


async def add_from_file(opened: OpenRoom, starters: Sequence[Starter], path: str) -> None:
    """Adds the animals with their moves from a file, once all of them have checked out."""
    island: Room[IslandState] = opened.room
    room_for = (await opened.client.info()).limits["animals_per_island"]
    if len(island.state.animals) + len(starters) > room_for:
        raise ValueError(f"An island holds at most {room_for} animals.")
    await check_starters(island, starters)
    names, steps = [starter.name for starter in starters], island.state.steps
    most = read_number(os.environ.get("FOWLPLAY_MOVES_BYTES") or str(MAX_BYTES))
    path = path.strip("\"'")  # as a file that is dragged onto a terminal is quoted
    strings = await in_background(lambda: _load_moves(path, names, steps, most))

    async def add_all() -> None:
        for starter, moves in zip(starters, strings, strict=True):
            await island.act(starter.with_moves(moves))

    await asyncio.shield(add_all())  # closing a form must not leave only some of them added


def _load_moves(text: str, names: Sequence[str], steps: int, max_bytes: int) -> list[str]:
    """Reads the file named `text` or, if there is none and it looks like moves, `text` itself."""
    if re.fullmatch(_TYPED_MOVES, text) and not exists(text):
        return parse_moves(text.encode(errors="replace"), names, steps)
    return read_moves(text, names, steps, max_bytes=max_bytes)
