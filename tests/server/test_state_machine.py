"""Three players do anything in any order, and after each step the server has to match the model."""

import copy
import tempfile
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from msgspec import to_builtins

from fowlplay_protocol import codec
from fowlplay_protocol.common import Abort
from fowlplay_protocol.duel import Claim, Draw, Fire, Move, Resign, Special, Turn
from fowlplay_protocol.island import AddAnimal, Start
from fowlplay_protocol.replies import Snapshot
from fowlplay_server.duel import BREEDS
from tests.server.room_models import AWAY, LIMITS, DuelModel, IslandModel, Refused
from tests.support.in_memory import Server


def one_of(*values):
    return st.sampled_from(values)


NAMES = ("Ann", "Bob", "Cy")
names, breeds, picks = one_of(*NAMES), one_of(*BREEDS), st.integers(0, 6)
rarely = one_of(False, False, False, True)
mishaps = one_of("nothing", "crash", "disk fails")
duels = st.fixed_dictionaries(
    {
        "opponent": one_of("human", "human", "human", "computer"),
        "computer_breed": breeds,
        "seat": one_of(0, 1),
        "clock": one_of({"initial": 13, "increment": 0}, {"initial": 300, "increment": 3}, None),
    }
)
islands = st.fixed_dictionaries(
    {"cats": st.just([(3, 5), (4, 1)]), "steps": st.just(4), "tick_ms": one_of(10_000, 500, 0)}
)
animals = st.builds(
    AddAnimal,
    one_of("Duck", "Hen", "Pig", "duck"),
    one_of(6, 4, 0),
    one_of(5, 1, 6),
    one_of("RDLU", "RRRR", "DDDD", "ULUL", "UU"),
)
actions = one_of(
    Move(), Fire(), Special(), Turn("left"), Turn("right"), Draw(), Resign(), Abort(), Claim()
)


class Rooms(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        path = Path(self.stack.enter_context(tempfile.TemporaryDirectory())) / "server.db"
        unlimited = {"message_burst": 10**6}
        self.server = self.stack.enter_context(closing(Server(path, **LIMITS, **unlimited)))
        self.links = {name: self.server.player(name) for name in (*NAMES, "Umpire")}
        self.models = {}  # by code
        self.checked = {}  # by code, the seq up to which its log has been compared
        self.accepted = []  # requests that a client might send again

    def teardown(self):
        self.stack.close()

    def link(self, name):
        if not self.links[name].open:
            self.links[name] = self.links[name].again()
        return self.links[name]

    def room(self, pick, kind=object):
        """Mostly the newest of its kind, so that games get somewhere."""
        codes = [code for code, model in self.models.items() if isinstance(model, kind)]
        return codes[-1] if pick < 4 else codes[pick % len(codes)]

    def ask(self, name, type, code, command, disk_fails, **fields):
        """Gives the same command to the model and the server, and compares their answers."""
        model = self.models[code]
        before = copy.deepcopy(model) if disk_fails else None
        try:
            expected = {"type": "ok"} | ({"seq": seq} if (seq := command(model)) else {})
        except Refused as refusal:
            expected = {"code": refusal.args[0]}
        if disk_fails and len(model.log) > len(before.log):
            self.models[code], expected = before, {"code": "unavailable"}
            before.forgive()
            if isinstance(model, DuelModel):  # a turn shows that its player is back, stored or not
                before.held &= model.held
        link = self.link(name)
        with self.server.failing_disk() if disk_fails else nullcontext():
            reply = link.ask(type, room=code, **fields)
        assert expected.items() <= reply.items(), (expected, reply)
        # Somebody's coming can make a change of host due. If that is not stored, it takes a second.
        if is_put_off := disk_fails and self.has_something_due(code):
            self.models[code].forgive()
            self.models[code].left_to_hand_over = AWAY  # a stand-in's wait starts again
        self.wait(1000 * is_put_off)
        return reply["type"] == "ok"

    def has_something_due(self, code):
        (later := copy.deepcopy(self.models[code])).wait(0)
        return len(later.log) > len(self.models[code].log)

    def act(self, name, code, action, ply=None, disk_fails=False):
        def command(model):
            return model.act(name, action, ply)

        if self.ask(name, "act", code, command, disk_fails, action=to_builtins(action), ply=ply):
            self.accepted.append((name, code, action, ply))

    def create(self, model, name, game, options, breed="plain"):
        request = {"game": game, "options": options, "breed": breed, "key": str(len(self.models))}
        code = self.link(name).ok("create", **request)["room"]
        assert self.link(name).ok("create", **request)["room"] == code
        self.models[code] = model
        model.join(name, breed)

    @initialize(duel=duels, island=islands, breed=breeds)
    def open_a_duel_and_an_island(self, duel, island, breed):
        self.create_island("Ann", island)
        self.create_duel("Ann", duel, breed, rival="Bob")

    @precondition(lambda self: len(self.models) < 6)
    @rule(name=names, options=duels, breed=breeds, rival=names)
    def create_duel(self, name, options, breed, rival):
        self.create(DuelModel(options), name, "duel", options, breed)
        self.join(rival, 0, "fried", disk_fails=False)

    @precondition(lambda self: len(self.models) < 6)
    @rule(name=names, options=islands)
    def create_island(self, name, options):
        self.create(IslandModel(options, name), name, "island", options)

    @rule(name=names, pick=picks, breed=breeds, disk_fails=rarely)
    def join(self, name, pick, breed, disk_fails):
        code = self.room(pick)
        self.ask(name, "join", code, lambda model: model.join(name, breed), disk_fails, breed=breed)

    @rule(name=names, pick=picks, disk_fails=rarely)
    def leave(self, name, pick, disk_fails):
        self.ask(name, "leave", self.room(pick), lambda model: model.leave(name), disk_fails)

    @rule(pick=picks, choices=st.lists(picks, min_size=1, max_size=3), rounds=one_of(1, 1, 1, 30))
    def play_legal_turns(self, pick, choices, rounds):
        model = self.models[code := self.room(pick, DuelModel)]
        for choice in choices * rounds:
            if model.phase == "playing":
                game, legal = model.game, model.game.legal_actions()
                self.act(model.seats[game.turn], code, legal[choice % len(legal)], game.ply)

    @rule(name=names, pick=picks, action=actions, late=one_of(0, 0, 1, 2, -1), disk_fails=rarely)
    def try_anything(self, name, pick, action, late, disk_fails):
        model = self.models[code := self.room(pick)]
        ply = model.game.ply - late if isinstance(model, DuelModel) else 0
        self.act(name, code, action, ply, disk_fails)

    # Left to chance, a crash would seldom meet a standing offer or a walk that is under way.

    @rule(
        seat=one_of(0, 1),
        pick=picks,
        action=one_of(Draw(), Draw(), Move(), Resign(), Claim()),
        then=mishaps,
    )
    def act_from_a_seat(self, seat, pick, action, then):
        model = self.models[code := self.room(pick, DuelModel)]
        if model.seats[seat] in NAMES:
            self.act(model.seats[seat], code, action, model.game.ply, then == "disk fails")
        if then == "crash":
            self.restart(0, None)

    @rule(pick=picks, animal=animals, ms=one_of(3000, 0, 13_000), then=mishaps)
    def start_a_walk(self, pick, animal, ms, then):
        host = self.models[code := self.room(pick, IslandModel)].host
        self.act(host, code, animal)
        self.act(host, code, Start(), None, then == "disk fails")
        self.wait(ms)
        if then == "crash":
            self.restart(0, None)

    @rule(name=names, pick=picks, ms=one_of(60_000, 59_750))
    def wait_without_the_host(self, name, pick, ms):
        model = self.models[code := self.room(pick, IslandModel)]
        self.ask(name, "join", code, lambda model: model.join(name, None), disk_fails=False)
        if self.links[model.host].open:
            self.drop_or_come_back(model.host)
        self.wait(ms)

    @rule(name=names, pick=picks, animal=animals, disk_fails=rarely)
    def bring_an_animal(self, name, pick, animal, disk_fails):
        code = self.room(pick, IslandModel)
        self.ask(name, "join", code, lambda model: model.join(name, None), disk_fails=False)
        self.act(name, code, animal, None, disk_fails)

    @precondition(lambda self: self.accepted)
    @rule(pick=picks, disk_fails=rarely)
    def repeat_an_action(self, pick, disk_fails):
        self.act(*self.accepted[-1 - pick % len(self.accepted)], disk_fails)

    @rule(name=names)
    def drop_or_come_back(self, name):
        if self.links[name].open:
            self.links[name].drop()
            for model in self.models.values():
                model.follow(model.followers - {name})
        else:
            for code, model in self.models.items():
                self.link(name).ok("watch", room=code)  # as the client library does
                model.follow(model.followers | {name})
            self.wait(0)

    # Quarters of a second are exact as floats, so a wait can end on a deadline or just short of it.
    @rule(ms=one_of(250, 2750, 3000, 10_000, 40_000, 59_750, 60_000, 100_000, 200_000))
    def wait(self, ms):
        self.server.clock.advance(ms / 1000)
        for model in self.models.values():
            model.wait(ms)

    @rule(downtime=one_of(0, 61, 86_400), first_back=st.none() | names)
    def restart(self, downtime, first_back):
        self.server.restart(downtime)
        for model in self.models.values():
            model.restart()
        if first_back:
            self.drop_or_come_back(first_back)

    @invariant()
    def the_server_matches_the_model(self):
        # The disk comes first: asking about a room would make up for an alarm that never rang.
        stored = dict(self.server.stored("SELECT code, seq FROM latest"))
        assert stored == {code: len(model.log) for code, model in self.models.items()}
        umpire = self.link("Umpire")
        for code, model in self.models.items():
            assert all(self.links[name].seq(code) == stored[code] for name in model.followers)
            snapshot = codec.read(umpire.ok("watch", room=code), Snapshot)
            umpire.ok("leave", room=code)
            assert (snapshot.seq, snapshot.state.phase) == (stored[code], model.phase)
            model.check(snapshot.state, snapshot.presence.away)
            while (seq := self.checked.get(code, 0)) < stored[code]:
                for update in umpire.ok("history", room=code, after=seq)["updates"]:
                    assert tuple(codec.read_update(code, update).events) == model.log[seq]
                    self.checked[code] = seq = seq + 1


test_rooms_do_what_the_model_does = Rooms.TestCase
test_rooms_do_what_the_model_does.settings = settings(max_examples=35, stateful_step_count=30)
