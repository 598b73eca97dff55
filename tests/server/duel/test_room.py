"""A duel's options, seats and turns, as they look on the wire."""

import pytest

from tests.support.in_memory import start_duel


def knock_out(ann, bob, room):
    """Bob walks to two squares from Ann and stands there. She fires all along."""
    route = ["move"] * 5 + ["right", "move", "up"] + ["move"] * 5
    while ann.state(room)["phase"] == "playing":
        last = ann.act(room, "fire")
        step = route.pop(0) if route else "fire"
        if step in ("up", "right"):
            bob.act(room, "turn", direction=step)
        elif ann.state(room)["phase"] == "playing":
            bob.act(room, step)
    return last


def test_a_new_duel_waits_with_the_default_options(server):
    made = server.player("Ann").ok("create", game="duel")
    assert (made["seat"], made["seq"]) == (0, 1)
    expected = {
        "game": "duel", "phase": "waiting", "ply": 0, "turn": 0, "legal": [], "result": None,
        "clocks": [300_000, 300_000], "rules": "classic", "shot": "exact", "computer": None,
    }  # fmt: skip
    assert made["state"].items() >= expected.items()
    chicken, empty = made["state"]["chickens"]
    expected = {
        "name": "Ann", "breed": "plain", "row": 0, "col": 0, "facing": "right",
        "hp": 10, "max_hp": 10, "aim": [[0, 2]], "specials_left": 0,
    }  # fmt: skip
    assert chicken.items() >= expected.items()
    assert empty is None


def test_options_choose_the_seat_the_shot_and_the_clock(server):
    options = {"seat": 1, "shot": "lane", "clock": {"initial": 1.5, "increment": 0}}
    made = server.player("Ann").ok("create", game="duel", options=options, breed="rubber")
    joined = server.player("Bob").ok("join", room=made["room"])
    assert (made["seat"], joined["seat"]) == (1, 0)
    bob, ann = joined["state"]["chickens"]
    assert (ann["breed"], ann["row"], ann["col"], ann["facing"]) == ("rubber", 9, 9, "left")
    assert bob["aim"] == [[0, 1], [0, 2]]
    assert joined["state"]["clocks"] == [1500, 1500]


def test_a_misspelt_or_impossible_option_is_refused_by_name(server):
    ann = server.player()
    for options, named in [
        ({"levle": "easy"}, "levle"),
        ({"size": 9}, "size"),
        ({"rules": "chess"}, "chess"),
        ({"shot": "wide"}, "shot"),
        ({"opponent": "cat"}, "opponent"),
        ({"level": "silly"}, "level"),
        ({"computer_breed": "dodo"}, "dodo"),
        ({"seat": 2}, "seat"),
        ({"seat": True}, "seat"),
        ({"public": 1}, "public"),
        ({"clock": 300}, "clock"),
        ({"clock": {"initial": 0}}, "initial"),
        ({"clock": {"initial": float("nan")}}, "initial"),
        ({"clock": {"initial": float("inf")}}, "initial"),
        ({"clock": {"initial": 5, "increment": float("nan")}}, "increment"),
        ({"clock": {"initial": 5, "incremnet": 1}}, "incremnet"),
    ]:
        reply = ann.ask("create", game="duel", options=options)
        assert reply.get("code") == "invalid_options", options
        assert named in reply["message"]


def test_the_second_player_starts_the_duel_and_a_third_finds_it_full(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel")["room"]
    assert ann.act(room, "move")["code"] == "illegal_action"
    joined = bob.ok("join", room=room, breed="fried")
    [update] = ann.updates()
    assert [event["kind"] for event in update["events"]] == ["joined", "started"]
    assert (update["seq"], update["state"]) == (joined["seq"], joined["state"])
    assert joined["state"]["chickens"][1]["breed"] == "fried"
    assert bob.updates() == []
    assert server.player("Cy").refused("join", room=room) == "room_full"


def test_legal_lists_what_the_side_to_move_can_send_back_as_it_is(server):
    ann, _, room = start_duel(server)
    legal = ann.state(room)["legal"]
    assert [a.get("direction", a["kind"]) for a in legal] == ["move", "fire", "up", "down", "left"]
    for action in legal:
        ann.ok("check", room=room, action=action, ply=0)


def test_a_turn_is_one_update_and_its_ok_comes_first(server):
    ann, bob, room = start_duel(server)
    reply = ann.act(room, "move")
    [update] = bob.updates()
    assert ann.received[-2:] == [reply, update]
    assert (update["room"], update["seq"]) == (room, reply["seq"])
    assert update["events"] == [{"kind": "moved", "seat": 0, "start": [0, 0], "end": [0, 2]}]
    assert (update["state"]["ply"], update["state"]["turn"]) == (1, 1)


def test_the_winning_shot_and_the_result_are_one_update_and_can_be_repeated(server):
    ann, bob, room = start_duel(server)
    shot = knock_out(ann, bob, room)
    last = bob.updates()[-1]
    assert [event["kind"] for event in last["events"]] == ["fired", "hit", "ended"]
    assert last["state"]["result"] == {"winner": 0, "reason": "knockout"}
    assert (last["state"]["phase"], last["state"]["legal"]) == ("over", [])
    assert bob.act(room, "move")["code"] == "illegal_action"
    server.restart()
    assert ann.again().act(room, "fire", ply=last["state"]["ply"] - 1)["seq"] == shot["seq"]


def test_thirty_quiet_rounds_end_the_duel(server):
    ann, bob, room = start_duel(server)
    for player in (ann, bob) * 30:
        player.act(room, "fire")
    assert ann.state(room)["result"] == {"winner": None, "reason": "round_limit"}


def test_a_repeated_turn_gets_its_first_seq_and_happens_once(server):
    ann, bob, room = start_duel(server)
    first = ann.act(room, "turn", direction="down")["seq"]
    bob.act(room, "draw")  # so that seq and ply part ways
    second = bob.act(room, "move")["seq"]
    ann.updates()
    assert ann.act(room, "turn", ply=0, direction="down")["seq"] == first
    assert bob.act(room, "move", ply=1)["seq"] == second
    assert ann.updates() == []


def test_anything_else_for_another_ply_is_stale(server):
    ann, bob, room = start_duel(server)
    ann.act(room, "turn", direction="down")
    assert ann.act(room, "turn", ply=0, direction="up")["code"] == "stale"
    assert ann.act(room, "fire", ply=0)["code"] == "stale"
    assert bob.act(room, "turn", ply=0, direction="down")["code"] == "stale"
    for ply in (-2, -1, 2, 2**64 - 1):
        assert ann.act(room, "turn", ply=ply, direction="down")["code"] == "stale"


def test_a_player_can_resign_out_of_turn_and_repeat_it(server):
    ann, bob, room = start_duel(server)
    seq = bob.act(room, "resign", ply=99)["seq"]
    assert bob.act(room, "resign")["seq"] == seq
    assert ann.act(room, "resign")["code"] == "illegal_action"
    [update] = ann.updates()
    assert update["events"] == [{"kind": "ended", "winner": 0, "reason": "resigned"}]


def test_resigning_before_there_is_a_rival_calls_the_duel_off(server):
    ann = server.player()
    room = ann.ok("create", game="duel")["room"]
    assert ann.act(room, "resign").get("seq") == ann.act(room, "resign").get("seq") == 2
    assert ann.state(room)["result"] == {"winner": None, "reason": "aborted"}
    assert server.player("Bob").refused("join", room=room) == "room_full"


def test_a_draw_needs_both_players(server):
    ann, bob, room = start_duel(server)
    offer = ann.act(room, "draw")["seq"]
    assert ann.act(room, "draw")["seq"] == offer
    ann.act(room, "move")
    assert (bob.state(room)["phase"], bob.state(room)["draw_offer"]) == ("playing", 0)
    assert bob.act(room, "draw")["seq"] == bob.act(room, "draw")["seq"]
    assert ann.state(room)["result"] == {"winner": None, "reason": "agreed"}


def test_playing_on_declines_a_draw_and_a_late_acceptance_is_stale(server):
    ann, bob, room = start_duel(server)
    bob.act(room, "draw")
    ann.act(room, "move")
    assert bob.state(room)["draw_offer"] is None
    assert ann.act(room, "draw", ply=0)["code"] == "stale"


@pytest.mark.parametrize(("turns", "reason"), [(0, "aborted"), (1, "aborted"), (2, None)])
def test_a_duel_can_be_aborted_until_both_have_acted(server, turns, reason):
    ann, bob, room = start_duel(server)
    for player in (ann, bob)[:turns]:
        player.act(room, "move")
    for _ in range(2):
        assert ann.act(room, "abort").get("code") == (None if reason else "illegal_action")
    assert bob.state(room)["result"] == (reason and {"winner": None, "reason": reason})
