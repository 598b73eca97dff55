"""The ways into a duel, and its rematch, for both the screens and plain mode."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from fowlplay_client import Abort, Claim, Client, Draw, DuelState, Invite, Resign, Room
from fowlplay_client.library.invite import page_url
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom, command_line
from fowlplay_client.session.profile import Identity, edit_profile, read_profile
from fowlplay_client.session.tasks import watching_link
from fowlplay_protocol.duel import ChickenState, PlayOut
from fowlplay_protocol.narration import seat_name, sentence
from fowlplay_protocol.progress import Progress

ENDINGS: dict[str, Resign | Draw | Abort | PlayOut | Claim] = {
    "resign": Resign(),
    "draw": Draw(),
    "abort": Abort(),
    "play_out": PlayOut(),
    "claim": Claim(),
}
"""The ways to end a duel early, by their kinds."""


@dataclass
class OpenDuel(OpenRoom):
    guided: bool = False  # whether it is the first duel, with lessons
    is_first_of_its_rules: bool = False  # for this player, who is then told what they are
    previous: Room[DuelState] | None = None  # the duel of which this is the rematch
    progress: Progress | None = None  # the player's, in a rung or a puzzle

    def __post_init__(self) -> None:
        self.keeps_seat = bool(self.room.state.days)

    @property
    def is_creator(self) -> bool:
        return bool(self.invites) and self.room.state.score is None  # a rematch is only withdrawn

    @property
    def is_worth_keeping(self) -> bool:
        """A finished duel between people is, for its rematch. An untimed computer waits anyway."""
        state = self.room.state
        if state.computer is not None:
            return super().is_worth_keeping and state.clocks is not None
        return super().is_worth_keeping or "rematch" in self.room.offers

    @property
    def news(self) -> str:
        return self.rematch_news() if self.rematch_offerer else super().news

    @property
    def parting_line(self) -> str | None:
        if self.room.state.puzzle:
            return None
        line, limit = super().parting_line, self.room.presence.away_seconds
        return (
            f"{line}\nYou lose it unless you are back in {limit:g} s." if line and limit else line
        )

    @property
    def hint_costs_star(self) -> bool:
        return bool(self.room.state.counts and not self.room.state.hinted)

    @property
    def nudge(self) -> str:
        """What to send the rival in a slow duel, once it is their move."""
        room = self.room
        if not (room.state.days and self.mine) or room.state.phase != "playing" or room.my_turn:
            return ""
        if self.invites and self.invites[0].server:
            return f"Your move! {self.link}"
        here = command_line("join", Invite(None, room.code))
        return f"Your move! {f'{page_url(self.server)}#{room.code}' if self.server else here}"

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
        if room.state.phase != "over" or room.state.puzzle:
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
        self.guided = read_profile().guided_room == self.room.code

    def remember_choices(self) -> None:
        """Stores the player's breed, and that they have met these rules."""
        if self.mine and self.room.state.ply < 2:  # resuming a duel does not choose a breed
            with edit_profile() as profile:
                if not self.room.state.puzzle:  # which comes with its chickens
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
    opened = await play_computer(
        launcher, "plain", computer_breed="plain", level="easy", rules="fuse", clock=None
    )
    with edit_profile() as profile:
        profile.guided, profile.guided_room = True, opened.room.code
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
    return opened


def awaits_rematch(state: DuelState) -> bool:
    return state.phase == "waiting" and state.score is not None


def _rival(room: Room[DuelState]) -> str | None:
    chicken = None if room.seat is None else room.state.chickens[1 - room.seat]
    return chicken.name if chicken else None


def _rival_has_left(room: Room[DuelState]) -> bool:
    return bool(_rival(room)) and any(away.seat != room.seat for away in room.presence.away)
