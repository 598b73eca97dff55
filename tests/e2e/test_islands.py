"""Islands through real client processes and a real server process."""

import pytest

from tests.support.processes import run
from tests.support.scripts import (
    FIRST_RESULTS,
    MOVES,
    SAMPLE_ANIMALS,
    SAMPLE_ISLAND,
    SECOND_RESULTS,
)

pytestmark = pytest.mark.long

SAMPLE = ["island", "run", *SAMPLE_ISLAND, *SAMPLE_ANIMALS]


@pytest.fixture
def shared(server, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_SERVER", server.url)


def test_the_first_sample_runs_with_nothing_started_first():
    done = run(*SAMPLE, "--moves", MOVES / "ok-utf16.txt")

    assert (done.returncode, done.stdout, done.stderr) == (0, FIRST_RESULTS, "")


def test_the_second_sample_runs_from_answers_and_a_bad_one_is_asked_again(shared, tmp_path):
    (moves := tmp_path / "my moves.txt").write_text("UURR\nRRRD\nLDRL\n")
    answers = [
        *["8", "nine", "9"],
        *["4,8", "3,5", "3,5", "4 1"],
        *["0", "3"],
        *["Duck", "3,5", "1,1", "duck", "Mouse", "2,2", "Turtle", "(5, 5)"],
        *["nowhere", MOVES / "bad-letter.txt", f"'{moves}'"],
    ]

    done = run("island", "run", input="".join(f"{answer}\n" for answer in answers))

    assert (done.returncode, done.stdout) == (0, SECOND_RESULTS)
    for cause in ("not 8", "whole number", "bridge", "a cat is there", "already", "line 2"):
        assert cause in done.stderr


def test_an_animal_with_no_start_begins_top_left(shared, tmp_path):
    (moves := tmp_path / "moves").write_text("URRR")

    done = run("island", "run", *SAMPLE_ISLAND, "--animal", "Duck", "--moves", moves)

    assert done.stdout == "Duck: Drowned outside the island.\n"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--moves", MOVES / "bad-short.txt"], "line 2"),
        (["--animal", "Hen:9,9", "--moves", MOVES / "bad-too-many.txt"], "(9, 9)"),
        (["--animal", "Hen:one,two"], "Duck:1,1"),
        (["--size", "13"], "13"),
        ([], "File of moves"),
    ],
)
def test_bad_input_gets_its_cause_and_status_2(shared, flags, cause):
    done = run(*SAMPLE, *flags)

    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr.splitlines()[-1]


def test_the_size_of_a_moves_file_is_limited_and_the_limit_can_be_set(shared):
    done = run(*SAMPLE, "--moves", MOVES / "ok-clean.txt", env={"FOWLPLAY_MOVES_BYTES": "10"})

    assert (done.returncode, done.stdout) == (2, "")
    assert "10 bytes" in done.stderr


def test_a_start_on_a_hidden_cat_is_taken_and_eaten(shared, tmp_path):
    (moves := tmp_path / "moves").write_text("UUUU")

    done = run(*SAMPLE[:-6], "--hidden-cats", "--animal", "Duck:3,5", "--moves", moves)

    assert done.stdout == "Duck: Eaten by the cat.\n"


def test_watching_a_run_shows_each_step_and_keeps_stdout_for_the_results(shared):
    done = run(*SAMPLE, "--moves", MOVES / "ok-clean.txt", "--watch")

    assert done.stdout == FIRST_RESULTS
    assert all(f"Step {step} of 4." in done.stderr for step in range(5))


def test_friends_bring_animals_to_a_shared_island_and_all_see_the_same_walk(
    shared, start, tmp_path
):
    (moves := tmp_path / "moves").write_text("Turtle: urrr\r\nMouse: rrul\r\n")
    host = start("island", "host", *SAMPLE_ISLAND, "--tick-ms", "0", "--name", "Ann")
    invite = host.expect(r"\./fowlplay join (\S+)")[1]
    spectator = start("watch", invite, "--name", "Cy")
    spectator.popen.stdin.close()
    host.type("add Duck 1,1 d d d d")
    host.expect("brings Duck")
    guest = start("join", invite, "--name", "Bob")
    guest.type("start", "add Mouse 2,2", "add Turtle:5,5", f"file {moves}")
    guest.popen.stdin.close()
    host.expect("brings Turtle")
    spectator.expect("Waiting for the start")

    host.type("start")

    for process in (host, guest, spectator):
        assert process.wait() == 0
        assert process.stdout.endswith(f"Results:\n{FIRST_RESULTS}")
        assert "Duck 2,1; Mouse 2,3; Turtle 4,5" in process.stdout
    assert "Only the host can do that." in guest.stdout


def test_watch_shows_the_public_island_at_once_and_takes_an_animal(start):
    spectator = start("watch")

    row, col = spectator.expect(r"a start \((\d),(\d)").groups()
    spectator.type(f"send {row},{col} rr")
    spectator.expect("Your animal goes with the next wave")
    spectator.type("quit")

    assert (spectator.wait(), spectator.stderr) == (0, "")
