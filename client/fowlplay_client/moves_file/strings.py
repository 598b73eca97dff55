"""Puts words together into strings of moves, and checks their letters and length."""

from collections.abc import Sequence

from fowlplay_client.moves_file.errors import MovesFileError, counted, refusal
from fowlplay_client.moves_file.words import Word, move_letters_in, split_words
from fowlplay_protocol.text import quoted


def clean_moves(text: str, steps: int) -> str:
    """One typed string, such as `dddd`, `d d d d` or `D,D,D,D`, as `DDDD`."""
    words = split_words(text)
    if not words:
        raise MovesFileError(f"No moves were given: type {steps} out of U, D, L and R.")
    return checked_string(words, steps)


def checked_string(words: Sequence[Word], steps: int) -> str:
    text = "".join(word.text for word in words)
    for word in words:
        if letter := wrong_letter(word):
            raise refusal(
                word.line, f"{quoted(letter)} in {quoted(text)} is not a move: use U, D, L or R."
            )
    if len(text) != steps:
        raise refusal(
            words[-1].line,
            f"{quoted(text)} is too {'short' if len(text) < steps else 'long'}: "
            f"it has {counted(len(text), 'move')}, and an animal needs {steps}.",
        )
    return text.upper()


def wrong_letter(word: Word) -> str | None:
    return next((character for character in word.text if not move_letters_in(character)), None)


def split_strings(words: Sequence[Word], steps: int) -> list[Sequence[Word]]:
    """Where the strings in a run of words begin and end.

    Only the writer's separators decide that. Counting off `steps` letters at a time would let a
    short string borrow from a long neighbour.
    """
    lengths = [len(word.text) for word in words]
    if max(lengths) < steps and sum(lengths) < 2 * steps:  # D D D D, or DD DD
        return [words]
    if max(lengths) > 1 or steps == 1:  # DDDD RRUL
        return [[word] for word in words]
    strings: list[Sequence[Word]] = []  # D D D D, R R U L
    start = 0
    for end, word in enumerate(words, 1):
        if word.gap != words[0].gap or end == len(words):
            strings.append(words[start:end])
            start = end
    return strings
