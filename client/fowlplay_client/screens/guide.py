"""Starts the guided first duel, which is a real one against the easy computer."""

from typing import TYPE_CHECKING

from fowlplay_client.profile import edit_profile
from fowlplay_client.usher import TROUBLE
from fowlplay_client.visit import Visit
from fowlplay_protocol.text import printable

if TYPE_CHECKING:
    from fowlplay_client.screens.app import FowlplayApp


class GuidedVisit(Visit):
    """A visit on which the duel's screen gives lessons."""


def start_guide(app: "FowlplayApp") -> None:
    """Returns at once. The duel's screen comes up, or else a notice of what went wrong."""
    app.run_worker(_start(app), group="guide", exclusive=True)


async def _start(app: "FowlplayApp") -> None:
    try:
        with edit_profile() as profile:
            profile.guided = True
        # With lobbed shots a first hit can take thirty turns, even on the coach's advice.
        visit = await app.usher.play(
            "plain", computer_breed="plain", level="easy", shot="lane", clock=None
        )
    except TROUBLE as trouble:
        app.notify(printable(str(trouble)), severity="error", markup=False)
    else:
        app.enter(GuidedVisit(**vars(visit)))
