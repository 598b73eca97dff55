"""Seeded events with random results, absences and restarts, checked as an arbiter would."""

import sys
from collections import Counter
from random import Random

import pytest
from gacrux.tiebreakchecker import tiebreakchecker
from msgspec import msgpack

from fowlplay_server.tournament.saved import SavedTournament
from fowlplay_server.tournament.schedule import scheduled
from tests.server.tournament.rig import Tournament

TIE_BREAKS = {
    "swiss": ["buchholz_cut", "buchholz", "sonneborn_berger"],
    "round_robin": ["sonneborn_berger"],
}


def play_event(server, rng, format):
    """Returns the tournament, and for each round the standings before it and its last pairings."""
    event = Tournament(server, rng.randint(2, 9), format=format, rounds=rng.randint(2, 6))
    rounds = []
    while event.state["phase"] != "over":
        shown = event.state["pairings"]
        for board in event.boards:
            if (fate := rng.random()) < 0.8:
                event.play(board, rng.choice([0, 1, None]))
            elif fate < 0.95:
                event.sit_down(board, [rng.randrange(2)])
            if rng.random() < 0.1:
                event.restart()
        while event.boards:
            server.clock.advance(5)
        rounds.append(event.state["pairings"])
        assert [(p["room"], p["players"]) for p in rounds[-1]] == [
            (p["room"], p["players"]) for p in shown
        ]
        if event.state["phase"] != "over":
            between_rounds(event, rng)
            before = event.state["standings"]
            server.clock.advance(10)
            check_round(event, format, before, rounds)
    return event, rounds


def between_rounds(event, rng):
    if event.state["takes_entrants"] and rng.random() < 0.4:
        event.enter()
    for index, person in enumerate(event.people.values()):
        if index < 2 or rng.random() < 0.5:
            person.act(event.code, "sit_out", on=index >= 2 and rng.random() < 0.3)
    if rng.random() < 0.2:
        before = event.state["standings"]
        event.restart()
        assert event.state["standings"] == before


def check_round(event, format, standings, rounds):
    pairs = [pairing["players"] for pairing in event.state["pairings"]]
    names = [name for pair in pairs for name in pair if name]
    field = {line["name"]: line["points"] for line in standings if not line["sits_out"]}
    assert event.state["round"] == len(rounds) + 1
    assert sorted(names) == sorted(field), "everybody who is in plays once, and nobody else"
    if format == "swiss":
        before = [pairing["players"] for round in rounds for pairing in round]
        costs = (cost(each, before, field) for each in every_pairing(list(field)))
        assert cost(pairs, before, field) == min(costs)


def cost(pairs, before, points):
    """What a Swiss round avoids, the worst first: a second bye, a repeat, a bye for a leader."""
    met = Counter(map(frozenset, before))
    byes = [pair for pair in pairs if None in pair]
    duels = [pair for pair in pairs if None not in pair]
    return (
        sum(met[frozenset(pair)] for pair in byes),
        sum(met[frozenset(pair)] for pair in duels),
        [points[name] for pair in byes for name in pair if name],
    )


def every_pairing(names):
    first, *others = [*names, None] if len(names) % 2 else names
    for rival in others:
        rest = [name for name in others if name != rival]
        yield from ([(first, rival), *pairs] for pairs in (every_pairing(rest) if rest else [[]]))


def schedule_of(event):
    """Returns each round's rivals by name, if it is a round robin."""
    if event.state["format"] != "round_robin":
        return None
    ((saved,),) = event.server.stored("SELECT saved FROM rooms WHERE code = ?", event.code)
    saved = msgpack.decode(saved, type=SavedTournament)
    names = {seat: member.name for seat, member in saved.entrants.items()}
    return [
        {names.get(a): names.get(b) for pair in scheduled(saved, n) for a, b in (pair, pair[::-1])}
        for n in range(len(saved.rounds))
    ]


def as_trf(event, rounds, late):
    """Returns the event in FIDE's report format, from its pairings and its schedule."""
    schedule = schedule_of(event)
    numbers = {name: number for number, name in enumerate(event.people, 1)}

    def cell(name, index):
        pairs = [set(pairing["players"]) for pairing in rounds[index]]
        if schedule and (rival := schedule[index].get(name)) and {name, rival} not in pairs:
            return f"{numbers[rival]:4} {'wb'[name < rival]} {'-+'[{name, None} in pairs]}"
        for pairing in rounds[index]:
            if name in pairing["players"]:
                side, reason = pairing["players"].index(name), pairing["result"]["reason"]
                points, rival = pairing["points"][side], pairing["players"][1 - side]
                if reason == "bye":
                    return "0000 - U"
                marks = "- +" if reason in ("no_show", "forfeit") else "0=1"
                return f"{numbers[rival]:4} {'wb'[side]} {marks[int(2 * points)]}"
        return "0000 - H" if name in late and index == 0 else "0000 - Z"

    lines = ["012 Test", "042 2026/12/01", f"142 {len(rounds)}"]
    for name, number in numbers.items():
        cells = "  ".join(cell(name, index) for index in range(len(rounds)))
        lines.append(
            f"{f'001 {number:4}      {name}':80}{event.points[name]:4.1f} {number:4}  {cells}"
        )
    return "\n".join(lines) + "\n"


def by_gacrux(trf, format, folder, monkeypatch):
    """Returns each entrant's place, points and tie-breaks, as FIDE's own checker gives them."""
    (report := folder / "event.trf").write_text(trf)
    flags = ["-i", report, "-o", folder / "out", "-f", "TRF", "-d", "T"]
    rules = ["-s", "-t", "PTS", "BH/C1", "BH"] if format == "swiss" else ["-p", "-t", "PTS"]
    monkeypatch.setattr(sys, "argv", ["", *map(str, flags), *rules, "SB"])
    assert tiebreakchecker().common_main() == 0
    rows = (line.split() for line in (folder / "out").read_text().splitlines()[1:])
    return {f"P{number}": list(map(float, values)) for number, *values in rows}


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(4, 80))]
)
def test_a_whole_event(server, seed, tmp_path, monkeypatch):
    format = "round_robin" if seed % 4 == 3 else "swiss"
    event, rounds = play_event(server, Random(seed), format)

    duels = [pairing["room"] for round in rounds for pairing in round if pairing["room"]]
    stored = server.stored("SELECT code FROM rooms WHERE game = 'duel'")
    assert sorted(code for (code,) in stored) == sorted(duels), "one duel for each pairing"
    late = set(event.people) - {name for pairing in rounds[0] for name in pairing["players"]}
    expected = by_gacrux(as_trf(event, rounds, late), format, tmp_path, monkeypatch)
    assert event.state["tie_breaks"] == TIE_BREAKS[format]
    assert expected == {
        line["name"]: [line["place"], *(line[field] for field in ("points", *TIE_BREAKS[format]))]
        for line in event.state["standings"]
    }


@pytest.mark.parametrize("entrants", [2, 5, 6])
@pytest.mark.parametrize("cycles", [1, 2])
def test_in_a_round_robin_all_meet_and_take_turns_to_go_first(server, entrants, cycles):
    rounds = cycles * (entrants - 1 + entrants % 2)
    event, pairs = Tournament(server, entrants, format="round_robin", rounds=rounds), []
    while event.state["phase"] != "over":
        pairs += [tuple(board["players"]) for board in event.boards]
        event.play_round()

    met, firsts = Counter(map(frozenset, pairs)), Counter(first for first, _ in pairs)
    assert list(met.values()) == [cycles] * (entrants * (entrants - 1) // 2)
    assert len(set(pairs)) == len(pairs)
    assert all(abs(2 * firsts[name] - cycles * (entrants - 1)) <= 1 for name in event.people)


@pytest.mark.parametrize("entrants", [2, 3, 4])
def test_swiss_rivals_who_meet_again_swap_who_goes_first(server, entrants):
    event, last, repeats = Tournament(server, entrants, rounds=9), {}, 0
    while event.state["phase"] != "over":
        for players in (board["players"] for board in event.boards):
            if before := last.get(frozenset(players)):
                assert players == before[::-1]
                repeats += 1
            last[frozenset(players)] = players
        event.play_round()
    assert repeats >= 6


def test_a_swiss_round_pairs_equal_points_where_it_can(server):
    event = Tournament(server, 16)
    for _ in range(3):
        event.play_round()
        assert all(len({event.points[name] for name in b["players"]}) == 1 for b in event.boards)


@pytest.mark.parametrize(
    "passes", [pytest.param(n, marks=pytest.mark.long if n % 8 else ()) for n in range(4, 48)]
)
def test_a_crash_between_two_rounds_changes_no_pairing_and_no_result(server, passes):
    """The server is killed that many passes of its loop after the round's last action."""
    event = Tournament(server, 6, pause_seconds=0)
    *others, last = event.boards
    for board in others:
        event.play(board)
    server.clock.advance(1)
    _, loser = event.sit_down(last)
    loser.send("act", room=last["room"], action={"kind": "resign"})
    for _ in range(passes):
        server.clock.step()
    seen = event.state
    event.restart()
    server.clock.advance(1)

    assert (event.state["round"], sorted(event.points.values())) == (2, [0, 0, 0, 1, 1, 1])
    assert seen["round"] == 1 or seen["pairings"] == event.state["pairings"]
    assert server.stored("SELECT count(*) FROM rooms WHERE game = 'duel'") == [(6,)]
