"""The queue, and the ratings that come of it."""

import pytest


def matched(player):
    rooms = [notice["room"] for notice in player.notices() if notice["kind"] == "matched"]
    return rooms[0] if rooms else None


def match(*pair, **wish):
    """Both in their room, in the order of their seats."""
    for player in pair:
        player.ok("queue", **wish)
    pair[0]._server.clock.advance(0 if not pair[0].ok("record")["ratings"] else 10)
    room = matched(pair[0])
    assert room and matched(pair[1]) == room
    return room, sorted(pair, key=lambda player: player.ok("join", room=room)["seat"])


def played(*pair, **wish):
    """A match in which both have acted, so that it counts."""
    room, seated = match(*pair, **wish)
    for player in seated:
        player.act(room, "move")
    return room


def beat(winner, loser, **wish):
    room = played(winner, loser, **wish)
    loser.act(room, "resign")
    return room


def board(player, **fields):
    ratings = player.ok("leaderboard", **fields)["ratings"]
    return [(r["name"], r["rating"], r["wins"], r["losses"], r["draws"]) for r in ratings]


@pytest.fixture
def ann(server):
    return server.player("Ann")


@pytest.fixture
def bob(server):
    return server.player("Bob")


def test_two_who_want_the_same_rules_get_a_rated_duel_with_their_own_breeds(server, ann, bob):
    cy = server.player("Cy")
    cy.ok("queue", rules="classic")
    ann.ok("queue", rules="eggs", breed="fried")
    assert "fried" not in repr([bob.ok("list"), bob.ok("queue", rules="eggs", breed="rubber")])

    state = ann.ok("join", room=matched(ann))["state"]

    assert {c["name"]: c["breed"] for c in state["chickens"]} == {"Ann": "fried", "Bob": "rubber"}
    assert (state["rules"], state["rated"], state["clocks"]) == ("eggs", True, [300_000] * 2)
    server.clock.advance(30)
    assert matched(cy) is None


def test_the_gap_in_rating_widens_with_the_wait_and_the_closest_are_paired(server, ann, bob):
    beat(ann, bob)
    ann.ok("queue"), bob.ok("queue")  # 264 points apart
    server.clock.advance(2)
    assert matched(ann) is None
    server.clock.advance(1)
    assert matched(ann)


@pytest.mark.parametrize("how", ["unqueue", "drop", "create", "join", "be joined", "queue again"])
def test_leaving_dropping_or_starting_another_game_ends_the_wait(server, ann, bob, how):
    cy = server.player("Cy")
    invite, own = (player.ok("create", game="duel")["room"] for player in (cy, ann))
    ann.ok("queue")
    {
        "unqueue": lambda: ann.ok("unqueue"),
        "drop": ann.drop,
        "create": lambda: ann.again().ok("create", game="island"),
        "join": lambda: ann.again(invite),
        "be joined": lambda: cy.ok("join", room=own),
        "queue again": lambda: ann.again().ok("queue", rules="eggs"),
    }[how]()

    bob.ok("queue")
    server.clock.advance(30)

    assert matched(bob) is None
    told = "unqueued" in [notice["kind"] for notice in ann.notices()]
    assert told == (how not in ("unqueue", "drop"))


def test_a_refused_join_and_an_old_connections_end_leave_the_wait_alone(server, ann, bob):
    ann.ok("queue")
    again = ann.again()
    again.ok("queue")
    ann.drop()
    again.refused("create", game="duel", breed="dodo")

    bob.ok("queue")

    assert matched(again)


def test_a_match_whose_notice_was_lost_is_found_by_queueing_again(server, ann, bob):
    room, _ = match(ann, bob)
    server.restart()

    assert ann.again().ok("queue")["room"] == room


def test_a_match_that_cannot_be_stored_is_made_once_it_can(server, ann, bob):
    with server.failing_disk():
        ann.ok("queue"), bob.ok("queue")
        server.clock.advance(3)
        assert matched(ann) is None
    server.clock.advance(1)

    assert matched(ann) == matched(bob) is not None


def test_a_result_is_rated_once_for_its_rule_set_whatever_is_repeated(server, ann):
    bot = server.player("Robo", bot=True)
    room = beat(ann, bot, rules="eggs")
    bot.act(room, "resign")
    server.restart()
    ann, bot = ann.again(), bot.again(room)
    bot.act(room, "resign")

    assert board(ann, rules="eggs") == [("Ann", 1632, 1, 0, 0), ("Robo", 1368, 0, 1, 0)]
    assert board(ann) == []
    record = bot.ok("record")
    assert [(r["rank"], r["bot"], r["provisional"]) for r in record["ratings"]] == [(2, True, True)]
    assert [(g["room"], g["verdict"], g["rating_change"]) for g in record["games"]] == [
        (room, "lost", -132)
    ]
    assert [c["bot"] for c in bot.state(room)["chickens"] if c["name"] == "Robo"] == [True]


def test_the_result_and_the_rating_are_stored_together_or_not_at_all(server, ann, bob):
    room = played(ann, bob)
    server.damage(
        "CREATE TRIGGER no AFTER INSERT ON past_games BEGIN SELECT RAISE(ABORT, 'no'); END"
    )

    assert bob.act(room, "resign")["code"] == "unavailable"

    assert (board(ann), ann.ok("watch", room=room)["state"]["phase"]) == ([], "playing")


def test_a_draw_counts_as_one(ann, bob):
    room = played(ann, bob)
    ann.act(room, "draw"), bob.act(room, "draw")

    assert {entry[1:] for entry in board(ann)} == {(1500, 0, 0, 1)}


@pytest.mark.parametrize("how", ["abort", "no show", "invite", "rematch"])
def test_only_quick_matches_that_were_played_are_rated(server, ann, bob, how):
    if how == "invite":
        room = ann.ok("create", game="duel")["room"]
        bob.ok("join", room=room), bob.act(room, "resign")
    else:
        room, (first, second) = match(ann, bob)
        first.act(room, "move")
        if how == "no show":
            second.drop()
            server.clock.advance(60)
        else:
            second.act(room, "abort")
        assert first.state(room)["result"] == {"winner": None, "reason": "aborted"}
        if how == "rematch":
            room, _ = (player.ok("rematch", room=room)["room"] for player in (ann, bob))
            bob.act(room, "resign")

    onlooker = server.player("Cy")
    assert board(onlooker) == []
    assert len(ann.again().ok("record")["games"]) == (how in ("invite", "rematch"))


def test_the_leaderboard_and_past_games_come_in_pages(start_server):
    server = start_server(message_burst=10_000)
    ann = server.player("Ann")
    rooms = [beat(ann, server.player("Bob"))]
    for _ in range(54):
        rooms.append(ann.ok("create", game="duel", options={"opponent": "computer"})["room"])
        ann.act(rooms[-1], "resign")
    for _ in range(25):
        beat(server.player("Cy"), server.player("Di"))

    def every(request, field):
        first = ann.ok(request)
        second = ann.ok(request, after=first["next"])
        assert second["next"] is None
        return first[field] + second[field]

    assert [game["room"] for game in every("record", "games")] == rooms[::-1]
    assert [rating["rank"] for rating in every("leaderboard", "ratings")] == list(range(1, 53))


def dodge(server, dodger, rival, how):
    room, _ = match(dodger, rival)
    if how == "no show":
        if rival.state(room)["chickens"][0]["name"] == rival.welcome["name"]:
            rival.act(room, "move")
        dodger.ok("leave", room=room)
        server.clock.advance(60)
    elif how == "draw":
        rival.act(room, "draw"), dodger.act(room, "draw")
    else:
        dodger.act(room, how)
    assert rival.state(room)["phase"] == "over"
    return room


@pytest.mark.parametrize("how", ["resign", "draw"])
def test_a_match_that_is_ended_before_both_have_acted_is_not_rated(server, ann, bob, how):
    room = dodge(server, bob, ann, how)
    assert (board(ann), ann.state(room)["rated"]) == ([], False)
    assert [game["rating_change"] for game in ann.ok("record")["games"]] == [None]


@pytest.mark.parametrize("how", ["abort", "resign", "no show"])
def test_dodging_matches_costs_the_dodger_alone_a_growing_wait(server, ann, bob, how):
    dodge(server, ann, bob, how)
    for wait in (10, 20, 40):
        dodge(server, ann, bob, how)
        server.restart()
        ann, bob = ann.again(), bob.again()
        server.clock.advance(wait - 1)
        refusal = ann.ask("queue")
        assert (refusal["code"], refusal["message"][-9:]) == ("rate_limited", "Wait 1 s.")
        server.clock.advance(1)


def test_a_match_that_is_played_forgives_the_dodged_ones(server, ann, bob):
    dodge(server, ann, bob, "abort")
    beat(ann, bob)
    dodge(server, ann, bob, "abort")
    ann.ok("queue")


def test_two_who_wait_under_different_rules_are_each_told_once_of_the_other(server, ann, bob):
    def told(player):
        return [notice["rules"] for notice in player.notices() if "rules" in notice]

    ann.ok("queue", rules="eggs"), bob.ok("queue", rules="fuse")
    server.clock.advance(5)
    assert (told(ann), told(bob)) == ([["fuse"]], [["eggs"]])

    bob.ok("unqueue")
    server.clock.advance(1)
    assert told(ann)[-1] == []
