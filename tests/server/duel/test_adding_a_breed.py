"""The examples on the page about breeds, and files that break its rules."""

import random
from contextlib import closing
from types import SimpleNamespace

import pytest
from fowlplay_server.duel.breed_checker import BreedChecker
from fowlplay_server.duel.breed_file import BadBreed, read_breed_file

from fowlplay_protocol.user_code import UserCodeError
from fowlplay_server.duel import BREEDS, RULE_SETS, Game, breed_checker
from fowlplay_server.duel_rules.breeds import BUILT_IN
from tests.server.duel.computer import scripted_players
from tests.server.duel.computer.test_packed import assert_agreement, scramble
from tests.support.own_breeds import NINJA, VAMPIRE, write_breed  # noqa: F401

# ruff: noqa: F811

HEAD = (
    "import os, random\nfrom fowlplay_server.duel import *\nclass Odd(Chicken):\n breed = 'odd'\n "
)


def check_here(path):
    """Runs the checker's steps in this process, which is quicker."""
    checker = BreedChecker()
    checker._pool = SimpleNamespace(run=lambda job, timeout=None: job())
    return checker._check(read_breed_file(path))


def test_the_first_example_has_ten_lines_and_does_what_it_says(write_breed):
    game = Game(BREEDS[check_here(write_breed())](), rules="fuse")
    ninja, rival = game.chickens
    rival.square, rival.facing = (0, 3), ninja.facing
    ninja.shoot(rival, game.shot)

    assert len(NINJA.splitlines()) == 10
    assert (ninja.hp, rival.hp) == (4, 3)


def test_the_vampire_has_its_numbers_by_rule_set_and_heals(write_breed):
    vampire = BREEDS[check_here(write_breed(VAMPIRE))]
    me, rival = Game(vampire()).chickens
    me.hp, rival.square = 3, (0, 2)
    me.use_special(rival, "exact")

    assert (me.hp, rival.hp) == (4, 9)
    assert [(i.hp, i.range) for i in map(vampire.info, ["eggs", "fuse"])] == [(7, 2), (4, 6)]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_computer_knows_the_vampire_and_wins_with_it(write_breed, rules):
    vampire, rng = BREEDS.offer(read_breed_file(write_breed(VAMPIRE))), random.Random(0)
    for rival in BUILT_IN.values():
        assert_agreement(scramble(Game(vampire(), rival(), rules=rules), rng), rng)
    for level in "easy", "normal", "hard":
        player, rival = scripted_players.computer(level, 100), scripted_players.turns_about
        assert scripted_players.duel(player, rival, breed="vampire", rules=rules).result.winner == 0


@pytest.mark.long
@pytest.mark.parametrize("parent", [breed.__name__ for breed in BUILT_IN.values()])
def test_every_built_in_breed_would_pass(write_breed, parent):
    assert check_here(write_breed(HEAD.replace("(Chicken)", f"({parent})"))) == "odd"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it_is_the_same_breed(write_breed, encoding):
    code = NINJA.replace("Frail", "Naïve")
    saved = read_breed_file(write_breed(code.replace("\n", "\r\n").encode(encoding)))

    assert saved.code == code
    assert saved.define().description.startswith("Naïve")


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("breed = 'fried'", "fried is taken"),
        ("breed = 'Big Bird'", "'Big Bird'"),
        ("del breed", "has no breed"),
        ("pass\nclass Even(Odd): breed = 'even'", "several breeds, Even and Odd"),
        ("max_hp = 0", "max_hp must be"),
        ("range = 10**9", "range must be"),
        ("stride = 1.5", "stride must be"),
        ("by_rules = {'fuse': {'damage': -1}}", "damage must be"),
        ("by_rules = {'fuze': {}}", "'fuze'"),
        ("by_rules = {'fuse': {'hp': 3}}", "'hp'"),
        ("description = '\\x1b[2J'", "description must be"),
        ("specials = 2", "special must be"),
        ("description = os.urandom(8).hex()", "dice"),
        ("def damage_to(s, e): return 1 + (random.random() < 1e-9)", "dice"),
        ("def damage_to(s, e): return 1 + os.urandom(1)[0] % 2", "dice"),
        ("def pattern(s, shot): return s.line(shot)[: s.hp % 2]", "pattern may depend"),
        ("def after_hitting(s, e): s.rage = 1; return []", "attribute rage changes"),
        ("def after_hitting(s, e): s.damage += 1; return []", "attribute damage changes"),
        ("log = []\n def after_hitting(s, e): s.log.append(1); return []", "attribute log"),
        ("def absorbs(s, damage): return damage", "never end"),
        ("def damage_to(s, e): return 0", "never end"),
        ("def end_turn(s): s.hp = s.max_hp", "only a special may heal"),
        ("special = 'x'; specials = 1\n def end_turn(s): s.specials_left = 1", "specials_left"),
        ("def damage_to(s, e): return 1.5", "wrong value"),
        ("def after_hitting(s, e): pass", "wrong arguments or result"),
        ("def after_hitting(s, e): return ['ha']", "not 'ha'"),
        ("def after_hitting(s, e): e.square = (-1, 0); return []", "not a free square"),
    ],
)
def test_a_broken_rule_gets_a_sentence_that_names_the_file(write_breed, body, told):
    with pytest.raises(BadBreed, match=told) as raised:
        check_here(write_breed(HEAD + body))

    assert "ninja.py" in str(raised.value) and "\n" not in str(raised.value)


@pytest.mark.parametrize(
    "body", ["x = 1 / 0", "x = (", "exit()", "def damage_to(s, e): return oops"]
)
def test_an_exception_gets_a_traceback_from_the_files_own_line(write_breed, body):
    with pytest.raises(UserCodeError, match=r'ninja\.py", line 5') as raised:
        check_here(write_breed(HEAD + body))

    assert "fowlplay_" not in str(raised.value)


@pytest.mark.long
@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("while True: pass", "hung for 1 s as it was loaded"),
        ("def damage_to(s, e): __import__('time').sleep(60)", "hung for 1 s in a trial"),
        ("def damage_to(s, e): os._exit(1)", "ended its process"),
    ],
)
def test_a_hang_or_a_crash_gets_a_sentence(write_breed, monkeypatch, body, told):
    monkeypatch.setattr(breed_checker, "STEP_SECONDS", 1)
    with closing(BreedChecker()) as checker, pytest.raises(BadBreed, match=told):
        checker.check(read_breed_file(write_breed(HEAD + body)))
