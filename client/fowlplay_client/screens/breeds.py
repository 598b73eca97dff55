"""The breeds as the server describes them, and the form that picks one."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import OptionList

from fowlplay_client import DuelState, Invite, TournamentState
from fowlplay_client.screens.dialog import Field, ListForm
from fowlplay_client.screens.forms import NEXT_FIELD, RulesChoice
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import MUTED, YOLK
from fowlplay_client.screens.widgets import Choice, Key, ServerChoice, TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.rule_sets import (
    breeds_under,
    describe_bots,
    game_to_join,
    remember_rules,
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
    """Picks a breed, below any other `fields`, and goes to the room or page that `enter` finds.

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
        fields: Mapping[str, Widget],
        enter: Callable[[str | None], Awaitable[OpenRoom | Page]],
        rules: str | None = None,
    ) -> None:
        choices = [label.lower() for label, field in fields.items() if isinstance(field, Choice)]
        keys = [Key("↑↓", "breed", "browse(1)")]
        if len(choices) == 1:
            keys += [Key("←→", choices[0], "choose(1)")]
        elif choices:
            keys += [Key("←→", "change", "choose(1)"), NEXT_FIELD]
        super().__init__(heading, verb, *keys)
        self._fields, self._enter = fields, enter
        self._rules = rules
        self._info: ServerInfo | None = None
        self._breeds: list[BreedInfo] = []
        self._about = TextView("Asking the server for its breeds…", id="about")

    def contents(self) -> ComposeResult:
        for label, field in self._fields.items():
            yield Field(label, field)
        yield TextView(Text(HEADINGS, MUTED), id="headings")
        yield self.rows
        yield self._about

    def on_mount(self) -> None:
        self._loading = self.run_worker(self._load())

    async def _load(self) -> None:
        try:
            self._info = info = await self._fetch_info()
            usual = read_profile().breed
        except CLIENT_ERRORS as error:
            self._about.show(error_text(error))
            return
        for choice in self.query(ServerChoice):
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
        for choice in self.query(RulesChoice):
            remember_rules(choice.value)
        at = self.rows.highlighted
        self.go_to(await self._enter(None if at is None else self._breeds[at].name))


class JoinForm(BreedForm):
    """Picks a breed for a duel or a tournament, from those of the invite's server."""

    def __init__(
        self, launcher: Launcher, invite: Invite, state: DuelState | TournamentState
    ) -> None:
        rules = printable(sentence("rules_name", state))
        heading = f"Pick your breed: the {game_name(state)} has {rules}"
        super().__init__(heading, "join", {}, partial(launcher.join, invite), state.rules)
        self._invite, self._bots = invite, describe_bots(state)

    def contents(self) -> ComposeResult:
        if self._bots:
            yield TextView(printable(self._bots), classes="hint")
        yield from super().contents()

    async def _fetch_info(self) -> ServerInfo:
        async with self.fowlplay.launcher.connect(self._invite) as client:
            return await client.info()


async def join_or_pick(launcher: Launcher, invite: Invite) -> OpenRoom | Page:
    """Joins a room, or returns the form for a breed if a new seat in it needs one."""
    if state := await game_to_join(launcher, invite):
        return JoinForm(launcher, invite, state)
    return await launcher.join(invite)
