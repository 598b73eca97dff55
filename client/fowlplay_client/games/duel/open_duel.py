"""The ways into a duel, and its rematch, for both the screens and plain mode."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from fowlplay_client import Abort, Client, Draw, DuelState, Resign, Room
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import Identity, edit_profile
from fowlplay_client.session.tasks import watching_link
from fowlplay_protocol.duel import ChickenState, PlayOut
from fowlplay_protocol.narration import seat_name, sentence

ENDINGS: dict[str, Resign | Draw | Abort | PlayOut] = {
    "resign": Resign(),
    "draw": Draw(),
    "abort": Abort(),
    "play_out": PlayOut(),
}
"""The ways to end a duel early, by their words in a state's offers."""


@dataclass
class OpenDuel(OpenRoom):
    guided: bool = False  # whether it is the first duel, with lessons
    is_first_of_its_rules: bool = False  # for this player, who is then told what they are
    previous: Room[DuelState] | None = None  # the duel of which this is the rematch

    @property
    def is_creator(self) -> bool:
        return bool(self.invites) and self.room.state.score is None  # a rematch is only withdrawn

    @property
    def title(self) -> str:
        rival = _rival(self.room) or _rival(self.previous or self.room)
        return sentence("bookmark", self.room.state, rival=rival)

    @property
    def intro(self) -> str:
        """Its rules in a line or two, for a player to whom they are new."""
        return sentence(f"intro.{self.room.state.rules}") if self.is_first_of_its_rules else ""

    @property
    def mine(self) -> ChickenState | None:
        state: DuelState = self.room.state
        return None if self.room.seat is None else state.chickens[self.room.seat]

    @property
    def rematch_started(self) -> bool:
        return bool(self.room.rematch and self.room.rematch.started)

    @property
    def rematch_offerer(self) -> str | None:
        """The name of somebody else whose offer of a rematch stands."""
        seat = self.room.rematch.offered_by if self.room.rematch else None
        return None if seat is None or seat == self.room.seat else seat_name(self.room.state, seat)

    def rematch_news(self) -> str:
        """Returns a sentence on where the rematch stands, if there is anything to say."""
        room = self.room
        if awaits_rematch(room.state) and room.seat is not None:
            left = self.previous and _rival_has_left(self.previous)
            return sentence("rematch.waiting", rival=_rival(self.previous or room), rival_left=left)
        if room.state.phase != "over":
            return ""
        return sentence(
            "rematch",
            started=self.rematch_started,
            offerer=self.rematch_offerer,
            withdrawn=room.rematch and room.rematch.offered_by is None,
            rival=_rival(room),
            rival_left=_rival_has_left(room),
        )

    async def follow_previous(self) -> None:
        """Rejoins the last duel while an offer waits, since only it shows if the rival leaves."""
        if self.previous and awaits_rematch(self.room.state):
            with suppress(*CLIENT_ERRORS):
                self.previous = await self.client.join(self.previous.code)

    def remember(self) -> None:
        super().remember()
        self.remember_choices()

    def remember_choices(self) -> None:
        """Stores the player's breed, and that they have met these rules."""
        if self.mine and self.room.state.ply < 2:  # resuming a duel does not choose a breed
            with edit_profile() as profile:
                profile.breed = self.mine.breed
                if self.room.state.rules not in profile.introduced:
                    profile.introduced.append(self.room.state.rules)
                    self.is_first_of_its_rules = True


async def open_duel(launcher: Launcher, breed: str | None, **options: Any) -> OpenDuel:
    """Opens a new duel. `options` are those of `Launcher.create` and of the room."""

    async def create(client: Client, **options: Any) -> Room[DuelState]:
        return await client.create_duel(await launcher.breed(client, breed), **options)

    return cast(OpenDuel, await launcher.create(create, **options))


play_computer = partial(open_duel, opponent="computer")
host_duel = partial(open_duel, host=True)


async def guided_duel(launcher: Launcher) -> OpenDuel:
    """Opens the guided first duel, which is a real one against the easy computer."""
    with edit_profile() as profile:
        profile.guided = True
    opened = await play_computer(
        launcher, "plain", computer_breed="plain", level="easy", rules="fuse", clock=None
    )
    opened.guided, opened.is_first_of_its_rules = True, False
    return opened


async def quick_match(
    launcher: Launcher,
    breed: str | None,
    rules: str = "classic",
    on_link: Callable[[bool], object] = lambda connected: None,
    on_others: Callable[[list[str]], object] = lambda rules: None,
) -> OpenRoom:
    """Waits for a rival. Cancel it to leave the queue."""

    async def wait(client: Client) -> Room[DuelState]:
        with watching_link(client, on_link):
            return await client.quick_match(await launcher.breed(client, breed), rules, on_others)

    return await launcher.open(launcher.server, wait)


async def open_rematch(
    launcher: Launcher, finished: OpenRoom, breed: str | None = None
) -> OpenRoom:
    """Opens the next duel: a player offers it or accepts it, and a spectator follows it."""
    server, room, client = finished.server, finished.room, finished.client
    same = [Identity(server, client.name, client.player, client.token)]
    if room.seat is None and (rematch := room.rematch):
        return await launcher.open(server, lambda c: c.watch(rematch.next), same)
    host = server is None and bool(finished.invites)  # the port has to stay open for the friend
    opened = cast(
        OpenDuel, await launcher.open(server, lambda c: c.rematch(room.code, breed), same, host)
    )
    opened.previous, opened.remarks = room, []
    if opened.bookmark:
        opened.remember()  # again, now that its title can name the rival
    return opened


def awaits_rematch(state: DuelState) -> bool:
    return state.phase == "waiting" and state.score is not None


def _rival(room: Room[DuelState]) -> str | None:
    chicken = None if room.seat is None else room.state.chickens[1 - room.seat]
    return chicken.name if chicken else None


def _rival_has_left(room: Room[DuelState]) -> bool:
    return bool(_rival(room)) and any(away.seat != room.seat for away in room.presence.away)
