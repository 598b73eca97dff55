"""A duel between two seats: whose turn it is, and the ways to end it off the board.

It follows its `Terms`, and never asks what kind of duel it is.
"""

from collections.abc import Mapping, Set
from math import ceil, inf
from random import Random
from typing import ClassVar, cast, get_args

import msgspec

from fowlplay_protocol.common import Abort, Offers, Phase
from fowlplay_protocol.duel import (
    ChickenState,
    Claim,
    Draw,
    DuelState,
    Level,
    PlayOut,
    Resign,
    Result,
    Shot,
    TurnAction,
)
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import (
    Ended,
    Event,
    Hinted,
    Joined,
    OfferedDraw,
    PlayingOut,
    Removed,
    Started,
    WalledOff,
)
from fowlplay_protocol.narration import clock_name, counted, sentence
from fowlplay_protocol.programs import Output
from fowlplay_protocol.replies import Away
from fowlplay_protocol.requests import Act, Create, Join
from fowlplay_protocol.social import Rematch
from fowlplay_server.duel import Game, SavedGame, results
from fowlplay_server.duel.breeds import versions_of
from fowlplay_server.duel.clock import LAPSED, DuelClock, Ending
from fowlplay_server.duel.hits import HitExplainer
from fowlplay_server.duel.jobs import Defence, Outlook, job_for
from fowlplay_server.duel.offers import NOT_PLAYING, Situation, objection, offers_in
from fowlplay_server.duel.referee import ReportedGame, Ruling
from fowlplay_server.duel.saved import SavedDuel, letter
from fowlplay_server.duel.setup import load_game, set_up, take_breed
from fowlplay_server.duel.terms import Offer, terms_of
from fowlplay_server.duel.users_code import BotAnswer, add_output, bot_job, referee_job
from fowlplay_server.limits import Limits
from fowlplay_server.player import COMPUTER, REMOVED, FormerName, Outcome, Player
from fowlplay_server.rooms.room import Progress, Repeat, Room, WorkerJob, illegal
from fowlplay_server.workers.code_jobs import CodeJob

REMATCH = "rematch"  # the name of a duel's one child, and of the notice about it
_NO_WALLS = Outlook({})


class _RoomGame(Game):
    """A game that breaks the cycle of its board and chickens, so it needs no garbage collector."""

    def __del__(self) -> None:
        if hasattr(self, "board"):  # it has none if its rules were unknown
            self.board.occupants.clear()


class DuelRoom(Room):
    game = "duel"
    actions = (*get_args(TurnAction), Resign, Draw, Claim, PlayOut, Abort)
    state = DuelState
    choices: ClassVar = {"level": list(get_args(Level)), "shot": list(get_args(Shot))}
    has_clocks = True
    _turn_in_hand: TurnAction | None  # which the referee has yet to play

    def __init__(self, saved: bytes, seq: int, limits: Limits, now: float) -> None:
        self._terms = terms_of(msgspec.msgpack.decode(saved, type=SavedDuel), limits)
        self._time = DuelClock(self._terms, limits, now)
        self._rematch: Rematch | None = None
        self._is_watched = False
        self._hits = HitExplainer()
        self._shown = [False, False]  # by seat, whether its player is known to have seen the duel
        self._output: list[Output] = []
        super().__init__(saved, seq, limits, now)
        self._output = self._duel.output
        if self._terms.waits_for_arrival:
            self._time.attendance.excuse(self.people().keys(), now)

    @classmethod
    def prepare(cls, request: Create, creator: Player, rng: Random) -> bytes:
        return msgspec.msgpack.encode(set_up(request, rng))

    def save(self) -> bytes:
        duel = self._duel
        duel.seconds_left = self._time.stored()
        if not duel.has_computer:
            self._game.trail = ()  # which only the computer reads
        if self._result:
            duel.output = self._output
        duel.game = self._game.save() if self._started and not duel.report else None
        saved, duel.game = msgspec.msgpack.encode(duel), None  # `_game` is the live one
        return saved

    def load(self, saved: bytes, now: float) -> None:
        self._duel = duel = msgspec.msgpack.decode(saved, type=SavedDuel)
        self._time.reset(duel.seconds_left, duel.increment, now)
        self._load_game()

    def _load_game(self) -> None:
        duel = self._duel
        self._game, self._served = load_game(duel, _RoomGame), duel.served_seats
        self._update_phase()
        self._update_offers()
        self.pending = self._turn_in_hand = None
        if duel.is_refereed and not (duel.report or self._result):
            self.pending = referee_job(duel, duel.game, None)

    def _update_phase(self) -> None:
        """Works out the phase and the turn after a change, since one turn reads them often."""
        self._outlook: Outlook | None = None  # what a worker has found out about this turn
        self._result = self._duel.ending or self._game.result
        self._started = all(self._duel.seats)
        self._phase: Phase = "over" if self._result else "playing" if self._started else "waiting"
        self._to_move = self._game.turn if self._phase == "playing" else None

    def view(self, now: float) -> DuelState:
        duel, game, phase = self._duel, self._game, self._phase
        left = self._time.seconds_left(now)
        return DuelState(
            phase=phase,
            ply=game.ply,
            turn=game.turn,
            chickens=[self._chicken(0), self._chicken(1)],
            legal=game.legal_actions() if phase == "playing" else [],
            clocks=[round(left[0] * 1000), round(left[1] * 1000)] if left else None,
            result=self._result,
            size=game.board.size,
            eggs=game.eggs,
            rules=game.rules,
            shot=game.shot,
            computer=self.seat_of(COMPUTER) if duel.level else None,
            level=duel.level,
            quiet_turns_left=game.quiet_turns_left,
            rated=duel.is_rated,
            score=results.score(duel, self._result),
            draw_offer=duel.draw_offer,
            numbers=game.chickens[0].numbers,
            certain_winner=duel.proof.winner if duel.proof and phase == "playing" else None,
            playing_out=duel.playing_out,
            tournament=duel.tournament,
            days=duel.days,
            due=None if left else self._date_due(),
            rung=duel.rung,
            counts=duel.counts,
            hinted=duel.is_hinted,
            puzzle=duel.puzzle.shown_at(game.ply) if duel.puzzle else None,
            offers=self._offers,
        )

    def _date_due(self) -> float | None:
        ending = self._next_ending()
        is_shown = ending.reason == "idle" or self._terms.is_slow
        return round(self.calendar.date(ending.at)) if is_shown and not self._result else None

    def progress(self, seat: int, now: float) -> Progress:
        ending, left = self._next_ending(), self._time.seconds_left(now)
        is_at_stake = ending.loser == seat or (ending.loser is None and self._terms.stayer_wins)
        return Progress(
            my_turn=seat == self._to_move,
            about=results.about(self._duel, seat),
            due=ending.at if is_at_stake else inf,
            clock_ms=round(left[seat] * 1000) if left else None,
            is_away=is_at_stake and ending.reason in ("abandoned", "deserted"),
        )

    @property
    def is_listed(self) -> bool:
        return self._terms.is_listed

    def _chicken(self, seat: int) -> ChickenState | None:
        if (who := self._duel.seats[seat]) is None:
            return None
        chicken = self._game.chicken_state(seat, who.name)
        return msgspec.structs.replace(chicken, bot=True) if who.bot else chicken

    @property
    def phase(self) -> Phase:
        return self._phase

    @property
    def about(self) -> str:
        duel = self._duel
        clock = clock_name(duel.initial, duel.increment) if duel.initial else "no clock"
        pace = f"{counted(duel.days, 'day')} a turn" if duel.days else clock
        return f"{sentence('rules_name', rules=duel.rules)}, {pace}"

    @property
    def public(self) -> bool:
        return self._duel.public and (self._started or not self._terms.kept_for)

    @property
    def seats(self) -> list[Player | None]:
        return self._duel.seats

    @property
    def resting(self) -> bool:
        if self._terms.rest_seconds is None or self._duel.playing_out:
            return False
        return self._game.turn not in self._served

    @property
    def due(self) -> float | None:
        return self._duel.due

    def _set_due(self, now: float) -> None:
        """Gives the next turn, or an invitation, the whole of its time, if that is stored."""
        if self._terms.stores_deadline and self._terms.rest_seconds:
            self._duel.due = self.calendar.uptime(now) + self._terms.rest_seconds

    def seconds_to_wait(self, now: float) -> float:
        least = self._terms.watched_turn_seconds if self._is_watched else 0
        if self._terms.first_turn_seconds and not self.has_acted(0):
            least = self._terms.first_turn_seconds
        return self._time.changed_at + least - now if least and not self._result else 0

    def worker_job(self) -> WorkerJob | CodeJob | None:
        duel, seat = self._duel, self._game.turn
        if self.phase != "playing" or self._outlook is not None:
            return None
        if seat in duel.bots:
            return bot_job(duel, self.view(0))
        if (job := job_for(self._duel, self._game)) is None:
            self._outlook = _NO_WALLS  # so that it looks for walls only once a turn
        return job

    def job_done(
        self, answer: TurnAction | Outlook | BotAnswer | Defence, now: float
    ) -> list[Event]:
        seat = self._game.turn
        if isinstance(answer, BotAnswer):
            add_output(self._output, answer.output)
            if isinstance(answer.action, Resign):
                return self._crash(seat, f"bot {self._duel.bots[seat]}", now)
            return self._play(seat, answer.action, now)
        if isinstance(answer, Defence):
            events = self._play(seat, answer.action, now)
            if answer.refutes and not self._result:
                events += self._end(Result(seat, "refuted"), now)
            return [*events, answer.why] if answer.why else events
        if not isinstance(answer, Outlook):
            return self._play(seat, answer, now)
        self._outlook = answer
        if isinstance(answer.action, Resign):
            news = [] if self._duel.proof else [WalledOff(1 - seat)]
            return [*news, *self._end(Result(1 - seat, "resigned"), now, seat)]
        return self._play(seat, answer.action, now) if answer.action else []

    # Users' code

    @property
    def programs(self) -> Set[str]:
        return {*self._duel.bots.values(), *versions_of(self._duel.breeds)}

    def people(self) -> dict[int, str]:
        return {seat: id for seat, id in super().people().items() if seat not in self._served}

    def output_for(self, player: Player) -> list[Output]:
        duel = self._duel
        return [o for o in self._output if player.id in (duel.overseer, duel.authors.get(o.seat))]

    def settle(self, answer: Ruling, now: float) -> list[Event]:
        duel, action, seat = self._duel, self._turn_in_hand, self._game.turn
        for output in answer.output:
            add_output(self._output, output)
        self.pending = self._turn_in_hand = None
        if (crashed := answer.crashed) is not None:
            return (
                self._crash(crashed, f"breed {duel.breeds[crashed]}", now) if self._started else []
            )
        duel.report = answer.report
        self._game = load_game(duel, _RoomGame)
        if action:
            return self._note_turn(seat, action, answer.events, now)
        if answer.opening:
            duel.take_opening(answer.opening)
        return []

    def _crash(self, seat: int, what: str, now: float) -> list[Event]:
        self.remark = f", by the {what}"
        return self._end(Result(1 - seat, "crashed"), now, seat)

    # What players may do beside their turns

    @property
    def offers(self) -> Offers:
        return self._offers

    def _update_offers(self) -> None:
        """Follows every change to its `Situation`, which an ordinary turn leaves alone."""
        self._offers = offers_in(self._situation())

    def _situation(self) -> Situation:
        duel = self._duel
        return Situation(
            self._terms.allows,
            self._phase,
            self._started,
            self.has_acted(1),
            duel.proof is not None,
            duel.draw_offer,
            duel.playing_out,
        )

    def _require(self, offer: Offer, seat: int, code: Code = Code.ILLEGAL_ACTION) -> None:
        if reason := objection(offer, seat, self._situation()):
            raise Refusal(code, reason)

    def may_chat(self, player: Player) -> bool:
        return not objection("say", self.seat_of(player), self._situation())

    # For the coach

    def game_to_hint_at(self, player: Player) -> SavedGame:
        self._require("hint", self._game.turn, Code.NOT_ALLOWED)  # ahead of any other refusal
        if self.require_seat(player) != self._game.turn:
            raise Refusal(Code.NOT_YOUR_TURN, "It is not your turn.")
        return self._game.save()

    def note_hint(self, now: float) -> list[Event]:
        if self._result or self._duel.is_hinted or not self._duel.counts:
            return []
        self._duel.is_hinted = True
        return [Hinted()]

    def transcript(self) -> results.Transcript:
        if self._result is None:
            raise Refusal(Code.NOT_ALLOWED, "A duel can be reviewed only once it is over.")
        if self._duel.puzzle:
            raise Refusal(Code.NOT_ALLOWED, "A puzzle has no review. Try it again.")
        return results.transcript(self._duel, self._game.save(), self._result)

    # After the end

    @property
    def result(self) -> Result | None:
        return self._result

    def has_acted(self, seat: int) -> bool:
        return self._game.ply - len(self._duel.opening) > seat

    def outcomes(self) -> list[Outcome]:
        return results.outcomes(self._duel, self._result) if self._result else []

    @property
    def is_rated(self) -> bool:
        return self._duel.is_rated

    def prepare_rematch(self, code: str, asker: Player, rng: Random) -> bytes:
        self._require("rematch", self.require_seat(asker))
        assert self._result
        return results.set_up_rematch(self._duel, code, self._result, rng)

    @property
    def parent(self) -> str | None:
        return self._duel.parent

    def children(self, code: str) -> Mapping[str, None]:
        return {REMATCH: None} if self._result and self._started else {}

    def children_changed(self, found: Mapping[str, tuple[str, Room]], now: float) -> list[Event]:
        for code, child in found.values():
            offers = [1 - seat for seat in child.people() if child.phase == "waiting"]
            self._rematch = Rematch(code, offers[0] if offers else None, all(child.seats))
        return []

    def notices(self) -> dict[str, msgspec.Struct]:
        return {REMATCH: self._rematch} if self._rematch else {}

    # Coming and going

    def free_seat(self, player: Player) -> int | None:
        if self.phase != "waiting":
            return None
        if kept_for := self._terms.kept_for:
            return kept_for.index(player.id) if player.id in kept_for else None
        first = self._duel.first_seat
        return 1 - first if self.seats[first] else first

    def join(self, player: Player, request: Create | Join, now: float) -> list[Event]:
        seat = self.free_seat(player)
        if seat is None:
            why = "is over" if self.phase == "over" else "already has two players"
            raise Refusal(Code.ROOM_FULL, f"That duel {why}.")
        take_breed(self._duel, seat, request.breed, self.calendar.date(now))
        self._shown[seat] = True
        self._shown[1 - seat] &= 1 - seat in self._time.attendance.here
        self.seats[seat] = player
        self._duel.report = None
        self._time.changed_at = now
        self._set_due(now)
        self._load_game()
        return [Joined(seat, player.name), *([Started()] if self._started else [])]

    @property
    def former_names(self) -> list[FormerName]:
        return self._duel.former_names

    @property
    def host_id(self) -> str | None:
        return self._duel.host_id

    @property
    def host_room(self) -> str | None:
        return self._duel.tournament

    def hide(self, removed: Set[str], now: float) -> list[Event]:
        """A removed player loses their name here, and the duel if it is still running."""
        gone = [who for who in self.players if who.id in removed]
        if not self.rename({who.id: Player(who.id, REMOVED, who.bot) for who in gone}, now):
            return []
        if self._result:
            return [Removed(REMOVED)]
        is_alone = len(gone) == 1
        result = (
            Result(1 - self.require_seat(gone[0]), "forfeit")
            if is_alone
            else Result(None, "stopped")
        )
        return [Removed(REMOVED), *self._end(result, now)]

    def attend(self, present: Set[str], now: float, by_choice: bool = False) -> None:
        people = self.people()
        here = {seat for seat, id in people.items() if id in present}
        self._is_watched = len(present) > len(here)
        here.update(self._duel.playing_out)  # they need not stay to watch
        if self._time.attend(people.keys(), here, by_choice, self._to_move, now):
            self.note_outage(now)

    def note_look(self, player: Player, is_looking: bool, now: float) -> bool:
        """A friend who sees the duel only some time after its start gets that time back."""
        if (seat := self.seat_of(player)) is None or self.has_acted(seat):
            return False
        is_news = is_looking and not self._shown[seat] and seat == self._to_move
        self._shown[seat] = is_looking
        return is_news and not self._terms.absence_loses and self._time.give_back(now)

    def note_outage(self, now: float) -> None:
        """Gives the turn's time back, since an outage begins some time before it is noticed."""
        self._time.attendance.excuse(self.people().keys(), now)
        if self.phase == "playing":
            self._time.reset(self._duel.seconds_left, self._duel.increment, now)

    def note_lag(self, player: Player, seconds: float) -> None:
        if (seat := self.seat_of(player)) is not None:
            self._time.lags[seat] = seconds

    def note_delay(self, seconds: float) -> None:
        self._time.postpone(seconds)

    def away(self, present: Set[str], now: float) -> tuple[Away, ...]:
        def absence(seat: int) -> Away:
            ms = self._time.ms_to_return(seat, now) if self.phase == "playing" else None
            is_held = seat in self._time.attendance.excused
            if self._terms.absence_loses:
                return Away(seat, ms, is_held)
            return Away(seat, None, is_held, claim_ms=ms)

        absent = () if self._terms.is_slow else super().away(present, now)
        return tuple(absence(each.seat) for each in absent)

    @property
    def away_seconds(self) -> float | None:
        return self._terms.away_seconds if self._terms.absence_loses else None

    # Acting

    def act(self, player: Player, request: Act, now: float) -> list[Event] | Repeat:
        seat, action, ply = self.require_seat(player), request.action, request.ply
        if seat in self._duel.bots and isinstance(action, TurnAction | Draw | PlayOut):
            raise illegal("Your bot plays this duel by itself.")
        if isinstance(action, TurnAction):
            return self._take_turn(seat, action, ply, now)
        if isinstance(action, Resign) and not self._started:
            action = Abort()  # there is nobody to lose to
        if self._duel.has_taken(seat, action):
            return Repeat(self.seq)
        if isinstance(action, Claim):
            return self._claim(seat, now)
        if isinstance(action, Draw) and ply is not None:
            self._require_current(ply)  # a late offer must not accept a newer one
        if not isinstance(action, Abort | Resign | PlayOut | Draw):
            raise illegal("That cannot be done in a duel.")
        self._require(cast(Offer, action.__struct_config__.tag), seat)
        match action:
            case Abort():
                return self._end(Result(None, "aborted"), now, seat)
            case Resign(crashed):
                return self._end(Result(1 - seat, "crashed" if crashed else "resigned"), now, seat)
            case PlayOut():
                return self._play_out(seat)
            case Draw():
                return self._offer_draw(seat, now)

    def _take_turn(
        self, seat: int, action: TurnAction, ply: int | None, now: float
    ) -> list[Event] | Repeat:
        duel = self._duel
        was_theirs = ply is not None and 0 <= ply < self._game.ply and ply % 2 == seat
        if ply is not None and was_theirs and duel.turns[ply] == letter(action):
            return Repeat(duel.turn_seqs[ply])
        self._require_current(ply)
        if self._to_move is None:
            raise illegal(NOT_PLAYING[self._phase])
        if seat != self._to_move:
            raise Refusal(Code.NOT_YOUR_TURN, "It is not your turn.")
        if self._time.has_run_out(now):  # its flag falls once its earlier requests are answered
            raise illegal("Your time has run out.")
        return self._play(seat, action, now)

    def _play(self, seat: int, action: TurnAction, now: float) -> list[Event]:
        if not isinstance(game := self._game, ReportedGame):
            eggs, events = game.board.eggs, game.play(action)
            if game.board.takes_eggs:
                self._hits.explain(events, game, eggs)
            return self._note_turn(seat, action, events, now)
        if reason := game.why_illegal(action):
            raise illegal(reason)
        self.pending, self._turn_in_hand = referee_job(self._duel, game.save(), action), action
        return []

    def _note_turn(
        self, seat: int, action: TurnAction, events: list[Event], now: float
    ) -> list[Event]:
        duel, game = self._duel, self._game
        is_early = len(duel.turns) - len(duel.opening) < 2
        was_ordinary = not is_early and duel.draw_offer is None and not duel.proof
        duel.turns += (played := letter(action))
        before, proofs = duel.proof, (self._outlook or _NO_WALLS).proofs
        duel.proof = proofs.get(played) or (before and before.after(seat, action))
        if duel.proof and not game.result and not (before and before.winner == duel.proof.winner):
            events.append(WalledOff(duel.proof.winner))
        duel.turn_seqs.append(self.seq + 1)
        if duel.draw_offer != seat or game.result:  # playing on declines an offer
            duel.draw_offer = None
        self._update_phase()
        if self._result or duel.proof or not was_ordinary:
            self._update_offers()
        self._time.press(seat, self._to_move, now)
        if duel.due is not None:
            self._set_due(now)
        return events

    def _require_current(self, ply: int | None) -> None:
        if ply != self._game.ply:
            raise Refusal(Code.STALE, "That action was meant for another turn.")

    def _play_out(self, seat: int) -> list[Event]:
        self._duel.playing_out += (seat,)
        self._update_offers()
        self._outlook = None
        return [PlayingOut(seat)]

    def _claim(self, seat: int, now: float) -> list[Event]:
        if self._phase != "playing":
            raise illegal(NOT_PLAYING[self._phase])
        if (ms := self._time.ms_to_return(1 - seat, now)) is None:
            raise illegal("You can claim the win only while your rival is away.")
        if ms:
            raise illegal(f"Your rival has {ceil(ms / 1000)} s left to come back.")
        return self._forfeit(1 - seat, "abandoned", now)

    def _offer_draw(self, seat: int, now: float) -> list[Event]:
        duel = self._duel
        if duel.draw_offer == 1 - seat:
            return self._end(Result(None, "agreed"), now, 0, 1)
        duel.draw_offer = seat
        self._update_offers()
        return [OfferedDraw(seat)]

    # Ending

    def deadline(self) -> float:
        return self._next_ending().at

    @property
    def forfeits(self) -> bool:
        return self._next_ending().loser is not None

    def expire(self, now: float) -> list[Event]:
        _, reason, loser = msgspec.structs.astuple(self._next_ending())
        if reason == LAPSED:
            return self.leave(self.players[0], now)
        if loser is None:
            return self.call_off("aborted" if self._is_unplayed_match else reason, now)
        return self._forfeit(loser, reason, now)

    def _forfeit(self, loser: int, reason: str, now: float) -> list[Event]:
        """Ends the duel against a player, unless they may never have seen it."""
        is_unseen = not (self._shown[loser] or self.has_acted(loser))
        if self._is_unplayed_match or (is_unseen and "abort" in self._terms.allows):
            return self._end(Result(None, "aborted"), now, loser)
        return self._end(Result(1 - loser, reason), now)

    def _stayer(self) -> int | None:
        """Returns who wins a deserted duel: a computer, or the only one to play."""
        if len(computers := self._served) == 1:
            return computers[0]
        return 0 if self.has_acted(0) and not self.has_acted(1) else None

    def call_off(self, reason: str, now: float) -> list[Event]:
        return self._end(Result(None, reason), now)

    def _next_ending(self) -> Ending:
        if (due := self._duel.due) is not None:
            loser = self._to_move if self._terms.is_slow else None
            return Ending(self.calendar.now(due), "expired" if loser is None else "timeout", loser)
        has_players = self._to_move is not None or bool(self.players)
        ending = self._time.next_ending(self._to_move, has_players)
        if self._terms.stayer_wins and ending.loser is None:
            stayer = self._stayer()
            return ending if stayer is None else Ending(ending.at, "abandoned", 1 - stayer)
        return ending

    def _end(self, result: Result, now: float, *ended_by: int) -> list[Event]:
        """Ends the duel. `ended_by` are the seats that chose this ending, or let it happen."""
        duel = self._duel
        if self._is_unplayed_match:
            duel.dodged_by = [self.people()[seat] for seat in ended_by]
        duel.ending, duel.draw_offer = result, None
        self._update_phase()
        self._update_offers()
        self._time.run(None, now)
        return [Ended(result.winner, result.reason)]

    @property
    def _is_unplayed_match(self) -> bool:
        """Whether ending it now would be a dodge, on which nobody is rated."""
        return self._terms.can_be_dodged and not self.has_acted(1)
