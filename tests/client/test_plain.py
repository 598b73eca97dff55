"""Plain mode as it is for a person at a terminal, where a pipe cannot show it."""

import sys
from pathlib import Path

import pytest

from fowlplay_client.games import load_recording
from fowlplay_client.games.duel.text import describe_duel
from fowlplay_client.plain import replay
from fowlplay_client.plain.terminal import explain

SAMPLE = Path(__file__).parents[1] / "fixtures/released/1/duel-replay.json"


@pytest.mark.parametrize(
    ("is_terminal", "shown"), [(True, "one two\nthree\n"), (False, "one two three\n")]
)
def test_prose_is_broken_between_words_only_for_a_terminal(capsys, monkeypatch, is_terminal, shown):
    monkeypatch.setenv("COLUMNS", "10")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)

    explain("one two three")

    assert capsys.readouterr().out == shown


@pytest.mark.parametrize("word", ["quit", "Q", "exit"])
async def test_a_replay_ends_on_the_words_that_end_a_game(capsys, monkeypatch, word):
    typed = [word, "back"]

    async def read_line():
        return typed.pop(0)

    monkeypatch.setattr(replay, "read_line", read_line)
    monkeypatch.setattr(replay, "is_typed", lambda: True)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)

    await replay.replay_in_text(load_recording(SAMPLE), describe_duel)

    assert typed == ["back"]
