"""What nobody needs leaves memory, and what nobody comes back for expires."""

import gc
import weakref

from tests.support.in_memory import open_island, start_duel

DAY = 86_400
COMPUTER = {"opponent": "computer"}


def test_a_finished_room_leaves_memory_with_its_last_viewer(server):
    ann, bob, room = start_duel(server)
    live = weakref.ref(server.manager.rooms[room])
    bob.act(room, "resign")
    bob.drop()
    assert room in server.manager.rooms
    ann.ok("leave", room=room)
    gc.collect()
    assert live() is None


def test_whoever_stays_on_the_end_screen_still_gets_chat_and_an_offer_of_a_rematch(server):
    ann, bob, room = start_duel(server)
    ann.act(room, "resign")
    server.clock.advance(86_400)
    ann.notices()
    bob.ok("say", room=room, text="Again?"), bob.ok("rematch", room=room)
    assert [notice["kind"] for notice in ann.notices()] == ["chat", "rematch"]


def test_the_oldest_finished_rooms_give_way_and_the_latest_is_still_followed(server):
    ann, rooms = server.player(), []
    for _ in range(20):
        rooms.append(ann.ok("create", game="duel")["room"])
        ann.act(rooms[-1], "abort")
    assert list(server.manager.rooms) == rooms[-8:]


def test_every_phase_of_every_room_ends_by_itself_and_leaves_nothing_behind(server):
    chores = len(server.clock.timers)
    ann, bob, _ = start_duel(server)
    bob.ok("join", room=ann.ok("create", game="duel", options={"clock": None})["room"])
    ann.ok("create", game="duel", key="k")
    ann.ok("create", game="duel", options={**COMPUTER, "clock": {"initial": 60}})
    open_island(ann)
    ann.act(open_island(ann), "start")
    ann.ok("watch", room="ISLAND")
    ann.drop()
    bob.drop()
    server.clock.advance(server.limits.waiting_seconds)
    assert server.stored("SELECT status FROM rooms") == [("over",)] * 6
    assert len(server.clock.timers) == chores
    manager = server.manager
    assert list(manager.rooms) == ["ISLAND"]  # which keeps its watchers' scores
    assert not (manager.quota.by_address or manager._locks._queues or manager.scheduler._tasks)
    assert not server.service.sessions


def test_an_untimed_duel_against_the_computer_waits_on_disk_for_another_day(server):
    ann = server.player()
    room = ann.ok("create", game="duel", options=COMPUTER)["room"]
    ann.act(room, "move")
    ann.drop()
    assert server.manager.rooms == {}
    server.restart(downtime=89 * DAY)
    assert server.manager.rooms == {}
    back = ann.again(room)
    assert back.state(room) == ann.state(room)
    assert back.act(room, "move")["type"] == "ok"


def test_a_duel_that_was_put_down_expires_counting_from_its_last_turn(start_server):
    server = start_server(put_down_days=1)
    ann = server.player()
    old, played = (ann.ok("create", game="duel", options=COMPUTER)["room"] for _ in range(2))
    server.clock.advance(DAY / 2)
    ann.act(played, "move")
    ann.drop()
    server.clock.advance(DAY / 2 + 3600)
    assert server.manager.rooms == {}
    ann = ann.again(old, played)
    assert ann.state(old)["result"] == {"winner": None, "reason": "expired"}
    assert ann.state(played)["phase"] == "playing"


def test_more_than_a_batch_expire_at_start_up_and_a_damaged_one_stops_none(server):
    ann = server.player()
    for _ in range(105):
        ann.ok("leave", room=ann.ok("create", game="duel", options=COMPUTER)["room"])
    server.damage("UPDATE rooms SET saved = x'c1' WHERE id = 1")
    server.restart(downtime=91 * DAY)
    assert server.stored("SELECT id FROM rooms WHERE status != 'over'") == [(1,)]


def test_a_duel_against_the_computer_that_is_left_open_expires_too(start_server):
    server = start_server(put_down_days=1)
    ann = server.player()
    room = ann.ok("create", game="duel", options=COMPUTER)["room"]
    server.clock.advance(DAY)
    assert ann.state(room)["result"] == {"winner": None, "reason": "expired"}


def test_only_players_who_never_played_and_stay_unseen_expire(start_server):
    server = start_server(unplayed_days=1)
    gone, played, returned, _ = map(server.player, ("Gone", "Played", "Returned", "Connected"))
    played.ok("create", game="duel")
    for player in (gone, played, returned):
        player.drop()
    server.clock.advance(DAY / 2)
    returned.again().drop()
    server.clock.advance(DAY / 2 + 3600)
    assert server.stored("SELECT name FROM players ORDER BY name") == [
        ("Connected",), ("Played",), ("Returned",)
    ]  # fmt: skip
    hello = {"protocol": 1, "name": "Gone", "token": gone.welcome["token"]}
    assert server.connect().refused("hello", **hello) == "bad_token"


def test_retention_goes_on_after_a_full_disk(start_server):
    server = start_server(unplayed_days=1)
    server.player().drop()
    with server.failing_disk():
        server.clock.advance(DAY + 3600)
    assert server.stored("SELECT name FROM players") == [("Ann",)]
    server.clock.advance(3600)
    assert server.stored("SELECT name FROM players") == []


def test_finished_games_are_kept_for_ever_unless_the_operator_bounds_it(server):
    ann, _, finished = start_duel(server)
    ann.act(finished, "resign")
    put_down = ann.ok("create", game="duel", options={"opponent": "computer"})["room"]

    server.restart(downtime=40 * 86_400)
    assert ann.again().ok("watch", room=finished)["state"]["phase"] == "over"

    server.restart(keep_games_days=30)
    assert ann.again().refused("watch", room=finished) == "no_such_room"
    assert ann.again().ok("join", room=put_down)["state"]["phase"] == "playing"
    assert list(server.logged()) == [put_down]
