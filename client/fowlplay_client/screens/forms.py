"""The forms behind the menu's entries."""

from collections.abc import Awaitable, Callable
from typing import Any, get_args

from textual.app import ComposeResult

from fowlplay_client import Invite
from fowlplay_client.games.island.animals import read_square
from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.screens.dialog import Field, Form, entry
from fowlplay_client.screens.widgets import Choice, Key, TextView
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.duel import DuelOptions, Level
from fowlplay_protocol.island import IslandOptions
from fowlplay_protocol.text import quoted

_CLOCKS = {
    "1 min + 1 s": {"initial": 60, "increment": 1},
    "5 min + 3 s": {"initial": 300, "increment": 3},
    "15 min + 10 s": {"initial": 900, "increment": 10},
    "none": None,
}
RULES = {"classic": "classic", "eggs: your trail becomes a wall": "eggs"}
_LISTING = {"by invite only": False, "in the lobby": True}
INVITE_HINT = "paste the join line, or type the room's code"
NEXT_FIELD = Key("tab", "next field", "app.focus_next")


def play_form(launcher: Launcher) -> Form:
    levels = get_args(Level)
    level = Choice({name: name for name in levels}, levels.index(DuelOptions().level))
    rules = Choice(RULES)
    return BreedForm(
        "Play the computer",
        "play",
        {"Level": level, "Rules": rules},
        lambda breed: launcher.play(breed, level=level.value, rules=rules.value),
    )


def host_form(launcher: Launcher) -> Form:
    rules, clock, public = Choice(RULES), Choice(_CLOCKS, 1), Choice(_LISTING)
    return BreedForm(
        "Host a duel",
        "host",
        {"Clock": clock, "Rules": rules, "Open": public},
        lambda breed: launcher.host_duel(
            breed, rules=rules.value, clock=clock.value, public=public.value
        ),
    )


def join_form(launcher: Launcher) -> Form:
    invite = entry(INVITE_HINT)
    return BreedForm(
        "Join by invite (the breed is for a duel)",
        "join",
        {"Invite": invite},
        lambda breed: launcher.join(Invite.parse(invite.value), breed),
    )


class WatchForm(Form):
    def __init__(self) -> None:
        super().__init__("Watch by invite", "watch")
        self._invite = entry(INVITE_HINT)

    def contents(self) -> ComposeResult:
        yield Field("Invite", self._invite)

    async def submit(self) -> None:
        self.fowlplay.enter(await self.fowlplay.launcher.watch(Invite.parse(self._invite.value)))


class IslandForm(Form):
    """It reads what is typed. Whether that makes an island is for the server to say."""

    def __init__(
        self, heading: str, enter: Callable[..., Awaitable[OpenRoom]], shared: bool
    ) -> None:
        super().__init__(heading, "open the island", NEXT_FIELD)
        usual = IslandOptions()
        self._enter, self._shared = enter, shared
        self._side = entry("squares along a side", str(usual.size))
        self._cats = [entry("row,column such as 3,5; empty for random", needed=False) for _ in "12"]
        self._steps = entry("moves for each animal", str(usual.steps))
        self._hidden = Choice({"in plain sight": False, "hidden until they eat": True})
        self._public = Choice(_LISTING)

    def contents(self) -> ComposeResult:
        yield Field("Size", self._side)
        yield Field("Cat 1", self._cats[0])
        yield Field("Cat 2", self._cats[1])
        yield Field("Cats are", self._hidden)
        yield Field("Moves", self._steps)
        if self._shared:
            yield Field("Open", self._public)
        yield TextView("The animals come next, once you can see the island.", classes="note")

    async def submit(self) -> None:
        options: dict[str, Any] = {
            "size": _whole_number(self._side.value, "size"),
            "steps": _whole_number(self._steps.value, "number of moves"),
            "hidden_cats": self._hidden.value,
            "public": self._public.value,
        }
        if cats := [read_square(cat.value) for cat in self._cats if cat.value.strip()]:
            if len(cats) < len(self._cats):
                raise ValueError("Place both cats, or leave both empty for random places.")
            options["cats"] = cats
        self.fowlplay.enter(await self._enter(**options))


def _whole_number(text: str, what: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 10):
        raise ValueError(f"{quoted(text)} will not do as the {what}: give a small whole number.")
    return int(text)
