"""One client cannot use up what the others need, even the others behind the same address."""

import gc
from contextlib import ExitStack

import pytest

from fowlplay_server.fairness.accounts import Accounts
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.limits import Limits
from fowlplay_server.rooms.live_room import LiveRoom
from tests.support.in_memory import open_island, start_duel

ELSEWHERE = "192.0.2.2"


def replies(*connections):
    return [m for each in connections for m in each.received if m["type"] in ("ok", "error")]


def count_ok(connections, field):
    return sum(field in reply for reply in replies(*connections))


@pytest.fixture
def server(start_server):
    return start_server(cpu_percent_for_reads=Limits.cpu_percent_for_reads)


@pytest.fixture
def costly_history(server, monkeypatch):
    """Makes each page of history take 10 ms of the CPU."""
    history = LiveRoom.history

    def costly(*arguments):
        server.clock.cpu_used += 0.01
        return history(*arguments)

    monkeypatch.setattr(LiveRoom, "history", costly)


@pytest.mark.parametrize("one_player", [True, False])
def test_a_flood_of_reads_gets_its_share_and_a_classmates_turn_goes_first(
    server, costly_history, one_player
):
    ann, bob, room = start_duel(server)
    eve = server.player("Eve")
    readers = [eve.again() if one_player else server.player(f"Eve {n}") for n in range(50)]
    for reader in readers:
        reader.send("history", room=room)
    server.settle()
    assert count_ok(readers, "updates") == 1

    ann.send("act", room=room, action={"kind": "move"}, ply=0)
    server.clock.advance(0.003)
    assert bob.state(room)["ply"] == 1
    server.clock.advance(1)
    assert 10 <= count_ok(readers, "updates") <= 21  # a fifth of the second
    server.clock.advance(4)
    assert count_ok(readers, "updates") == 50  # slowed down, and not refused


@pytest.mark.parametrize("who", ["a classmate", "another school"])
def test_a_read_waits_one_turn_for_those_who_have_many_waiting(server, costly_history, who):
    ann, _, room = start_duel(server)
    eve = server.player("Eve")
    readers = [
        eve.again() if who == "a classmate" else server.player(f"Eve {n}", address=ELSEWHERE)
        for n in range(20)
    ]
    for reader in readers * 3:
        reader.send("history", room=room)
    server.clock.advance(1.5)
    ann.send("history", room=room)
    server.clock.advance(0.11)
    assert count_ok([ann], "updates") == 1 and count_ok(readers, "updates") < 40


def test_a_read_is_refused_only_after_a_long_wait(server, costly_history):
    _, _, room = start_duel(server)
    readers = [server.player(f"Eve {n}") for n in range(120)]
    for reader in readers:
        reader.send("history", room=room)
    server.clock.advance(4.9)
    assert count_ok(readers, "code") == 0
    server.clock.advance(0.2)
    limits = {reply.get("limit") for reply in replies(*readers)}
    assert limits == {None, "cpu_percent_for_reads"} and len(replies(*readers)) == 240


def test_one_player_gets_only_their_share_of_the_cpu_and_a_classmate_is_not_slowed(start_server):
    server = start_server(cpu_percent_per_player=1)
    ann, bob, room = start_duel(server)
    eve = server.player("Eve")
    for _ in range(100):
        eve.send("info")
    server.clock.advance(1)
    assert count_ok([eve], "breeds") == 40  # at half a millisecond each, in 10 ms and 10 more
    assert ann.act(room, "move")["type"] == bob.act(room, "move")["type"] == "ok"


def test_one_player_stores_only_their_share_and_a_classmate_is_not_slowed(start_server):
    server = start_server(kib_per_player_minute=60)
    ann, bob, room = start_duel(server)
    eve = server.player("Eve")
    herd = [(f"Hen {n}", 1, 1, "UD" * 32) for n in range(8)]
    for island in [open_island(eve, herd, steps=64, tick_ms=0) for _ in range(3)]:
        eve.send("act", room=island, action={"kind": "start"})

    def stored():
        return sum(eve.sizes)

    server.clock.advance(1)
    assert ann.act(room, "move")["type"] == bob.act(room, "move")["type"] == "ok"
    before = stored()
    server.clock.advance(60)
    assert 55 * 1024 < stored() - before < 70 * 1024


def test_a_script_that_retries_wrong_codes_is_slowed_and_the_class_gets_in(server):
    room = server.player("Ann").ok("create", game="island")["room"]
    eve = server.player("Eve")
    pupils = [server.player(f"Pupil {n}") for n in range(25)]
    for _ in range(380):
        eve.send("watch", room="00000000")
    server.clock.advance(1)
    for pupil in pupils:
        pupil.send("join", room=room)
    server.clock.advance(0.45)  # the script has one turn first
    assert count_ok(pupils, "state") == 25
    assert {reply["code"] for reply in replies(eve)[1:]} == {"no_such_room"}

    server.clock.advance(6)
    codes = [reply["code"] for reply in replies(eve)[1:]]
    assert 300 < len(codes) < 340 and set(codes) == {"no_such_room"}


def test_sixty_pupils_who_each_mistype_three_times_all_get_in(server):
    room = server.player("Ann").ok("create", game="island")["room"]
    pupils = [server.player(f"Pupil {n}") for n in range(60)]
    for pupil in pupils * 3:
        assert pupil.refused("join", room="00000000") == "no_such_room"
    for pupil in pupils:
        pupil.ok("join", room=room)


def test_new_players_get_no_more_chat_for_their_address_and_a_classmate_gets_a_turn(server):
    ann, _, room = start_duel(server)
    watcher = server.player("Cy", address=ELSEWHERE)
    watcher.ok("watch", room=room)
    for second in range(10):
        for spammer in [server.player(f"Eve {second} {n}") for n in range(2)]:
            for _ in range(20):
                spammer.send("say", room=room, text="spam")
        server.clock.advance(1)
    ann.ok("say", room="ISLAND", text="no wait in another room")
    ann.send("say", room=room, text="hello")
    server.clock.advance(1)
    heard = [notice["text"] for notice in watcher.notices() if notice["kind"] == "chat"]
    assert len(heard) <= 355 and "hello" in heard


def test_a_refusal_uses_up_nothing(start_server):
    server = start_server(seats_per_minute=3, rooms_per_address=1, chat_lines_per_minute=1)
    ann = server.player()
    room = ann.ok("create", game="duel")["room"]
    assert {ann.ask("create", game="duel")["limit"] for _ in range(5)} == {"rooms_per_address"}
    with server.failing_disk():
        assert ann.refused("say", room=room, text="hi") == "unavailable"
    ann.ok("say", room=room, text="hi")
    server.player("Bob").ok("join", room=room)


def test_one_player_can_have_half_of_the_rooms_of_their_address(start_server):
    server = start_server(rooms_per_address=30)
    eve = server.player("Eve")
    for _ in range(15):
        eve.ok("create", game="duel")
    assert eve.again().refused("create", game="duel") == "limit_reached"

    for number in range(15):
        server.player(f"Pupil {number}").ok("create", game="duel")
    assert server.player("Late").refused("create", game="duel") == "limit_reached"


def test_rooms_that_many_players_opened_and_left_give_way_too(start_server):
    server = start_server(rooms_per_address=10)
    for number in range(10):
        (eve := server.player(f"Eve {number}")).ok("create", game="duel")
        eve.drop()
    server.player("Ann").ok("create", game="duel")


def test_an_account_outlasts_a_reconnection_and_is_forgotten_in_the_end(start_server):
    server = start_server(chat_lines_per_minute=1)
    eve = server.player("Eve", address=ELSEWHERE)
    eve.ok("say", room="ISLAND", text="one")
    eve.drop()
    (eve := eve.again()).refused("say", room="ISLAND", text="two")
    eve.drop()

    del eve
    server.connections.clear()
    server.clock.advance(200)
    server.player("Ann")
    gc.collect()
    assert ELSEWHERE not in server.manager.accounts._alive


def test_reads_that_wait_together_pay_for_the_time_between_them_only_once(server):
    accounts = Accounts(Limits(), clock := server.clock)
    with ExitStack() as reading:
        for number in range(5):
            reading.enter_context(Payer(accounts, "school", str(number)).bulk_read(is_timed=True))
        clock.cpu_used += 0.01

    clock.advance(0.03)
    assert not accounts.bulk_reads.is_open(clock.now())
    clock.advance(0.02)  # so 10 ms are a fifth of the time
    assert accounts.bulk_reads.is_open(clock.now())
