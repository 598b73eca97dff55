"""The public island: its clues, its watchers' animals and scores, and its pace."""

from itertools import pairwise, product
from random import Random

import pytest

from fowlplay_protocol import codec
from fowlplay_protocol.events import Stepped
from fowlplay_server.island import waves
from fowlplay_server.island.public_island import TICK_SECONDS, PublicIsland
from fowlplay_server.island.squares import distance
from fowlplay_server.limits import Limits
from tests.benchmarks.public_island import SCRIPTS, footprints, play, points
from tests.support.in_memory import open_island

ISLAND = "ISLAND"
CATS, START = ((3, 6), (6, 8)), (4, 0)
ESCAPE = "RRRRRRRR"  # past the first cat


@pytest.fixture
def known_island(monkeypatch):
    monkeypatch.setattr(waves, "hide_cats", lambda rng: CATS)
    monkeypatch.setattr(waves, "deal_starts", lambda rng: ((2, 2), START, (6, 2)))


def watcher(server, name="Eve"):
    player = server.player(name)
    player.ok("watch", room=ISLAND)
    return player


def send(player, moves=ESCAPE, start=START, name=""):
    return player.act(ISLAND, "add_animal", name=name, row=start[0], col=start[1], moves=moves)


def wait_for(server, player, **fields):
    for _ in range(200):
        if fields.items() <= (state := player.state(ISLAND)).items():
            return state
        server.clock.advance(TICK_SECONDS)
    pytest.fail(f"the island never had {fields}")


def sent(state):
    return {each["player"]: each for each in state["animals"] if each["player"]}


def scores(state):
    return [(each["name"], each["points"]) for each in state["leaders"]]


def moments(seed, islands=1):
    """Yields the time, the events and the state of each tick, until so many islands are over."""
    room, now, events = PublicIsland.start(Random(seed), Limits(), 0), 0, []
    while True:
        room.seq += 1
        yield now, events, (state := room.view(now))
        if (state.round, state.phase) == (islands, "over"):
            return
        events = room.expire(now := room.deadline())


# Clues


@pytest.mark.parametrize("seed", range(10))
def test_no_message_depends_on_where_the_cats_are_until_an_animal_comes_beside_one(
    monkeypatch, seed
):
    runs = []
    for cats in ((0, 8), (1, 7)), ((8, 8), (7, 7)):
        monkeypatch.setattr(waves, "hide_cats", lambda rng, cats=cats: cats)
        runs.append([])
        for now, events, state in moments(seed):
            if state.shivers or state.phase == "over":
                break
            runs[-1].append((now, codec.encode([events, state])))
    same = min(map(len, runs))
    assert same > 4 and runs[0][:same] == runs[1][:same]


def test_no_reply_listing_or_refusal_depends_on_where_the_cats_are(start_server, monkeypatch):
    """In its first four steps, the scout cannot come beside any of these."""
    heard = []
    for cats in ((3, 8), (4, 7)), ((5, 8), (4, 7)), ((3, 8), (5, 8)):
        monkeypatch.setattr(waves, "hide_cats", lambda rng, cats=cats: cats)
        server = start_server()
        eve = watcher(server)
        start = eve.state(ISLAND)["starts"][0]
        server.clock.advance(4 * TICK_SECONDS)
        for row, col in [*product(range(3, 6), range(7, 9)), start]:
            animal = {"kind": "add_animal", "name": "Ox", "row": row, "col": col, "moves": "RRR"}
            eve.ask("check", room=ISLAND, action=animal), eve.ask("act", room=ISLAND, action=animal)
        for request in "peek", "preview", "history", "hint", "review", "join", "chat", "watch":
            eve.ask(request, room=ISLAND)
        eve.ask("export", room=ISLAND, table="standings")
        eve.ok("list"), eve.ok("lobby"), eve.ok("games")
        heard.append(eve.received[1:])  # all but the welcome, with its new token
    assert len(heard[0]) > 30 and heard[0] == heard[1] == heard[2]


def test_the_clues_are_true_and_complete_and_a_cat_shows_only_once_it_has_eaten():
    fates = set()
    for seed in range(40):
        *states, last = (state for _, _, state in moments(seed))
        assert len(last.cats) == 2
        for state in states:
            assert set(state.cats) == {(a.row, a.col) for a in state.animals if a.fate == "eaten"}
            walked = footprints(state)
            beside = {at for at in walked if any(distance(at, cat) == 1 for cat in last.cats)}
            assert set(state.shivers) == beside
            assert set(last.cats) <= {*state.cats, *state.grass}
            assert walked.isdisjoint(state.grass)
        for before, after in pairwise(states):
            assert footprints(before) <= footprints(after)
        fates |= {animal.fate for animal in last.animals}
    assert fates == {"eaten", "escaped", "drowned", "starved"}


def test_a_route_is_known_only_to_its_watcher_until_it_is_walked(server, known_island):
    eve, fay, route = watcher(server), watcher(server, "Fay"), "DDUURRLLRR"
    send(eve, route)
    fay.ok("peek", room=ISLAND), fay.ok("preview", room=ISLAND), fay.history(ISLAND)
    assert fay.ok("watch", room=ISLAND)["mine"] == {"points": 0}
    assert sent(fay.state(ISLAND))["Eve"]["walked"] == "" and route not in str(fay.received)
    mine = eve.again().ok("watch", room=ISLAND)["mine"]
    assert mine == {"points": 0, "round": 1, "row": 4, "col": 0, "moves": route}


def test_a_shared_island_keeps_its_routes_secret(server):
    ann = server.player()
    room = open_island(ann)
    ann.act(room, "add_animal", name="Secret", row=0, col=0, moves="RDRD")
    ann.act(room, "start")
    state = ann.state(room)
    assert (state["phase"], state["animals"][-1]["name"]) == ("playing", "Secret")
    assert state["ms_left"] is None and "RDRD" not in str(state)


@pytest.mark.long
def test_reading_the_clues_pays_and_so_does_choosing_a_wave_by_them():
    blind, *by_wave, choosing = (
        sum(points(*play(script, seed)) for seed in range(5000, 5400))
        for script in SCRIPTS.values()
    )
    assert choosing >= 1.5 * blind and choosing > max(by_wave)


# Pace


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 500), marks=pytest.mark.long)])
def test_whenever_a_watcher_comes_an_animal_moves_in_5_s_and_they_can_send_one_in_20(seeds):
    """The worst moments are just after a step, and just too late for the last wave."""
    for seed in seeds:
        ticks = list(moments(seed, islands=2))
        steps = [now for now, events, _ in ticks if Stepped in map(type, events)]
        assert max(after - before for before, after in pairwise([0, *steps])) < 5
        with_time_to_draw = [now for now, _, state in ticks if (state.ms_left or 0) >= 5000]
        assert max(after - before for before, after in pairwise([0, *with_time_to_draw])) < 20


def test_the_timer_runs_for_as_long_as_it_takes_animals(server):
    eve = watcher(server)
    state = eve.state(ISLAND)
    assert (state["phase"], state["wave"], len(state["starts"])) == ("playing", 1, 3)
    server.clock.advance(5)
    late = watcher(server, "Fay").state(ISLAND)
    assert late["ms_left"] == state["ms_left"] - 5000
    server.clock.advance(late["ms_left"] / 1000 - 0.01)
    assert eve.state(ISLAND)["wave"] == 1
    server.clock.advance(0.02)
    assert eve.state(ISLAND)["wave"] == 2
    closed = wait_for(server, eve, wave=None)
    assert (closed["starts"], closed["ms_left"], closed["offers"][2]) == ([], None, ["say"])
    assert "last wave has left" in send(eve)["message"]
    wait_for(server, eve, round=2, wave=1)


# Watchers' animals


def test_each_fate_is_met_and_an_earlier_wave_pays_more(server, known_island):
    plans = [
        (1, "First", ESCAPE, "escaped", 100),
        (1, "Swimmer", "l", "drowned", 0),
        (1, "Idler", "RR", "starved", 0),
        (2, "Second", ESCAPE, "escaped", 85),
        (2, "Meal", "RRRRRRURRD", "eaten", 0),
        (3, "Third", ESCAPE, "escaped", 70),
    ]
    eve = watcher(server)
    for wave, name, moves, *_ in plans:
        wait_for(server, eve, wave=wave)
        assert send(watcher(server, name), moves)["type"] == "ok"
    state = wait_for(server, eve, phase="over")
    won = dict(scores(state))
    assert [(sent(state)[p[1]]["fate"], won[p[1]]) for p in plans] == [p[3:] for p in plans]
    assert list(won)[:3] == ["First", "Second", "Third"]
    assert [4, 6] in state["shivers"] and state["cats"] == [[3, 6], [6, 8]]


@pytest.mark.parametrize(
    ("start", "moves", "cause"),
    [
        ((4, 7), "R", "starts at (2, 2) or (4, 0) or (6, 2)"),
        (CATS[0], "R", "starts at (2, 2) or (4, 0) or (6, 2)"),
        (START, "", "1 to 12 moves, not 0"),
        (START, "R" * 13, "1 to 12 moves, not 13"),
        (START, "RX", "X"),
    ],
)
def test_a_bad_animal_is_refused_with_its_cause(server, known_island, start, moves, cause):
    eve = watcher(server)
    refusal = send(eve, moves, start)
    assert refusal["code"] == "illegal_action" and cause in refusal["message"]
    assert send(eve)["type"] == "ok"


def test_a_watcher_has_one_animal_and_one_update_an_island(server, known_island):
    eve, fay = watcher(server), watcher(server, "Fay")
    seq = send(eve, name="Rude words")["seq"]
    for _ in range(20):
        assert send(eve)["seq"] == seq
        assert "another on the next island" in send(eve.again(), "RR")["message"]
    assert fay.seq(ISLAND) == seq and "Rude" not in str(fay.received)
    wait_for(server, eve, round=2)
    assert send(eve, "RR", name="Duck")["type"] == "ok"
    assert sent(fay.state(ISLAND))["Eve"]["name"] == "Eve's Duck"


def test_a_crowds_animals_share_one_update_up_to_the_limit(start_server, known_island):
    server = start_server(animals_per_island=35)
    crowd = [watcher(server, f"Hen {number}") for number in range(36)]
    before = crowd[0].seq(ISLAND)
    assert {send(each)["seq"] for each in crowd[:35]} == {before + 1}
    assert send(crowd[35])["limit"] == "animals_per_island"
    assert crowd[0].seq(ISLAND) == before
    server.clock.advance(TICK_SECONDS)
    assert (crowd[0].seq(ISLAND), len(sent(crowd[0].state(ISLAND)))) == (before + 1, 35)


def test_it_has_no_seats(server):
    eve = server.player()
    assert eve.refused("join", room=ISLAND) == "room_full"
    assert eve.act(ISLAND, "start")["code"] == "not_seated"


# Scores


def test_a_score_runs_on_outlasts_an_absence_and_is_listed_only_while_present(server, known_island):
    eve = watcher(server)
    send(eve)
    eve.drop()
    server.clock.advance(3600)  # her animal walks with nobody there
    fay = watcher(server, "Fay")
    assert (fay.state(ISLAND)["round"], scores(fay.state(ISLAND))) == (2, [])
    eve = eve.again()
    assert eve.ok("watch", room=ISLAND)["mine"] == {"points": 100}
    send(eve, "L")
    assert scores(wait_for(server, fay, phase="over")) == [("Eve", 50)]


def test_leaving_does_not_spare_a_watcher_the_penalty(server, known_island):
    eve = watcher(server)
    send(eve)
    wait_for(server, eve, round=2)
    send(eve, "L")
    eve.ok("leave", room=ISLAND)
    server.clock.advance(3600)
    assert eve.ok("watch", room=ISLAND)["mine"] == {"points": 50}


# The room


def test_everybody_sees_the_same_island(server):
    eve = watcher(server)
    server.clock.advance(3.5 * TICK_SECONDS)
    fay = watcher(server, "Fay")
    assert fay.state(ISLAND) | {"ms_left": 0} == eve.state(ISLAND) | {"ms_left": 0}
    assert [u["state"] for u in fay.history(ISLAND)] == [u["state"] for u in eve.updates()]


def test_unwatched_it_has_no_timer_and_it_is_never_stored(server):
    eve = server.player()
    timers = dict(server.clock.timers)
    eve.ok("watch", room=ISLAND)
    server.clock.advance(20)
    assert server.clock.timers != timers
    eve.drop()
    assert server.clock.timers == timers
    assert server.stored("SELECT * FROM rooms") == server.stored("SELECT * FROM journal") == []


@pytest.mark.parametrize(("seconds", "round"), [(2, 1), (60, 2)])
def test_a_reload_finds_the_same_island_and_a_later_visit_a_new_one(server, seconds, round):
    eve = watcher(server)
    server.clock.advance(3)
    last = eve.seq(ISLAND)
    eve.ok("leave", room=ISLAND)
    server.clock.advance(seconds)
    again = eve.ok("watch", room=ISLAND)
    assert again["seq"] > last and again["state"]["round"] == round


def test_it_runs_on_a_full_disk(server, known_island):
    eve = server.player()
    with server.failing_disk():
        eve.ok("watch", room=ISLAND)
        send(eve)
        assert scores(wait_for(server, eve, phase="over")) == [("Ann", 100)]
