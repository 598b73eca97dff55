"""An island party: who is in it, what they may do, and how long they are waited for."""

from collections.abc import Set
from math import inf
from random import Random
from typing import Any

import msgspec

from fowlplay_protocol.codec import read
from fowlplay_protocol.common import HOST_SEAT, Action, Finish, Pause, Phase
from fowlplay_protocol.duel import Resign
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Event, GotReady, Left, Paused, Shortened, Started
from fowlplay_protocol.narration import counted
from fowlplay_protocol.party import (
    MOST_PLAYERS,
    PartyAction,
    PartyOptions,
    PartyState,
    PlaceCats,
    PlanRoute,
)
from fowlplay_protocol.requests import Create
from fowlplay_protocol.social import Verdict
from fowlplay_server.party import stages
from fowlplay_server.party.computer import ChooseStandIns, StandIns
from fowlplay_server.party.round import Round
from fowlplay_server.party.saved import Guest, SavedParty
from fowlplay_server.player import Outcome, Player
from fowlplay_server.rooms.attendance import Attendance
from fowlplay_server.rooms.hosted import HOST_ACTIONS, HostedRoom, Newcomer
from fowlplay_server.rooms.room import Progress, Repeat, Table, illegal

_TICKS_BEFORE_THE_WALK = 2
_TICKS_FOR_THE_SCORES = 10
_COMPUTER_SECONDS = 5  # of a round, after which it no longer waits for a worker
_SHARE_FOR_THE_IDLE = 1 / 3  # of the timer: some time, or they could never get back in
_GRACE_SECONDS = 10  # to reload a page, or to finish a route once the timer has been cut short


class PartyRoom(HostedRoom):
    game = noun = "party"
    actions = (PlaceCats, PlanRoute, Resign, *HOST_ACTIONS)
    own_offers = (Resign,)
    state = PartyState
    computer_names = stages.COMPUTER_NAMES
    saved_type = SavedParty
    _saved: SavedParty

    @classmethod
    def prepare(cls, request: Create, creator: Player, rng: Random) -> bytes:
        options = read(request.options or {}, PartyOptions, Code.INVALID_OPTIONS)
        seed = rng.randbytes(16).hex()
        return msgspec.msgpack.encode(
            SavedParty(
                options=options, host=creator.id, seed=seed, seats=[None], entry=options.entry
            )
        )

    def load(self, saved: bytes, now: float) -> None:
        super().load(saved, now)
        self._attendance = Attendance(now)
        self._stand_ins: StandIns | None = None  # for this round. The seed gives them again.

    def view(self, now: float) -> PartyState:
        ms_left = None if self._saved.paused else max(0, round((self._timer_ends - now) * 1000))
        return self._saved.view(ms_left, **self._hosted_fields())

    def progress(self, seat: int, now: float) -> Progress:
        party = self._saved
        if party.round is None:
            return super().progress(seat, now)
        about, due = f"round {party.round.number} of {party.rounds}", self._game_deadline()
        if party.paused:
            return Progress(False, f"{about}, paused", due)
        if party.stage != "planning" or seat not in self._awaited(party.round):
            return Progress(False, about)
        return Progress(True, about, due, is_away=due < self._timer_ends)

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        party, seat = self._saved, self.seat_of(player)
        choice = party.guests[seat].choice if seat in party.guests else None
        if choice and party.round and choice.round == party.round.number:
            return dict(msgspec.to_builtins(choice))
        return super().secrets_of(player)

    @property
    def phase(self) -> Phase:
        return self._saved.phase

    @property
    def about(self) -> str:
        return f"{self._saved.options.plan_seconds} s to plan"

    @property
    def public(self) -> bool:
        return self._saved.options.public

    @property
    def seats(self) -> list[Player | None]:
        return [guest.player if guest else None for guest in self._saved.seats]

    # Coming and going

    @property
    def _capacity(self) -> tuple[int, str | None]:
        return MOST_PLAYERS, None

    @property
    def _host_plays(self) -> bool:
        return self._saved.options.host_plays

    def _replace_player(self, player: Player) -> None:
        if guest := self._saved.seats[self.require_seat(player)]:
            guest.name, guest.player = player.name, player

    def _seat(self, seat: int, newcomer: Newcomer, now: float) -> None:
        self._saved.seats[seat : seat + 1] = [Guest(newcomer.player.name, newcomer.player)]
        self._since = now

    def _unseat(self, seat: int) -> None:
        self._saved.seats[seat] = None

    def _drop_member(self, member: Player, now: float) -> None:
        """After the start the computer takes the seat, so that everybody still gets to keep."""
        party, seat = self._saved, self.require_seat(member)
        party.seats[seat] = next(stages.computer_guests(party)) if party.round else None
        if party.round and party.stage == "planning":
            party.round.forget(seat)

    def attend(self, present: Set[str], now: float, by_choice: bool = False) -> None:
        super().attend(present, now, by_choice)
        attendance, people = self._attendance, self.people()
        here = {seat for seat, player in people.items() if player in present}
        if here and attendance.deserted_since is not None and self.phase == "playing":
            self._since = min(now, self._since + now - attendance.deserted_since)  # it was held
        if attendance.update(people.keys(), here, by_choice, now):
            self.note_outage(now)

    def note_delay(self, seconds: float) -> None:
        if self._saved.stage == "planning":
            self._since += seconds

    def note_outage(self, now: float) -> None:
        """The timer starts again when the first player is back."""
        self._attendance.excuse(self.people().keys(), now)
        if self.phase == "playing":
            self._since = now

    # Acting

    def _objection(self, kind: type[Action], seat: int) -> str | None:
        if kind is Resign and (seat == HOST_SEAT or self.phase != "playing"):
            return "Only a guest can quit a party, and only while it is played."
        return super()._objection(kind, seat)

    def _begin(self, now: float) -> list[Event]:
        party = self._saved
        party.start_seq, self._since = self.seq + 1, now
        stages.fill_seats(party)
        return [Started(), *stages.begin_round(party)]

    def _play(self, player: Player, seat: int, action: Action, now: float) -> list[Event] | Repeat:
        party = self._saved
        match action:
            case Pause(party.paused):
                return Repeat(self.seq)
            case Pause(on):
                party.paused, self._since = on, now  # the timer starts again
                return [Paused(on)]
            case Finish(at_once):
                return self._finish(at_once) or Repeat(self.seq)
            case Resign():
                self._require(Resign, HOST_SEAT if self._is_host(player) else seat)
                self._remember_name(player, self.seq + 1)
                self._drop_member(player, now)
                return [Left(seat, player.name)]
            case PlaceCats() | PlanRoute() if seat in party.guests:
                return self._choose(seat, action, now)
        raise illegal("You cannot do that at this party.")

    def _finish(self, at_once: bool) -> list[Event]:
        party = self._saved
        assert party.round
        if party.last_round and not at_once:
            return []
        party.last_round, party.stopped = party.round.number, at_once
        party.paused &= self.phase != "over"
        return [Shortened(), *stages.ending(party)]

    def _choose(self, seat: int, choice: PartyAction, now: float) -> list[Event] | Repeat:
        party, guest = self._saved, self._saved.guests[seat]
        if choice == guest.choice:
            return Repeat(guest.choice_seq)
        if party.round is None:
            raise illegal("The party has not started.")
        if choice.round != party.round.number:
            raise Refusal(Code.STALE, "That was meant for another round.")
        if self.phase == "over" or party.stage != "planning":
            raise illegal("The time to choose is over.")
        if party.round.has_chosen(seat):
            raise illegal("You have already chosen in this round.")
        try:
            if isinstance(choice, PlaceCats):
                party.round.place_cats(seat, choice.cats)
            else:
                party.round.plan_route(seat, choice.moves)
        except ValueError as error:
            raise illegal(str(error)) from None
        guest.choice, guest.choice_seq, guest.idle = choice, self.seq + 1, False
        if not party.paused:
            self._hurry_the_idle(party.round, now)
        return [GotReady(seat)]

    # Time

    @property
    def _timer_ends(self) -> float:
        return self._since + self._saved.options.plan_seconds

    def _awaited(self, round: Round) -> list[int]:
        guests = self._saved.guests
        return [seat for seat in guests if guests[seat].player and not round.has_chosen(seat)]

    def _grace_ends(self, seat: int) -> float:
        """Returns when those who are ready stop waiting for a player who is away."""
        if seat in self._attendance.excused:
            return inf
        return self._attendance.away_since.get(seat, inf) + _GRACE_SECONDS

    def _hurry_the_idle(self, round: Round, now: float) -> None:
        """Cuts the timer short if only those who missed the last round are still choosing.

        That is done with a choice and at no other time, so that its update shows the new timer.
        """
        guests, whole = self._saved.guests, self._saved.options.plan_seconds
        awaited = self._awaited(round)
        if awaited and all(guests[seat].idle or self._grace_ends(seat) <= now for seat in awaited):
            seconds = max(whole * _SHARE_FOR_THE_IDLE, _GRACE_SECONDS)
            self._since = min(self._since, now + seconds - whole)

    def _game_deadline(self) -> float:
        party, tick = self._saved, self._saved.options.tick_ms / 1000
        if party.round is None or party.paused:
            return self._since + self.limits.waiting_seconds
        if party.stage == "scores":
            return self._since + tick * _TICKS_FOR_THE_SCORES
        if party.stage == "walking":
            return self._since + tick * (1 if party.round.step else _TICKS_BEFORE_THE_WALK)
        if (deserted_since := self._attendance.deserted_since) is not None:
            return deserted_since + self.limits.deserted_seconds
        awaited, ends = self._awaited(party.round), self._timer_ends
        if len(awaited) < sum(1 for guest in party.guests.values() if guest.player):
            ends = min(ends, max(map(self._grace_ends, awaited), default=self._since))
        return max(ends, self._since + (_COMPUTER_SECONDS if self.worker_job() else 0))

    def _game_expire(self, now: float) -> list[Event]:
        party = self._saved
        if party.round is None:
            return self.call_off("expired", now)
        if party.paused:
            return self._finish(at_once=True)
        self._since = now
        if party.stage == "scores":
            return stages.begin_round(party)
        if party.stage == "walking":
            return stages.take_step(party, party.round)
        if self._attendance.deserted_since is not None:
            return self.call_off("deserted", now)
        self._attendance.excused = frozenset()  # an outage excuses for one round
        stand_ins, self._stand_ins = self._stand_ins, None
        return stages.begin_walk(party, party.round, stand_ins)

    def worker_job(self) -> ChooseStandIns | None:
        """The computer chooses for every seat while people think, so the walk can start at once."""
        party, round = self._saved, self._saved.round
        if round is None or party.stage != "planning" or round.have_all_chosen or self._stand_ins:
            return None
        return round.worker_job(party.seed)

    def job_done(self, answer: StandIns, now: float) -> list[Event]:
        self._stand_ins = answer
        return []

    def outcomes(self) -> list[Outcome]:
        if self._saved.called_off:
            return []
        scores, seats, outcomes = self._saved.scores(), self.seats, []
        first: Verdict = "won" if scores[1].place > 1 else "drew"
        for score in scores:
            if who := seats[score.seat]:
                about = f"place {score.place} of {len(scores)}, {counted(score.points, 'point')}"
                outcomes.append(Outcome(who.id, first if score.place == 1 else "lost", about))
        return outcomes

    def table(self, name: str) -> Table | None:
        guests = self._saved.guests
        rows = [
            (score.place, guests[score.seat].name, score.points, score.escape_moves, score.computer)
            for score in self._saved.scores()
        ]
        columns = "place", "name", "points", "escape_moves", "computer"
        return Table(columns, rows) if name == "scores" else None
