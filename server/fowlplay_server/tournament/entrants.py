"""Who is in a tournament, and with what code. `TournamentRoom` adds the rounds."""

from collections.abc import Set
from typing import Any

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import ApplicantsChanged, Entered, EntryChanged, Event, SatOut
from fowlplay_protocol.lookalikes import look_alike
from fowlplay_protocol.replies import Away
from fowlplay_protocol.requests import Create, Join, Watch
from fowlplay_protocol.text import name_key, quoted
from fowlplay_protocol.tournament import MOST_ENTRANTS, TournamentOptions
from fowlplay_server.duel.setup import check_breed
from fowlplay_server.player import COMPUTER, Player
from fowlplay_server.rooms.hosted import HostedRoom, Newcomer
from fowlplay_server.tournament.saved import Member, Out, SavedTournament, version_of


class Entrants(HostedRoom):
    """An entrant plays their own duels, or has entered a bot that the server runs for them."""

    _saved: SavedTournament

    @property
    def options(self) -> TournamentOptions:
        return self._saved.options

    @property
    def seats(self) -> list[Player | None]:
        return [who.player if who and who.out != "removed" else None for who in self._saved.seats]

    # Coming and going

    @property
    def _capacity(self) -> tuple[int, str | None]:
        return MOST_ENTRANTS, None

    @property
    def _host_plays(self) -> bool:
        return self._saved.options.host_plays

    def _why_too_late(self) -> str | None:
        saved = self._saved
        if saved.options.format == "round_robin":  # whose schedule is fixed at the start
            return super()._why_too_late()
        is_late = 2 * len(saved.rounds) >= saved.planned_rounds
        return "Half of that tournament's rounds have started." if is_late else None

    def _first_free_seat(self) -> int:
        return [*self._saved.seats, None].index(None, 1)

    def _vet(self, player: Player, request: Create | Join) -> Newcomer:
        self._require_welcome(player, player.bot)
        return Newcomer(player, check_breed(request.breed))

    def _require_welcome(self, player: Player, is_bot: bool) -> None:
        saved = self._saved
        if is_bot and not saved.options.bots and (self._host_plays or player.id != saved.host):
            raise Refusal(Code.NOT_ALLOWED, "That tournament is not open to bots.")
        others = [*filter(None, self.seats), *(each.player for each in self._applicants)]
        for who in [] if self.seat_of(player) is not None else others:
            if (who.is_computer or player.is_computer) and look_alike(who.name, player.name):
                whose = "One of that tournament's computers has your name."
                taken = f"Somebody in that tournament is already called {quoted(who.name)}."
                raise Refusal(Code.NOT_ALLOWED, taken if player.is_computer else whose)

    def _seat(self, seat: int, newcomer: Newcomer, now: float) -> None:
        is_late = self.phase != "waiting"
        member = Member(newcomer.player, newcomer.breed or "plain", is_late=is_late)
        member.bot, member.revisions = newcomer.bot, newcomer.revisions
        self._saved.seats[seat : seat + 1] = [member]
        if not is_late:
            self._since = now

    def _unseat(self, seat: int) -> None:
        self._saved.seats[seat] = None

    def _drop_member(self, member: Player, now: float) -> None:
        if self.phase == "waiting":
            self._unseat(self.require_seat(member))
        else:
            self._member(member).out = "removed"

    def _replace_player(self, player: Player) -> None:
        self._member(player).player = player

    def _member(self, player: Player) -> Member:
        member = self._saved.seats[self.require_seat(player)]
        assert member
        return member

    def leave(self, player: Player, now: float) -> list[Event]:
        """Leaving a running tournament withdraws from it, and keeps the points and the seat."""
        seat = self.seat_of(player)
        if seat is None or self.phase != "playing" or seat not in self._saved.to_pair:
            return super().leave(player, now)
        return self._set_out(seat, "left")

    def rejoin(self, player: Player, request: Create | Join | Watch, now: float) -> list[Event]:
        undone = ("away",) if isinstance(request, Watch) else ("away", "left")
        is_back = self.phase == "playing" and self._member(player).out in undone
        return self._set_out(self.require_seat(player), None) if is_back else []

    def _set_out(self, seat: int, out: Out | None) -> list[Event]:
        member = self._saved.entrants[seat]
        before, member.out = member.out, out
        return [] if out == before else [SatOut(seat, on=out is not None)]

    def away(self, present: Set[str], now: float) -> tuple[Away, ...]:
        entered = self._saved.entered
        return tuple(each for each in super().away(present, now) if each.seat not in entered)

    # Entries, whose code the workshop has checked

    def require_may_enter(self, player: Player, has_bot: bool) -> None:
        if player.id == self._saved.host and not self._host_plays:
            raise Refusal(Code.NOT_ALLOWED, "You run that tournament, and do not play in it.")
        if self.seat_of(player) is None or self.phase == "over":
            self._require_free_seat(player)
        self._require_welcome(player, has_bot or player.bot)

    def stand_in_for(self, name: str, asker: Player) -> Player:
        """Returns the player as whom the host enters somebody. One name always gives the same.

        Anybody else can enter only themselves.
        """
        if asker.id != self._saved.host and name == asker.name:
            self.require_may_enter(asker, has_bot=True)
            return asker
        self._require_creator(asker)
        player = Player(f"{COMPUTER.id}#for {name_key(name)}", name, bot=True)
        if self._was_removed(player):
            raise Refusal(Code.NOT_ALLOWED, f"You have removed {quoted(name)}.")
        self.require_may_enter(player, has_bot=True)
        return player

    def enter(self, entrant: Newcomer, now: float) -> list[Event]:
        """Seats the entrant, or gives them a new copy of their code for the duels to come."""
        player, saved = entrant.player, self._saved
        self.require_may_enter(player, entrant.bot is not None)
        if (seat := self.seat_of(player)) is None:
            for number, applicant in enumerate(self._applicants):
                if applicant.player.id == player.id:
                    saved.applicants[number] = entrant
                    return [ApplicantsChanged()]
            return self._receive(self._require_free_seat(player), entrant, now)
        member, code = self._member(player), (entrant.breed or "plain", entrant.bot)
        is_new = (*code, entrant.revisions) != (member.breed, member.bot, member.revisions)
        (member.breed, member.bot), member.revisions = code, entrant.revisions
        if is_new and self.phase == "waiting":
            self._since = now
        is_back = member.out in ("away", "left")
        return [Entered(seat)] * is_new + (self._set_out(seat, None) if is_back else [])

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        secrets = super().secrets_of(player)
        for each in self._saved.members_and_applicants:
            if each.revisions and each.player.id == player.id:
                return {**(secrets or {}), "entry": each.revisions}
        return secrets

    def entry_called(self, name: str) -> Member:
        """Returns an entrant for whom the server plays."""
        who = self._member_called(name)
        if who and (member := self._member(who)) and (member.bot or member.level):
            return member
        raise Refusal(Code.NOT_ALLOWED, f"Nobody called {quoted(name)} has entered a bot there.")

    def entries_for(self, asker: Player) -> dict[str, tuple[str | None, str | None]]:
        """Returns, by name, the versions of the bot and the breed of each who has entered code."""
        self._require_creator(asker)
        members = (m for m in self._saved.entrants.values() if m.out != "removed")
        return {m.name: (m.bot, version_of(m.breed)) for m in members if m.bot or m.revisions}

    def _require_creator(self, player: Player) -> None:
        """A deputy is only another entrant, so they get no say over anybody's code."""
        if player.id != self._saved.host:
            raise Refusal(Code.NOT_ALLOWED, "Only the tournament's host can do that.")

    @property
    def programs(self) -> Set[str]:
        everybody = self._saved.members_and_applicants
        return {v for each in everybody for v in (each.bot, version_of(each.breed)) if v}

    @property
    def opens_workshop(self) -> bool:
        return self._saved.workshop and self.phase != "over"

    def open_workshop(self, now: float) -> list[Event]:
        if self._saved.workshop or self.phase == "over":
            return []
        self._saved.workshop = True
        return [EntryChanged(self._saved.entry)]
