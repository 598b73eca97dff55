"""A party that the player has open."""

from typing import ClassVar

from fowlplay_client.session.hosted import OpenHosted


class OpenParty(OpenHosted):
    has_rounds: ClassVar[bool] = True

    def _computer_seats(self) -> set[int]:
        return {score.seat for score in self.room.state.scores if score.computer}
