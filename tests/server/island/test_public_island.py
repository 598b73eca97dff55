ISLAND = "ISLAND"


def test_it_is_live_at_once(server):
    eve = server.player()
    seen = eve.ok("watch", room="island")
    state = seen["state"]
    assert (seen["room"], state["phase"], state["steps"]) == (ISLAND, "playing", 16)
    assert 6 <= len(state["animals"]) <= 10
    assert {animal["walked"] for animal in state["animals"]} == {""}
    server.clock.advance(1)
    assert eve.state(ISLAND)["step"] == 1


def test_each_round_ends_with_five_seconds_of_results_and_then_a_new_one(server):
    eve = server.player()
    eve.ok("watch", room=ISLAND)
    for round in (1, 2, 3):
        server.clock.advance(1 + 15 * 0.5)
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
    server.clock.advance(30)
    assert eve.state(ISLAND)["round"] == 3


def test_everybody_sees_the_same_round(server):
    eve, fay = server.player("Eve"), server.player("Fay")
    eve.ok("watch", room=ISLAND)
    server.clock.advance(3)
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
    server.clock.advance(3)
    last = eve.seq(ISLAND)
    eve.ok("leave", room=ISLAND)
    assert eve.ok("watch", room=ISLAND)["seq"] > last


def test_it_runs_on_a_full_disk(server):
    eve = server.player()
    with server.failing_disk():
        eve.ok("watch", room=ISLAND)
        server.clock.advance(2)
    assert eve.state(ISLAND)["step"] == 3
