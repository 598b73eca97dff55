"""What a duel and an island should do, reckoned apart from the server's rooms and manager.

Only the rules' own classes are shared. Time is whole milliseconds on countdowns, where the server
has deadlines on a clock. A command returns the seq of its `ok`, or raises `Refused`.
"""

from math import inf

from fowlplay_protocol import events
from fowlplay_protocol.common import Abort
from fowlplay_protocol.duel import Claim, Draw, Move, Resign, TurnAction
from fowlplay_protocol.island import AddAnimal, Start
from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.island import Island

LIMITS = {"away_seconds": 60, "idle_seconds": 100, "deserted_seconds": 200, "waiting_seconds": 400}
AWAY, IDLE, DESERTED, WAITING = (seconds * 1000 for seconds in LIMITS.values())
COUNTDOWN, AT_ONCE = 3000, 10_000
COMPUTER = "Computer"


class Refused(Exception):
    """Its argument is the error's code."""


def require(condition, code="illegal_action"):
    if not condition:
        raise Refused(code)


class Model:
    def __init__(self, seats):
        self.seats = seats  # names
        self.followers = set()
        self.log = []  # each update's events
        self.ended = None
        self.left_to_wait = WAITING

    @property
    def phase(self):
        return "over" if self.ended else "playing" if self.started else "waiting"

    def record(self, *happened):
        self.log.append(happened)
        if isinstance(happened[-1], events.Ended):
            self.ended = happened[-1]
        return len(self.log)

    def join(self, name, breed):
        if name not in self.seats:
            require(self.phase == "waiting", "room_full")
            self.left_to_wait = WAITING
            self.seat(name, breed)
        self.follow(self.followers | {name})

    def leave(self, name):
        if name in self.seats and self.phase == "waiting":
            seat = self.seats.index(name)
            self.seats[seat] = None
            self.record(events.Left(seat, name))
        self.follow(self.followers - {name}, by_choice=True)

    def follow(self, names, by_choice=False):
        self.followers = names

    def restart(self):
        self.follow(set())
        self.forgive()


class DuelModel(Model):
    def __init__(self, options):
        super().__init__([None, None])
        self.first_seat, self.breeds = options["seat"], ["plain", "plain"]
        if options["opponent"] == "computer":
            self.seats[1 - self.first_seat] = COMPUTER
            self.breeds[1 - self.first_seat] = options["computer_breed"]
        clock = options["clock"]
        self.clocks = clock and [clock["initial"] * 1000] * 2
        self.increment = clock and clock["increment"] * 1000
        self.spent = 0  # on this turn
        self.refundable = False
        self.game, self.turns, self.offer = Game(), [], None
        self.left_to_idle, self.left_deserted = IDLE, DESERTED
        self.left_to_return, self.held, self.deserted = {}, set(), True
        self.since_lost, self.shown, self.is_turn_seen = {}, set(), False

    @property
    def started(self):
        return None not in self.seats

    def seat(self, name, breed):
        seat = self.first_seat if self.seats[self.first_seat] is None else 1 - self.first_seat
        if self.seats[1 - seat] not in (None, COMPUTER, *self.followers):
            self.shown -= {1 - seat}
        self.shown |= {seat}
        self.seats[seat], self.breeds[seat] = name, breed
        self.game = Game(*(BREEDS[breed]() for breed in self.breeds))
        self.record(events.Joined(seat, name), *[events.Started()] * self.started)
        self._let_the_computer_play()

    @property
    def people(self):
        return {seat for seat, name in enumerate(self.seats) if name not in (None, COMPUTER)}

    def follow(self, names, by_choice=False):
        people = self.people
        absent = {seat for seat in people if self.seats[seat] not in names}
        lost = {seat: 0 for seat in absent if self.seats[seat] in self.followers and not by_choice}
        self.since_lost = {
            seat: ms for seat, ms in self.since_lost.items() if seat in absent
        } | lost
        turn = self.game.turn
        for seat in people - absent - self.shown if self.started else ():
            self.shown |= {seat}
            if self.clocks and seat == turn == self.game.ply and turn not in self.held:
                self.clocks[turn], self.spent = self.clocks[turn] + self.spent, 0
        if not self.started:
            self.shown |= people - absent
        elif turn in people - absent and not self.is_turn_seen:
            self.left_to_idle, self.is_turn_seen = IDLE, True
        super().follow(names)
        if absent != people:
            self.held &= absent
            self.left_to_return = {seat: self.left_to_return.get(seat, AWAY) for seat in absent}
            self.left_deserted = DESERTED
        else:
            self.left_to_return = {}
            if lost:  # it may be an outage, and surely is if all links went together
                if all(self.since_lost.get(seat, inf) <= AT_ONCE for seat in people):
                    self.refundable, self.left_to_idle, self.is_turn_seen = True, IDLE, False
                self.held, self.since_lost = people, {}
        self.deserted = absent == people

    def forgive(self):
        """After a restart or a failed write."""
        self.left_to_wait, self.left_to_idle, self.refundable = WAITING, IDLE, True
        self.is_turn_seen = False
        self.follow(self.followers)

    def restart(self):
        super().restart()
        self.shown = set()
        self.left_deserted = DESERTED
        self.held, self.since_lost = self.people, {}

    def act(self, name, action, ply):
        require(name in self.seats, "not_seated")
        seat = self.seats.index(name)
        if isinstance(action, TurnAction):
            return self._turn(seat, action, ply)
        if isinstance(action, Claim):
            return self._claim(seat)
        if isinstance(action, Abort) or (isinstance(action, Resign) and not self.started):
            ending, allowed = events.Ended(None, "aborted"), self.game.ply < 2
        elif isinstance(action, Resign):
            ending, allowed = events.Ended(1 - seat, "resigned"), True
        else:
            require(isinstance(action, Draw))
            ending, allowed = events.Ended(None, "agreed"), self.started
            allowed &= COMPUTER not in self.seats
        drawing = isinstance(action, Draw)
        if self.ended == ending or (drawing and self.offer == seat and not self.ended):
            return len(self.log)
        require(not drawing or ply == self.game.ply, "stale")
        require(allowed and not self.ended)
        if drawing and self.offer is None:
            self.offer = seat
            return self.record(events.OfferedDraw(seat))
        return self.record(ending)

    def _claim(self, seat):
        if self.ended == events.Ended(seat, "abandoned"):
            return len(self.log)
        require(self.phase == "playing" and self.left_to_return.get(1 - seat, 1) <= 0)
        return self._forfeit(1 - seat, "abandoned")

    def _forfeit(self, loser, reason):
        saw_it = loser in self.shown or self.game.ply > loser
        return self.record(events.Ended(*(1 - loser, reason) if saw_it else (None, "aborted")))

    def _turn(self, seat, action, ply):
        if 0 <= ply < len(self.turns) and self.turns[ply][:2] == (seat, action):
            return self.turns[ply][2]
        require(ply == self.game.ply, "stale")
        require(self.phase == "playing")
        require(seat == self.game.turn, "not_your_turn")
        require(action in self.game.legal_actions())
        seq = self.record(*self.game.play(action))
        self.turns.append((seat, action, seq))
        self.left_to_idle, self.spent = IDLE, 0
        self.is_turn_seen = self.seats[self.game.turn] in self.followers
        self.held -= {seat}
        if self.offer != seat:
            self.offer = None
        if self.clocks:
            self.clocks[seat] += self.increment
        self._let_the_computer_play()
        return seq

    def _let_the_computer_play(self):
        if self.phase == "playing" and self.seats[self.game.turn] == COMPUTER:
            self._turn(self.game.turn, Move(), self.game.ply)

    def wait(self, ms):
        if self.ended:
            return
        due, winner, reason = min(self._endings(), key=lambda ending: ending[0])
        passed = min(ms, due)
        self.left_to_wait -= passed
        self.since_lost = {seat: ms + passed for seat, ms in self.since_lost.items()}
        if self.started:
            self.left_deserted -= passed if self.deserted else 0
            self.left_to_idle -= passed
            self.left_to_return = {seat: ms - passed for seat, ms in self.left_to_return.items()}
            if self.clocks and self.game.turn not in self.held:
                self.clocks[self.game.turn] -= passed
                self.spent += passed
        if due <= ms and winner is None:
            self.record(events.Ended(None, reason))
        elif due <= ms:
            self._forfeit(1 - winner, reason)

    def _endings(self):
        turn = self.game.turn
        if not self.started:
            yield self.left_to_wait, None, "expired"
        elif COMPUTER in self.seats and not self.clocks:
            yield inf, None, "it can be put down for longer than any test runs"
        else:
            if self.deserted:
                yield self.left_deserted, None, "deserted"
            if self.clocks and turn not in self.held:
                yield self.clocks[turn], 1 - turn, "timeout"
            elif self.seats[turn] in self.followers:
                yield self.left_to_idle, 1 - turn, "idle"
            elif turn in self.left_to_return:
                yield (
                    max(self.left_to_idle, self.left_to_return[turn] - AWAY + IDLE),
                    None,
                    "expired",
                )

    def check(self, state, away):
        game, playing = self.game, self.phase == "playing"
        if self.refundable and self.clocks and playing:
            # An outage may give back any part of this turn's time, and never takes any.
            refund = state.clocks[game.turn] - self.clocks[game.turn]
            assert 0 <= refund <= self.spent
            self.clocks[game.turn] += refund
            self.spent -= refund
        self.refundable = False
        assert (state.ply, state.turn, state.clocks) == (game.ply, game.turn, self.clocks)
        assert state.legal == (game.legal_actions() if playing else [])
        assert state.draw_offer == (self.offer if playing else None)
        for seat, name in enumerate(self.seats):
            assert state.chickens[seat] == (name and game.chicken_state(seat, name))
        result = state.result and events.Ended(state.result.winner, state.result.reason)
        assert result == self.ended
        if playing:
            claims = {a.seat: a.claim_ms for a in away if a.claim_ms is not None}
            assert claims == {seat: max(0, ms) for seat, ms in self.left_to_return.items()}
            can_be_put_down = (
                COMPUTER in self.seats and not self.clocks
            )  # so it has no time to hold
            assert can_be_put_down or {a.seat for a in away if a.clock_held} == self.held


class IslandModel(Model):
    def __init__(self, options, host):
        super().__init__([None])
        self.host, self.tick_ms = host, options["tick_ms"]
        self.island = Island(cats=options["cats"], steps=options["steps"])
        self.animals = {}  # the seq that added it, by who brought it and what they asked
        self.started = None  # its seq
        self.deputy, self.left_to_hand_over = None, AWAY

    def follow(self, names, by_choice=False):
        super().follow(names)
        if self.deputy and self.deputy not in self.seats:
            self.deputy, self.left_to_hand_over = None, AWAY
        if (self.deputy or self.host) in names:
            self.left_to_hand_over = AWAY

    def restart(self):
        super().restart()
        self.left_to_hand_over = AWAY

    def _change_host(self, ms):
        """A member stands in for a host who is away from a waiting room, until they are back."""
        here = [name for name in self.seats if name in self.followers]
        if self.deputy and self.host in here and not self.ended:
            self.deputy, self.left_to_hand_over = None, AWAY
            self.record(events.HostChanged(0))
        elif self.phase == "waiting" and (self.deputy or self.host) not in self.followers:
            is_due = self.left_to_hand_over <= min(ms, self.left_to_wait)
            self.left_to_hand_over -= ms
            if is_due and here:
                self.deputy = None if here[0] == self.host else here[0]
                self.left_to_hand_over = AWAY
                self.record(events.HostChanged(self.seats.index(here[0])))

    def seat(self, name, breed):
        if name != self.host and None not in self.seats[1:]:
            self.seats.append(None)
        seat = 0 if name == self.host else self.seats.index(None, 1)
        self.seats[seat] = name
        self.record(events.Joined(seat, name))

    def forgive(self):
        self.left_to_wait = (self.tick_ms and COUNTDOWN) if self.started else WAITING

    def act(self, name, action, ply):
        require(name in self.seats, "not_seated")
        if isinstance(action, AddAnimal):
            return self.animals.get((name, action)) or self._add(name, action)
        require(name in (self.host, self.deputy) and isinstance(action, Start | Abort))
        if isinstance(action, Abort):
            if self.ended != (aborted := events.Ended(None, "aborted")):
                require(self.phase == "waiting")
                self.record(aborted)
            return len(self.log)
        if not self.started:
            require(self.animals and not self.ended)
            self.left_to_wait = self.tick_ms and COUNTDOWN
            self.started = self.record(events.Started(self.left_to_wait))
            self.wait(0)
        return self.started

    def _add(self, name, animal):
        require(self.phase == "waiting")
        try:
            self.island.add(animal.name, animal.row, animal.col, animal.moves)
        except ValueError:
            raise Refused("illegal_action") from None
        self.left_to_wait = WAITING
        seq = self.record(events.AnimalAdded(animal.name, self.seats.index(name)))
        self.animals[name, animal] = seq
        return seq

    def wait(self, ms):
        self._change_host(ms)
        self.left_to_wait -= ms
        while self.left_to_wait <= 0 and not self.ended:
            if self.started:
                steps = self.island.tick()
                self.record(*steps, *[events.Ended(None, "finished")] * self.island.finished)
                self.left_to_wait += self.tick_ms
            else:
                self.record(events.Ended(None, "expired"))

    def check(self, state, away):
        assert (state.step, list(state.members)) == (self.island.step, self.seats)
        assert state.host == (self.seats.index(self.deputy) if self.deputy else 0)
        seats = [self.seats.index(name) if name in self.seats else None for name, _ in self.animals]
        assert [(a.name, a.row, a.col, a.fate, a.walked, a.seat) for a in state.animals] == [
            (w.name, w.row, w.col, w.fate, w.walked, seat)
            for w, seat in zip(self.island.walkers, seats, strict=True)
        ]
        reason = self.ended and self.ended.reason
        assert state.called_off == (None if reason == "finished" else reason)
        absent = {
            seat for seat, name in enumerate(self.seats) if name and name not in self.followers
        }
        assert self.ended or {a.seat for a in away} == absent
