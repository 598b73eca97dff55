import json
import re
import signal
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from fowlplay_client.games.duel.checks import check_duel
from fowlplay_client.session.recording import load
from fowlplay_protocol.duel import Result
from fowlplay_server.duel.arena import contestants
from fowlplay_server.duel.arena.command import arena
from tests.support.own_breeds import NINJA, write_breed  # noqa: F401

pytestmark = pytest.mark.long

PAGE = (Path(__file__).parents[4] / "docs/program/bots.md").read_text(encoding="utf-8")
SEARCHER = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
RANDY = "import random\ndef choose(state):\n    return random.choice(state.legal)\n"
SITTER = "def choose(state):\n    return {'kind': 'fire'}\n"


@pytest.fixture
def bot(tmp_path):
    def write(source, name="mybot.py"):
        (tmp_path / name).write_text(source)
        return str(tmp_path / name)

    return write


def run_arena(*arguments):
    return CliRunner().invoke(arena, [*map(str, arguments)], catch_exceptions=False)


def run_for_json(*arguments):
    result = run_arena(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_a_bot_that_never_moves_loses_every_game_of_eggs_from_either_seat(bot):
    result = run_for_json(bot(SITTER), "normal", "--rules", "eggs", "--games", 2)

    assert [(s["won"], s["drawn"], s["lost"]) for s in result["sides"]] == [(0, 0, 2), (2, 0, 0)]
    assert result["overall"]["first_player"]["rate"] == 0.5


def test_between_two_that_never_move_the_first_player_tires_first(bot):
    overall = run_for_json(bot(SITTER), bot(SITTER), "--rules", "eggs", "--games", 6)["overall"]

    assert overall["first_player"]["rate"] == overall["shot_damage"] == 0
    assert overall["endings"] == {"exhausted": 6}


def test_a_draw_counts_as_half_a_win(bot):
    result = run_for_json(bot(SITTER), bot(SITTER), "--games", 4)

    assert [side["win_rate"]["rate"] for side in result["sides"]] == [0.5, 0.5]
    assert result["overall"]["drawn"]["rate"] == 1
    assert result["overall"]["shot_damage"] is None


def test_under_classic_rules_all_damage_is_by_shots(bot):
    assert run_for_json("easy", bot(SITTER), "--games", 2)["overall"]["shot_damage"] == 1


def test_the_seed_decides_the_output_and_the_jobs_do_not(bot):
    match = [bot(RANDY), "easy", "--rules", "eggs", "--breeds", "random", "--games", 8]

    alone, shared = run_arena(*match), run_arena(*match, "--jobs", 2)

    assert (shared.exit_code, shared.stdout, shared.stderr) == (0, alone.stdout, "")
    assert run_for_json(*match)["overall"] != run_for_json(*match, "--seed", 1)["overall"]


def test_the_matrix_is_markdown_and_names_a_breed_that_beats_all(bot):
    sitter = bot(SITTER)  # so the one with more hit points lasts longer
    match = [sitter, "--matrix", "--rules", "eggs", "--breeds", "fried,plain", "--games", 4]

    text = run_arena(*match).stdout

    assert "| fried            |       |    0% |\n| plain            |  100% |       |" in text
    assert "plain beats all the others." in text


def test_what_a_bot_prints_stays_out_of_the_results(bot):
    chatty = bot("print('loading')\n" + SITTER.replace("return", "print('hmm'); return"))

    result = run_arena(chatty, chatty, "--games", 2, "--json")

    assert json.loads(result.stdout)["overall"]["games"] == 2
    assert "loading" in result.stderr and "hmm" in result.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bots_exception_is_shown_with_its_own_traceback(bot, jobs):
    result = run_arena("easy", bot("def choose(state):\n    return 1 / 0\n"), "--jobs", jobs)

    assert (result.exit_code, result.stdout) == (1, "")
    assert 'mybot.py", line 2, in choose' in result.stderr and "ZeroDivisionError" in result.stderr
    assert "fowlplay_" not in result.stderr


def test_each_bot_has_its_own_helpers_and_data_from_any_working_folder(tmp_path, monkeypatch):
    for name in "ivy", "wren":
        (tmp_path / name).mkdir()
        (tmp_path / name / "_weights.txt").write_text(name)
        for helper in "_tactics.py", "_late.py":
            (tmp_path / name / helper).write_text(f"NAME = {name!r}")
        (tmp_path / name / "bot.py").write_text(
            "import pathlib, _tactics\n"
            "def choose(state):\n"
            "    import _late, _tactics as again\n"
            "    data = pathlib.Path('_weights.txt').read_text()\n"
            f"    assert again is _tactics and _tactics.NAME == _late.NAME == data == {name!r}\n"
            "    return state.legal[0]\n"
        )
    monkeypatch.chdir(tmp_path)

    run_for_json("ivy/bot.py", "wren/bot.py", "--games", 2, "--replays", "games")

    assert len(list(tmp_path.glob("games/*.json"))) == 2


def test_an_illegal_action_names_the_bot_and_the_action(bot):
    result = run_arena("easy", bot("def choose(state):\n    return 'fly'\n"))

    assert result.exit_code == 1
    assert re.search("mybot, at ply .*'fly'.*It could return Move", result.stderr)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hard", "two sides"),
        ("hard expert", "'expert'"),
        ("hard easy:roast", "'roast'"),
        ("hard easy --breeds plain,roast", "'roast'"),
        ("hard:plain easy:plain --breeds all", "--breeds"),
        ("hard missing.py", "missing.py"),
        ("hard easy:gone.py", "gone.py"),
        ("hard easy --games 3", "even"),
        ("hard easy --games lots", "--games"),
        ("hard easy --rules chess", "chess"),
        ("hard easy --matrix", "one side"),
        ("hard --matrix --breeds fried", "two breeds"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, cause):
    result = run_arena(*arguments.split())

    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="uses Unix signals")
def test_ctrl_c_ends_it_and_its_workers_without_a_word(bot, start):
    stuck = bot("import os, time\ndef choose(state):\n    os.write(1, b'in\\n'); time.sleep(600)\n")
    process = start("arena", stuck, "easy", "--jobs", 2)
    process.expect("in")

    process.popen.send_signal(signal.SIGINT)

    assert (process.wait(), process.stderr) == (130, "")


@pytest.mark.parametrize("stall", ["while True: pass", "time.sleep(60)"])
def test_a_bot_that_takes_too_long_loses_and_its_replay_says_so(bot, tmp_path, stall):
    slow = bot(f"import time\ndef choose(state):\n    {stall}\n")

    result = run_for_json(slow, "easy", "--games", 2, "--turn-seconds", 0.02, "--replays", tmp_path)

    assert (result["sides"][0]["lost"], result["overall"]["endings"]) == (2, {"timeout": 2})
    assert load(tmp_path / "2-lost.json", check_duel).state.result == Result(0, "timeout")


def test_each_game_is_saved_from_its_start_and_none_is_overwritten(bot, tmp_path):
    match = [bot(SITTER), "normal", "--rules", "fuse", "--games", 2, "--replays", tmp_path / "new"]

    run_arena(*match)

    updates = load(tmp_path / "new/1-lost.json", check_duel).updates
    assert [update.state.ply for update in updates] == list(range(len(updates)))
    assert [chicken.name for chicken in updates[0].state.chickens] == ["mybot", "normal"]
    assert updates[-1].state.result.winner == 1
    assert run_arena(*match).exit_code == 2


def test_a_breeds_file_plays_alike_in_workers_and_a_searching_bot_knows_it(bot, write_breed):  # noqa: F811
    ninja = write_breed()
    match = [f"{bot(SEARCHER)}:{ninja}", f"easy:{ninja}", "--rules", "fuse", "--games", 2]

    alone = run_for_json(*match)

    assert alone["sides"][1]["side"] == "easy:ninja"
    assert run_for_json(*match, "--jobs", 2) == alone


def test_a_breeds_file_has_its_helpers_and_a_bot_that_asks_it_keeps_its_own(bot, write_breed):  # noqa: F811
    write_breed("BITE = 2", "_sums.py")
    ninja = write_breed(NINJA.replace("return 2", "import _sums; return _sums.BITE"))
    (own := ninja.parent / "own").mkdir()
    (own / "_sums.py").write_text("MINE = 1")
    asks = "from fowlplay_server.duel import Game\ndef choose(state):\n"
    asks += "    a, b = Game.from_state(state).chickens\n    a.facing = b.facing\n"
    asks += "    assert a.damage_to(b) + b.damage_to(a) == 3\n"
    asks += "    from _sums import MINE\n    return state.legal[0]\n"

    run_for_json(f"{bot(asks, 'own/bot.py')}:{ninja}", bot(SITTER), "--rules", "eggs", "--games", 2)


@pytest.mark.parametrize(("line", "status"), [("while True: pass", 2), ("1 / 0", 1)])
def test_a_breeds_file_that_hangs_or_raises_stops_the_run(write_breed, monkeypatch, line, status):  # noqa: F811
    monkeypatch.setattr(contestants, "_CHECK_SECONDS", 0.2)
    result = run_arena(f"easy:{write_breed(NINJA + line)}", "easy")
    assert result.exit_code == status and "ninja.py" in result.stderr


def test_the_searching_bot_of_the_docs_is_short_and_beats_easy(bot):
    result = run_for_json(bot(SEARCHER), "easy", "--rules", "fuse", "--games", 20)

    assert len(SEARCHER.splitlines()) < 20
    assert result["sides"][0]["win_rate"]["low"] > 0.5
