"""Moves files as bytes on a disk: encodings, line ends, and files that cannot be read."""

import os
from pathlib import Path

import pytest

from fowlplay_client.moves_file import MAX_BYTES, MovesFileError, parse_moves, read_moves

NAMES = ["Zo\u00eb", "Mouse"]
TEXT = "Mouse: RRUL\nZo\u00eb: DDDD\n"
MOVES = ["DDDD", "RRUL"]

needs_dev = pytest.mark.skipif(not Path("/dev/fd").exists(), reason="no /dev on this system")


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_is_read_with_or_without_a_byte_order_mark(encoding, mark):
    assert parse_moves((mark + TEXT).encode(encoding), NAMES, 4) == MOVES


def test_old_windows_text_is_read_with_its_accents():
    assert parse_moves(TEXT.encode("cp1252"), NAMES, 4) == MOVES


@pytest.mark.parametrize("encoding", ["cp850", "cp1251", "shift_jis"])
def test_a_comment_in_another_encoding_does_no_harm(encoding):
    comment = "# Z\u00fcge \u0445\u043e\u0434\u044b \u3001\n".encode(encoding, "ignore")
    assert parse_moves(comment + b"DDDD RRUL", NAMES, 4) == MOVES


@pytest.mark.parametrize("name", ["BMW", "MZ", "ID3"])
def test_a_name_that_begins_like_a_binary_format_is_still_text(name):
    assert parse_moves(f"{name}: DDDD\n".encode(), [name], 4) == ["DDDD"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", "\u2028"])
def test_lines_are_counted_as_an_editor_shows_them(end):
    with pytest.raises(MovesFileError, match=r"^line 4: "):
        parse_moves(end.join(["# moves", "DDDD", "", "RRXL"]).encode(), NAMES, 4)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (bytes(64), "binary"),
        (
            "DDDD".encode("utf-16-be"),
            "save it as text",
        ),  # no byte-order mark, and too short to tell
        (b"\xff\xfeD\0D", "line 1: '\ufffd' in 'D\ufffd' is not a move"),
        (b"DDDD RRUL\x1a", "save it as text or CSV"),  # with the end-of-file mark of DOS
        (b"PK\x03\x04\x14\0", "save it as text or CSV"),
        (b"{\\rtf1 DDDD RRUL}", "save it as text or CSV"),
        (b"#" * (MAX_BYTES + 1), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_a_little_text_is_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "moves").write_bytes(data)
    with pytest.raises(MovesFileError, match=cause):
        read_moves(tmp_path / "moves", NAMES, 4)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("absent.txt", "no such file as 'absent.txt'"),
        (".", "is a folder"),
        ("", "No moves file"),
        ("a\0b", "not a valid path"),
        ("x" * 5000, "Cannot read|no such file"),
    ],
    ids=["absent", "folder", "blank", "nul", "long"],
)
def test_a_path_that_leads_to_no_file_is_refused_with_the_cause(tmp_path, monkeypatch, path, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(MovesFileError, match=cause):
        read_moves(path, NAMES, 4)


def test_a_file_may_be_exactly_as_large_as_the_limit(tmp_path):
    size = (tmp_path / "moves").write_bytes(TEXT.encode())
    assert read_moves(tmp_path / "moves", NAMES, 4, max_bytes=size) == MOVES
    with pytest.raises(MovesFileError, match="too large"):
        read_moves(tmp_path / "moves", NAMES, 4, max_bytes=size - 1)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / "moves").write_bytes(TEXT.encode())
    assert read_moves("~/moves", NAMES, 4) == MOVES


@needs_dev
def test_an_endless_file_is_refused():
    with pytest.raises(MovesFileError, match="too large"):
        read_moves("/dev/zero", NAMES, 4)


@needs_dev
def test_a_pipe_is_read():
    reading, writing = os.pipe()
    os.write(writing, TEXT.encode())
    os.close(writing)
    try:
        assert read_moves(f"/dev/fd/{reading}", NAMES, 4) == MOVES
    finally:
        os.close(reading)
