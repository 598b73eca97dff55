"""A tournament, and how it goes from round to round.

A round is paired in a worker and stored. Its duels are then opened as the room's children, and only
then is it shown. So after a crash at any point, the same round goes on with the same duels.
"""

from collections.abc import Mapping, Set
from math import inf
from random import Random
from typing import ClassVar, get_args

import msgspec

from fowlplay_protocol.common import HOST_SEAT, Action, Finish, Pause, Phase, Start
from fowlplay_protocol.duel import Result
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import (
    BoardScored,
    Ended,
    Event,
    Paused,
    RoundOpened,
    RoundOverran,
    RoundPaired,
    Shortened,
    Started,
)
from fowlplay_protocol.narration import clock_name, counted, sentence
from fowlplay_protocol.requests import Create
from fowlplay_protocol.social import Verdict
from fowlplay_protocol.text import quoted
from fowlplay_protocol.tournament import (
    MOST_ENTRANTS,
    USUAL_CLOCK,
    Format,
    Scorecard,
    SitOut,
    Stage,
    TournamentState,
)
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.player import Outcome, Player
from fowlplay_server.rooms.hosted import HOST_ACTIONS
from fowlplay_server.rooms.room import CallOff, Child, Progress, Repeat, Room, Table, illegal
from fowlplay_server.tournament import duels
from fowlplay_server.tournament.entrants import Entrants
from fowlplay_server.tournament.pairing import PairRound
from fowlplay_server.tournament.saved import (
    BYE,
    STOPPED,
    Board,
    SavedTournament,
)
from fowlplay_server.tournament.setup import COMPUTER_NAMES, set_up
from fowlplay_server.tournament.views import Views

_LONGEST_PAUSE_SECONDS = 86_400
_ENTRIES_WAIT_SECONDS = 8 * 86_400  # so that a class can enter in one lesson and play in the next
# A round is stopped once it has had both clocks, the increments of this many turns, and a margin.
_MOST_TURNS, _MARGIN_SECONDS = 300, 300
_STOPPING_SECONDS = 60  # for a duel that cannot be loaded, and so cannot be called off


class TournamentRoom(Entrants):
    game = noun = "tournament"
    actions = (SitOut, *HOST_ACTIONS)
    own_offers = (SitOut,)
    state = TournamentState
    choices: ClassVar = {"format": list(get_args(Format))}
    computer_names = COMPUTER_NAMES
    saved_type = SavedTournament
    _saved: SavedTournament
    _was_attended = False

    @classmethod
    def prepare(cls, request: Create, creator: Player, rng: Random) -> bytes:
        return msgspec.msgpack.encode(set_up(request, creator, rng))

    def load(self, saved: bytes, now: float) -> None:
        super().load(saved, now)
        if self.phase != "over":
            self._saved.by_buchholz = self._saved.options.format == "swiss"
        self._views = Views(self._saved)
        # It is made once for a round, so that nobody can put the round off by coming and going.
        self._pairing: PairRound | None = None

    def view(self, now: float) -> TournamentState:
        saved, options, stage = self._saved, self._saved.options, self._stage
        ends = self._game_deadline() if stage == "too_few" else self._since + saved.pause_seconds
        is_timed = stage in ("break", "too_few") and not saved.paused
        has_space = len(saved.entrants) < MOST_ENTRANTS
        return TournamentState(
            phase=self.phase,
            round=saved.opened,
            rounds=saved.planned_rounds,
            pairings=self._views.pairings(),
            standings=list(self._views.standings().values()),
            tie_breaks=self._views.tie_breaks,
            format=options.format,
            rules=options.rules,
            clock=options.clock,
            bots=options.bots,
            stage=stage,
            ms_left=max(0, round((ends - now) * 1000)) if is_timed else None,
            paused=saved.paused,
            takes_entrants=has_space and self.phase != "over" and not self._why_too_late(),
            members=tuple(who.name if who else None for who in self.seats),
            host_plays=options.host_plays,
            any_breed=options.any_breed,
            called_off=saved.called_off,
            **self._hosted_fields(),
        )

    def progress(self, seat: int, now: float) -> Progress:
        """It is due when the next round begins, or when it ends for want of one."""
        saved, line = self._saved, super().progress(seat, now)
        member = saved.seats[seat]
        if member and member.bot:  # nothing is ever due from them
            line = Progress(line.my_turn, "your bot is entered")
        if self.phase == "waiting":
            return line
        out = member.out if member else None
        note = "you sit out" if out else "paused" if saved.paused else None
        round = f"round {max(1, saved.opened)} of {saved.planned_rounds}"
        due = inf if self._stage in ("duels", "pairing") else line.due
        is_last_chance = out is not None and self._stage == "too_few" and due < inf
        about = f"{round}, {note}" if note else round
        return Progress(line.my_turn or out == "away", about, due, is_away=is_last_chance)

    @property
    def phase(self) -> Phase:
        return self._saved.phase

    @property
    def _stage(self) -> Stage | None:
        saved = self._saved
        if self.phase != "playing":
            return None
        if saved.finished_rounds < len(saved.rounds):
            return "duels" if saved.opened == len(saved.rounds) else "pairing"
        return "too_few" if len(saved.to_pair) < 2 else "break" if saved.rounds else "pairing"

    @property
    def about(self) -> str:
        rules, clock = self._saved.options.rules, self._saved.options.clock or USUAL_CLOCK
        return (
            f"{sentence('rules_name', rules=rules)}, {clock_name(clock.initial, clock.increment)}"
        )

    @property
    def public(self) -> bool:
        return self._saved.options.public

    def attend(self, present: Set[str], now: float, by_choice: bool = False) -> None:
        super().attend(present, now, by_choice)
        was_attended, self._was_attended = self._was_attended, self._is_attended
        if self._was_attended and not was_attended and self._stage == "break":
            self._since = now  # after an outage, the others get time to come back too

    @property
    def _is_attended(self) -> bool:
        """Whether one of the people to be paired is there. If not, their network may be down."""
        members = [member for member in self._saved.entrants.values() if not member.out]
        if any(member.bot for member in members):
            return bool(self._present) or all(member.bot or member.level for member in members)
        people = [member.player.id for member in members if not member.is_bot]
        if people and self._saved.rounds:  # the first round is at the host's word
            return any(id in self._present for id in people)
        return bool(self._present)

    # Acting

    def _objection(self, kind: type[Action], seat: int) -> str | None:
        if kind is Start and self.phase == "waiting" and len(self._saved.entrants) < 2:
            return "A tournament needs at least two entrants."
        is_entrant = self._host_plays or seat != HOST_SEAT
        if kind is SitOut and not (is_entrant and self.phase == "playing"):
            return "Only an entrant of a running tournament can sit out."
        return super()._objection(kind, seat)

    def _begin(self, now: float) -> list[Event]:
        saved = self._saved
        saved.start_seq, saved.last_round, self._since = self.seq + 1, saved.planned_rounds, now
        return [Started()]

    def _play(self, player: Player, seat: int, action: Action, now: float) -> list[Event] | Repeat:
        saved = self._saved
        match action:
            case Pause(saved.paused):
                return Repeat(self.seq)
            case Pause(on):
                saved.paused, self._pairing = on, None
                if saved.finished_rounds == len(saved.rounds):
                    self._since = now
                return [Paused(on)]
            case Finish(at_once):
                return self._finish(at_once, now) or Repeat(self.seq)
            case SitOut(on):
                self._require(SitOut, seat)
                return self._set_out(seat, "by_choice" if on else None) or Repeat(self.seq)
        raise illegal("That cannot be done in a tournament. Its duels are rooms of their own.")

    def _finish(self, at_once: bool, now: float) -> list[Event]:
        saved = self._saved
        if not saved.rounds:
            return self.call_off("aborted", now)
        if saved.last_round == len(saved.rounds) and (saved.stopping or not at_once):
            return []
        saved.last_round, self._pairing = len(saved.rounds), None
        if at_once:
            saved.stopping, self._since = True, now
        return [Shortened(), *self._ending()]

    def call_off(self, reason: str, now: float) -> list[Event]:
        """Scores the duels in play as stopped. A round that was never shown does not count."""
        saved = self._saved
        in_play = saved.unfinished if saved.opened == len(saved.rounds) else {}
        for board in in_play.values():
            board.result, board.opening = STOPPED, ""
        return [*map(BoardScored, in_play), *super().call_off(reason, now)]

    def _ending(self) -> list[Event]:
        if self.phase != "over":
            return []
        self._saved.paused = False
        first = [seat for seat, line in self._views.standings().items() if line.place == 1]
        return [Ended(first[0] if len(first) == 1 else None, "finished")]

    # Pairing a round

    def worker_job(self) -> PairRound | None:
        return self._pairing if self.phase == "playing" else None

    def job_done(self, answer: list[Board], now: float) -> list[Event]:
        saved, self._pairing, self._since = self._saved, None, now
        for board in answer:  # somebody may have gone while it was being paired
            are_out = [member.out is not None for member in duels.members_at(saved, board)]
            board.result = duels.forfeit(are_out) or board.result
        saved.rounds.append(answer)
        return [RoundPaired(), *self._advance(now)]

    # Its duels

    def children(self, code: str) -> Mapping[str, Child | CallOff | None]:
        saved = self._saved

        def wish(board: Board) -> Child | CallOff | None:
            if board.room is None and not saved.called_off:
                return duels.duel_for(saved, code, board)
            has_lost_a_player = any(m.out == "removed" for m in duels.members_at(saved, board))
            is_stopped = saved.stopping or saved.called_off or has_lost_a_player
            return CallOff(STOPPED.reason) if is_stopped else None

        boards = saved.unfinished
        if saved.called_off and saved.rounds:  # `call_off` has scored duels that are still running
            boards |= {n: each for n, each in enumerate(saved.rounds[-1]) if each.result == STOPPED}
        return {self._name_of(number): wish(board) for number, board in boards.items()}

    def children_of(self, players: Set[str]) -> list[str]:
        saved = self._saved
        seats = {seat for seat, member in saved.entrants.items() if member.player.id in players}
        boards = (board for round in reversed(saved.rounds) for board in round)
        return [board.room for board in boards if board.room and seats.intersection(board.seats)]

    def _name_of(self, board: int) -> str:
        return f"round {len(self._saved.rounds)}, board {board + 1}"

    def children_changed(self, found: Mapping[str, tuple[str, Room]], now: float) -> list[Event]:
        saved, results = self._saved, {}
        if saved.called_off:
            return []
        for number, board in saved.unfinished.items():
            if child := found.get(self._name_of(number)):
                board.room, duel = child
                assert isinstance(duel, DuelRoom)
                if result := duels.result_of(duel, duels.members_at(saved, board)):
                    results[number] = result
        return self._advance(now, results)

    def _advance(self, now: float, results: Mapping[int, Result] = {}) -> list[Event]:
        """Takes results, shows the round once its duels are open, and ends it after the last."""
        saved, scored = self._saved, []
        for number, result in results.items():
            board = saved.rounds[-1][number]
            board.result, board.opening = result, ""
            scored += [BoardScored(number), *self._withdraw_no_shows(board, result)]
        events: list[Event] = []
        if saved.opened < len(saved.rounds):
            if not all(board.room for board in saved.unfinished.values()):
                return [RoundPaired()] if scored else []  # to store them, and show nothing yet
            saved.opened += 1
            events.append(RoundOpened(saved.opened))
        events += scored
        if events and not saved.unfinished:
            saved.stopping, self._since = False, now
            events += self._ending()
        return events

    def _withdraw_no_shows(self, board: Board, result: Result) -> list[Event]:
        """They are not paired again until they are back, so they can hold up only one round."""
        events: list[Event] = []
        for side, member in enumerate(duels.members_at(self._saved, board)):
            was_missing = result.reason == "no_show" and side != result.winner
            if was_missing and not (member.out or member.bot):
                events += self._set_out(board.seats[side], "away")
        return events

    # Time

    def _game_deadline(self) -> float:
        saved, options = self._saved, self._saved.options
        if self.phase == "waiting":
            least = _ENTRIES_WAIT_SECONDS if saved.entered else 0
            return self._since + max(self.limits.waiting_seconds, least)
        if saved.stopping:
            return self._since + _STOPPING_SECONDS
        if saved.unfinished:
            assert options.clock
            clocks = 2 * options.clock.initial + _MOST_TURNS * options.clock.increment
            return self._since + clocks + _MARGIN_SECONDS
        if saved.paused:
            return self._since + _LONGEST_PAUSE_SECONDS
        pause = saved.pause_seconds if saved.rounds else 0
        return self._since + pause + (0 if self._can_pair else self.limits.deserted_seconds)

    @property
    def _can_pair(self) -> bool:
        saved = self._saved
        return len(saved.to_pair) >= 2 and self._is_attended and not (saved.paused or self._pairing)

    def _game_expire(self, now: float) -> list[Event]:
        saved = self._saved
        if self.phase == "waiting":
            return self.call_off("expired", now)
        if saved.stopping:
            return self._advance(now, dict.fromkeys(saved.unfinished, STOPPED))
        if saved.unfinished:
            saved.stopping, self._since = True, now
            return [RoundOverran()]
        goes_on_alone = len(saved.entered & {*saved.to_pair}) >= 2  # it has waited for the others
        if self._can_pair or (goes_on_alone and not (saved.paused or self._pairing)):
            self._pairing = PairRound(self.save())
            return []
        if not saved.rounds:
            return self.call_off("deserted", now)
        if len(saved.to_pair) != 1 or saved.paused:
            return self._finish(False, now)
        # The one who has stayed gets the rounds that are left, so that no leader wins by leaving.
        bye = Board(saved.to_pair[0], None, result=BYE)
        saved.rounds += [[bye]] * (saved.planned_rounds - len(saved.rounds))
        saved.opened = len(saved.rounds)
        return [RoundOpened(saved.opened), *self._ending()]

    # Results

    def outcomes(self) -> list[Outcome]:
        if self._saved.called_off:
            return []
        standings, people = self._views.standings(), self.people()
        first: Verdict = "won" if sum(e.place == 1 for e in standings.values()) == 1 else "drew"
        return [
            Outcome(
                people[seat],
                first if line.place == 1 else "played",
                f"place {line.place} of {len(standings)}, {counted(line.points, 'point')}",
            )
            for seat, line in standings.items()
            if seat in people
        ]

    def table(self, name: str) -> Table | None:
        tables = {"standings": self._views.standings_table, "games": self._views.games_table}
        return tables[name]() if name in tables else None

    def scorecard(self, name: str) -> Scorecard:
        member = self._member_called(name)
        if member is None or (seat := self.require_seat(member)) not in self._saved.entrants:
            raise Refusal(Code.NOT_ALLOWED, f"No entrant here is called {quoted(name)}.")
        return self._views.scorecard(seat)
