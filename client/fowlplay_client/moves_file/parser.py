"""Gives each animal its string of moves: by name if the file has names, and otherwise in order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from fowlplay_client.moves_file import headers
from fowlplay_client.moves_file.words import (
    MovesFileError,
    Names,
    Word,
    error_at,
    join_moves,
    listed,
    split_words,
    without_comment,
    wrong_letters,
)
from fowlplay_protocol.narration import counted
from fowlplay_protocol.text import quoted

_SPARE_WORDS = 2000  # for titles
_SPARE_WORDS_EACH = 50  # for an animal's name, its number, and a sheet's other columns
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]|^\{\\rtf")
_LIST_LETTER = re.compile(r"[a-zA-Z][.)]\s..")  # as in `a) DDDD`, but not in `D. D. D. D.`
_LONG_NON_ASCII = re.compile(r"[^\x00-\x7f]{500}")  # normalising accents takes quadratic time


@dataclass
class _String:
    moves: str
    line: int | None
    label: Word | None = None  # the animal's name


def parse_lines(texts: list[str], animals: Sequence[str], steps: int) -> list[str]:
    texts, names = list(map(without_comment, texts)), Names(animals)
    words_left = _SPARE_WORDS + len(animals) * (steps + _SPARE_WORDS_EACH)
    for number, text in enumerate(texts, 1):  # parsing is slow, so junk is refused first
        if _NOT_TEXT.search(text):
            cause = "this is a document, a workbook or binary data: save it as text or CSV."
            raise error_at(number, cause)
        if _LONG_NON_ASCII.search(text) or (words_left := words_left - len(split_words(text))) < 0:
            raise error_at(
                number,
                f"this is far too much text for the moves of {counted(len(animals), 'animal')}. "
                "Is it the right file? If so, put # before any notes.",
            )
    texts = headers.without_other_columns(texts, names, steps)
    lines = [words for number, text in enumerate(texts, 1) if (words := split_words(text, number))]
    if not lines:
        raise MovesFileError("The moves file has no moves, only comments or separators.")
    # LULU may be moves or a name. The number of strings can be right in only one of the readings.
    errors = []
    for ambiguous_too in (False, True):
        marked = [list(names.mark(words, ambiguous_too)) for words in lines]
        try:
            return _Parser(names, steps).parse(marked)
        except MovesFileError as error:
            errors.append(error)
    named_lines = sum(len(words) > 1 and bool(words[0].name) for words in marked)
    raise errors[1] if named_lines * 2 > len(lines) else errors[0]


class _Parser:
    """One reading of a file whose names have been marked."""

    def __init__(self, names: Names, steps: int) -> None:
        self._names, self._steps = names, steps
        self._list_numbers: list[tuple[int, int | None]] = []  # each with its line

    def parse(self, lines: list[list[Word]]) -> list[str]:
        names, end = self._names.all, lines[-1][0].line
        title: list[Word] = []
        header: list[Word] = []
        for words in lines:
            named = [] if header else headers.header_names(words, self._names, self._steps)
            if not (named or headers.is_title(words, self._steps)):
                break
            title, header, lines = words, header or named, lines[1:]
        if not lines:
            raise error_at(end, "the file ends without any moves (U, D, L or R).")
        entries = self._read_columns(header, lines) or self._read_rows(lines)
        if labels := [entry.label for entry in entries if entry.label]:
            self._list_numbers.clear()  # the names decide, so the order does not matter
            self._require_labels(entries, labels)
        elif len(lines) == 1 and not header:
            self._refuse_unknown_header(title)
        order = self._order(labels or header, end if labels or not header else header[0].line)

        counts = f"{counted(len(entries), 'string')} for {counted(len(names), 'animal')}"
        if len(entries) > len(names):
            raise error_at(entries[len(names)].line, f"too many strings of moves: {counts}.")
        if missing := listed(order[len(entries) :]):
            cause = f"too few strings of moves: {counts}, so none for {missing}."
            if title and not header:
                cause += f" What is on line {title[0].line} was read as a title."
            raise error_at(end, cause)
        for (before, _), (number, line) in pairwise(self._list_numbers):
            if number < before:
                raise error_at(line, f"the list is out of order: {number} comes after {before}.")
        if labels or header:
            entries = [entries[order.index(name)] for name in names]
        return [entry.moves for entry in entries]

    def _order(self, labels: list[Word], line: int | None) -> Sequence[str]:
        """Returns the animals in the file's order. If any is named, each must be named once."""
        first: dict[str, Word] = {}
        for label in labels:
            if (seen := first.setdefault(label.name, label)) is not label:
                cause = f"{quoted(label.text)} is named twice, first on line {seen.line}."
                raise error_at(label.line, cause)
        if labels and (missing := [name for name in self._names.all if name not in first]):
            raise error_at(line, f"too few strings of moves: none for {listed(missing)}.")
        return list(first) or self._names.all

    def _require_labels(self, entries: list[_String], labels: list[Word]) -> None:
        if bare := next((entry for entry in entries if not entry.label), None):
            line, cause = bare.line, f"{quoted(bare.moves)} has no name"
            if len(labels) == 1:  # then the name is the odd one out, and may be mistyped moves
                line, name = labels[0].line, quoted(labels[0].text)
                cause = f"{name} is an animal's name, but {quoted(bare.moves)} has none"
            raise error_at(line, f"{cause}. Name every string, or none.")

    def _refuse_unknown_header(self, title: list[Word]) -> None:
        """Refuses `Goose,Hen,Pig` above one row of strings: that sheet is for other animals."""
        cells = 1 + sum(word.ends_cell for word in title[:-1])
        is_title = any(headers.is_heading(word) or word.is_number for word in title)
        if cells == len(self._names.all) > 1 and not is_title:
            raise self._names.unknown(min(title, key=lambda word: bool(word.name)))

    def _read_columns(self, header: list[Word], lines: list[list[Word]]) -> list[_String]:
        """Reads a sheet with a column for each animal and a row for each step, or returns []."""
        rows = [row[1:] if headers.is_heading(row[0]) else row for row in lines]
        rows = [row[1:] if row and row[0].is_number else row for row in rows]
        one_move_each = self._steps > 1 and all(len(word.text) == 1 for row in rows for word in row)
        if not (header and one_move_each and len(rows[0]) == len(header)):
            return []
        if len(header) == self._steps and not (header[0].ends_cell and rows[0][0].ends_cell):
            cause = "these moves could be read across or down. Put each name before its own moves."
            raise error_at(rows[0][0].line, cause)
        for words, row in zip(lines, rows, strict=True):
            if len(row) != len(header):
                cause = f"this row needs a move for each of {len(header)} animals."
                raise error_at(words[0].line, cause)
        columns = zip(header, zip(*rows, strict=True), strict=True)
        return [
            _String(join_moves(column, self._steps), name.line, name) for name, column in columns
        ]

    def _read_rows(self, lines: list[list[Word]]) -> list[_String]:
        """Reads the strings. A name goes with the one before it on its line, or else the next."""
        entries: list[_String] = []
        label: Word | None = None
        for words in lines:
            for part in self._split_line(words, after_name=bool(label)):
                if isinstance(part, list):
                    for string in self._split_strings(part, may_be_title=not (entries or label)):
                        entries.append(
                            _String(join_moves(string, self._steps), part[0].line, label)
                        )
                        label = None
                elif label:
                    raise error_at(label.line, f"{quoted(label.text)} has no moves.")
                elif entries and entries[-1].line == part.line and not entries[-1].label:
                    entries[-1].label = part
                else:
                    label = part
        if label:
            raise error_at(label.line, f"{quoted(label.text)} has no moves.")
        return entries

    def _split_line(self, words: list[Word], after_name: bool) -> list[Word | list[Word]]:
        """Returns the names on a line, and the runs of words between them that must be moves."""
        parts: list[Word | list[Word]] = []
        run: list[Word] = []
        for word, following in zip_longest(words, words[1:]):
            marker = word.text + word.gap[:2] + following.text if following else ""
            leads = following and not run and not headers.is_near_miss(word.text, self._steps)
            if word.name and not (word.ambiguous and after_name):
                parts += [word, run := []]
                after_name = True
            elif word.is_number and following and (not parts or word.gap[0] in ".):"):
                self._list_numbers.append((int(word.text), word.line))
                parts.append(run := [])
            elif word is words[0] and _LIST_LETTER.match(marker):
                self._list_numbers.append((ord(word.text.lower()) - ord("a") + 1, word.line))
            elif not (headers.is_heading(word) and (word.has_colon or leads)):  # `Moves: DDDD`
                parts = parts or [run]
                run.append(word)
                after_name = False
        return [part for part in parts if part]

    def _split_strings(self, words: list[Word], may_be_title: bool) -> list[list[Word]]:
        """Splits a run of words into strings, going only by the writer's separators.

        Counting off `steps` letters at a time would let a short string borrow from a long one.
        """
        if word := next((word for word in words if wrong_letters(word.text)), None):
            wrong = wrong_letters(word.text)
            if word.has_colon or (len(word.text) > 2 and len(wrong) * 2 > len(word.text)):
                hint = ". If this line is a title, put # before it" if may_be_title else ""
                detail = f", nor moves: {quoted(wrong[0])} is not U, D, L or R{hint}"
                raise self._names.unknown(word, detail)
        lengths = [len(word.text) for word in words]
        if max(lengths) < self._steps and sum(lengths) < 2 * self._steps:  # D D D D, or DD DD
            return [words]
        if max(lengths) > 1 or self._steps == 1:  # DDDD RRUL
            return [[word] for word in words]
        ends = [end for end, word in enumerate(words[:-1], 1) if word.gap != words[0].gap]
        return [words[start:end] for start, end in pairwise([0, *ends, None])]  # D D D D, R R U L
