import msgpack
import pytest

from tests.support.in_memory import open_island

DUCK = {"name": "Duck", "row": 1, "col": 1, "moves": "DDDD"}


def test_a_new_island_waits_with_the_default_options(server):
    ann = server.player()
    made = ann.ok("create", game="island")
    expected = {
        "game": "island", "phase": "waiting", "size": 9, "bridge": [4, 8],
        "step": 0, "steps": 4, "animals": [], "members": ["Ann"],
    }  # fmt: skip
    assert made["seat"] == 0
    assert made["state"].items() >= expected.items()
    assert len(made["state"]["cats"]) == 2
    assert ann.ok("create", game="island")["state"]["cats"] != made["state"]["cats"]


def test_a_misspelt_or_impossible_option_is_refused(server):
    ann = server.player()
    for options in [
        {"sise": 9},
        {"size": 8},
        {"size": 2**63},
        {"size": 13, "cats": [[0, 0], [0, 1]]},
        {"steps": 0},
        {"steps": 65},
        {"tick_ms": -1},
        {"cats": []},
        {"cats": [[0, 0]]},
        {"cats": [[0, 0], [0, 0]]},
        {"cats": [[0, 0], [4, 8]]},
        {"cats": [[0, 0], [9, 0]]},
    ]:
        assert ann.refused("create", game="island", options=options) == "invalid_options", options


@pytest.mark.parametrize(
    ("moves", "ends"),
    [
        ("DDDD RRUL URRR", [(4, 1, "eaten"), (1, 3, "starved"), (4, 8, "escaped")]),
        ("UURR RRRD LDRL", [(0, 1, "drowned"), (3, 5, "eaten"), (6, 4, "starved")]),
    ],
)
def test_the_sample_runs_end_as_given(server, moves, ends):
    ann = server.player()
    names = ["Duck", "Mouse", "Turtle"]
    animals = zip(names, (1, 2, 5), (1, 2, 5), moves.split(), strict=True)
    room = open_island(ann, animals, tick_ms=0)
    ann.act(room, "start")
    assert [update["state"]["step"] for update in ann.updates()] == [0, 1, 2, 3, 4]
    state = ann.state(room)
    assert state["phase"] == "over"
    assert [animal["name"] for animal in state["animals"]] == names
    assert [(a["row"], a["col"], a["fate"]) for a in state["animals"]] == ends


def test_after_a_countdown_all_animals_step_together_one_update_a_tick(server):
    ann = server.player()
    room = open_island(ann, [("Duck", 0, 0, "RRRR"), ("Hen", 1, 0, "UUUU")])
    ann.act(room, "start")
    assert ann.updates()[0]["events"] == [{"kind": "started", "countdown_ms": 3000}]
    server.clock.advance(2.75)
    assert ann.updates() == []
    ticks = []
    for _ in range(8):
        server.clock.advance(0.25)
        ticks.append([[event["kind"] for event in u["events"]] for u in ann.updates()])
    assert ticks[1::2] == [[]] * 4
    assert ticks[::2] == [
        [["stepped", "stepped"]],
        [["stepped", "stepped", "fate"]],
        [["stepped"]],
        [["stepped", "fate", "ended"]],
    ]


def test_any_member_adds_animals_and_only_the_creator_starts(server):
    ann, bob, eve = map(server.player, ("Ann", "Bob", "Eve"))
    room = open_island(ann, [])
    assert ann.act(room, "start")["code"] == "illegal_action"
    assert bob.ok("join", room=room)["seat"] == 1
    eve.ok("watch", room=room)
    assert eve.act(room, "add_animal", **DUCK)["code"] == "not_seated"
    assert bob.act(room, "add_animal", **DUCK)["type"] == "ok"
    assert eve.updates()[0]["events"] == [{"kind": "animal_added", "name": "Duck", "seat": 1}]
    assert bob.act(room, "start")["code"] == "illegal_action"
    assert ann.act(room, "move")["code"] == "illegal_action"
    assert ann.act(room, "start")["type"] == "ok"
    assert eve.refused("join", room=room) == "room_full"
    assert bob.act(room, "add_animal", **DUCK | {"name": "Late"})["code"] == "illegal_action"
    assert bob.again().ok("join", room=room)["seat"] == 1


def test_one_member_can_bring_a_hundred_animals(server):
    ann = server.player()
    room = open_island(ann, [(f"Hen {n}", 0, 0, "RRRR") for n in range(100)])
    assert len(ann.state(room)["animals"]) == 100


def test_a_bad_animal_is_refused_with_the_cause(server):
    ann = server.player()
    room = open_island(ann, [("Hen", 0, 0, "RRRR")])
    for change, cause in [
        ({"name": "hen"}, "already"),
        ({"name": "\x1b[2J"}, "control"),
        ({"row": 9}, "off the board"),
        ({"row": 3, "col": 5}, "cat"),
        ({"row": 4, "col": 8}, "bridge"),
        ({"moves": "DDD"}, "4 moves"),
        ({"moves": "DDDX"}, "'X'"),
    ]:
        reply = ann.act(room, "add_animal", **DUCK | change)
        assert reply.get("code") == "illegal_action", change
        assert cause in reply["message"]


def test_an_exact_repeat_gets_ok_and_does_nothing_even_after_the_end(server):
    ann = server.player()
    room = open_island(ann, [], tick_ms=0)
    added = ann.act(room, "add_animal", **DUCK)["seq"]
    assert ann.act(room, "add_animal", **DUCK)["seq"] == added
    assert ann.act(room, "add_animal", **DUCK | {"moves": "DDDU"})["code"] == "illegal_action"
    started = ann.act(room, "start")["seq"]
    server.restart()
    back = ann.again(room)
    assert back.act(room, "add_animal", **DUCK)["seq"] == added
    assert back.act(room, "start")["seq"] == started
    assert back.updates() == []


def test_all_that_others_get_is_the_same_whatever_the_unwalked_moves_are(start_server):
    def seen_by_others(secret):
        server = start_server()
        ann, bob, eve = map(server.player, ("Ann", "Bob", "Eve"))
        room = open_island(ann, [], public=True)
        bob.ok("join", room=room)
        ann.act(room, "add_animal", **DUCK | {"moves": secret})
        bob.act(room, "add_animal", **DUCK)  # a guess, right or wrong
        bob.ask("check", room=room, action={"kind": "add_animal", **DUCK})
        ann.act(room, "start")
        server.clock.advance(3.5)
        assert eve.ok("watch", room=room)["state"]["animals"][0]["walked"] == "DD"
        eve.history(room)
        eve.ok("list")
        seen = bob.received[1:] + eve.received[1:]
        assert ann.welcome["token"].encode() not in msgpack.packb(seen)
        return seen

    assert seen_by_others("DDDD") == seen_by_others("DDRU")


def test_a_member_who_leaves_frees_the_seat_but_the_hosts_is_kept(server):
    ann, bob, cy = map(server.player, ("Ann", "Bob", "Cy"))
    room = open_island(ann, [])
    bob.ok("join", room=room)
    bob.act(room, "add_animal", **DUCK)
    bob.ok("leave", room=room)
    ann.ok("leave", room=room)
    joined = cy.ok("join", room=room)
    assert (joined["seat"], joined["state"]["members"]) == (1, [None, "Cy"])
    assert [(a["name"], a["seat"]) for a in joined["state"]["animals"]] == [("Duck", None)]
    assert ann.ok("join", room=room)["seat"] == 0


def test_the_host_can_call_a_waiting_island_off(server):
    ann = server.player()
    room = open_island(ann)
    assert ann.act(room, "abort")["seq"] == ann.act(room, "abort")["seq"]
    assert (ann.state(room)["phase"], ann.state(room)["called_off"]) == ("over", "aborted")
    assert ann.act(room, "start")["code"] == "illegal_action"


def test_an_island_that_is_never_started_expires_an_hour_after_its_last_arrival(server):
    ann = server.player()
    room = open_island(ann)
    server.clock.advance(3000)
    ann.act(room, "add_animal", **DUCK | {"name": "Hen"})
    server.clock.advance(server.limits.waiting_seconds - 1)
    assert ann.state(room)["phase"] == "waiting"
    server.clock.advance(1)
    assert ann.state(room)["called_off"] == "expired"


def test_the_list_of_games_asks_for_an_animal_and_tells_the_host_of_applicants(server):
    def line(player):
        (game,) = player.ok("games")["games"]
        return game["my_turn"], game["about"]

    ann, bob = server.player("Ann"), server.player("Bob")
    room = open_island(ann, entry="approve")
    bob.ok("join", room=room)
    assert line(ann) == (True, "1 here, waiting for the start")
    ann.act(room, "admit", name="Bob")
    assert line(ann) == (False, "2 here, waiting for the start")
    assert line(bob) == (True, "add your animal")
    ann.act(room, "start")
    assert line(bob) == (False, "step 0 of 4")
