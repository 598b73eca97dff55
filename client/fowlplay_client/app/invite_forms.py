"""The forms that take an invite: to join, watch, replay or review a game."""

from fowlplay_client import Invite
from fowlplay_client.games import find_recording, replay_screen
from fowlplay_client.screens.breeds import join_or_pick
from fowlplay_client.screens.dialog import Form, entry
from fowlplay_client.screens.forms import INVITE_HINT, FieldsForm
from fowlplay_client.screens.page import Page
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom

_YOUR_OWN = "Your own games are listed under Record and ratings."


def join_form(launcher: Launcher) -> Form:
    invite = entry(INVITE_HINT)

    async def join() -> OpenRoom | Page:
        return await join_or_pick(launcher, Invite.parse(invite.value))

    return FieldsForm("Join by invite", "join", {"Invite": invite}, join)


def watch_form(launcher: Launcher) -> Form:
    invite = entry(INVITE_HINT)

    async def watch() -> OpenRoom:
        return await launcher.watch(Invite.parse(invite.value))

    return FieldsForm("Watch by invite", "watch", {"Invite": invite}, watch)


def replay_form(launcher: Launcher) -> Form:
    game = entry("its invite, or the path of a file that was exported")

    async def replay() -> Page:
        if not game.value.strip():
            raise ValueError("Give an invite, or the name of a file.")
        return replay_screen(await find_recording(launcher, game.value))

    return FieldsForm("Replay a finished game", "replay", {"Game": game}, replay, note=_YOUR_OWN)


def review_form(launcher: Launcher) -> Form:
    typed = entry(INVITE_HINT)

    async def review() -> Page:
        invite = Invite.parse(typed.value)
        return replay_screen(await launcher.recording(invite), launcher.review(invite))

    return FieldsForm("Review a finished duel", "review", {"Invite": typed}, review, note=_YOUR_OWN)
