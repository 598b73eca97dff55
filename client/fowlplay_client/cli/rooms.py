"""Starts the menu, a room or a replay for a command, on the screens or in plain mode."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from fowlplay_client import Invite, IslandState
from fowlplay_client.app.plain import plain_menu, play_in_text, say_parting_line
from fowlplay_client.cli.client_options import ClientOptions
from fowlplay_client.cli.questions import ask_name_once
from fowlplay_client.games import game_of, replay_screen
from fowlplay_client.games.duel.plain_menu import wait_for_a_match
from fowlplay_client.games.island.animals import Starter, add_from_file
from fowlplay_client.plain.menu import ask_and_join
from fowlplay_client.plain.replay import replay_in_text
from fowlplay_client.plain.terminal import is_typed, remark, shows_unicode
from fowlplay_client.session.hosted import OpenHosted
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.coach import ReviewPage
from fowlplay_protocol.narration import game_name, sentence

if TYPE_CHECKING:
    from fowlplay_client.screens.page import Page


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
    """Returns whether the screens can run. They read stdin and draw on stderr."""
    is_terminal = is_typed() and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal and not chosen.plain and shows_unicode()


def open_menu(chosen: ClientOptions) -> None:
    ask_name_once(chosen)
    _run(_show(chosen.launcher, None) if _wants_screens(chosen) else plain_menu(chosen.launcher))


def enter(
    chosen: ClientOptions, opening: Awaitable[OpenRoom], animal_flags: AnimalFlags | None = None
) -> None:
    """Opens a room and shows it. It opens first, so that a failure is one line and no screen."""

    async def run() -> None:
        opened = await opening
        try:
            if animal_flags:
                if not isinstance(state := opened.room.state, IslandState):
                    game = game_name(state)
                    raise ValueError(f"That is a {game}: --animal and --moves are for an island.")
                if isinstance(opened, OpenHosted) and opened.application:
                    remark(sentence("applied"))
                    await opened.wait_for_a_seat()
                await add_from_file(opened, *animal_flags)
            await (
                _show(chosen.launcher, opened)
                if _wants_screens(chosen)
                else play_in_text(chosen.launcher, opened)
            )
        finally:
            await opened.close()

    _run(run())


def pick_breed_and_join(chosen: ClientOptions, invite: Invite) -> None:
    """Joins a room as `enter` does, but lets a person pick a breed before a duel starts."""
    launcher = chosen.launcher

    async def run() -> None:
        if not _wants_screens(chosen):
            await play_in_text(launcher, await ask_and_join(launcher, invite))
            return
        from fowlplay_client.screens.breeds import join_or_pick

        if isinstance(place := await join_or_pick(launcher, invite), OpenRoom):
            await _show(launcher, place)
        else:
            await _show(launcher, None, place)

    if all(bookmark.code != invite.code for bookmark in read_profile().bookmarks):
        ask_name_once(chosen)
    _run(run())


def find_match(chosen: ClientOptions, breed: str | None, rules: str) -> None:
    async def wait() -> None:
        if _wants_screens(chosen):
            await show_match(chosen.launcher, breed, rules)
        elif opened := await wait_for_a_match(chosen.launcher, breed, rules):
            await play_in_text(chosen.launcher, opened)

    ask_name_once(chosen)
    _run(wait())


async def show_match(launcher: Launcher, breed: str | None, rules: str) -> None:
    """Starts the screens in the queue for a quick match, and raises what ends the wait."""
    from fowlplay_client.games.duel.quick_match import QueueDialog

    await _show(launcher, None, queue := QueueDialog(breed, rules, is_command=True))
    if queue.error:
        raise queue.error


def open_replay(
    chosen: ClientOptions,
    opening: Awaitable[Recording],
    review: AsyncIterator[ReviewPage] | None = None,
) -> None:
    async def run() -> None:
        recording = await opening
        if _wants_screens(chosen):
            from fowlplay_client.app.application import show

            await show(chosen.launcher, only=replay_screen(recording, review))
        elif missed := await replay_in_text(recording, game_of(recording.state).describe, review):
            await play_in_text(chosen.launcher, await chosen.launcher.retry(recording, missed.ply))

    _run(run())


def _run(work: Coroutine[Any, Any, None]) -> None:
    with suppress(KeyboardInterrupt):  # the usual way to stop watching, so it is no failure
        asyncio.run(work)


def _wants_screens(chosen: ClientOptions) -> bool:
    return can_draw(chosen) and sys.stdout.isatty()


async def _show(launcher: Launcher, opened: OpenRoom | None, first: "Page | None" = None) -> None:
    from fowlplay_client.app.application import show

    for left in await show(launcher, opened, first):
        say_parting_line(left)
