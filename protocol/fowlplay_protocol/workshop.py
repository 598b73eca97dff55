"""The workshop's replies and limits. Its requests are in `requests.py`."""

from typing import Literal

from msgspec import Struct

from fowlplay_protocol.duel import BreedInfo
from fowlplay_protocol.programs import Fault, Output

Kind = Literal["bot", "breed"]
"""A player has one draft of each kind, which runs as the file `bot.py` or `breed.py`."""

MOST_DRAFT_BYTES = 32 * 1024
"""The size of one draft, in UTF-8."""

WORKSHOP = "workshop"
"""In place of a room's code, when a page makes its `key` for the workshop's requests."""


class Draft(Struct, frozen=True):
    text: str
    revision: int  # 0 for the starter, and one more with each save


class Workshop(Struct, frozen=True):
    bot: Draft
    breed: Draft
    ready: bool  # false while the sandbox is being built, which takes half a minute once
    starters: dict[Kind, str]
    most_bytes: int = MOST_DRAFT_BYTES


class SavedDraft(Struct, frozen=True):
    revision: int


class StoredProgram(Struct, frozen=True):
    version: str


class Checked(Struct, frozen=True):
    """What the server has found of somebody's code. With a `fault`, it was not entered."""

    fault: Fault | None = None
    breed: BreedInfo | None = None  # the numbers of a breed of their own, if it works
    trial: float | None = None  # the share of the trial that normal wins with it, from 0 to 1
    most_trial: float | None = None  # above which a tournament does not admit it, unless lifted


class Ran(Struct, frozen=True):
    """The duel that a `run` has opened, or else why the code cannot start one."""

    room: str | None = None
    fault: Fault | None = None


class OutputPage(Struct, frozen=True):
    outputs: list[Output]
    next: int | None
