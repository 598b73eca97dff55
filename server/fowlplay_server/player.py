"""A player, and how a game went for one. Rooms and storage both use these."""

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


class Outcome(NamedTuple):
    """How a finished game went for one player, for their record."""

    player: str
    verdict: Verdict
    about: str
    rated_under: str | None = None  # the rule set whose rating it changes
