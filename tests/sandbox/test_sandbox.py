"""Code in the sandbox works as it does natively, and gets nowhere outside it."""

import random
import re
import socket
import zlib
from pathlib import Path

import pytest
from msgspec.structs import replace

from fowlplay_protocol.duel import Fire, Move, Puzzle, Special
from fowlplay_protocol.programs import MOST_PRINTED, Crashed
from fowlplay_sandbox.bot import SandboxedBot
from fowlplay_server.duel import BREEDS, Chicken, Game, RubberChicken, breed_rules, referee
from fowlplay_server.duel.arena.replays import view
from fowlplay_server.duel.users_code import BotTurn
from fowlplay_server.player import Player
from fowlplay_server.workers import code_jobs
from tests.support.own_breeds import VAMPIRE, program, write_breed  # noqa: F401

PAGE = (Path(__file__).parents[2] / "docs/program/bots.md").read_text(encoding="utf-8")
FIRST, SEARCHER = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[:2]
BOT = "import os, posix, sys, time\nfrom fowlplay_client import *\ndef choose(state):\n    "
BREED = "from fowlplay_server.duel import *\nclass Odd(Chicken):\n breed = 'odd'\n range = 9\n "

pytestmark = pytest.mark.usefixtures("write_breed")


def state_of(game):
    return view(game, [Player("a", "Ann"), Player("b", "Bob")])


def bot(body, seed="", rival=None, **files):
    return SandboxedBot(program(BOT + body, "bot.py", **files), seed, rival)


def fault_of(body):
    with pytest.raises(Crashed) as raised:
        bot(body).choose(state_of(Game()))
    return raised.value.fault


def printed_by(body, game=None, **options):
    it = bot(f"{body}; return Move()", **options)
    assert it.choose(state_of(game or Game())) == Move()
    return it.take_output()


@pytest.mark.parametrize("is_users", [False, True])
def test_the_manuals_searching_bot_makes_the_same_moves_as_it_does_natively(is_users):
    breed = program(VAMPIRE) if is_users else None
    game = Game(Chicken(), BREEDS[BREEDS.add(breed)]() if breed else None, rules="fuse")
    game.enemy.square, game.enemy.hp = (2, 4), 2
    far, near, rng = SandboxedBot(program(SEARCHER, "bot.py"), "", breed), {}, random.Random(0)
    exec(SEARCHER, near)
    while not game.result and game.ply < 8:
        action = far.choose(state_of(game))
        assert action == near["choose"](state_of(game))
        game.play(action)
        if not game.result:
            game.play(breed_rules._some_action(game, rng))
    assert game.ply > 2


def test_a_bot_gets_the_state_that_it_would_natively():
    game = Game(BREEDS[BREEDS.add(program(VAMPIRE))](), RubberChicken(), rules="fuse")
    state = state_of(game.after(Move()).after(Fire()))
    state = replace(state, score=(1, 0), playing_out=(1,), puzzle=Puzzle(1, 2, 2), clocks=[1, 2])
    it = bot("import zlib; print(zlib.crc32(repr(state).encode())); return Move()")
    it.choose(state)

    assert int(it.take_output()) == zlib.crc32(repr(state).encode())


def test_the_manuals_first_bot_plays_a_whole_duel():
    game, bots = Game(rules="fuse"), [SandboxedBot(program(FIRST, "bot.py"), s) for s in "ab"]
    while not game.result:
        game.play(bots[game.turn].choose(state_of(game)))
    assert game.result.reason in ("knockout", "exhausted")


def test_dice_clocks_and_the_order_of_a_set_are_the_same_on_every_machine():
    body = "import random; print(random.random(), random.Random().random(), time.time())"
    assert printed_by(body, seed="a") == printed_by(body, seed="a") != printed_by(body, seed="b")
    assert printed_by("print(hash('abc'))") == "-1600925533\n"


def test_a_bot_reads_its_own_helpers_and_data():
    files = {"_tactics.py": b"X = 1", "lib/deep.py": b"Y = 2", "_weights.txt": "é\r\n".encode()}
    body = (
        "import _tactics, pathlib; from lib import deep;"
        "beside = pathlib.Path(__file__).resolve().parent / '_weights.txt';"
        "print(_tactics.X, deep.Y, [open('_weights.txt').read(), beside.read_text()], os.listdir())"
    )
    names = ["_tactics.py", "_weights.txt", "bot.py", "lib"]
    assert printed_by(body, **files) == f"1 2 ['é\\n', 'é\\n'] {names}\n"


def test_output_is_cut_short_and_stays_text():
    assert printed_by("print('a\\x1b[2J\\ud800', file=sys.stderr)") == "a\ufffd[2J?\n"
    assert printed_by("[print('x' * 99) for _ in range(9999)]")[MOST_PRINTED:] == "…"


@pytest.mark.parametrize(
    "attempt",
    [
        "print(open(SECRET).read())",
        "print(open('../../../..' + SECRET).read())",
        "print(posix.read(posix.open(SECRET, 0), 99))",
        "import _io; print(_io.FileIO(SECRET).read())",
        "print(posix.listdir('/'))",
        "open(SECRET, 'w').write('x')",
        "os.remove(SECRET)",
        "posix.unlink(SECRET)",
        "posix.mkdir(SECRET + '.new')",
        "import subprocess",
        "os.system('true')",
        "import socket",
        "import _socket; _socket.socket().connect(('127.0.0.1', PORT))",
        "time.sleep(3600)",
        "import select; select.select([], [], [], 3600)",
        "del sys.modules['time']; __import__('time').sleep(3600)",
        "import _thread; lock = _thread.allocate_lock(); lock.acquire(); lock.acquire(); 1 / 0",
        "input()",
        "hoard = bytearray(1500 * 2**20)",
        "hoard = [bytearray(2**20) for _ in range(1500)]",
    ],
)
def test_code_cannot_read_write_connect_wait_or_hoard(attempt, tmp_path):
    (secret := tmp_path / "secret").write_text("swordfish")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        it = bot(attempt.replace("SECRET", repr(str(secret))).replace("PORT", str(port)))
        with pytest.raises(Crashed) as raised:
            it.choose(state_of(Game()))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()

    assert "returned nothing" not in raised.value.fault.text  # so the attempt itself failed
    assert it.take_output() == ""
    assert [(f.name, f.read_text()) for f in tmp_path.iterdir()] == [("secret", "swordfish")]


@pytest.mark.long
def test_an_endless_loop_is_stopped_at_its_line_with_what_it_printed():
    it = bot("print('hello')\n    while True:\n        try: pass\n        except: pass")
    with pytest.raises(Crashed, match=r"line [56]: It was stopped for thinking too long"):
        it.choose(state_of(Game()))
    assert it.take_output() == "hello\n"


@pytest.mark.parametrize(
    ("body", "line", "told"),
    [
        ("pass", 3, "returned nothing"),
        ("return Move", 4, "no brackets"),
        ("if state.ply: return Move()\n    return 'move'", 5, "no quotes"),
        ("return Turn('right')", 4, "already faces right"),
        ("return Special()", 4, "not allowed now"),
        ("return Turn(up)", 4, "needs quotes"),
        ("return Turn()", 4, "one direction"),
        ("return Move('up')", 4, "brackets empty"),
        ("state.chickens[0].x", 4, ".row and .col"),
        ("state.chickens[0].on_target()", 4, "needs no ()"),
        ("print('turn ' + state.ply)", 4, "str()"),
        ("x =\u00a01", 4, "cannot be seen"),
        ("pass\nchoose(state)", 5, "calls that for you"),
        ("class Mine(Chicken): pass", 4, "import Chicken"),
        ("if state.ply\n", 4, "needs a colon"),
        ("x = “a”", 4, "straight"),
        ("x = 1\n\tx = 2", 5, "tabs"),
        ("state.trun", 4, "Did you mean turn?"),
        ("state['turn']", 4, "Use a dot"),
        ("return choose(state)", 4, "kept calling itself"),
        ("return max(choose(state) for _ in 'x')", 4, "kept calling itself"),
        ("import numpy", 4, "such as random and math"),
    ],
)
def test_a_beginner_is_told_what_is_wrong_at_their_own_line(body, line, told):
    fault = fault_of(body)
    assert (fault.file, fault.line, told in fault.text) == ("bot.py", line, True)


@pytest.mark.parametrize("answer", ["99", "-1", '"x"', "[" * 5000, '0, "", ["\\u001b", "/etc", 1]'])
def test_a_bot_that_takes_over_its_own_sandbox_can_still_only_lose(answer):
    guest = "sys.modules['fowlplay_sandbox.guest.requests']"
    fault = fault_of(f"{guest}._encode = lambda _: {answer!r}; return Move()")
    assert fault.text.isprintable() and fault.file is None


def test_a_bot_cannot_read_or_upset_its_rivals_breed():
    hook = "calls = []\n def damage_to(s, e): s.calls.append(1); return 2 // (len(s.calls) < 2)"
    rival = program(BREED + hook)
    game = Game(Chicken(), BREEDS[BREEDS.add(rival)]())
    body = (
        "from fowlplay_server.duel import Game; g = Game.from_state(state);"
        "first = g.enemy.damage_to(g.mover);"
        "g.mover.hp -= 1;"
        "print(first, g.enemy.damage_to(g.mover), os.listdir(), hasattr(g.enemy, 'calls'))"
    )

    assert printed_by(body, game, rival=rival) == "2 1 ['bot.py'] False\n"
    assert game.enemy.damage_to(game.mover) == 2


@pytest.mark.parametrize(
    "trick",
    [
        "e.absorbs(-5); e.absorbs('x')",
        "type(e).absorbs = Chicken.absorbs = None",
        "e.conditions.update({f'c{n}': 10**9 for n in range(50)})",
        "e.hits_taken = 10**30",
        "from fowlplay_protocol.events import Fired; return [Fired(0, [(0, 0)] * 100, True)] * 90",
    ],
)
def test_no_breed_can_make_its_rivals_crash(trick):
    honest = (
        "def absorbs(s, damage): return [0][damage - 1]\n"
        " def status(s): return (*super().status(), 'calm')\n"
        " def shoot(s, e, shot): s.conditions['hot'] = 2; return super().shoot(e, shot)"
    )
    sly = f"def after_being_hit(s, e):\n  {trick}\n  return []\n after_hitting = after_being_hit"
    game = Game(
        *(BREEDS[BREEDS.add(program(BREED + code))]() for code in (honest, sly)), shot="lane"
    )
    game.enemy.square = (0, 3)
    while not game.result:
        referee.play(game, Fire())

    assert game.ply > 0 and (game.result.reason, game.result.winner) != ("crashed", 1)


def test_a_breeds_hook_meets_its_rivals_hooks():
    thorny = "def after_being_hit(s, e): e.hit(2); return []"
    armoured = VAMPIRE + "\n    def absorbs(self, damage): return damage - 1\n"
    game = Game(*(BREEDS[BREEDS.add(program(code))]() for code in (armoured, BREED + thorny)))
    game.enemy.square, game.mover.hp = (0, 2), 4
    game.play(Special())

    assert [chicken.hp for chicken in game.chickens] == [4 - 1 + 1, 9]


@pytest.mark.parametrize(
    "change",
    [
        "traits['fuse'].numbers['advance'] = 5",
        "del traits['eggs']",
        "traits['classic'].parent = 'dodo'",
        "name = 'plain'",
    ],
)
def test_a_breed_that_lies_about_itself_is_refused(change):
    lie = f"""pass
from fowlplay_server.duel_rules.breed_server import BreedServer
def describe(self, real=BreedServer.describe):
    name, traits, slip = real(self)
    {change}
    return name, traits, slip
BreedServer.describe = describe"""
    with pytest.raises(Crashed, match="tampered"):
        BREEDS.add(program(BREED + lie))


def test_a_duel_that_breeds_would_keep_up_for_ever_ends(monkeypatch):
    monkeypatch.setattr(referee, "MOST_TURNS", 70)
    breed = BREEDS[BREEDS.add(program(BREED + "def end_turn(s): s.idle_warning = False"))]
    game = Game(breed(), breed(), rules="eggs")
    while not game.result:
        referee.play(game, Fire())

    assert (game.ply, game.result.reason) == (70, "round_limit")


def test_bots_that_hoard_in_many_duels_cannot_fill_a_worker_or_cost_others_their_variables(
    monkeypatch,
):
    def turn(room, code):
        its = program(f"{BOT}global n; n += 1; print(n); return Move()\nn = 0\n{code}", "bot.py")
        job = BotTurn(its.version, ["plain", "plain"], 0, state_of(Game()))
        return code_jobs.Attached(job, {its.version: its}, room)().output.text

    turn(None, "")  # loads the sandbox itself
    assert turn("HONEST", "") == "1\n"
    monkeypatch.setattr(code_jobs, "MOST_BYTES", most := code_jobs._memory() + (100 << 20))
    for number in range(10):
        assert turn(f"HOARD{number}", "hoard = b'x' * 40_000_000") == "1\n"
        assert code_jobs._memory() <= most
    assert turn("HONEST", "") == "2\n"
