"""From a command into a room or the menu, on the screens or in plain mode."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Awaitable
from contextlib import suppress
from typing import NamedTuple, Self

from fowlplay_client import IslandState
from fowlplay_client.cli.setting import Setting
from fowlplay_client.plain.menu import menu
from fowlplay_client.plain.replay import go_through
from fowlplay_client.plain.stays import say_how_to_resume, stay
from fowlplay_client.plain.terminal import is_typed, shows_unicode
from fowlplay_client.plain.waiting import wait_for_a_match
from fowlplay_client.recording import Recording
from fowlplay_client.typed import Starter, add_from_file
from fowlplay_client.visit import Visit
from fowlplay_protocol.coach import ReviewPage


class Bringing(NamedTuple):
    """Animals named on the command line, to be added on arrival."""

    animals: list[Starter]
    moves: str

    @classmethod
    def from_flags(cls, animals: list[Starter], moves: str | None) -> Self | None:
        if bool(animals) != bool(moves):
            raise ValueError("--animal and --moves go together.")
        return cls(animals, moves) if moves else None


def can_draw(setting: Setting) -> bool:
    """The screens read stdin and draw on stderr."""
    is_terminal = is_typed() and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal and not setting.plain and shows_unicode()


def open_menu(setting: Setting) -> None:
    with suppress(KeyboardInterrupt):
        asyncio.run(_show(setting, None) if _wants_screens(setting) else menu(setting.usher))


def enter(setting: Setting, opening: Awaitable[Visit], bringing: Bringing | None = None) -> None:
    """Gets in before anything is drawn, so that a failure is one line on a clean terminal."""

    async def visit_room() -> None:
        visit = await opening
        try:
            if bringing:
                if not isinstance(visit.room.state, IslandState):
                    raise ValueError("That is a duel: --animal and --moves are for an island.")
                await add_from_file(visit, *bringing)
            await (_show(setting, visit) if _wants_screens(setting) else stay(setting.usher, visit))
        finally:
            await visit.close()

    with suppress(KeyboardInterrupt):  # the usual way to stop watching, so no failure
        asyncio.run(visit_room())


def find_match(setting: Setting, breed: str | None, rules: str) -> None:
    async def wait() -> None:
        if _wants_screens(setting):
            from fowlplay_client.screens import show_match

            if last := await show_match(setting.usher, breed, rules):
                say_how_to_resume(last)
        elif visit := await wait_for_a_match(setting.usher, breed, rules):
            await stay(setting.usher, visit)

    with suppress(KeyboardInterrupt):
        asyncio.run(wait())


def look_back(
    setting: Setting, opening: Awaitable[Recording], review: AsyncIterator[ReviewPage] | None = None
) -> None:
    async def show() -> None:
        recording = await opening
        if _wants_screens(setting):
            from fowlplay_client.screens import show_replay

            await show_replay(recording, review)
        else:
            await go_through(recording, review)

    with suppress(KeyboardInterrupt):
        asyncio.run(show())


def _wants_screens(setting: Setting) -> bool:
    return can_draw(setting) and sys.stdout.isatty()


async def _show(setting: Setting, visit: Visit | None) -> None:
    from fowlplay_client.screens import show  # Textual takes longer to import than all the rest

    if last := await show(setting.usher, visit):
        say_how_to_resume(last)
