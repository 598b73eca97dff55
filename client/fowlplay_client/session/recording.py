"""The updates of a finished game, and the replay file that stores them."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from fowlplay_client import DuelState, IslandState, Update
from fowlplay_client.session.files import create_file, exists, read_file, shown
from fowlplay_protocol import codec, replay_file
from fowlplay_protocol.common import Square
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Ended
from fowlplay_protocol.island_layout import on_board
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.replies import State
from fowlplay_protocol.text import harmless, printable

_MOST_BYTES = 64 * 1024 * 1024
_MOST_UPDATE_BYTES = 1024 * 1024
_MOST_VALUES = 6_000_000  # a few bytes of JSON can take a hundred in memory
# These two are wider than today's rules, because a file may come from a server with other rules.
_LARGEST_BOARD = 32
MOST_ITEMS = 1_000  # of hit points, animals, members, steps or events
_BAD_JSON = (msgspec.DecodeError, ValueError, RecursionError)


class _Heading(msgspec.Struct):
    format: str
    version: int


class _StoredUpdate(msgspec.Struct, gc=False):
    """An update that is not decoded yet, so that a bad one is found before memory is spent."""

    seq: int
    events: msgspec.Raw
    state: msgspec.Raw


class _ReplayFile(msgspec.Struct):
    room: Annotated[str, msgspec.Meta(max_length=64)]
    updates: list[_StoredUpdate]


class Recording(NamedTuple):
    code: str
    updates: list[Update[State]]
    viewer: int | None = None  # the seat that the one who is looking had
    server: str | None = None  # that has the game. None is this machine's own

    @property
    def frames(self) -> list[Update[State]]:
        """The updates from the start of play, without those in which players arrived."""
        return [update for update in self.updates if update.state.phase != "waiting"]

    @property
    def state(self) -> State:
        return self.updates[-1].state

    @property
    def title(self) -> str:
        return sentence("title", self.state)


def save(recording: Recording, path: Path) -> None:
    """Writes a replay file. Raises ValueError."""
    create_file(path, replay_file.encode(recording.code, recording.updates))


def load(path: Path, check_game: Callable[[Update[Any]], None]) -> Recording:
    """Reads a replay file, or raises ValueError. `check_game` raises it for a bad update."""
    if not exists(path):
        raise ValueError(f"{shown(path)} is neither a file nor an invite.")
    data = read_file(path, _MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise ValueError(
            f"{shown(path)} is larger than the {_MOST_BYTES >> 20} MiB that a replay can be."
        )
    try:
        return _parse(data, check_game)
    except ValueError as problem:
        raise ValueError(f"{shown(path)} {problem}.") from None


def _parse(data: bytes, check_game: Callable[[Update[Any]], None]) -> Recording:
    """Decodes a file. Raises ValueError with the rest of a sentence that starts with its name."""
    if sum(map(data.count, b",[{")) > _MOST_VALUES:
        raise ValueError(f"has more than the {_MOST_VALUES:,} values that a replay can have")
    try:
        data = data.decode(json.detect_encoding(data)).encode()  # an editor may have saved UTF-16
        heading = msgspec.json.decode(data, type=_Heading)
    except _BAD_JSON:
        heading = None
    if heading is None or heading.format != replay_file.FORMAT:
        raise ValueError("is not a Fowlplay replay, or has been cut short")
    if heading.version > replay_file.VERSION:
        raise ValueError("is from a newer Fowlplay: please upgrade")
    try:
        file = msgspec.json.decode(data, type=_ReplayFile)
    except _BAD_JSON as cause:
        raise ValueError(f"is damaged: {printable(str(cause))}") from None
    recording = Recording(printable(file.room), [])
    for stored in file.updates:
        try:
            update = _decode_update(recording.code, stored)
            _check_common(update)
            check_game(update)
            if recording.updates and type(update.state) is not type(recording.updates[0].state):
                raise ValueError("it is of another game than the first")
        except (*_BAD_JSON, Refusal) as cause:
            number = len(recording.updates) + 1
            raise ValueError(f"is damaged at update {number}: {str(cause).rstrip('.')}") from None
        recording.updates.append(update)
    if not recording.frames:
        raise ValueError("is damaged: it has no play in it")
    return recording


def _decode_update(code: str, stored: _StoredUpdate) -> Update[State]:
    if len(stored.events) + len(stored.state) > _MOST_UPDATE_BYTES:
        raise ValueError(f"it is larger than the {_MOST_UPDATE_BYTES >> 20} MiB that one can be")
    events, state = msgspec.json.decode(stored.events), msgspec.json.decode(stored.state)
    return codec.read_update(code, harmless({"seq": stored.seq, "events": events, "state": state}))


def _check_common(update: Update[State]) -> None:
    """Checks that an update makes sense, so that drawing it cannot fail or hang.

    Like each game's own check, it raises ValueError with a clause that says what is wrong.
    """
    check_range("the number of events", len(update.events), 0, MOST_ITEMS)
    if update.state.phase != "over" and any(isinstance(each, Ended) for each in update.events):
        raise ValueError("the game ends but is not over")


def check_squares(squares: Iterable[Square], state: DuelState | IslandState) -> None:
    if not all(on_board(square, state.size) for square in squares):
        raise ValueError("a square is off the board")


def check_size(state: DuelState | IslandState) -> None:
    check_range("size", state.size, 1, _LARGEST_BOARD)


def check_range(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        wanted = least if least == most else f"from {least} to {most:,}"
        raise ValueError(f"{what} must be {wanted}")
