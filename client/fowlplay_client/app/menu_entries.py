"""What the menu offers, and in which groups. The quickest ways to a game come first."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from fowlplay_client.app.lobby import Lobby
from fowlplay_client.app.ratings import Leaderboard, Record
from fowlplay_client.app.replay_forms import ReplayForm, ReviewForm
from fowlplay_client.games.duel.quick_match import quick_match_form
from fowlplay_client.games.party.menus import PartyForm
from fowlplay_client.screens import forms, identity
from fowlplay_client.screens.dialog import Dialog
from fowlplay_client.screens.mutes import MuteForm
from fowlplay_client.screens.settings import SettingsForm
from fowlplay_client.screens.themes import preferences
from fowlplay_client.session.open_room import OpenRoom

if TYPE_CHECKING:
    from fowlplay_client.screens.app import FowlplayApp


class Entry(NamedTuple):
    title: str
    about: str
    choice: "Callable[[], object] | list[Entry]"  # something to do, or a group to open


def entries(
    app: "FowlplayApp", name: str, go: Callable[[Callable[[], Awaitable[OpenRoom]]], None]
) -> list[Entry]:
    """`go` is for the rooms that need no form."""
    launcher = app.launcher

    def form(title: str, about: str, make: Callable[[], Dialog]) -> Entry:
        return Entry(title, about, lambda: app.push_screen(make()))

    def island(title: str, about: str, shared: bool) -> Entry:
        enter = launcher.host_island if shared else launcher.run_island
        return form(title, about, partial(forms.IslandForm, title, enter, shared))

    guide = Entry("Learn to play", "a guided duel, in one minute", partial(go, launcher.learn))
    is_new = not preferences().guided
    host = [
        form("Host a duel", "get a line to send a friend", partial(forms.host_form, launcher)),
        form("Host a party", "hide and seek for 2 to 30", partial(PartyForm, shared=True)),
        island("Host an island", "everybody brings animals", shared=True),
        island("Run an island alone", "your animals, your moves", shared=False),
    ]
    watch = [
        Entry("Watch the public island", "always running", partial(go, launcher.watch)),
        form("Watch by invite", "any game under way", forms.WatchForm),
        form("Replay a game", "by invite, or from a file", ReplayForm),
        form("Review a duel", "the coach marks the mistakes", ReviewForm),
    ]
    ratings = [
        form("Your record", "past games, to replay or review", Record),
        form("Leaderboard", "the best at quick matches", Leaderboard),
    ]
    you = [
        form("Change your name", name, partial(identity.NameForm, name)),
        form("Change the server", identity.server_name(launcher.server), identity.ServerForm),
        form("Look and feel", "colours, animations, the bell", SettingsForm),
        form("Muted players", "hear them again", MuteForm),
        form("Show your key", "to be you on another machine", identity.ShowKey),
        form("Use a key", "from your other machine", identity.UseKey),
        *([] if is_new else [guide]),
    ]
    return [
        *([guide] if is_new else []),
        form("Play the computer", "a duel, at once", partial(forms.play_form, launcher)),
        form("Island party", "outwit the computer's cats", partial(PartyForm, shared=False)),
        form("Quick match", "a rated duel with a person", quick_match_form),
        form("Lobby", "public games, to join or watch", Lobby),
        form("Join by invite", "paste a friend's line", partial(forms.join_form, launcher)),
        Entry("Host a game", "a duel, a party or an island", host),
        Entry("Watch and replay", "games under way, or over", watch),
        Entry("Record and ratings", "your games, the leaderboard", ratings),
        Entry("Settings and you", "name, server, look, key", you),
        Entry("Help", "rules, breeds and keys", app.action_help),
        Entry("Quit", "", app.exit),
    ]
