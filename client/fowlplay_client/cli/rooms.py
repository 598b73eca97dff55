"""From a command into a room or the menu, on the screens or in plain mode."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Awaitable
from contextlib import suppress
from typing import NamedTuple, Self

from fowlplay_client import IslandState
from fowlplay_client.app.plain_menu import menu
from fowlplay_client.app.plain_rooms import say_how_to_resume, stay
from fowlplay_client.cli.client_options import ClientOptions
from fowlplay_client.games.island.animals import Starter, add_from_file
from fowlplay_client.plain.lobby import wait_for_a_match
from fowlplay_client.plain.replay import replay_in_text
from fowlplay_client.plain.terminal import is_typed, shows_unicode
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.coach import ReviewPage


class AnimalFlags(NamedTuple):
    """Animals named on the command line, to be added on arrival."""

    animals: list[Starter]
    moves: str

    @classmethod
    def from_flags(cls, animals: list[Starter], moves: str | None) -> Self | None:
        if bool(animals) != bool(moves):
            raise ValueError("--animal and --moves go together.")
        return cls(animals, moves) if moves else None


def can_draw(chosen: ClientOptions) -> bool:
    """The screens read stdin and draw on stderr."""
    is_terminal = is_typed() and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal and not chosen.plain and shows_unicode()


def open_menu(chosen: ClientOptions) -> None:
    with suppress(KeyboardInterrupt):
        asyncio.run(_show(chosen, None) if _wants_screens(chosen) else menu(chosen.launcher))


def enter(
    chosen: ClientOptions, opening: Awaitable[OpenRoom], animal_flags: AnimalFlags | None = None
) -> None:
    """Gets in before anything is drawn, so that a failure is one line on a clean terminal."""

    async def visit_room() -> None:
        opened = await opening
        try:
            if animal_flags:
                if not isinstance(opened.room.state, IslandState):
                    raise ValueError("That is a duel: --animal and --moves are for an island.")
                await add_from_file(opened, *animal_flags)
            await (
                _show(chosen, opened) if _wants_screens(chosen) else stay(chosen.launcher, opened)
            )
        finally:
            await opened.close()

    with suppress(KeyboardInterrupt):  # the usual way to stop watching, so no failure
        asyncio.run(visit_room())


def find_match(chosen: ClientOptions, breed: str | None, rules: str) -> None:
    async def wait() -> None:
        if _wants_screens(chosen):
            from fowlplay_client.app.application import show_match

            if last := await show_match(chosen.launcher, breed, rules):
                say_how_to_resume(last)
        elif opened := await wait_for_a_match(chosen.launcher, breed, rules):
            await stay(chosen.launcher, opened)

    with suppress(KeyboardInterrupt):
        asyncio.run(wait())


def open_replay(
    chosen: ClientOptions,
    opening: Awaitable[Recording],
    review: AsyncIterator[ReviewPage] | None = None,
) -> None:
    async def show() -> None:
        recording = await opening
        if _wants_screens(chosen):
            from fowlplay_client.app.application import show_replay

            await show_replay(recording, review)
        else:
            await replay_in_text(recording, review)

    with suppress(KeyboardInterrupt):
        asyncio.run(show())


def _wants_screens(chosen: ClientOptions) -> bool:
    return can_draw(chosen) and sys.stdout.isatty()


async def _show(chosen: ClientOptions, opened: OpenRoom | None) -> None:
    from fowlplay_client.app.application import (
        show,  # Textual takes longer to import than all the rest
    )

    if last := await show(chosen.launcher, opened):
        say_how_to_resume(last)
