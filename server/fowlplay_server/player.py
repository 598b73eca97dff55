"""A player, their wait for a game, and how it went. Rooms and storage both use these."""

from typing import NamedTuple

from msgspec import Struct

from fowlplay_protocol.social import Verdict


class Player(Struct, frozen=True, omit_defaults=True):
    """A person or a bot. Its fields are stored with every room."""

    id: str
    name: str
    bot: bool = False

    @property
    def is_computer(self) -> bool:
        """Whether the server plays for it. A tournament numbers its own, as in `computer#2`."""
        return self.id.partition("#")[0] == "computer"


COMPUTER = Player("computer", "Computer")

REMOVED = "(removed)"
"""What is shown for a player whom a host has removed, since their name may be the reason."""


def removed_name(number: int) -> str:
    """Returns the name of the nth removed player or animal, where names have to be distinct."""
    return REMOVED if number == 1 else f"{REMOVED} {number}"


class FormerName(Struct, frozen=True, array_like=True):
    """A name that a room's log has for a player, up to update `until`. It is a stored format."""

    name: str
    player: str
    until: int


class Outcome(NamedTuple):
    """How a finished game went for one player, for their record."""

    player: str
    verdict: Verdict
    about: str  # its line among their past games, or empty to leave it out
    rated_under: str | None = None  # the rule set whose rating it changes
    feats: tuple[
        str, ...
    ] = ()  # what it was an attempt at, such as "rung 3". Those names are stored


class Attempts(NamedTuple):
    """A player's attempts at one feat, which outlast the games themselves."""

    won: bool
    tries: int  # up to the first win


class Seeker(Struct, frozen=True):
    """A player who waits in the quick-match queue."""

    player: Player
    rules: str
    breed: str  # nobody sees it until the game has begun
    rating: int
    since: float
