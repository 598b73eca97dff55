"""Parties in plain mode, through real client processes and a real server process."""

from fowlplay_server.party.ground import routes_from


def test_one_person_plays_both_roles_through_a_pipe(server, start):
    flags = "--alone", "--rounds", 2, "--tick-ms", 0, "--name", "Solo", "--server", server.url
    solo = start("island", "party", *flags)
    solo.type("start", "cats 0,0 8,0", "route R")
    at = tuple(map(int, solo.expect(r"You start at (\d),(\d)").groups()))
    solo.expect("You are an animal")
    solo.expect("stops short")
    solo.type(f"route {routes_from(at)[0].moves.lower()}", "cats 4,7 0,0", "cats 0,0 8,0")
    solo.popen.stdin.close()

    assert solo.wait() == 0
    for told in (
        f"Walked: Solo {routes_from(at)[0].moves[0]}",
        "Round 2 of 2: Solo keeps the cats.",
        "next to the bridge",
        "The cats were at 0,0 and 8,0.",
        "3 escaped, 0 eaten. Solo gets 0 as the keeper.",
        " points",
        "Scores:\n  1. ",
    ):
        assert told in solo.stdout
