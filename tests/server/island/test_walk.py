"""The rules of a walk."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fowlplay_protocol.events import MetFate, Stepped
from fowlplay_protocol.island import FATE_MESSAGES
from fowlplay_server.island import Island, random_cats
from tests.server.island.drawing import drawn, island_from, rows, walk

SAMPLE = """
    - - - - - - - - -
    - d - - - - - - -
    - - m - - - - - -
    - - - - - C - - -
    - C - - - - - - B
    - - - - - t - - -
    - - - - - - - - -
    - - - - - - - - -
    - - - - - - - - -
"""


def results(island):
    return [f"{name}: {FATE_MESSAGES[fate]}" for name, fate in walk(island).items()]


def test_the_first_sample_run():
    island = island_from(SAMPLE, Duck="DDDD", Mouse="RRUL", Turtle="URRR")
    assert results(island) == [
        "Duck: Eaten by the cat.",
        "Mouse: Starved Stuck inside the board.",
        "Turtle: Escaped through the bridge.",
    ]
    assert drawn(island) == rows("""
        - - - - - - - - -
        - - - m - - - - -
        - - - - - - - - -
        - - - - - C - - -
        - d - - - - - - t
        - - - - - - - - -
        - - - - - - - - -
        - - - - - - - - -
        - - - - - - - - -
    """)


def test_the_second_sample_run():
    island = island_from(SAMPLE, Duck="UURR", Mouse="RRRD", Turtle="LDRL")
    assert results(island) == [
        "Duck: Drowned outside the island.",
        "Mouse: Eaten by the cat.",
        "Turtle: Starved Stuck inside the board.",
    ]
    assert drawn(island) == rows("""
        - d - - - - - - -
        - - - - - - - - -
        - - - - - - - - -
        - - - - - m - - -
        - C - - - - - - B
        - - - - - - - - -
        - - - - t - - - -
        - - - - - - - - -
        - - - - - - - - -
    """)


def test_each_tick_reports_the_steps_and_fates_of_those_still_walking():
    island = island_from(SAMPLE, Duck="uur", Mouse="RRU")
    assert [island.tick() for _ in range(4)] == [
        [Stepped("Duck", "U"), Stepped("Mouse", "R")],
        [Stepped("Duck", "U"), MetFate("Duck", "drowned"), Stepped("Mouse", "R")],
        [Stepped("Mouse", "U"), MetFate("Mouse", "starved")],
        [],
    ]
    assert island.step == 3


def test_the_walk_is_finished_as_soon_as_every_animal_has_its_fate():
    island = island_from(SAMPLE, Duck="LLLL")
    island.tick()
    assert not island.finished
    island.tick()
    assert island.finished


def test_an_island_without_animals_waits_for_them():
    island = Island()
    assert (island.tick(), island.step, island.finished) == ([], 0, False)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"size": 8}, "from 9 to 12, not 8"),
        ({"size": 13}, "from 9 to 12, not 13"),
        ({"steps": 0}, "from 1 to 64, not 0"),
        ({"steps": 65}, "from 1 to 64, not 65"),
        ({"cats": ((0, 0),)}, "exactly two cats"),
        ({"cats": ((0, 0), (0, 0))}, "cannot both be"),
        ({"cats": ((0, 0), (4, 8))}, "that is the bridge"),
        ({"cats": ((-1, 0), (0, 0))}, "off the board"),
        ({"cats": ((0, 0), (0, 9))}, "off the board"),
    ],
)
def test_a_bad_island_is_refused_with_the_reason(options, reason):
    with pytest.raises(ValueError, match=reason):
        Island(**options)


@pytest.mark.parametrize(
    ("animal", "reason"),
    [
        (("Hen", 9, 0, "UUUU"), "off the board"),
        (("Hen", 0, -1, "UUUU"), "off the board"),
        (("Hen", 3, 5, "UUUU"), "a cat is there"),
        (("Hen", 4, 8, "UUUU"), "the bridge is there"),
        (("Hen", 0, 0, "UUXU"), "'X' is not a move"),
        (("Hen", 0, 0, "UU\x1bU"), "'\ufffd' is not a move"),
        (("Hen", 0, 0, "UUU"), "needs 4 moves, not 3"),
        (("Hen", 0, 0, "UUUUU"), "needs 4 moves, not 5"),
        ((" DUCK", 0, 0, "UUUU"), "already an animal called 'Duck'"),
        ((" ", 0, 0, "UUUU"), "needs a name"),
    ],
)
def test_a_bad_animal_is_refused_with_the_reason_and_not_added(animal, reason):
    island = island_from(SAMPLE, Duck="DDDD")
    with pytest.raises(ValueError, match=reason):
        island.add(*animal)
    assert [walker.name for walker in island.walkers] == ["Duck"]


def test_nobody_joins_a_walk_that_has_begun():
    island = island_from(SAMPLE, Duck="DDDD")
    island.tick()
    with pytest.raises(ValueError, match="has begun"):
        island.add("Hen", 0, 0, "DDDD")


@st.composite
def islands(draw):
    size, steps = draw(st.integers(9, 12)), draw(st.integers(1, 64))
    island = Island(size, random_cats(size, draw(st.randoms(use_true_random=True))), steps)
    board = island.board
    free = [(r, c) for r in range(size) for c in range(size) if board.get_board_cell(r, c) == "-"]
    for number in range(draw(st.integers(1, 4))):
        moves = draw(st.text("UDLR", min_size=steps, max_size=steps))
        island.add(f"Hen {number}", *draw(st.sampled_from(free)), moves)
    return island


@given(islands())
def test_every_animal_stops_at_its_first_fatal_or_lucky_step_whoever_else_walks(island):
    walk(island)
    board = island.board
    assert island.finished
    assert island.step == max(len(walker.walked) for walker in island.walkers)
    for walker in island.walkers:
        (row, col), moves = walker.start, walker.walked
        *route, end = [
            (
                row + moves[:n].count("D") - moves[:n].count("U"),
                col + moves[:n].count("R") - moves[:n].count("L"),
            )
            for n in range(len(moves) + 1)
        ]
        assert walker.moves.startswith(moves)
        assert all(board.get_board_cell(*square) == "-" for square in route)
        if not 0 <= min(end) <= max(end) < board.size:
            assert (walker.fate, (walker.row, walker.col)) == ("drowned", route[-1])
        else:
            fate = {"C": "eaten", "B": "escaped", "-": "starved"}[board.get_board_cell(*end)]
            assert (walker.fate, (walker.row, walker.col)) == (fate, end)
            assert fate != "starved" or moves == walker.moves


@pytest.mark.parametrize("animals", [0, 1, 20])
def test_skipping_gives_the_same_island_as_ticking(animals):
    def island_after(seed, advance):
        rng = Random(seed)
        island = Island(9, random_cats(9, rng), 8, hidden_cats=True)
        for name in range(animals):
            start = rng.choice([island.board.cats[0], (rng.randrange(9), rng.randrange(8))])
            island.add(str(name), *start, "".join(rng.choices("UDLR", k=8)))
        for _ in range(2):
            advance(island, rng.randrange(7))
        return island.step, [(w.row, w.col, w.walked, w.fate) for w in island.walkers]

    def tick(island, ticks):
        for _ in range(ticks):
            island.tick()

    for seed in range(50):
        assert island_after(seed, Island.skip) == island_after(seed, tick)
