"""The forms that take an invite: to join, watch, replay or review a game."""

from collections.abc import Awaitable, Callable
from functools import partial

from fowlplay_client import Invite
from fowlplay_client.games import find_recording, replay_screen
from fowlplay_client.screens.breeds import join_or_pick
from fowlplay_client.screens.dialog import Form, entry
from fowlplay_client.screens.forms import INVITE_HINT, FieldsForm
from fowlplay_client.screens.page import Page
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom

_YOUR_OWN = "Your own games are listed under Record and ratings."


def _invite_form(
    heading: str, verb: str, go: Callable[[Invite], Awaitable[OpenRoom | Page]], note: str = ""
) -> Form:
    typed = entry(INVITE_HINT)
    fields = {"Invite": typed}
    return FieldsForm(heading, verb, fields, lambda: go(Invite.parse(typed.value)), note=note)


def join_form(launcher: Launcher) -> Form:
    return _invite_form("Join by invite", "join", partial(join_or_pick, launcher))


def watch_form(launcher: Launcher) -> Form:
    return _invite_form("Watch by invite", "watch", launcher.watch)


def replay_form(launcher: Launcher) -> Form:
    game = entry("its invite, or the path of a file that was exported")

    async def replay() -> Page:
        if not game.value.strip():
            raise ValueError("Give an invite, or the name of a file.")
        return replay_screen(await find_recording(launcher, game.value))

    return FieldsForm("Replay a finished game", "replay", {"Game": game}, replay, note=_YOUR_OWN)


def review_form(launcher: Launcher) -> Form:
    async def review(invite: Invite) -> Page:
        return replay_screen(await launcher.recording(invite), launcher.review(invite))

    return _invite_form("Review a finished duel", "review", review, _YOUR_OWN)
