import msgpack
import pytest

from fowlplay_server.party.layout import routes_from
from fowlplay_server.party.room import PartyRoom
from fowlplay_server.party.scoring import meal_points

FAR_AWAY = [[0, 0], [8, 0]]  # no route to the bridge passes here


class Party:
    """People in seat order. The last seat keeps the cats first, and then seat 0."""

    def __init__(self, server, people=3, start=True, **options):
        self.server = server
        self.people = [server.player(f"P{seat}") for seat in range(people)]
        self.host = self.people[0]
        options = {"fill_to": 2, **options}
        self.room = self.host.ok("create", game="party", options=options)["room"]
        for person in self.people[1:]:
            person.ok("join", room=self.room)
        if start:
            assert self.host.act(self.room, "start")["type"] == "ok"

    @property
    def state(self):
        return self.host.state(self.room)

    def column(self, field):
        return [line[field] for line in sorted(self.state["scores"], key=lambda s: s["seat"])]

    def routes(self, seat):
        animal = next(animal for animal in self.state["animals"] if animal["seat"] == seat)
        return sorted(routes_from((animal["row"], animal["col"])), key=lambda r: len(r.moves))

    def act(self, seat, kind, **details):
        return self.people[seat].act(self.room, kind, **{"round": self.state["round"], **details})

    def choose(self, *seats):
        for seat in seats:
            if seat == self.state["keeper"]:
                reply = self.act(seat, "place_cats", cats=FAR_AWAY)
            else:
                reply = self.act(seat, "plan_route", moves=self.routes(seat)[0].moves)
            assert reply["type"] == "ok", reply

    def wait_for(self, stage):
        """The seconds that it took."""
        for ticks in range(200):
            if self.state["stage"] == stage:
                return ticks / 2
            self.server.clock.advance(0.5)
        raise AssertionError(f"no {stage} in {self.state}")

    def outcomes(self):
        ((saved,),) = self.server.stored("SELECT saved FROM latest WHERE code = ?", self.room)
        return [outcome[1:4] for outcome in PartyRoom(saved, 0, self.server.limits, 0).outcomes()]


def test_escapes_score_for_the_animal_meals_for_the_keeper_and_the_most_points_win(server):
    party = Party(server, rounds=1)
    doomed = party.routes(0)[0]
    starts = {(animal["row"], animal["col"]) for animal in party.state["animals"]}
    cat = min(doomed.dangers - starts)
    lucky = next(route for route in party.routes(1) if cat not in route.dangers)
    party.act(0, "plan_route", moves=doomed.moves)
    party.act(1, "plan_route", moves=lucky.moves.lower())
    party.act(2, "place_cats", cats=[cat, FAR_AWAY[0]])
    assert party.wait_for("walking") == 0
    party.wait_for("scores")

    assert [animal["fate"] for animal in party.state["animals"]] == ["eaten", "escaped"]
    assert party.column("points") == party.column("gained") == [0, 100, meal_points(2)]
    assert party.state["cats"] == [list(cat), FAR_AWAY[0]]
    ended = {"kind": "ended", "winner": 1, "reason": "finished"}
    assert party.host.updates()[-1]["events"][-1] == ended
    assert party.outcomes()[0] == ("won", "place 1 of 3, 100 points", None)
    assert [verdict for verdict, *_ in party.outcomes()[1:]] == ["lost", "lost"]


def test_the_keeper_rotates_points_add_up_and_shorter_escapes_break_a_tie(server):
    party, keepers = Party(server, 2, rounds=4), []
    for _ in range(4):
        party.wait_for("planning")
        keepers.append(keeper := party.state["keeper"])
        party.choose(keeper)
        party.act(1 - keeper, "plan_route", moves=party.routes(1 - keeper)[-keeper].moves)
        party.wait_for("scores")
    assert keepers == [1, 0, 1, 0]
    assert (party.state["phase"], party.column("points")) == ("over", [200, 200])
    assert party.column("place") == [2, 1]


def test_one_person_plays_both_roles_with_the_computer_filling_in(server):
    party, roles = Party(server, 1, fill_to=4, tick_ms=0), []
    assert party.column("computer") == party.column("ready") == [False, True, True, True]
    while party.state["phase"] == "playing":
        roles.append(party.state["keeper"])
        party.choose(0)
    assert roles == [3, 0, 1, 2] * 2
    assert party.column("points")[0] > 0 < sum(party.column("points")[1:])


def test_thirty_people_fit_and_a_thirty_first_or_a_latecomer_does_not(server):
    party, late = Party(server, 30, start=False), server.player("Late")
    assert late.refused("join", room=party.room) == "room_full"
    party.people[7].ok("leave", room=party.room)
    party.host.act(party.room, "start")
    assert late.refused("join", room=party.room) == "room_full"
    assert len(party.state["animals"]) == 29
    assert party.column("computer").count(True) == 1


def test_a_bad_choice_is_refused_with_its_cause_and_changes_nothing(server):
    party = Party(server)
    start = [party.state["animals"][0][field] for field in ("row", "col")]
    before = party.host.seq(party.room)
    for seat, kind, details, cause in [
        (2, "place_cats", {"cats": [[0, 0], [4, 7]]}, "next to the bridge"),
        (2, "place_cats", {"cats": [[3, 8], [0, 0]]}, "next to the bridge"),
        (2, "place_cats", {"cats": [[0, 0], [4, 8]]}, "is the bridge"),
        (2, "place_cats", {"cats": [[0, 0], [0, 0]]}, "both"),
        (2, "place_cats", {"cats": [[0, 0], [9, 0]]}, "off the board"),
        (2, "place_cats", {"cats": [[0, 0], start]}, "an animal starts there"),
        (2, "plan_route", {"moves": "R" * 8}, "You keep the cats"),
        (0, "place_cats", {"cats": FAR_AWAY}, "You are an animal"),
        (0, "plan_route", {"moves": "R"}, "stops short"),
        (0, "plan_route", {"moves": "R" * 9}, "at most 8"),
        (0, "plan_route", {"moves": "RRRRRRRX"}, "not a move"),
        (0, "plan_route", {"moves": "R" * 8, "round": 2}, "another round"),
        (1, "start", {}, "Only the host"),
        (0, "abort", {}, "has started"),
    ]:
        assert cause in party.act(seat, kind, **details)["message"]
    assert party.host.seq(party.room) == before


def test_a_repeat_is_harmless_also_in_the_next_round_and_a_choice_is_final(server):
    party = Party(server)
    first = party.act(1, "plan_route", moves="L" * 8)
    assert party.act(1, "plan_route", moves="U" * 8)["code"] == "illegal_action"
    party.choose(0, 2)
    party.wait_for("scores")
    party.wait_for("planning")
    assert party.act(1, "plan_route", moves="L" * 8, round=1)["seq"] == first["seq"]
    assert party.act(1, "plan_route", moves="U" * 8, round=1)["code"] == "stale"
    assert party.column("ready") == [False] * 3


def test_an_idle_player_gets_a_stand_in_no_points_and_then_a_third_of_the_timer(server):
    party = Party(server)
    party.choose(0, 2)
    assert party.wait_for("walking") == 30
    assert party.host.updates()[-1]["events"] == [{"kind": "walk_began", "stand_ins": [1]}]
    party.wait_for("scores")
    assert party.state["animals"][1]["fate"] == "escaped"
    assert party.column("points") == [100, 0, 0]
    party.wait_for("planning")
    party.choose(0, 2)
    assert party.wait_for("walking") == 10
    party.wait_for("planning")
    party.choose(1)
    assert party.column("idle") == [False] * 3


def test_a_timer_that_is_cut_short_shows_it_and_leaves_ten_seconds(server):
    party = Party(server)
    party.choose(0, 2)
    party.wait_for("scores")
    party.wait_for("planning")
    server.clock.advance(9)
    party.choose(0)
    assert party.people[1].state(party.room)["ms_left"] == 21_000
    party.choose(2)
    assert party.people[1].state(party.room)["ms_left"] == 10_000
    assert party.wait_for("walking") == 10


def test_a_reload_when_the_others_are_ready_costs_nothing(server):
    party = Party(server)
    party.choose(0, 2)
    party.people[1].drop()
    server.clock.advance(9.75)
    assert party.people[1].again().ok("watch", room=party.room)["state"]["ms_left"] == 20_250
    assert party.wait_for("walking") == 20.5


@pytest.mark.parametrize("seat", [1, 2], ids=["an animal", "the keeper"])
@pytest.mark.parametrize("how", ["drop", "leave", "remove"])
def test_somebody_who_has_gone_is_waited_for_ten_seconds(server, seat, how):
    party = Party(server)
    party.choose(0, 3 - seat)
    assert party.state["stage"] == "planning"
    if how == "drop":
        party.people[seat].drop()
    elif how == "leave":
        party.people[seat].ok("leave", room=party.room)
    else:
        party.host.act(party.room, "remove", name=f"P{seat}")
        assert party.column("computer")[seat]
        assert party.people[seat].refused("join", room=party.room) == "not_allowed"
    assert party.wait_for("walking") == (0 if how == "remove" else 10)
    party.wait_for("scores")


def test_a_restart_keeps_each_choice_for_its_owner_and_gives_everybody_the_time_back(server):
    party = Party(server)
    party.choose(2)
    server.clock.advance(29)
    server.restart(downtime=500)
    server.clock.advance(100)
    keeper = party.people[2].again()
    party.host = party.people[0] = party.host.again(party.room)
    assert party.state["ms_left"] == 30_000
    mine = keeper.ok("join", room=party.room)["mine"]
    assert mine == {"kind": "place_cats", "round": 1, "cats": FAR_AWAY}
    assert party.host.ok("join", room=party.room)["mine"] is None
    party.choose(0)
    assert party.wait_for("walking") == 30  # for P1, whom the outage took away

    server.clock.advance(2)
    before = party.state
    server.restart()
    party.host = party.host.again(party.room)
    assert party.state == before
    party.wait_for("scores")
    assert party.column("points") == [100, 0, 0]


@pytest.mark.parametrize(
    ("start", "drop", "seconds", "reason"),
    [
        (False, False, 3600, "expired"),
        (True, True, 900, "deserted"),
        (True, False, 300, "finished"),
    ],
)
def test_left_alone_it_ends_and_leaves_memory(server, start, drop, seconds, reason):
    party = Party(server, 1, start=start)
    if drop:
        party.host.drop()
    server.clock.advance(seconds + 300)
    party.host.drop()
    assert party.room not in server.manager.rooms
    assert server.player("Cy").history(party.room)[-1]["events"][-1]["reason"] == reason


def test_the_others_and_the_computer_get_the_same_whatever_is_chosen(start_server):
    def seen_and_decided(cats, moves):
        party = Party(server := start_server(), 2, fill_to=4)
        party.choose(0, 1)
        party.wait_for("scores")
        party.wait_for("planning")
        watcher = server.player("Cy")
        watcher.ok("watch", room=party.room)
        party.act(0, "place_cats", cats=cats)
        party.act(1, "plan_route", moves=moves)
        assert party.state["stage"] == "walking"
        ((saved,),) = server.stored("SELECT saved FROM latest WHERE code = ?", party.room)
        routes = msgpack.unpackb(saved, strict_map_key=False)["round"]["routes"]
        return watcher.received[1:], watcher.history(party.room), routes[2], routes[3]

    assert seen_and_decided(FAR_AWAY, "L" * 8) == seen_and_decided([[4, 6], [3, 7]], "U" * 8)


@pytest.mark.parametrize("how", ["leave", "drop"])
def test_with_nobody_there_the_timer_is_held_and_does_not_start_again(server, how):
    party = Party(server, 2)
    party.people[1].drop()
    server.clock.advance(15)
    party.host.ok("leave", room=party.room) if how == "leave" else party.host.drop()
    server.clock.advance(5)
    assert party.host.again(party.room).state(party.room)["ms_left"] == 15_000


def test_a_round_that_began_with_nobody_there_has_its_whole_timer(server):
    party = Party(server, 1)
    party.choose(0)
    party.host.ok("unwatch", room=party.room)
    server.clock.advance(300)
    state = party.host.ok("watch", room=party.room)["state"]
    assert (state["round"], state["ms_left"]) == (2, 30_000)


def test_the_list_of_games_says_who_has_to_choose_and_by_when(server):
    def line(seat):
        (game,) = party.people[seat].ok("games")["games"]
        seconds = game["due"] and game["due"] - server.clock.date()
        return game["my_turn"], game["about"], seconds, game["away"]

    party = Party(server, start=False, rounds=4)
    assert line(1) == (False, "3 here, waiting for the start", 3600, False)
    party.host.act(party.room, "start")
    party.choose(0, 2)
    assert line(0) == (False, "round 1 of 4", None, False)
    assert line(1) == (True, "round 1 of 4", 30, False)
    party.people[1].ok("unwatch", room=party.room)
    assert line(1) == (True, "round 1 of 4", 10, True)
    party.host.act(party.room, "pause")
    assert line(1) == (False, "round 1 of 4, paused", 3600, False)


def test_the_computer_chooses_in_a_worker_while_people_think(server, monkeypatch):
    party = Party(server, people=1, fill_to=30)
    server.settle()
    assert len(server.engine.asked) == 1
    monkeypatch.delattr("fowlplay_server.party.computer.MixedStrategy")
    party.choose(0)
    assert party.wait_for("walking") == 0


def test_a_round_waits_only_a_few_seconds_for_a_worker(server):
    server.engine.pause()
    party = Party(server, people=1)
    party.choose(0)
    assert party.wait_for("walking") == 5
    server.engine.resume()


def test_a_guest_who_quits_is_replaced_by_the_computer_and_called_no_more(server):
    party = Party(server, start=False)
    guest = party.people[1]
    assert guest.act(party.room, "resign")["type"] == "error"
    party.host.act(party.room, "start")
    assert party.host.act(party.room, "resign")["type"] == "error"
    party.choose(0, 2)
    assert guest.act(party.room, "resign")["type"] == "ok"
    assert party.column("computer") == [False, True, False]
    assert guest.ok("games")["games"] == []
    assert party.wait_for("walking") <= 5
