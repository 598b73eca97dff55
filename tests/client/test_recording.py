import json
import re
import sys
from pathlib import Path

import pytest

from fowlplay_client.games import load_recording
from fowlplay_client.session.recording import save

SAMPLE = Path(__file__).parents[1] / "fixtures/released/1/duel-replay.json"
TEXT = SAMPLE.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_the_same_however_it_was_saved_again(tmp_path, encoding):
    save(load_recording(SAMPLE), copy := tmp_path / "copy.json")
    tidied = json.dumps(json.loads(copy.read_bytes()), indent=2)
    copy.write_text(tidied, encoding=encoding, newline="\r\n")

    assert load_recording(copy) == load_recording(SAMPLE)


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
        load_recording(file)


def test_text_in_a_file_cannot_act_on_a_terminal(tmp_path):
    (file := tmp_path / "replay.json").write_text(TEXT.replace("Ann", "\\u001b[2J"))

    assert load_recording(file).title == "\ufffd[2J v Bob"


def test_an_export_replaces_nothing(tmp_path):
    (file := tmp_path / "essay.txt").write_text("precious")

    with pytest.raises(ValueError, match="already there"):
        save(load_recording(SAMPLE), file)

    assert file.read_text() == "precious"


def test_an_export_to_a_home_that_is_not_there_is_refused():
    with pytest.raises(ValueError, match="Cannot write"):
        save(load_recording(SAMPLE), Path("~no-such-user/duel.json"))


def edited(tmp_path, game, old, new):
    text = SAMPLE.with_name(f"{game}-replay.json").read_text(encoding="utf-8")
    changed, count = re.subn(old, new, text)
    assert count
    (file := tmp_path / "replay.json").write_text(changed, encoding="utf-8")
    return file


@pytest.mark.parametrize(
    ("game", "old", "new", "cause"),
    [
        ("duel", r',\{"name":"Bob".*?\}\]', "]", "two chickens"),
        ("duel", r',\{"name":"Bob".*?\}\]', ",null]", "two chickens"),
        ("duel", r'"max_hp":\d+', '"max_hp":0', "max_hp must be"),
        ("duel", r'"size":\d+', '"size":100000', "size must be"),
        ("duel", r'"end":\[\d+', '"end":[1000000000', "off the board"),
        ("duel", r'"result":\{.*?\}', '"result":null', "has a result"),
        ("duel", r'"clocks":(null|\[.*?\])', '"clocks":[1]', "clocks"),
        ("duel", '"game":"duel"', '"game":"chess"', "chess.*newer Fowlplay"),
        ("duel", '"ply":0', f'"ply":0,"x":"{"x" * 2**20}"', "larger than the 1 MiB"),
        ("island", r'"size":\d+', '"size":100000', "size must be"),
        ("island", r'"row":\d+', '"row":-1', "off the board"),
        ("island", r'"name":"\w+","row"', '"name":"","row"', "no name"),
        ("island", '"walked":""', '"walked":"UXU"', "walk"),
        ("island", '"game":"island"', '"game":"party"', "needs two scores"),
        (
            "island",
            '"game":"island","phase":"playing"',
            '"game":"party","phase":"playing"',
            "another",
        ),
    ],
    ids=range(15),
)
def test_a_file_that_makes_no_sense_is_refused_by_name(tmp_path, game, old, new, cause):
    with pytest.raises(ValueError, match=rf"replay\.json' is .*{cause}"):
        load_recording(edited(tmp_path, game, old, new))


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="caps memory and time with ulimit")
@pytest.mark.parametrize(
    ("filler", "mebibytes"),
    [("[],", 63), ("[],", 8), ("[", 5), (" ", 65), ('{"seq":1,"events":0,"state":0},', 44)],
)
def test_a_huge_file_is_refused_within_a_cap_on_memory_and_time(start, tmp_path, filler, mebibytes):
    head = '{"format":"fowlplay-replay","version":1,"room":"X","updates":['
    bulk = filler * (mebibytes * 2**20 // len(filler))
    (file := tmp_path / "huge.json").write_text(f"{head}{bulk.rstrip(',')}]}}")

    replay = start(
        "replay", file, under=["sh", "-c", 'ulimit -v 1000000; ulimit -t 5; exec "$@"', "-"]
    )

    assert replay.wait() == 2
    assert "huge.json" in replay.stderr and len(replay.stderr.splitlines()) == 1
