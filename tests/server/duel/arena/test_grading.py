"""`fowlplay arena FOLDER` and `--sandbox`, with files as pupils write them."""

import csv
import io
import zipfile

import pytest

from fowlplay_server.duel import fair_trial
from fowlplay_server.duel.arena.contestants import read_breed
from fowlplay_server.duel.arena.grading import MOST_RIVALS, _pairs
from fowlplay_server.duel_rules.breeds import BUILT_IN
from tests.server.duel.arena.test_command import RANDY, run_arena, run_for_json
from tests.support.own_breeds import NINJA, VAMPIRE, write_breed  # noqa: F401

pytestmark = pytest.mark.usefixtures("write_breed")  # which forgets the breeds afterwards

BREED = "from fowlplay_server.duel import Chicken\nclass Mine(Chicken):\n    breed = 'mine'\n"
TANK = BREED + "    max_hp = damage = 100\n"
DIVIDES = "def choose(state):\n    print('hmm')\n    return 1 / 0\n"


def make_class(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def grades(*arguments):
    result = run_arena(*arguments, "--games", 2, "--csv")
    assert (result.exit_code, result.stderr) == (0, "")
    rows = csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff")))
    return {row["name"]: row for row in rows}


@pytest.mark.long
def test_no_crash_stops_the_grading_and_the_jobs_change_nothing(tmp_path):
    files = {"ann.py": RANDY, "=bo/bot.py": RANDY, "cy.py": DIVIDES, "di.py": "def choose(s)\n"}
    files |= {"ed.py": "def choose(state):\n    while True: pass\n", "flo/essay.pdf": ""}
    folder = make_class(tmp_path, files)

    rows = grades(folder, "--jobs", 1)

    assert {name: (row["loads"], row["crashes"], row["games"]) for name, row in rows.items()} == {
        "'=bo": ("True", "0", "10"),
        "ann": ("True", "0", "10"),
        "cy": ("True", "8", "10"),  # in the other two, ed forfeits
        "di": ("False", "0", "0"),
        "ed": ("True", "10", "10"),
        "flo": ("False", "0", "0"),
    }
    assert rows["cy"]["first_error"].startswith("cy.py, line 3: ZeroDivisionError")
    assert rows["di"]["first_error"].startswith("di.py, line 1: SyntaxError")
    assert (rows["ed"]["v_easy"], rows["di"]["v_easy"]) == ("0", "")
    assert float(rows["ann"]["v_class"]) + float(rows["'=bo"]["v_class"]) == pytest.approx(
        5 / 3, 0.01
    )
    assert grades(folder, "--jobs", 2) == rows


@pytest.mark.long
def test_a_breed_is_played_only_if_a_tournament_would_admit_it(tmp_path):
    breeds = {"fair": BREED, "tank": TANK, "typo": BREED + "    dammage = 2\n", "z": BREED}
    files = {f"{name}/breed.py": text for name, text in breeds.items()}
    folder = make_class(tmp_path, files | {f"{name}/bot.py": RANDY for name in breeds})

    rows = grades(folder)

    assert [row["breed"] for row in rows.values()] == ["mine", "plain", "plain", "mine"]
    assert rows["z"]["trial"] == rows["fair"]["trial"] != rows["tank"]["trial"]
    assert "too strong" in rows["tank"]["first_error"] and "damage" in rows["typo"]["first_error"]
    assert [row["breed"] for row in grades(folder, "--any-breed").values()] == [
        "mine",
        "mine",
        "plain",
        "mine",
    ]


@pytest.mark.long
def test_the_grades_are_saved_as_a_workbook_but_over_no_file(tmp_path):
    flags = make_class(tmp_path / "9b", {"ann.py": RANDY}), "--games", 2, "--output"

    assert run_arena(*flags, tmp_path / "marks.xlsx").exit_code == 0

    assert b"<t>ann</t>" in zipfile.ZipFile(tmp_path / "marks.xlsx").read("xl/sharedStrings.xml")
    assert "already there" in run_arena(*flags, tmp_path / "marks.xlsx").stderr


@pytest.mark.long
def test_in_the_sandbox_a_crash_is_shown_and_loses_its_game(tmp_path):
    bot = make_class(tmp_path, {"cy.py": DIVIDES}) / "cy.py"
    match = bot, "easy", "--sandbox", "--games", 2

    assert run_for_json(*match)["overall"]["endings"] == {"crashed": 2}
    assert "hmm\ncy crashed in game 2: cy.py, line 3: ZeroDivision" in run_arena(*match).stderr


@pytest.mark.parametrize("size", [2, 41, 42, 128])
def test_every_pupil_meets_as_many_classmates(size):
    met = [pupil for pair in _pairs(list(range(size)), seed=0) for pupil in pair]
    assert {met.count(pupil) for pupil in range(size)} == {min(size - 1, MOST_RIVALS)}


@pytest.mark.long
@pytest.mark.parametrize("breed", [*BUILT_IN, NINJA, VAMPIRE], ids=[*BUILT_IN, "ninja", "vampire"])
def test_the_built_in_breeds_and_the_manuals_pass_the_trial(breed, tmp_path):
    if breed not in BUILT_IN:
        breed = read_breed(str(make_class(tmp_path, {"a.py": breed}) / "a.py"), sandbox=True)
    assert 0.3 < fair_trial.share(job() for job in fair_trial.jobs(breed, "fuse")) <= 0.65
