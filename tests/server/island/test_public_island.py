from tests.support.in_memory import open_island

ISLAND = "ISLAND"
BACKING_SECONDS = 12


def test_it_is_live_at_once_and_walks_after_the_time_for_backing(server):
    eve = server.player()
    seen = eve.ok("watch", room="island")
    state = seen["state"]
    assert (seen["room"], state["phase"], state["steps"]) == (ISLAND, "playing", 16)
    assert 6 <= len(state["animals"]) <= 10
    assert {animal["walked"] for animal in state["animals"]} == {""}
    server.clock.advance(BACKING_SECONDS)
    assert eve.state(ISLAND)["step"] == 1


def test_each_round_shows_the_routes_that_are_then_walked_and_the_time_left(server):
    eve = server.player("Eve")
    state = eve.ok("watch", room=ISLAND)["state"]
    for name in "Fay", "Gus":
        assert state["ms_left"] == BACKING_SECONDS * 1000
        assert {len(route) for route in state["routes"]} == {16}
        server.clock.advance(5)
        assert server.player(name).ok("watch", room=ISLAND)["state"]["ms_left"] == 7000
        server.clock.advance(7)
        assert eve.state(ISLAND)["ms_left"] is None
        server.clock.advance(15 * 0.5)
        for route, animal in zip(state["routes"], eve.state(ISLAND)["animals"], strict=True):
            assert animal["walked"] and route.startswith(animal["walked"])
        server.clock.advance(5)
        state = eve.state(ISLAND)


def test_a_shared_island_keeps_its_routes_secret(server):
    ann = server.player()
    room = open_island(ann)
    ann.act(room, "add_animal", name="Secret", row=0, col=0, moves="RDRD")
    ann.act(room, "start")
    state = ann.state(room)
    assert (state["phase"], state["animals"][-1]["name"]) == ("playing", "Secret")
    assert (state["routes"], state["ms_left"]) == ([], None) and "RDRD" not in str(state)


def test_each_round_ends_with_five_seconds_of_results_and_then_a_new_one(server):
    eve = server.player()
    eve.ok("watch", room=ISLAND)
    for round in (1, 2, 3):
        server.clock.advance(BACKING_SECONDS + 15 * 0.5)
        results = eve.state(ISLAND)
        assert (results["phase"], results["round"]) == ("over", round)
        assert {a["fate"] for a in results["animals"]} == {"eaten", "escaped", "drowned", "starved"}
        server.clock.advance(4.75)
        assert eve.state(ISLAND) == results
        server.clock.advance(0.25)
        assert (eve.state(ISLAND)["phase"], eve.state(ISLAND)["step"]) == ("playing", 0)


def test_its_spectators_stay_from_round_to_round(server):
    eve = server.player()
    eve.ok("watch", room=ISLAND)
    server.clock.advance(60)
    assert eve.state(ISLAND)["round"] == 3


def test_everybody_sees_the_same_round(server):
    eve, fay = server.player("Eve"), server.player("Fay")
    eve.ok("watch", room=ISLAND)
    server.clock.advance(BACKING_SECONDS + 2)
    assert fay.ok("watch", room=ISLAND)["state"] == eve.state(ISLAND)
    assert [u["state"] for u in fay.history(ISLAND)] == [u["state"] for u in eve.updates()]


def test_it_has_no_seats(server):
    eve = server.player()
    assert eve.refused("join", room=ISLAND) == "room_full"
    assert eve.act(ISLAND, "start")["code"] == "not_seated"
    assert server.manager.rooms == {}


def test_unwatched_it_has_no_timer_and_it_is_never_stored(server):
    eve = server.player()
    timers = dict(server.clock.timers)
    eve.ok("watch", room=ISLAND)
    server.clock.advance(20)
    assert server.clock.timers != timers
    eve.drop()
    assert (server.clock.timers, server.manager.rooms) == (timers, {})
    assert server.stored("SELECT * FROM rooms") == server.stored("SELECT * FROM journal") == []


def test_a_fresh_round_never_comes_under_a_seq_that_showed_another(server):
    eve = server.player()
    eve.ok("watch", room=ISLAND)
    server.clock.advance(BACKING_SECONDS + 2)
    last = eve.seq(ISLAND)
    eve.ok("leave", room=ISLAND)
    assert eve.ok("watch", room=ISLAND)["seq"] > last


def test_it_runs_on_a_full_disk(server):
    eve = server.player()
    with server.failing_disk():
        eve.ok("watch", room=ISLAND)
        server.clock.advance(BACKING_SECONDS + 1)
    assert eve.state(ISLAND)["step"] == 3
