"""Reads the lines below the title as entries: a string of moves, perhaps with its animal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from fowlplay_client.moves_file.errors import MovesFileError, refusal
from fowlplay_client.moves_file.labels import Label, Names
from fowlplay_client.moves_file.strings import checked_string, split_strings, wrong_letter
from fowlplay_client.moves_file.titles import is_heading, is_near_miss
from fowlplay_client.moves_file.words import Word, move_letters_in
from fowlplay_protocol.text import quoted

Line = Sequence[Word]


@dataclass(frozen=True)
class Entry:
    moves: str
    line: int | None
    number: int | None = None  # in a numbered list
    label: Label | None = None


def read_entries(
    lines: Sequence[Line], names: Names, steps: int, trust_doubtful: bool
) -> list[Entry]:
    """A label goes with the next string, or else with the one before it on its line."""
    entries: list[Entry] = []
    label: Label | None = None
    for words in lines:
        number = None
        for piece in _pieces(words, names, steps, trust_doubtful, labelled=label is not None):
            if isinstance(piece, int):
                number = piece
            elif isinstance(piece, list):
                for moves in _strings(piece, names, steps, may_be_title=not (entries or label)):
                    entries.append(Entry(moves, words[0].line, number, label))
                    label = number = None
            elif label:
                raise _no_moves(label)
            elif entries and entries[-1].line == piece.line and not entries[-1].label:
                entries[-1] = replace(entries[-1], label=piece)
            else:
                label = piece
    if label:
        raise _no_moves(label)
    return entries


def read_columns(header: Sequence[Label], lines: Sequence[Line], steps: int) -> list[Entry] | None:
    """Reads a sheet with a column for each animal and a row for each step, if this is one."""
    rows = [_without_row_heading(words) for words in lines]
    if steps == 1 or not rows or any(len(word.text) > 1 for row in rows for word in row):
        return None
    if len(rows[0]) != len(header):
        return None
    if len(header) == steps and not (header[0].words[-1].ends_cell and rows[0][0].ends_cell):
        raise refusal(
            rows[0][0].line,
            "these moves could be read across or down. Put each name before its own moves.",
        )
    for words, row in zip(lines, rows, strict=True):
        if len(row) != len(header):
            raise refusal(
                words[0].line, f"this row needs a move for each of {len(header)} animals."
            )
    return [
        Entry(checked_string(column, steps), label.line, label=label)
        for label, column in zip(header, zip(*rows, strict=True), strict=True)
    ]


def _without_row_heading(words: Line) -> Line:
    words = words[1:] if is_heading(words[0]) else words
    return words[1:] if words and words[0].is_number else words


def _pieces(
    words: Line, names: Names, steps: int, trust_doubtful: bool, labelled: bool
) -> list[Label | int | list[Word]]:
    """A line as labels, list numbers and runs of words that have to be moves."""
    pieces: list[Label | int | list[Word]] = []
    owed = steps if labelled else 0  # letters until the last label has its string
    at = 0
    while at < len(words):
        word, label = words[at], names.label_at(words, at)
        if label and (not label.doubtful or (trust_doubtful and owed <= 0)):
            pieces.append(label)
            owed = steps
            at += len(label.words)
            continue
        more = at + 1 < len(words)
        run = pieces[-1] if pieces and isinstance(pieces[-1], list) else None
        if word.is_number and more and (not pieces or word.gap[:1] in (".", ")", ":")):
            pieces.append(int(word.text))
        elif at == 0 and more and _is_list_letter(word, words[1]):
            pieces.append(ascii_lowercase.index(word.text.lower()) + 1)
        elif not _introduces(word, more and run is None, steps):
            if run is None:
                pieces.append(run := [])
            run.append(word)
            owed -= len(word.text)
        at += 1
    return pieces


def _is_list_letter(word: Word, following: Word) -> bool:
    is_letter = word.text.lower() in set(ascii_lowercase)
    return is_letter and word.gap[:2] in (") ", ". ", ")\t", ".\t") and len(following.text) > 1


def _introduces(word: Word, leads: bool, steps: int) -> bool:
    """As `Moves` does in `Moves: DDDD`, and `Animal` in `Animal 1, DDDD`."""
    return is_heading(word) and (word.has_colon or (leads and not is_near_miss(word.text, steps)))


def _strings(words: Line, names: Names, steps: int, may_be_title: bool) -> list[str]:
    for word in words:
        if letter := wrong_letter(word):
            if not word.has_colon and len(word.text) <= max(2, move_letters_in(word.text) * 2):
                break  # a slip in a string, and reported as one below
            hint = ". If this line is a title, put # before it" if may_be_title else ""
            raise names.unknown(word, f", nor moves: {quoted(letter)} is not U, D, L or R{hint}")
    return [checked_string(string, steps) for string in split_strings(words, steps)]


def _no_moves(label: Label) -> MovesFileError:
    return refusal(label.line, f"{quoted(label.text)} has no moves.")
