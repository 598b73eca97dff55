"""A finished game, to go through again, and its file."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from fowlplay_client import DuelState, Update
from fowlplay_client.narration import seat_name
from fowlplay_protocol import codec
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.replies import State
from fowlplay_protocol.text import harmless, quoted

_FORMAT, _VERSION = "fowlplay-replay", 1
_MOST_BYTES = 64 * 1024 * 1024


class Recording(NamedTuple):
    code: str
    updates: list[Update[State]]
    viewer: int | None = None  # the seat that the one who is looking had

    @property
    def frames(self) -> list[Update[State]]:
        """From the start of play: who arrived in which order makes dull viewing."""
        return [update for update in self.updates if update.state.phase != "waiting"]

    @property
    def title(self) -> str:
        state = self.updates[-1].state
        if isinstance(state, DuelState):
            return f"{seat_name(state, 0)} v {seat_name(state, 1)}"
        return f"Island with {', '.join(filter(None, state.members)) or 'nobody'}"


def save(recording: Recording, path: Path) -> None:
    """One update a line, so that the file can be read and compared as text. Raises ValueError."""
    head = {"format": _FORMAT, "version": _VERSION, "room": recording.code}
    updates = ({"seq": u.seq, "events": u.events, "state": u.state} for u in recording.updates)
    lines = b",\n".join(map(msgspec.json.encode, updates))
    try:
        with path.expanduser().open("xb") as file:
            file.write(msgspec.json.encode(head)[:-1] + b',"updates":[\n' + lines + b"\n]}\n")
    except RuntimeError:  # a `~somebody` with no home
        raise ValueError(f"Cannot write {_shown(path)}: there is no such home folder.") from None
    except FileExistsError:
        raise ValueError(f"{_shown(path)} is already there: pick another name.") from None
    except OSError as error:
        raise ValueError(f"Cannot write {_shown(path)}: {error.strerror}.") from None


def load(path: Path) -> Recording:
    """Raises ValueError."""
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except (FileNotFoundError, RuntimeError):  # the second for a `~somebody` with no home
        raise ValueError(f"{_shown(path)} is neither a file nor an invite.") from None
    except OSError as error:
        raise ValueError(f"Cannot read {_shown(path)}: {error.strerror}.") from None
    if len(data) > _MOST_BYTES:
        raise ValueError(
            f"{_shown(path)} is larger than the {_MOST_BYTES >> 20} MiB that a replay can be."
        )
    try:
        content: Any = harmless(json.loads(data))  # which knows UTF-16 and byte-order marks
        is_ours = content["format"] == _FORMAT
    except (ValueError, TypeError, KeyError, RecursionError):
        is_ours = False
    if not is_ours:
        raise ValueError(f"{_shown(path)} is not a Fowlplay replay, or has been cut short.")
    try:
        if codec.read(content.get("version"), int) > _VERSION:
            raise ValueError(f"{_shown(path)} is from a newer Fowlplay: please upgrade.")
        code = codec.read(content.get("room"), str)
        updates = codec.read(content.get("updates"), list[dict[str, Any]])
        recording = Recording(code, [codec.read_update(code, update) for update in updates])
    except Refusal as cause:
        raise ValueError(f"{_shown(path)} is damaged. {cause}") from None
    if not recording.frames:
        raise ValueError(f"{_shown(path)} is damaged: it has no play in it.")
    return recording


def _shown(path: Path) -> str:
    return quoted(str(path), most=200)
