from math import inf

import pytest

from fowlplay_server.duel.computer.bits import bits_of
from fowlplay_server.duel.computer.packed import PackedGame
from fowlplay_server.duel.computer.search import LATER, Search
from fowlplay_server.duel.computer.territory import territories
from fowlplay_server.duel import RULE_SETS
from tests.server.duel.drawing import duel


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(("a", "b"), [("plain", "kungpao"), ("rocket", "weathercock")])
def test_pruning_does_not_change_a_score(a, b, rules):
    game = PackedGame(duel("A> . B^", a, b, rules=rules))
    search = Search(game)

    def unpruned(position, depth):
        if not depth or search.is_over(position):
            return -search.scores({0: position}, 1)[0]
        best = max(-unpruned(after, depth - 1) for after in search.options(position).values())
        return (1 - LATER) * (position[1].worth - position[3].worth) + LATER * best

    options = search.options(game.start)
    expected = {action: -unpruned(after, 4) for action, after in options.items()}
    deepening = Search(game).deepen(options, 1, inf)
    assert next(scores for depth, scores in deepening if depth == 5) == pytest.approx(expected)


def test_a_wall_of_eggs_divides_the_room():
    left, right = bits_of([(0, 0)]), bits_of([(9, 9)])
    mine, theirs = territories(left, right, 0)
    assert mine == theirs > 0
    mine, theirs = territories(left, right, bits_of((row, 1) for row in range(10)))
    assert 0 < 10 * mine < theirs
    assert territories(left, right, bits_of([(0, 1), (1, 0)]))[0] == 0
