"""Gives each animal its string from a file: by label if the file has labels, else in order."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from fowlplay_client.moves_file.bulk import refuse_bulk
from fowlplay_client.moves_file.entries import Entry, Line, read_columns, read_entries
from fowlplay_client.moves_file.errors import MovesFileError, counted, refusal
from fowlplay_client.moves_file.labels import Label, Names
from fowlplay_client.moves_file.sheets import without_other_columns
from fowlplay_client.moves_file.source import MAX_BYTES, decode_lines, read_bytes
from fowlplay_client.moves_file.titles import is_heading, is_title, names_across
from fowlplay_client.moves_file.words import split_words, without_comment
from fowlplay_protocol.text import quoted


def read_moves(
    path: Path | str, names: Sequence[str], steps: int, *, max_bytes: int = MAX_BYTES
) -> list[str]:
    """A string of `steps` upper-case moves for each of `names`, or else MovesFileError."""
    return parse_moves(read_bytes(path, max_bytes), names, steps)


def parse_moves(data: bytes, names: Sequence[str], steps: int) -> list[str]:
    """As `read_moves`, for a file's contents."""
    animals = Names(names)
    texts: Sequence[str] = list(map(without_comment, decode_lines(data)))
    refuse_bulk(texts, len(names), steps)
    texts = without_other_columns(texts, animals, steps)
    lines = [words for number, text in enumerate(texts, 1) if (words := split_words(text, number))]
    if not lines:
        raise MovesFileError("The moves file has no moves, only comments or separators.")
    # LULU may be moves or an animal. Labels come on top of the strings, so the count can be
    # right in only one of the two readings.
    try:
        return _read(lines, animals, steps, trust_doubtful=False)
    except MovesFileError as as_moves:
        try:
            return _read(lines, animals, steps, trust_doubtful=True)
        except MovesFileError as as_names:
            labelled = sum(len(words) > 1 and bool(animals.label_at(words, 0)) for words in lines)
            raise (as_names if labelled * 2 > len(lines) else as_moves) from None


def _read(lines: Sequence[Line], names: Names, steps: int, trust_doubtful: bool) -> list[str]:
    header: list[Label] | None = None
    top = 0
    for words in lines:
        across = None if header else names_across(words, names, steps, trust_doubtful)
        if not across and not is_title(words, names, steps):
            break
        header = header or across
        top += 1
    title, body = lines[top - 1] if top else None, lines[top:]
    if not body:
        raise refusal(lines[-1][0].line, "the file ends without any moves (U, D, L or R).")
    entries = read_columns(header, body, steps) if header else None
    entries = entries or read_entries(body, names, steps, trust_doubtful)
    end = lines[-1][0].line
    if any(entry.label for entry in entries):
        return _by_label(entries, names, end)
    if header:
        return _by_header(entries, header, names, end)
    if title and len(body) == 1:
        _refuse_strangers_across(title, names)
    return _in_order(entries, names, range(len(names)), end, title)


def _by_label(entries: Sequence[Entry], names: Names, end: int | None) -> list[str]:
    labels = [entry.label for entry in entries if entry.label]
    if bare := [entry for entry in entries if not entry.label]:
        if len(labels) == 1:  # then the name is the odd one out, and may be mistyped moves
            odd = f"{quoted(labels[0].text)} is an animal's name, but {quoted(bare[0].moves)}"
            raise refusal(labels[0].line, f"{odd} has none. Name every string, or none.")
        raise refusal(
            bare[0].line, f"{quoted(bare[0].moves)} has no name. Name every string, or none."
        )
    _check_each_named_once(labels, names, end)
    moves = {label.animal: entry.moves for label, entry in zip(labels, entries, strict=True)}
    return [moves[animal] for animal in range(len(names))]


def _by_header(
    entries: Sequence[Entry], header: Sequence[Label], names: Names, end: int | None
) -> list[str]:
    _check_each_named_once(header, names, header[0].line)
    order = [label.animal for label in header]
    moves = dict(zip(order, _in_order(entries, names, order, end, title=None), strict=True))
    return [moves[animal] for animal in range(len(names))]


def _in_order(
    entries: Sequence[Entry],
    names: Names,
    order: Sequence[int],
    end: int | None,
    title: Line | None,
) -> list[str]:
    tally = f"{counted(len(entries), 'string')} for {counted(len(names), 'animal')}"
    if len(entries) > len(names):
        raise refusal(entries[len(names)].line, f"too many strings of moves: {tally}.")
    if len(entries) < len(names):
        missing = names.listed(order[len(entries) :])
        skipped = f" What is on line {title[0].line} was read as a title." if title else ""
        raise refusal(end, f"too few strings of moves: {tally}, so none for {missing}.{skipped}")
    numbered = [(entry.number, entry.line) for entry in entries if entry.number is not None]
    for (before, _), (number, line) in pairwise(numbered):
        if number < before:
            raise refusal(line, f"the list is out of order: {number} comes after {before}.")
    return [entry.moves for entry in entries]


def _check_each_named_once(labels: Sequence[Label], names: Names, end: int | None) -> None:
    seen: dict[int, Label] = {}
    for label in labels:
        if (first := seen.setdefault(label.animal, label)) is not label:
            raise refusal(
                label.line, f"{quoted(label.text)} is named twice, first on line {first.line}."
            )
    if missing := [animal for animal in range(len(names)) if animal not in seen]:
        raise refusal(end, f"too few strings of moves: none for {names.listed(missing)}.")


def _refuse_strangers_across(title: Line, names: Names) -> None:
    """`Goose,Hen,Pig` above one row of strings is a sheet for other animals, not a title."""
    cells = 1 + sum(word.ends_cell for word in title[:-1])
    if cells == len(names) > 1 and not any(is_heading(word) or word.is_number for word in title):
        for at, word in enumerate(title):
            if not names.label_at(title, at):
                raise names.unknown(word)
