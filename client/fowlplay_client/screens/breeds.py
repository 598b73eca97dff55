"""The breeds as the server describes them, and the form that picks one."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import OptionList

from fowlplay_client import DuelState, Invite, TournamentState
from fowlplay_client.screens.dialog import ListForm
from fowlplay_client.screens.forms import NEXT_FIELD, RulesChoice
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import MUTED, YOLK
from fowlplay_client.screens.widgets import Choice, Key, TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.rule_sets import (
    breeds_under,
    describe_bots,
    game_to_join,
)
from fowlplay_protocol.duel import BreedInfo
from fowlplay_protocol.narration import game_name, sentence
from fowlplay_protocol.replies import ServerInfo
from fowlplay_protocol.text import printable

_ROW = " {:<13}{:<11}{:>3}{:>8}{:>7}{:>8}   {}"
HEADINGS = _ROW.format("Breed", "Family", "HP", "Damage", "Range", "Stride", "Special")


def breed_row(breed: BreedInfo) -> str:
    special = f"{breed.special} x{breed.specials}" if breed.special else "-"
    numbers = breed.hp, breed.damage, breed.range, breed.stride
    return printable(_ROW.format(breed.name, breed.family, *numbers, special))


def breed_description(breed: BreedInfo) -> Text:
    name = printable(breed.name).capitalize()
    return Text.assemble((f"{name}: ", f"bold {YOLK}"), printable(breed.description))


class BreedForm(ListForm):
    """Picks a breed, below any fields `above`, and goes to the room or page that `enter` finds.

    The numbers are those of the rules chosen in a field, or else of `rules`.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "choose(-1)"),
        Binding("right", "choose(1)"),
    ]

    def __init__(
        self,
        heading: str,
        verb: str,
        enter: Callable[[str | None], Awaitable[OpenRoom | Page]],
        rules: str | None = None,
        above: Widget | None = None,
        note: str = "",
    ) -> None:
        more = [Key("←→", "change", "choose(1)"), NEXT_FIELD] if above else []
        super().__init__(heading, verb, Key("↑↓", "breed", "browse(1)"), *more)
        self._enter, self._rules, self._above, self._note = enter, rules, above, note
        self._info: ServerInfo | None = None
        self._breeds: list[BreedInfo] = []
        self._about = TextView("Asking the server for its breeds…", id="about")

    def contents(self) -> ComposeResult:
        if self._note:
            yield TextView(printable(self._note), classes="hint")
        if self._above:
            yield self._above
        yield TextView(Text(HEADINGS, MUTED), id="headings")
        yield self.rows
        yield self._about

    def on_mount(self) -> None:
        self.query(RulesChoice).add_class("explained")
        self._loading = self.run_worker(self._load())

    async def _load(self) -> None:
        try:
            self._info = info = await self._fetch_info()
            usual = read_profile().breed
        except CLIENT_ERRORS as error:
            self._about.show(error_text(error))
            return
        for choice in self.query(RulesChoice):
            choice.fill(info)
        self._show_breeds(usual)

    async def _fetch_info(self) -> ServerInfo:
        return await self.fowlplay.info()

    def on_choice_changed(self) -> None:
        picked = self.rows.picked(self._breeds)
        self._show_breeds(picked.name if picked else None)

    def _show_breeds(self, picked: str | None) -> None:
        if self._info:
            rules = next((choice.value for choice in self.query(RulesChoice)), self._rules)
            self._breeds = breeds_under(self._info, rules)
            names = [breed.name for breed in self._breeds]
            at = names.index(picked) if picked in names else 0
            self.rows.refill((Text(breed_row(breed)) for breed in self._breeds), at)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._about.show(breed_description(self._breeds[event.option_index]))

    def action_choose(self, by: int) -> None:
        for choice in self.query(Choice)[:1]:
            choice.action_step(by)

    async def submit(self) -> None:
        await self._loading.wait()
        at = self.rows.highlighted
        self.go_to(await self._enter(None if at is None else self._breeds[at].name))


class JoinForm(BreedForm):
    """Picks a breed for a duel or a tournament, from those of the invite's server."""

    def __init__(
        self, launcher: Launcher, invite: Invite, state: DuelState | TournamentState
    ) -> None:
        rules = printable(sentence("rules_name", state))
        heading = f"Pick your breed: the {game_name(state)} has {rules}"
        join = partial(launcher.join, invite)
        super().__init__(heading, "join", join, state.rules, note=describe_bots(state))
        self._invite = invite

    async def _fetch_info(self) -> ServerInfo:
        return await self.fowlplay.launcher.info(self._invite)


async def join_or_pick(launcher: Launcher, invite: Invite) -> OpenRoom | Page:
    """Joins a room, or returns the form for a breed if a new seat in it needs one."""
    if state := await game_to_join(launcher, invite):
        return JoinForm(launcher, invite, state)
    return await launcher.join(invite)
