"""A party that the player has open."""

from functools import partial
from typing import ClassVar

from fowlplay_client import Client
from fowlplay_client.session.hosted import OpenHosted
from fowlplay_client.session.launcher import Launcher


class OpenParty(OpenHosted):
    has_rounds: ClassVar[bool] = True

    def _computer_seats(self) -> set[int]:
        return {score.seat for score in self.room.state.scores if score.computer}


open_party = partial(Launcher.create, create=Client.create_party)
