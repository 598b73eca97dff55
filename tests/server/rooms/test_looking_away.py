"""Nobody loses to a deadline that they were not shown, however they lock, reload and wander."""

from math import inf
from random import Random

import pytest

from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.party.room import PartyRoom
from fowlplay_server.rooms import timekeeper
from fowlplay_server.rooms.hosted import HostedRoom
from fowlplay_server.rooms.room import Room
from fowlplay_server.tournament.room import TournamentRoom
from tests.server.distracted import DAY, GRACE, NOTICED_AFTER, WAITING, Judge, Person, Tab

SHORT_WAITS = 0.5, 1.5, 4, 9, 11, 25
WAITS = *SHORT_WAITS, 59, 61, 130
CLOCK = {"initial": 45, "increment": 2}
# Each kind of game: what it is opened as, and the waits that reach its deadlines.
KINDS = {
    "timed": ("duel", {"clock": CLOCK}, WAITS),
    "untimed": ("duel", {"clock": None}, (*WAITS, 190, 205)),
    "rated": ("duel", None, WAITS),
    "slow": ("duel", {"days": 1}, (4, 61, DAY // 2, DAY - 5, DAY)),
    "island": ("island", {}, (*WAITS, 1000, 3600)),
    "party": ("party", {"fill_to": 2, "rounds": 6, "tick_ms": 250}, SHORT_WAITS),
    "lesson": ("party", {"host_plays": False, "rounds": 2}, (*WAITS, 1000)),
    "tournament": ("tournament", {"clock": CLOCK, "host_plays": True, "rounds": 4}, WAITS),
    "dwindling": ("tournament", {"host_plays": True, "rounds": 9}, (*WAITS, 500, 1000)),
    "with a computer": ("tournament", {"computers": ["easy"], "rounds": 4}, WAITS),
}


class Afternoon:
    """Friends who play one kind of game after another, with their minds elsewhere."""

    def __init__(self, server, kind, seed):
        self.server, self.rng = server, Random(seed)
        self.game, self.options, self.waits = KINDS[kind]
        names = ("Ann", "Bob", "Cy")[: 2 if self.game == "duel" else 3]
        self.people = [Person(server, name) for name in names]
        self.judge = Judge(server, self.people)
        self.code, self.invited, self.sitting_out = None, [], set()

    def spend(self, steps):
        doings = {
            self.play: self.rng.choice([8, 16, 32]),
            self.wait: 8,
            self.switch_page: 4,
            self.reload: 3,
            self.lock: 2,
        }
        doings |= {self.lose_link: 2, self.open_tab: 1, self.restart: 0.2}
        for do in self.rng.choices(list(doings), list(doings.values()), k=steps):
            if not self.code or self.judge.states[self.code]["phase"] == "over":
                self.open_game()
            for person in self.people:
                person.note_where()
            do(self.rng.choice(self.people))
        return self.judge.faults

    def awake(self, person):
        """Returns one of their tabs that works, for which they may have to reload."""
        tabs = [tab for tab in person.tabs if tab.works]
        return self.rng.choice(tabs) if tabs else self.reload(person)

    def open_game(self):
        host, *self.invited = self.rng.sample(self.people, len(self.people))
        self.sitting_out = set()
        if self.options is None:
            self.wait(host, WAITING)  # longer than the queue bars anybody who left a match unplayed
            for person in self.people:
                self.awake(person).link.ok("queue")
            self.server.clock.advance(30)
            self.code, self.invited = list(self.judge.states)[-1], []
        else:
            (tab := self.awake(host)).show(None)
            self.code = tab.link.ok("create", game=self.game, options=self.options)["room"]
            tab.show(self.code)

    def look(self, tab, code, by="watch"):
        snapshot = tab.show(code, self.rng.random() < 0.7, by)
        if code and (state := snapshot["state"])["phase"] == "playing":
            for line in state.get("standings", ()) if code == self.code else ():
                if line["name"] == (name := tab.person.name):
                    is_as_chosen = line["sits_out"] == (name in self.sitting_out)
                    self.judge.require(is_as_chosen, "an entrant comes back in")

    def own_game(self, person):
        """Returns their duel if they have one in a tournament, and otherwise the game itself."""
        boards = self.judge.states[self.code].get("pairings", ())
        own = (each for each in boards if person.name in each["players"] and not each["result"])
        return next((each["room"] for each in own), self.code)

    # What they do

    def play(self, person):
        tab, code = self.awake(person), self.own_game(person)
        if person in self.invited and self.judge.states[code]["phase"] == "waiting":
            self.invited.remove(person)
            self.look(tab, code, by="join")
            return
        if tab.shows != code:
            self.look(tab, code)
        state, link = tab.link.state(code), tab.link
        if state["game"] == "duel":
            self.judge.is_claiming = True
            if self.rng.random() < 0.5:
                link.act(code, "claim")
            self.judge.is_claiming = False
            link.act(code, "move")
        elif state["phase"] == "waiting" and not self.invited:
            link.act(code, "add_animal", name=person.name, row=0, col=0, moves="RRRR")
            link.act(code, "start")
        elif state["game"] == "party":
            link.act(code, "place_cats", round=state["round"] or 0, cats=[[0, 0], [8, 0]])
            link.act(code, "plan_route", round=state["round"] or 0, moves="R" * 8)
        elif self.rng.random() < 0.2:
            is_out = person.name in self.sitting_out
            if link.act(code, "sit_out", on=not is_out)["type"] == "ok":
                self.sitting_out ^= {person.name}

    def switch_page(self, person):
        self.look(self.awake(person), self.rng.choice([None, None, self.code]))

    def reload(self, person):
        old = person.tabs.pop(self.rng.randrange(len(person.tabs)))
        old.link.drop()
        tab = self.open_tab(person)
        self.look(tab, old.shows)
        return tab

    def open_tab(self, person):
        """A new page follows all of its player's games, for its bar."""
        if len(person.tabs) == 2:
            person.tabs.pop(0).link.drop()
        person.tabs.append(tab := Tab(person))
        for game in tab.link.ok("games")["games"]:
            tab.follow(game["room"], hidden=True)
        return tab

    def lock(self, person):
        for tab in person.tabs:
            if tab.works:
                tab.lock(self.server.clock.date())

    def lose_link(self, person):
        self.rng.choice(person.tabs).link.drop()

    def restart(self, person):
        self.server.restart(downtime=self.rng.choice(self.waits))
        self.judge.read_the_log()
        for each in self.people:
            each.lister = each.lister.again()

    def wait(self, person, seconds=None):
        """Time passes, in which the server gives up the links that have fallen silent."""
        clock, tabs = self.server.clock, [tab for each in self.people for tab in each.tabs]
        end = clock.date() + (seconds or self.rng.choice(self.waits))
        silent = [tab for tab in tabs if tab.link.open and tab.link.silent]
        for tab in sorted(silent, key=lambda tab: tab.locked_at):
            if tab.locked_at + NOTICED_AFTER <= end:
                clock.advance(max(0, tab.locked_at + NOTICED_AFTER - clock.date()))
                tab.link.drop()
        if not any(tab.link.open and tab.link.silent for tab in tabs):
            self.judge.ask_for_games()
        clock.advance(end - clock.date())
        self.server.damage("UPDATE uptime SET alive_at = ?", end)  # in place of every beat but one
        self.server.loop.finish(timekeeper.beat(self.server.manager))
        self.judge.listed = {}


def broken_rules(start_server, kind, seeds=range(2)):
    faults = set()
    for seed in seeds:
        server = start_server(idle_seconds=200, message_burst=10**6)
        faults |= Afternoon(server, kind, seed).spend(steps=250)
    return faults


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "seeds", [range(2), pytest.param(range(2, 20), marks=pytest.mark.long)], ids=["few", "many"]
)
def test_nobody_loses_to_a_deadline_that_they_were_not_shown(start_server, kind, seeds):
    assert broken_rules(start_server, kind, seeds) == set()


def early(deadline):
    return lambda *given: deadline(*given) - 3


def graceless(grace_ends):
    return lambda *given: grace_ends(*given) - GRACE


def always_looking(note_look):
    return lambda room, player, is_looking, now: note_look(room, player, True, now)


def never_due(progress):
    return lambda *given: progress(*given)._replace(due=inf)


@pytest.mark.parametrize(
    ("kind", "room", "method", "spoil", "rule"),
    [
        ("timed", DuelRoom, "deadline", early, "a clock is true"),
        ("timed", DuelRoom, "note_look", always_looking, "an unseen duel is not lost"),
        ("untimed", DuelRoom, "progress", never_due, "the list of games has the deadline"),
        ("rated", DuelRoom, "deadline", early, "an absence loses only after its countdown"),
        ("slow", DuelRoom, "deadline", early, "a date that is due is true"),
        ("island", HostedRoom, "deadline", early, "a room waits for its host"),
        ("party", HostedRoom, "deadline", early, "a party's timer is true"),
        ("party", PartyRoom, "_grace_ends", graceless, "a party gives its grace"),
        ("dwindling", HostedRoom, "deadline", early, "a tournament counts down to an early end"),
        ("tournament", TournamentRoom, "rejoin", lambda _: Room.rejoin, "an entrant comes back in"),
    ],
)
def test_the_judge_finds_a_rule_that_is_broken_on_purpose(
    start_server, monkeypatch, kind, room, method, spoil, rule
):
    monkeypatch.setattr(room, method, spoil(getattr(room, method)))
    assert any(rule in broken_rules(start_server, kind, [seed]) for seed in range(2))


def test_a_duel_is_not_lost_by_a_host_whose_only_page_left_is_in_the_background(server):
    page, bob = server.player("Ann"), server.player("Bob")
    room = page.ok("create", game="duel", options={"clock": CLOCK})["room"]
    page.again().ok("watch", room=room, hidden=True)
    page.ok("watch", room=room)
    page.drop()
    bob.ok("join", room=room)
    server.clock.advance(CLOCK["initial"])
    assert bob.state(room)["result"] == {"winner": None, "reason": "aborted"}
