from math import inf

import pytest

from fowlplay_server.duel import RULE_SETS
from fowlplay_server.duel.computer.bitboard import bits_of, territories, usable_area
from fowlplay_server.duel.computer.search import DISCOUNT, Search
from tests.server.duel.drawing import duel


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(("a", "b"), [("plain", "kungpao"), ("rocket", "weathercock")])
def test_pruning_does_not_change_a_score(a, b, rules):
    game = duel("A> . B^", a, b, rules=rules)
    search = Search(game)

    def unpruned(position, depth):
        if not depth or search.is_over(position):
            return -search.scores({0: position}, 1)[0]
        best = max(-unpruned(after, depth - 1) for after in search.options(position).values())
        return (1 - DISCOUNT) * (position[1].value - position[3].value) + DISCOUNT * best

    options = search.options(search.game.start)
    expected = {action: -unpruned(after, 4) for action, after in options.items()}
    deepening = Search(game).deepen(options, 1, inf)
    assert next(scores for depth, scores in deepening if depth == 5) == pytest.approx(expected)


def test_a_wall_of_eggs_divides_the_territory():
    left, right = bits_of([(0, 0)]), bits_of([(9, 9)])
    mine, theirs = map(usable_area, territories(left, right, 0))
    assert mine == theirs > 0
    mine, theirs = map(usable_area, territories(left, right, bits_of((r, 1) for r in range(10))))
    assert 0 < 10 * mine < theirs
    assert territories(left, right, bits_of([(0, 1), (1, 0)]))[0] == 0
