"""The examples on the page about breeds, and files that break its rules."""

import random

import pytest

from fowlplay_protocol.class_folder import read_program
from fowlplay_protocol.programs import Crashed
from fowlplay_server.duel import BREEDS, RULE_SETS, Game, breed_rules
from fowlplay_server.duel_rules.breeds import BUILT_IN
from tests.server.duel.computer import scripted_players
from tests.server.duel.computer.test_packed import assert_agreement, scramble
from tests.support.own_breeds import NINJA, VAMPIRE, program, write_breed  # noqa: F401

# ruff: noqa: F811

HEAD = (
    "import os, random\nfrom fowlplay_server.duel import *\nclass Odd(Chicken):\n breed = 'odd'\n "
)


@pytest.fixture(params=["in a sandbox", "natively"])
def check(request, write_breed):
    def check(code):
        key = BREEDS.add(read_program(write_breed(code)), native=request.param == "natively")
        breed_rules.check(key)
        return key

    return check


def test_the_first_example_has_ten_lines_and_does_what_it_says(check):
    game = Game(BREEDS[check(NINJA)](), rules="fuse")
    ninja, rival = game.chickens
    rival.square, rival.facing = (0, 3), ninja.facing
    ninja.shoot(rival, game.shot)

    assert len(NINJA.splitlines()) == 10
    assert (ninja.hp, rival.hp) == (4, 3)


def test_the_vampire_has_its_numbers_by_rule_set_and_heals(check):
    vampire = BREEDS[check(VAMPIRE)]
    me, rival = Game(vampire()).chickens
    me.hp, rival.square = 3, (0, 2)
    me.use_special(rival, "exact")

    assert (me.hp, rival.hp) == (4, 9)
    assert [(i.hp, i.range) for i in map(vampire.info, ["eggs", "fuse"])] == [(7, 2), (4, 6)]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_computer_knows_the_vampire_and_wins_with_it(write_breed, rules):
    key, rng = BREEDS.add(program(VAMPIRE)), random.Random(0)
    for rival in BUILT_IN.values():
        assert_agreement(scramble(Game(BREEDS[key](), rival(), rules=rules), rng), rng)
    for level in "easy", "normal", "hard":
        player, rival = scripted_players.computer(level, 100), scripted_players.turns_about
        assert scripted_players.duel(player, rival, breed=key, rules=rules).result.winner == 0


@pytest.mark.long
@pytest.mark.parametrize("parent", BUILT_IN.values())
def test_a_built_in_breed_plays_the_same_with_all_its_hooks_in_a_sandbox(write_breed, parent):
    helper = "def _take_stride(s, way): super()._take_stride(way)"  # which any hook might use
    key = BREEDS.add(program(HEAD.replace("(Chicken)", f"({parent.__name__})") + helper))
    breed_rules.check(key)
    for rules in RULE_SETS:
        real, far = (
            scramble(Game(breed(), breed(), rules=rules), random.Random(1))
            for breed in (parent, BREEDS[key])
        )
        rng = random.Random(2)
        while not real.result:
            assert far.legal_actions() == real.legal_actions()
            action = breed_rules._some_action(real, rng)
            assert (far.play(action), far.eggs) == (real.play(action), real.eggs)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it_is_the_same_breed(write_breed, encoding):
    code = NINJA.replace("Frail", "Naïve")
    saved = read_program(write_breed(code.replace("\n", "\r\n").encode(encoding)))

    assert saved == program(code, "ninja.py")
    assert BREEDS[BREEDS.add(saved)].description.startswith("Naïve")


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("breed = 'fried'", "fried is taken"),
        ("breed = 'Big Bird'", "'Big Bird'"),
        ("del breed", "has no breed"),
        ("pass\nclass Even(Odd): breed = 'even'", "several breeds, Even and Odd"),
        ("max_hp = 0", "max_hp must be"),
        ("range = 10**9", "range must be"),
        ("stride = 1.5", "stride cannot be 1.5"),
        ("max_hp = True", "max_hp must be"),
        ("by_rules = {'fuse': {'damage': -1}}", "damage must be"),
        ("by_rules = {'fuze': {}}", "'fuze'"),
        ("by_rules = {'fuse': {'hp': 3}}", "'hp'"),
        ("description = '\\x1b[2J'", "description must be"),
        ("specials = 2", "special must be"),
        ("def damage_to(s, e): return 1 + (random.random() < 1e-9)", "dice"),
        ("def damage_to(s, e): return 1 + os.urandom(1)[0] % 2", "dice"),
        ("def pattern(s, shot): return s.line(shot)[: s.hp % 2]", "pattern may depend"),
        ("def after_hitting(s, e): s.rage = 1; return []", "attribute rage changes"),
        ("def after_hitting(s, e): s.damage += 1; return []", "attribute damage changes"),
        ("log = []\n def after_hitting(s, e): s.log.append(1); return []", "attribute log"),
        ("def absorbs(s, damage): return damage", "never end"),
        ("def damage_to(s, e): return 0", "from 1 to 1000"),
        ("def end_turn(s): s.hp = s.max_hp", "only a special may heal"),
        ("special = 'x'; specials = 1\n def end_turn(s): s.specials_left = 1", "do not come back"),
        ("def damage_to(s, e): return 1.5", "returned 1.5"),
        ("def after_hitting(s, e): pass", "`return` missing"),
        ("def after_hitting(s, e): return ['ha']", "list of events"),
        ("def after_hitting(s, e): e.square = (-1, 0); return []", "stay on the board"),
    ],
)
def test_a_broken_rule_gets_a_sentence(check, body, told):
    with pytest.raises(Crashed, match=told) as raised:
        check(HEAD + body)

    assert "\n" not in str(raised.value) and not raised.value.fault.traceback


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("max_HP = 20", "no max_HP. Did you mean max_hp?"),
        ("hp = 20", "Did you mean max_hp?"),
        ("dammage = 2", "Did you mean damage?"),
        ("def damage_too(self, enemy): return 2", "Did you mean damage_to?"),
        ("def __init__(self): self.max_hp = 3", "needs no __init__"),
        ("def damage_to(self): return 2", "def damage_to(self, enemy):"),
        ("def damage_to(s, e): return s.damag", "Did you mean: 'damage'?"),
        ("def damage_to(s, e): return random.randint(1, 3)", "no dice"),
        ("def damage_to(s, e): return 2 if e.facing == 'up' else 1", '`.facing.word` with "up"'),
        ("x = 1 / 0", "ZeroDivisionError"),
        ("x = (", "SyntaxError"),
        ("exit()", "must not exit"),
    ],
)
def test_a_beginners_slip_is_shown_at_their_own_line(check, body, told):
    with pytest.raises(Crashed) as raised:
        check(HEAD + body)

    fault = raised.value.fault
    assert (fault.file, fault.line) == ("ninja.py", 5)
    assert told.replace(": '", " ").replace("'", "") in fault.text.replace(": '", " ").replace(
        "'", ""
    )
    assert "fowlplay_" not in fault.traceback


def test_a_hook_that_has_lost_its_indent_is_not_passed_over(check):
    with pytest.raises(Crashed, match="line 6: damage_to is outside your class"):
        check(HEAD + "\ndef damage_to(self, enemy): return 2")


def test_a_breed_may_have_names_of_its_own(check):
    body = "author = 'Ann'\n damage_up = 2\n def damage_to(s, e): return s.damage_up"
    assert check(HEAD + body).startswith("odd@")


@pytest.mark.parametrize("body", ["while True: pass", "def damage_to(s, e):  10**10**10"])
def test_a_hang_is_stopped_at_its_line(write_breed, body):
    with pytest.raises(Crashed, match="line 5: It was stopped"):
        breed_rules.check(BREEDS.add(program(HEAD + body)))
