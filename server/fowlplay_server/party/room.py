"""An island party: who is in it, what they may do, and how long they are waited for."""

from collections.abc import Set
from random import Random
from typing import Any

import msgspec

from fowlplay_protocol.codec import read
from fowlplay_protocol.common import Abort, Action, Phase
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Ended, Event, GotReady, Joined, Left, Removed, Started
from fowlplay_protocol.island import HOST_SEAT, Remove, Start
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
from fowlplay_server.party.round import Round
from fowlplay_server.rooms import party_rounds
from fowlplay_server.rooms.attendance import Attendance
from fowlplay_server.rooms.hosted import (
    Removal,
    refuse_if_removed,
    seat_to_remove,
    was_removed,
)
from fowlplay_server.party.saved import Guest, SavedParty
from fowlplay_server.rooms.room import Outcome, Player, Repeat, Room, illegal

_TICKS_BEFORE_THE_WALK = 2
_TICKS_FOR_THE_SCORES = 10
_SHARE_FOR_THE_IDLE = 1 / 3  # of the timer: some time, or they could never get back in


class PartyRoom(Room):
    game = "party"

    @classmethod
    def prepare(cls, request: Create, creator: Player, rng: Random) -> bytes:
        options = read(request.options or {}, PartyOptions, Code.INVALID_OPTIONS)
        seed = rng.randbytes(16).hex()
        return msgspec.msgpack.encode(
            SavedParty(options=options, host=creator.id, seed=seed, seats=[None])
        )

    def save(self) -> bytes:
        return msgspec.msgpack.encode(self._party)

    def load(self, saved: bytes, now: float) -> None:
        self._party = msgspec.msgpack.decode(saved, type=SavedParty)
        self._attendance = Attendance(now)
        self._since = now  # when the present wait began

    def view(self, now: float) -> PartyState:
        seconds = self._since + self._party.options.plan_seconds - now
        return self._party.view(max(0, round(seconds * 1000)))

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        party, seat = self._party, self.seat_of(player)
        choice = None if seat is None else party.guests[seat].choice
        if choice and party.round and choice.round == party.round.number:
            return dict(msgspec.to_builtins(choice))
        return None

    @property
    def phase(self) -> Phase:
        return self._party.phase

    @property
    def public(self) -> bool:
        return self._party.options.public

    @property
    def seats(self) -> list[Player | None]:
        return [guest.player if guest else None for guest in self._party.seats]

    # Coming and going

    def free_seat(self, player: Player) -> int | None:
        if self.phase != "waiting" or was_removed(player, self._party.removals):
            return None
        if player.id == self._party.host:
            return HOST_SEAT
        seat = [*self.seats, None].index(None, HOST_SEAT + 1)
        return seat if seat < MOST_PLAYERS else None

    def join(self, player: Player, breed: str | None, now: float) -> list[Event]:
        if self.seat_of(player) is not None:
            return []
        refuse_if_removed(player, self._party.removals)
        seat = self.free_seat(player)
        if seat is None:
            full = f"is full, with {MOST_PLAYERS} players"
            why = {"waiting": full, "playing": "has already started", "over": "is over"}
            raise Refusal(Code.ROOM_FULL, f"That party {why[self.phase]}.")
        self._party.seats[seat : seat + 1] = [Guest(player.name, player)]
        self._since = now
        return [Joined(seat, player.name)]

    def leave(self, player: Player, now: float) -> list[Event]:
        seat = self.seat_of(player)
        if seat is None or self.phase != "waiting":
            return []
        self._party.seats[seat] = None
        return [Left(seat, player.name)]

    def attend(self, present: Set[str], now: float, by_choice: bool = False) -> None:
        attendance = self._attendance
        people = {seat: who.id for seat, who in enumerate(self.seats) if who}
        here = {seat for seat, player in people.items() if player in present}
        held_since = attendance.deserted_since if attendance.excused else None
        if here and held_since is not None and self.phase == "playing":
            self._since = min(now, self._since + now - held_since)
        if attendance.update(people.keys(), here, by_choice, now):
            self.note_outage(now)

    def note_outage(self, now: float) -> None:
        """The timer starts again when the first player is back."""
        self._attendance.excuse({seat for seat, who in enumerate(self.seats) if who}, now)
        if self.phase == "playing":
            self._since = now

    def expel(self, player: Player, now: float) -> list[Event]:
        seat = self._require_seat(player)
        events = self._unseat(seat)
        if seat == HOST_SEAT and self.phase == "waiting":  # nobody else could start it
            events += self.call_off("aborted", now)
        return events

    # Acting

    def act(
        self, player: Player, action: Action, ply: int | None, now: float
    ) -> list[Event] | Repeat:
        seat = self._require_seat(player)
        match action:
            case PlaceCats() | PlanRoute():
                return self._choose(seat, action)
            case Start() | Abort() | Remove() if seat != HOST_SEAT:
                raise illegal("Only the host can do that.")
            case Start():
                return self._start(now)
            case Remove():
                return self._remove(action.name)
            case Abort() if self._party.called_off == "aborted":
                return Repeat(self.seq)
            case Abort():
                self._require_waiting()
                return self.call_off("aborted", now)
        raise illegal("That cannot be done at a party.")

    def _start(self, now: float) -> list[Event] | Repeat:
        party = self._party
        if party.start_seq is not None:
            return Repeat(party.start_seq)
        self._require_waiting()
        party.start_seq, self._since = self.seq + 1, now
        party_rounds.fill_seats(party)
        return [Started(), *party_rounds.begin_round(party)]

    def _choose(self, seat: int, choice: PartyAction) -> list[Event] | Repeat:
        party, guest = self._party, self._party.guests[seat]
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
        return [GotReady(seat)]

    def _remove(self, name: str) -> list[Event] | Repeat:
        seat = seat_to_remove(name, self, self._party.removals)
        return seat if isinstance(seat, Repeat) else self._unseat(seat)

    def _unseat(self, seat: int) -> list[Event]:
        """Once it has started the computer takes the seat, which keeps the rotation whole."""
        party, member = self._party, self.seats[seat]
        assert member
        party.removals.append(Removal(member, self.seq + 1))
        party.seats[seat] = party_rounds.computer_guest(party) if party.round else None
        if party.round and party.stage == "planning":
            party.round.forget(seat)
        return [Removed(member.name)]

    def _require_waiting(self) -> None:
        if self.phase != "waiting":
            raise illegal(f"The party {'is over' if self.phase == 'over' else 'has started'}.")

    # Time

    def deadline(self) -> float:
        party, tick = self._party, self._party.options.tick_ms / 1000
        if party.round is None:
            return self._since + self.limits.waiting_seconds
        if party.stage == "scores":
            return self._since + tick * _TICKS_FOR_THE_SCORES
        if party.stage == "walking":
            return self._since + tick * (1 if party.round.step else _TICKS_BEFORE_THE_WALK)
        if (deserted_since := self._attendance.deserted_since) is not None:
            return deserted_since + self.limits.deserted_seconds
        return self._since + party.options.plan_seconds * self._share_to_wait(party.round)

    def _share_to_wait(self, round: Round) -> float:
        """Of the timer: the longest that anybody who has not chosen is owed."""
        people = {seat: guest for seat, guest in self._party.guests.items() if guest.player}
        gone = self._attendance.away_since.keys() - self._attendance.excused
        awaited = [seat for seat in people.keys() - gone if not round.has_chosen(seat)]
        if not any(map(round.has_chosen, people)):
            return 1  # nobody is being held up
        return max((_SHARE_FOR_THE_IDLE if people[seat].idle else 1 for seat in awaited), default=0)

    def expire(self, now: float) -> list[Event]:
        party = self._party
        if party.round is None:
            return self.call_off("expired", now)
        self._since = now
        if party.stage == "scores":
            return party_rounds.begin_round(party)
        if party.stage == "walking":
            return party_rounds.take_step(party, party.round)
        if self._attendance.deserted_since is not None:
            return self.call_off("deserted", now)
        self._attendance.excused.clear()  # an outage excuses for one round
        return party_rounds.begin_walk(party, party.round)

    def call_off(self, reason: str, now: float) -> list[Event]:
        self._party.called_off = reason
        return [Ended(None, reason)]

    def outcomes(self) -> list[Outcome]:
        if self._party.called_off:
            return []
        scores, seats, outcomes = self._party.scores(), self.seats, []
        first: Verdict = "won" if scores[1].place > 1 else "drew"
        for score in scores:
            if who := seats[score.seat]:
                about = f"place {score.place} of {len(scores)}, {score.points} points"
                outcomes.append(Outcome(who.id, first if score.place == 1 else "lost", about))
        return outcomes
