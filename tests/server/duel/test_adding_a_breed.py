"""The page's example, put where the page says to put it."""

import random
import re
from pathlib import Path

import pytest

from fowlplay_server.duel import BREEDS, RULE_SETS, Game, offensive
from tests.server.duel import test_offensive
from tests.server.duel.computer import scripted_players
from tests.server.duel.computer.test_packed import assert_agreement, scramble

PAGE = Path(__file__).parents[3] / "docs/program/adding-a-breed.md"
CLASS, TEST = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def run_in(module, code):
    names = dict(vars(module))
    exec(code, names)
    return names


@pytest.fixture(autouse=True)
def vampire(monkeypatch):
    breed = run_in(offensive, CLASS)["VampireChicken"]
    monkeypatch.setitem(BREEDS, breed.breed, breed)
    return breed


def test_the_example_passes_its_own_test(vampire):
    run_in(test_offensive, TEST)["test_vampire_heals_when_it_drains"]()
    assert len(vampire.description) <= 110


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_packed_game_knows_it(vampire, rules):
    rng = random.Random(0)
    for rival in BREEDS.values():
        assert_agreement(scramble(Game(vampire(), rival(), rules=rules), rng), rng)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_the_computer_wins_with_it(level, rules):
    player = scripted_players.computer(level, 100)
    game = scripted_players.duel(player, scripted_players.turns_about, breed="vampire", rules=rules)
    assert game.result.winner == 0
