import json
from pathlib import Path

import pytest

from fowlplay_client.recording import load, save

SAMPLE = Path(__file__).parents[1] / "fixtures/released/1/duel-replay.json"
TEXT = SAMPLE.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_the_same_however_it_was_saved_again(tmp_path, encoding):
    save(load(SAMPLE), copy := tmp_path / "copy.json")
    tidied = json.dumps(json.loads(copy.read_bytes()), indent=2)
    copy.write_text(tidied, encoding=encoding, newline="\r\n")

    assert load(copy) == load(SAMPLE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a Fowlplay replay"),
        ("[1, 2]", "not a Fowlplay replay"),
        (TEXT[:-50], "cut short"),
        ("[" * 100_000, "not a Fowlplay replay"),
        (TEXT.replace('"version":1', '"version":2'), "newer Fowlplay"),
        (TEXT.replace('"hp":10', '"hp":"ten"'), "damaged.*hp"),
        ('{"format": "fowlplay-replay", "version": 1, "room": "X", "updates": []}', "no play"),
    ],
    ids=range(7),
)
def test_a_file_that_will_not_do_is_refused_with_the_cause(tmp_path, text, cause):
    (file := tmp_path / "replay.json").write_text(text)

    with pytest.raises(ValueError, match=cause):
        load(file)


def test_text_in_a_file_cannot_act_on_a_terminal(tmp_path):
    (file := tmp_path / "replay.json").write_text(TEXT.replace("Ann", "\\u001b[2J"))

    assert load(file).title == "\ufffd[2J v Bob"


def test_an_export_replaces_nothing(tmp_path):
    (file := tmp_path / "essay.txt").write_text("precious")

    with pytest.raises(ValueError, match="already there"):
        save(load(SAMPLE), file)

    assert file.read_text() == "precious"


def test_an_export_to_a_home_that_is_not_there_is_refused():
    with pytest.raises(ValueError, match="Cannot write"):
        save(load(SAMPLE), Path("~no-such-user/duel.json"))
